//! The edits to clang's LLVM IR, made on its text before any pass has run. At that point each construct
//! still has the one shape that the front end gives it.

mod class_arguments;
mod extern_variables;
mod linkage;
mod local_arrays;
mod managed;
mod name_expressions;
mod references;
mod registration;
mod vector_copies;

use std::fmt::Write;

pub use class_arguments::pass_by_address;
pub use extern_variables::{define_on_device, define_on_host, extern_variables};
pub use linkage::{close_module, open_static_variables};
pub use managed::mark_managed;
pub use name_expressions::take_named_symbols;
pub use registration::PLACEHOLDER;

/// Edits the host side of a translation unit, whose id is given if its device code is relocatable.
pub fn host(ir: &str, container: &[u8], relocatable: Option<&str>) -> String {
    let ir = registration::run_first(&managed::redirect_uses(ir));
    match relocatable {
        None => registration::embed(&ir, container),
        Some(id) => registration::embed_relocatable(&ir, container, id),
    }
}

/// Edits the device side of a translation unit.
pub fn device(ir: &str) -> String {
    local_arrays::align(&vector_copies::widen(&references::make_variables(&linkage::join_static_twins(ir))))
}

/// `bytes` as a constant, with its type.
pub fn byte_array(bytes: &[u8]) -> String {
    let mut text = format!("[{} x i8] c\"", bytes.len());
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

/// The IR with the lines that `edit` has new text for replaced.
fn edit_lines(ir: &str, mut edit: impl FnMut(&str) -> Option<String>) -> String {
    let mut edited = String::with_capacity(ir.len());
    for line in ir.lines() {
        edited.push_str(edit(line).as_deref().unwrap_or(line));
        edited.push('\n');
    }
    edited
}

/// The name that `text` starts with, with its `@` or `%`.
fn leading_name(text: &str) -> &str {
    let length = match text.get(1..) {
        Some(rest) if rest.starts_with('"') => rest[1..].find('"').map(|end| end + 3),
        Some(rest) => {
            rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_.$-".contains(c)).map(|end| end + 1)
        }
        None => None,
    };
    &text[..length.unwrap_or(text.len())]
}

/// The global names in `text`, in order.
fn globals(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('@').map(|(at, _)| leading_name(&text[at..]))
}
