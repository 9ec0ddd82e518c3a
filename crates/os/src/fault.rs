//! Turns a memory fault in generated code into an error value.
//!
//! [`catch_fault`] notes in a thread-local where its call returns to, which costs a few stores. On a fault the
//! signal handler rewrites the interrupted context so that the thread resumes there. A fault anywhere else goes
//! to the handler that the program had, or ends the process as it would have.

use std::cell::{Cell, OnceCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, OnceLock};
use std::{mem, ptr, thread};

use libc::{c_int, c_void, siginfo_t};

use crate::memory::Reservation;
use crate::processor::{Exit, call_with_exit, redirect};

/// An access to memory that is not mapped for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The host address that was touched. x86 does not tell one that is beyond the address space.
    pub address: Option<usize>,
}

/// A call to [`catch_fault`] in progress.
#[derive(Default)]
struct Catcher {
    exit: Exit,
    fault: Option<Fault>,
}

const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];
static PREVIOUS_ACTIONS: OnceLock<[libc::sigaction; 2]> = OnceLock::new();
static UNCAUGHT_HOOK: OnceLock<fn(usize)> = OnceLock::new();

thread_local! {
    static CATCHER: Cell<*mut Catcher> = const { Cell::new(ptr::null_mut()) };
    static SIGNAL_STACK: OnceCell<Option<SignalStack>> = const { OnceCell::new() };
}

/// Runs `work`, and abandons it if it faults or overflows the stack. Only a thread's first call enters the system.
///
/// # Safety
/// A fault discards the frames of `work` without running destructors. Wherever it can fault, those frames must
/// own nothing and hold no lock: it should do little but call generated code. Rust code that the generated code
/// calls back belongs in [`without_catching`].
pub unsafe fn catch_fault<T, F: FnOnce() -> T>(work: F) -> Result<T, Fault> {
    struct Call<T, F>(Option<F>, Option<thread::Result<T>>);
    extern "C" fn enter<T, F: FnOnce() -> T>(call: *mut u8) {
        // SAFETY: the pointer is to the `Call` below, which nothing else uses meanwhile.
        let call = unsafe { &mut *call.cast::<Call<T, F>>() };
        call.1 = call.0.take().map(|work| panic::catch_unwind(AssertUnwindSafe(work)));
    }

    // Exit handlers run after thread-locals are destroyed. They do without a signal stack.
    if SIGNAL_STACK.try_with(|stack| _ = stack.get_or_init(SignalStack::install)).is_err() {
        install_handler();
    }
    let mut call = Call(Some(work), None);
    let mut catcher = Catcher::default();
    let catcher = &raw mut catcher;
    let outer = CATCHER.replace(catcher);
    // SAFETY: `enter` gets the type that it expects, and `catcher` outlives its place in the thread-local.
    let fault = unsafe {
        call_with_exit((&raw mut call).cast(), enter::<T, F>, &raw mut (*catcher).exit);
        (*catcher).fault
    };
    CATCHER.set(outer);
    match call.1 {
        Some(result) => Ok(result.unwrap_or_else(|payload| panic::resume_unwind(payload))),
        None => Err(fault.expect("only a fault abandons the call")),
    }
}

/// Runs `work` so that an enclosing [`catch_fault`] does not catch its faults, and so never discards its frames.
pub fn without_catching<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(*mut Catcher);
    impl Drop for Restore {
        fn drop(&mut self) {
            CATCHER.set(self.0);
        }
    }
    let _restore = Restore(CATCHER.replace(ptr::null_mut()));
    work()
}

/// Has `hook` told the address of each fault that is not caught, before the program's own handler sees it.
/// It runs in a signal handler, so it must not wait for a lock. Only the first hook is kept.
pub fn on_uncaught_fault(hook: fn(usize)) {
    UNCAUGHT_HOOK.get_or_init(|| hook);
    install_handler();
}

fn install_handler() {
    static INSTALL: Once = Once::new();
    // SAFETY: all zeroes is a valid `sigaction`, and `handle` has the signature that `SA_SIGINFO` asks for.
    INSTALL.call_once(|| unsafe {
        PREVIOUS_ACTIONS.get_or_init(|| {
            SIGNALS.map(|signal| {
                let mut previous = mem::zeroed();
                libc::sigaction(signal, ptr::null(), &mut previous);
                previous
            })
        });
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        for signal in SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    });
}

extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes a valid `siginfo_t`, which has an address for these signals.
    let (code, address) = unsafe { ((*info).si_code, (*info).si_addr() as usize) };
    let sent_by_a_process = code <= 0;
    if !sent_by_a_process {
        // SAFETY: the thread-local is null or points to the catcher of a call that this thread is inside.
        if let Some(catcher) = unsafe { CATCHER.get().as_mut() } {
            catcher.fault = Some(Fault { address: (code != libc::SI_KERNEL).then_some(address) });
            // SAFETY: the system passes the interrupted context, and resumes from it when we return.
            return redirect(unsafe { &mut *context.cast() }, catcher.exit);
        }
        if let Some(hook) = UNCAUGHT_HOOK.get() {
            hook(address);
        }
    }
    let Some(actions) = PREVIOUS_ACTIONS.get() else { return };
    let previous = &actions[usize::from(signal != SIGNALS[0])];
    type Plain = extern "C" fn(c_int);
    type Detailed = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    // SAFETY: the previous handler is called with the signature that its flags declare. Where there was none,
    // the default action is put back, and the signal comes again: by `raise`, or as the instruction is retried.
    unsafe {
        if previous.sa_flags & libc::SA_RESETHAND != 0 {
            libc::signal(signal, libc::SIG_DFL);
        }
        match previous.sa_sigaction {
            libc::SIG_IGN if sent_by_a_process => {}
            libc::SIG_DFL | libc::SIG_IGN => {
                libc::signal(signal, libc::SIG_DFL);
                if sent_by_a_process {
                    libc::raise(signal);
                }
            }
            handler if previous.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, Detailed>(handler)(signal, info, context)
            }
            handler => mem::transmute::<usize, Plain>(handler)(signal),
        }
    }
}

/// A stack for the handler, without which a stack overflow could not be caught.
struct SignalStack {
    _pages: Reservation,
}

impl SignalStack {
    const SIZE: usize = 256 << 10;

    /// Readies this thread to catch faults. Gives `None` if it has a signal stack already, or cannot have one.
    fn install() -> Option<Self> {
        install_handler();
        let mut current = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: 0, ss_size: 0 };
        // SAFETY: it only writes to `current`.
        unsafe { libc::sigaltstack(ptr::null(), &mut current) };
        if current.ss_flags & libc::SS_DISABLE == 0 {
            return None;
        }
        let pages = Reservation::new(Self::SIZE, 1).ok()?;
        pages.commit(pages.range()).ok()?;
        let stack =
            libc::stack_t { ss_sp: pages.range().start as *mut c_void, ss_flags: 0, ss_size: Self::SIZE };
        // SAFETY: the pages stay mapped until `drop` has taken the stack out of use.
        unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
        Some(Self { _pages: pages })
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        let none = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: Self::SIZE };
        // SAFETY: disabling the signal stack has no preconditions.
        unsafe { libc::sigaltstack(&none, ptr::null_mut()) };
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;
    use crate::GuardedArena;

    fn read(address: usize) -> Result<u8, Fault> {
        // SAFETY: the closure owns nothing, and a bad address is what the tests are about.
        unsafe { catch_fault(|| (address as *const u8).read_volatile()) }
    }

    #[test]
    fn an_arena_faults_on_both_sides() {
        let mut arena = GuardedArena::new(100).unwrap();
        let (base, end) = (arena.base() as usize, arena.base() as usize + arena.size());
        assert_eq!(read(end - 1), Ok(0));
        for address in [base - 1, end, base - (1 << 31), base + (1 << 31)] {
            assert_eq!(read(address), Err(Fault { address: Some(address) }));
        }
        arena.grow_to(arena.size() + 1).unwrap();
        assert_eq!(read(end), Ok(0));
    }

    #[test]
    fn an_address_beyond_the_address_space_is_caught() {
        assert!(read(0x0123_4567_89ab_cdef).is_err());
    }

    #[test]
    fn a_stack_overflow_is_caught() {
        fn descend(depth: u64) -> u64 {
            let frame = black_box([depth; 64]);
            if black_box(true) { descend(depth + 1) + black_box(frame)[1] } else { 0 }
        }
        // SAFETY: the frames own nothing.
        assert!(unsafe { catch_fault(|| descend(0)) }.is_err());
    }
}
