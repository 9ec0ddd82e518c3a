//! What kernels ask of a device: `printf`, the message of a failed `assert`, and the heap behind
//! `malloc` and `new`. The device decides where the text goes and which memory the heap gets.
#![forbid(unsafe_code)]

mod heap;
mod printf;

use warploom_engine::{Caller, FaultKind};

pub use heap::Heap;
pub use printf::printf;

/// Fills a buffer from a generic address of the calling thread, or says why it cannot.
pub type Read<'a> = &'a dyn Fn(u64, &mut [u8]) -> Result<(), FaultKind>;

/// The line for standard error, from the arguments of `Service::AssertFailed`.
pub fn assert_message(read: Read, caller: &Caller, args: &[u64]) -> Result<Vec<u8>, FaultKind> {
    let text = |index: usize| read_string(read, args[index], usize::MAX);
    let ([bx, by, bz], [tx, ty, tz]) = (caller.block, caller.thread);
    let line = format!(":{}: ", args[2]);
    let thread = format!(": block: [{bx},{by},{bz}], thread: [{tx},{ty},{tz}] Assertion `");
    Ok([&text(1)?, line.as_bytes(), &text(3)?, thread.as_bytes(), &text(0)?, b"` failed.\n"].concat())
}

/// The bytes before the first zero, or the first `limit` of them.
fn read_string(read: Read, mut address: u64, limit: usize) -> Result<Vec<u8>, FaultKind> {
    const CHUNK: usize = 64;
    if address == 0 {
        return Ok(if limit < 6 { Vec::new() } else { b"(null)".to_vec() });
    }
    let mut text = Vec::new();
    while text.len() < limit {
        let mut buffer = [0; CHUNK];
        // A string can end just before the memory does.
        let mut chunk = &mut buffer[..CHUNK - address as usize % CHUNK];
        if read(address, chunk).is_err() {
            chunk = &mut chunk[..1];
            read(address, chunk)?;
        }
        let end = chunk.iter().position(|&byte| byte == 0);
        text.extend_from_slice(&chunk[..end.unwrap_or(chunk.len())]);
        if end.is_some() {
            break;
        }
        address = address.wrapping_add(chunk.len() as u64);
    }
    text.truncate(limit);
    Ok(text)
}

#[cfg(test)]
mod tests;
