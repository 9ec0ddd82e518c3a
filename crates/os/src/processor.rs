//! The few things that need the processor's own instructions: leaving a faulting call, and the float mode.

pub(crate) use arch::{call_with_exit, redirect};

/// Where execution resumes to abandon a call: the stack pointer and program counter just after it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(crate) struct Exit {
    stack: usize,
    code: usize,
}

/// Runs `work` with IEEE arithmetic: rounding to nearest, subnormals kept, no traps.
///
/// A host program may have set anything else, for instance by linking with `-ffast-math`.
#[inline]
pub fn with_standard_floats<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            arch::set_float_mode(self.0);
        }
    }
    let mode = arch::float_mode();
    let _restore = (mode & !arch::FLOAT_FLAGS != arch::STANDARD_FLOATS).then(|| {
        arch::set_float_mode(arch::STANDARD_FLOATS);
        Restore(mode)
    });
    work()
}

#[cfg(target_arch = "x86_64")]
mod arch {
    use std::arch::{asm, naked_asm};

    use super::Exit;

    pub const STANDARD_FLOATS: usize = 0x1f80;
    /// The bits that only record past exceptions.
    pub const FLOAT_FLAGS: usize = 0x3f;

    #[inline]
    pub fn float_mode() -> usize {
        let mut mode = 0u32;
        // SAFETY: it writes four bytes to `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack)) };
        mode as usize
    }

    pub fn set_float_mode(mode: usize) {
        // SAFETY: the mode is the standard one, or the one that the caller arrived with.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(mode as u32), options(nostack)) };
    }

    /// Saves the callee-saved registers, fills in `exit`, and calls `function(data)`.
    #[unsafe(naked)]
    pub unsafe extern "C" fn call_with_exit(
        data: *mut u8,
        function: extern "C" fn(*mut u8),
        exit: *mut Exit,
    ) {
        naked_asm!(
            ".cfi_startproc",
            "push rbp; .cfi_def_cfa_offset 16; .cfi_offset rbp, -16",
            "push rbx; push r12; push r13; push r14; push r15; push rax; .cfi_def_cfa_offset 64",
            "lea rax, [rip + 2f]; mov [rdx], rsp; mov [rdx + 8], rax",
            "call rsi",
            "2: pop rax; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp; .cfi_def_cfa_offset 8",
            "ret",
            ".cfi_endproc",
        )
    }

    /// Makes an interrupted thread resume at `exit`.
    pub fn redirect(context: &mut libc::ucontext_t, exit: Exit) {
        context.uc_mcontext.gregs[libc::REG_RSP as usize] = exit.stack as i64;
        context.uc_mcontext.gregs[libc::REG_RIP as usize] = exit.code as i64;
    }
}

#[cfg(target_arch = "aarch64")]
mod arch {
    use std::arch::{asm, naked_asm};

    use super::Exit;

    pub const STANDARD_FLOATS: usize = 0;
    /// Arm records past exceptions in another register.
    pub const FLOAT_FLAGS: usize = 0;

    #[inline]
    pub fn float_mode() -> usize {
        let mode;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack)) };
        mode
    }

    pub fn set_float_mode(mode: usize) {
        // SAFETY: the mode is the standard one, or the one that the caller arrived with.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }

    /// Saves the callee-saved registers, fills in `exit`, and calls `function(data)`.
    #[unsafe(naked)]
    pub unsafe extern "C" fn call_with_exit(
        data: *mut u8,
        function: extern "C" fn(*mut u8),
        exit: *mut Exit,
    ) {
        naked_asm!(
            "stp x29, x30, [sp, #-160]!; mov x29, sp",
            "stp x19, x20, [sp, #16]; stp x21, x22, [sp, #32]; stp x23, x24, [sp, #48]",
            "stp x25, x26, [sp, #64]; stp x27, x28, [sp, #80]",
            "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]",
            "adr x9, 2f; stp x29, x9, [x2]",
            "blr x1",
            "2: ldp x19, x20, [sp, #16]; ldp x21, x22, [sp, #32]; ldp x23, x24, [sp, #48]",
            "ldp x25, x26, [sp, #64]; ldp x27, x28, [sp, #80]",
            "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]",
            "ldp x29, x30, [sp], #160",
            "ret",
        )
    }

    /// Makes an interrupted thread resume at `exit`.
    pub fn redirect(context: &mut libc::ucontext_t, exit: Exit) {
        context.uc_mcontext.sp = exit.stack as u64;
        context.uc_mcontext.pc = exit.code as u64;
    }
}
