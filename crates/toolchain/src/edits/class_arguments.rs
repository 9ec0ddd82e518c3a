//! Passes an object that has a destructor by its address, as C++ requires. For a GPU clang copies its
//! bytes instead, so the caller destroys an object that never saw what the callee did to it.
//!
//! ```text
//! before:  call void @take(ptr byval(%class.Owner) %1)
//!          call void @_ZN5OwnerD1Ev(ptr %1)
//! after:   call void @take(ptr %1)
//! ```
//!
//! The calls reveal which types these are, so the edit needs the whole program. A device link merges types of
//! the same layout, which does no harm: in C++ every such argument is a temporary of the caller's.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::linkage::Kernels;
use super::{edit_lines, globals, leading_name};

pub fn pass_by_address(ir: &str) -> String {
    let attributes: Vec<_> = destroyed_types(ir).iter().map(|class| format!(" byval({class})")).collect();
    let kernels = Kernels::of(ir);
    let external: HashSet<_> = ir
        .lines()
        .filter(|line| line.starts_with("declare "))
        .filter_map(|line| globals(line).next())
        .collect();
    edit_lines(ir, |line| {
        let strip = |line: String, attribute: &String| line.replace(attribute, "");
        let is_ours = || {
            !kernels.is_defined_by(line) && globals(line).next().is_none_or(|name| !external.contains(name))
        };
        (line.contains(" byval(") && is_ours()).then(|| attributes.iter().fold(line.to_owned(), strip))
    })
}

/// The types of the temporaries that some caller passes by value and then destroys.
fn destroyed_types(ir: &str) -> BTreeSet<&str> {
    let (mut locals, mut passed, mut destroyed) = (HashMap::new(), HashMap::new(), BTreeSet::new());
    for line in ir.lines() {
        if line.starts_with("define ") {
            locals.clear();
            passed.clear();
            continue;
        }
        if let Some((name, rest)) = line.trim_start().split_once(" = alloca ") {
            locals.insert(name, leading_name(rest));
        }
        // A local of another type is a derived object, of which only the base is passed.
        passed.extend(by_value(line).filter(|(local, class)| locals.get(local) == Some(class)));
        if let Some(callee) =
            globals(line).next().filter(|name| name.ends_with("D1Ev") || name.ends_with("D2Ev"))
        {
            let object = line.split_once(callee).and_then(|(_, rest)| first_local(rest));
            destroyed.extend(object.and_then(|object| passed.get(object)).copied());
        }
    }
    destroyed
}

/// The local values that a line passes by value, each with its type.
fn by_value(line: &str) -> impl Iterator<Item = (&str, &str)> {
    line.split(" byval(").skip(1).filter_map(|rest| {
        let class = leading_name(rest);
        Some((first_local(&rest[class.len()..])?, class))
    })
}

/// The value of the argument that `text` is in, if it is a local one.
fn first_local(text: &str) -> Option<&str> {
    let argument = text.split(',').next()?;
    Some(leading_name(&argument[argument.find('%')?..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_destroyed_argument_loses_its_copy_and_never_a_kernel_s() {
        let ir = "define ptx_kernel void @kernel(ptr byval(%Owner) align 8 %0) {
  %1 = alloca %Owner, align 8
  %2 = alloca %Derived, align 8
  call void @take(ptr byval(%Owner) align 8 %1, ptr byval(%Plain) align 8 %2)
  call void @_ZN5OwnerD1Ev(ptr dereferenceable(8) %1)
  call void @_ZN7DerivedD1Ev(ptr dereferenceable(8) %2)
define void @take(ptr byval(%Owner) align 8 %0, ptr byval(%Plain) align 8 %1) {
";
        assert_eq!(pass_by_address(ir), ir.replace("@take(ptr byval(%Owner)", "@take(ptr"));
    }
}
