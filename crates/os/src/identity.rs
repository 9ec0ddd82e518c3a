//! Who is running, and which build of the code this is.

use std::ffi::{c_int, c_void};
use std::slice;

/// The user whose rights the process has.
pub fn user_id() -> u32 {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() }
}

/// The linker's notes, and so its build id, in the executable or shared library that holds this function.
pub fn build_notes() -> Vec<u8> {
    unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, notes: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid description, and the vector is the one given below.
        let (object, notes) = unsafe { (&*object, &mut *notes.cast::<Vec<u8>>()) };
        // SAFETY: the description counts the object's program headers.
        let segments = unsafe { slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        let here = (visit as *const () as u64).wrapping_sub(object.dlpi_addr);
        let holds_us = |segment: &libc::Elf64_Phdr| here.wrapping_sub(segment.p_vaddr) < segment.p_memsz;
        if !segments.iter().any(holds_us) {
            return 0;
        }
        for segment in segments.iter().filter(|segment| segment.p_type == libc::PT_NOTE) {
            let start = (object.dlpi_addr + segment.p_vaddr) as *const u8;
            // SAFETY: notes lie in a readable segment of the object.
            notes.extend(unsafe { slice::from_raw_parts(start, segment.p_memsz as usize) });
        }
        1
    }
    let mut notes = Vec::new();
    // SAFETY: the callback takes the vector that it is given, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut notes).cast()) };
    notes
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_notes_hold_a_build_id() {
        assert!(super::build_notes().windows(8).any(|window| window == b"\x03\0\0\0GNU\0"));
    }
}
