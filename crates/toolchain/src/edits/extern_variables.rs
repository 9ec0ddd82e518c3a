//! Without separate compilation, nvcc takes `extern __constant__ float table[4];` for a definition, private
//! to its file. Headers of older programs are full of these.
//!
//! ```text
//! before:  @table = external addrspace(4) global [4 x float], align 4
//! after:   @table = addrspace(4) externally_initialized global [4 x float] zeroinitializer, align 4
//! ```

use super::{byte_array, edit_lines};

/// A variable in global or constant memory that the device side uses and does not define.
pub struct ExternVariable<'a> {
    pub name: &'a str,
    space: &'a str,
    its_type: &'a str,
    rest: &'a str,
}

pub fn extern_variables(device_ir: &str) -> impl Iterator<Item = ExternVariable<'_>> {
    device_ir.lines().filter_map(parse)
}

fn parse(line: &str) -> Option<ExternVariable<'_>> {
    let (name, declaration) = line.strip_prefix('@')?.split_once(" = external ")?;
    let space = ["addrspace(1)", "addrspace(4)"].into_iter().find(|space| declaration.contains(space))?;
    let (_, typed) = declaration.split_once(" global ").or(declaration.split_once(" constant "))?;
    let (its_type, rest) = typed.rsplit_once(", align ")?;
    Some(ExternVariable { name, space, its_type, rest }).filter(|_| !its_type.starts_with("[0 x"))
}

pub fn define_on_device(ir: &str) -> String {
    edit_lines(ir, |line| {
        let ExternVariable { name, space, its_type, rest } = parse(line)?;
        Some(format!(
            "@{name} = {space} externally_initialized global {its_type} zeroinitializer, align {rest}"
        ))
    })
}

/// Defines and registers the host's names for those variables, where it uses them.
pub fn define_on_host(ir: &str, device_ir: &str) -> String {
    let mut ir = ir.to_owned();
    for ExternVariable { name, space, .. } in extern_variables(device_ir) {
        let Some(line) = ir.lines().find(|line| line.starts_with(&format!("@{name} = external "))) else {
            continue;
        };
        let Some((_, typed)) = line.split_once(" global ").or(line.split_once(" constant ")) else {
            continue;
        };
        let its_type = typed.rsplit_once(", align ").map_or(typed, |(its_type, _)| its_type);
        let text = byte_array(format!("{name}\0").as_bytes());
        let definition =
            format!("@{name} = internal global {its_type} undef\n@{name}.name = private constant {text}");
        let registration = format!(
            "  call void @__cudaRegisterVar(ptr %0, ptr @{name}, ptr @{name}.name, ptr @{name}.name, i32 0, \
             i64 ptrtoint (ptr getelementptr ({its_type}, ptr null, i32 1) to i64), i32 {}, i32 0)",
            u8::from(space == "addrspace(4)")
        );
        ir = edit_lines(&ir, |other| match other {
            _ if other == line => Some(definition.clone()),
            _ if other.starts_with("define internal void @__cuda_register_globals") => {
                Some(format!("{other}\n{registration}"))
            }
            _ => None,
        });
    }
    ir
}
