//! Texture and surface references, which today's drivers no longer have. Each becomes a plain variable that
//! holds the handle of an object: `cudaBindTexture`, in our header, stores it there.
//!
//! ```text
//! before:  @image = internal addrspace(1) global i64 undef, align 4
//!          %1 = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image)
//! after:   @image = internal addrspace(1) externally_initialized global i64 0, align 8
//!          %1 = load i64, ptr addrspace(1) @image
//! ```

use std::collections::HashSet;

use super::{edit_lines, globals, leading_name};

const MARKS: [&str; 2] = [r#"!"texture", i32 1}"#, r#"!"surface", i32 1}"#];
const HANDLE: &str = "call i64 @llvm.nvvm.texsurf.handle.internal.p1(";

pub fn make_variables(ir: &str) -> String {
    let mark = |line: &str| MARKS.into_iter().find(|mark| line.starts_with('!') && line.ends_with(mark));
    let references: HashSet<_> = ir.lines().filter(|line| mark(line).is_some()).flat_map(globals).collect();
    edit_lines(ir, |line| {
        if references.contains(leading_name(line)) {
            let (head, _) = line.split_once(" global i64 undef")?;
            let head = head.trim_end_matches(" externally_initialized");
            Some(format!("{head} externally_initialized global i64 0, align 8"))
        } else if let Some((result, call)) = line.split_once(HANDLE) {
            let (pointer, location) = call.rsplit_once(')')?;
            Some(format!("{result}load i64, {pointer}{location}"))
        } else {
            Some(line.replace(mark(line)?, r#"!"reference", i32 1}"#))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_becomes_a_variable() {
        let before = r#"@image = internal addrspace(1) global i64 undef, align 4
@other = internal addrspace(1) global i64 undef, align 8
  %1 = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image), !dbg !7
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}
"#;
        let after = r#"@image = internal addrspace(1) externally_initialized global i64 0, align 8
@other = internal addrspace(1) global i64 undef, align 8
  %1 = load i64, ptr addrspace(1) @image, !dbg !7
!0 = !{ptr addrspace(1) @image, !"reference", i32 1}
"#;
        assert_eq!(make_variables(before), after);
    }
}
