//! What the user is told when a kernel or the host touches memory that it may not.

use std::fmt;
use std::io::Write;
use std::ops::Range;

use cpp_demangle::{DemangleOptions, Symbol};
use warploom_api::*;
use warploom_engine::{Arena, Fault, FaultKind};

use crate::kernel::Function;
use crate::memory::{Allocation, Memory};
use crate::platform::Platform;

/// An address below this is a null pointer with an index added.
const NEAR_NULL: u64 = 1 << 24;
/// An address at most this far beyond some memory most likely came from indexing it.
const NEARBY: u64 = 64 << 20;

/// A kernel's name as its source spells it, without the parameters.
pub fn demangled(name: &str) -> String {
    let options = DemangleOptions::new().no_params().no_return_type();
    // Under separate compilation, clang gives a `static` name a suffix that tells its file.
    let name =
        ["__intern__", "__static__"].iter().find_map(|mark| name.rsplit_once(mark)).map_or(name, |cut| cut.0);
    let symbol = Symbol::new(name).ok().filter(|_| name.starts_with("_Z"));
    symbol.and_then(|symbol| symbol.demangle(&options).ok()).unwrap_or_else(|| name.to_owned())
}

/// The error that a fault leaves its context with. The reason is the whole report.
pub(crate) fn kernel_fault(function: &Function, fault: &Fault, arena: &Arena) -> Error {
    let (memory, device) = (&function.context().platform().memory, function.context().device());
    let (code, what) = match fault.kind {
        FaultKind::IllegalAddress(Some(address)) => {
            (CUDA_ERROR_ILLEGAL_ADDRESS, illegal_access(memory, device, arena, address))
        }
        // In compiled code a host pointer can lead outside the address space, where the processor names no address.
        FaultKind::IllegalAddress(None) => {
            (CUDA_ERROR_ILLEGAL_ADDRESS, "used a host pointer, a wild one or a dead object".to_owned())
        }
        FaultKind::Misaligned => (CUDA_ERROR_MISALIGNED_ADDRESS, "made a misaligned access".to_owned()),
        FaultKind::StackOverflow => {
            let size = function.context().stack_size();
            (
                CUDA_ERROR_ILLEGAL_ADDRESS,
                format!("overflowed its stack of {size} bytes, which cudaLimitStackSize sets"),
            )
        }
        FaultKind::Assert => (CUDA_ERROR_ASSERT, "failed an assertion".to_owned()),
        FaultKind::Trap | FaultKind::Cancelled => (CUDA_ERROR_LAUNCH_FAILED, "trapped".to_owned()),
        FaultKind::Deadlock => {
            (CUDA_ERROR_LAUNCH_FAILED, "has threads that wait for others that will never come".to_owned())
        }
    };
    let place =
        fault.location.map(|at| format!(" at {}", function.kernel().describe(at))).unwrap_or_default();
    let name = demangled(function.name());
    code.because(format!(
        "kernel `{name}`{place} {what}\nwarploom: `warploom check` finds the line and the thread"
    ))
}

fn illegal_access(memory: &Memory, device: usize, arena: &Arena, address: u64) -> String {
    let in_process = address.wrapping_add(memory.offset(device));
    let near = |part: &Range<usize>| in_process.abs_diff(part.start as u64) <= 1 << 31;
    if address < NEAR_NULL {
        format!("used a null pointer (address {address:#x})")
    } else if memory.is_device_address(address) {
        let foreign =
            memory.find(address).map(|found| format!(", without access to device {}", found.holder.device));
        format!(
            "touched {}{}",
            Whereabouts(address, memory.try_find_nearest(address)),
            foreign.unwrap_or_default()
        )
    } else if near(&arena.shared) {
        let byte = in_process.wrapping_sub(arena.shared.start as u64) as i64;
        format!("touched byte {byte} of shared memory, which its block does not have")
    } else if near(&arena.local) {
        "indexed outside its local memory".to_owned()
    } else if warploom_os::is_mapped(address as usize..(address as usize).saturating_add(1)) {
        format!("used a host pointer ({address:#x})")
    } else {
        format!("used a wild pointer ({address:#x})")
    }
}

/// A device address, told by the nearest allocation and whether that is live.
struct Whereabouts(u64, Option<(Allocation, bool)>);

impl fmt::Display for Whereabouts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(address, nearest) = *self;
        let nearby = |(found, _): &(Allocation, bool)| address.abs_diff(found.address) < found.size + NEARBY;
        let Some((Allocation { address: start, size, .. }, live)) = nearest.filter(nearby) else {
            return write!(formatter, "{address:#x}, which is in no live allocation");
        };
        let (byte, state) = (address.wrapping_sub(start) as i64, if live { "" } else { "freed " });
        write!(formatter, "byte {byte} of the {state}allocation of {size} bytes at {start:#x}")
    }
}

/// Explains a fault of the host's own, if it is on a device pointer. It runs in a signal handler, and so
/// neither allocates nor waits for a lock.
pub(crate) fn host_fault(address: usize) {
    let address = address as u64;
    let Some(memory) = Platform::started().map(|platform| &platform.memory) else { return };
    if memory.is_device_address(address) {
        if crate::observer().is_some_and(|observer| observer.host_faulted(address)) {
            return;
        }
        let mut text = std::io::Cursor::new([0; 400]);
        _ = writeln!(
            text,
            "warploom: host code used a device pointer, to {}\n\
             warploom: copy the data with cudaMemcpy, or use cudaMallocManaged; `warploom check` finds the line",
            Whereabouts(address, memory.try_find_nearest(address))
        );
        warploom_os::write_stderr(&text.get_ref()[..text.position() as usize]);
    }
}
