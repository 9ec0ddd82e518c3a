//! `__managed__` variables, which clang does not have.
//!
//! Our header annotates them on the device. On the host it gives them a section, which unlike an annotation
//! shows on `extern` ones too, and makes them `thread_local`, so that each use is a call.
//!
//! ```text
//! before:  %1 = call ptr @llvm.threadlocal.address.p0(ptr @total)
//! after:   %1 = call ptr @__warploomManagedAddress(ptr @total)
//! ```

use std::collections::HashSet;

use super::{edit_lines, globals, leading_name};

const SECTION: &str = r#", section "managed""#;
const THREAD_LOCAL_ADDRESS: &str = "@llvm.threadlocal.address.p0";
const MANAGED_ADDRESS: &str = "@__warploomManagedAddress";

/// Makes the host use each variable's real storage. The variable itself stays, as the name for it.
pub fn redirect_uses(ir: &str) -> String {
    let variables = ir.lines().filter(|line| line.starts_with('@') && line.contains(SECTION));
    let managed: HashSet<_> = variables.map(leading_name).collect();
    if managed.is_empty() {
        return ir.to_owned();
    }
    let edited = edit_lines(ir, |line| match globals(line).collect::<Vec<_>>()[..] {
        [name, ..] if line.starts_with('@') && managed.contains(name) => {
            Some(line.replacen(" thread_local", "", 1).replace(SECTION, ""))
        }
        [THREAD_LOCAL_ADDRESS, name] if managed.contains(name) => {
            Some(line.replace(THREAD_LOCAL_ADDRESS, MANAGED_ADDRESS))
        }
        _ => None,
    });
    format!("{edited}declare ptr {MANAGED_ADDRESS}(ptr) nounwind willreturn memory(none)\n")
}

/// Gives the variables their attribute in `ptx`, which was made from `ir`.
pub fn mark_managed(ptx: &str, ir: &str) -> String {
    let managed = managed_variables(ir);
    edit_lines(ptx, |line| {
        let declaration =
            line.split(['=', '[', ';']).next().filter(|text| text.contains(".global .align"))?;
        let name = format!("@{}", declaration.split_whitespace().last()?);
        managed.contains(name.as_str()).then(|| line.replacen(".global", ".global .attribute(.managed)", 1))
    })
}

fn managed_variables(ir: &str) -> HashSet<&str> {
    let marks = ir.lines().filter(|line| line.contains(r#"c"managed\00", section "llvm.metadata""#));
    let marks: Vec<_> = marks.map(leading_name).collect();
    let annotations = ir.lines().filter(|line| line.starts_with("@llvm.global.annotations"));
    let names: Vec<_> = annotations.flat_map(globals).collect();
    names.windows(2).filter(|pair| marks.contains(&pair[1])).map(|pair| pair[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const IR: &str = r#"@total = internal thread_local global i32 undef, section "managed"
@mine = thread_local global i32 0
@.str = private constant [8 x i8] c"managed\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr }] [{ ptr, ptr } { ptr @total, ptr @.str }]
  %1 = call ptr @llvm.threadlocal.address.p0(ptr @total)
  %2 = call ptr @llvm.threadlocal.address.p0(ptr @mine)
"#;

    #[test]
    fn only_managed_variables_stop_being_thread_local() {
        let edited = redirect_uses(IR);
        assert!(edited.starts_with("@total = internal global i32 undef\n@mine = thread_local global"));
        assert!(
            edited.contains("@__warploomManagedAddress(ptr @total)") && edited.contains(".p0(ptr @mine)")
        );
    }

    #[test]
    fn the_ptx_declares_them_managed() {
        let ptx = ".visible .global .align 4 .u32 total = 1;\n.global .align 4 .b8 totals[8];\n";
        assert_eq!(
            mark_managed(ptx, IR),
            ptx.replace(".visible .global", ".visible .global .attribute(.managed)")
        );
    }
}
