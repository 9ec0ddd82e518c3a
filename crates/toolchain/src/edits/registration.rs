//! Puts the device code into the host side, and has it registered before anything can use it.

use super::{byte_array, edit_lines, leading_name};

/// What the host's front end embeds, so that it need not wait for the device side.
pub const PLACEHOLDER: &str = "warploom fat binary";

/// A global's constructor may launch a kernel, so registration gets the first priority that programs may use.
pub fn run_first(ir: &str) -> String {
    ir.replacen("i32 65535, ptr @__cuda_module_ctor,", "i32 101, ptr @__cuda_module_ctor,", 1)
}

pub fn embed(ir: &str, container: &[u8]) -> String {
    ir.replacen(&byte_array(PLACEHOLDER.as_bytes()), &byte_array(container), 1)
}

/// Leaves the container where a device link finds it, and names the unit's registration call after `id`.
pub fn embed_relocatable(ir: &str, container: &[u8], id: &str) -> String {
    const CALL: &str = "@__cudaRegisterLinkedBinary";
    let renamed = edit_lines(ir, |line| {
        Some(line.replace(leading_name(&line[line.find(CALL)?..]), &format!("{CALL}_{id}")))
    });
    let constant = byte_array(container);
    format!(
        "{renamed}@__warploom_unit_{id} = hidden constant {constant}, section \"__nv_relfatbin\", align 8\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_container_takes_the_placeholder_s_place() {
        let ir = "@4 = private constant [19 x i8] c\"warploom fat binary\", align 8\n";
        assert_eq!(embed(ir, b"P\"\0"), "@4 = private constant [3 x i8] c\"P\\22\\00\", align 8\n");
    }
}
