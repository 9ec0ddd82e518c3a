//! Passes an object that has a destructor by its address, as C++ requires. For a GPU clang copies its
//! bytes instead, so the caller destroys an object that never saw what the callee did to it.
//!
//! ```text
//! before:  call void @take(ptr byval(%class.Owner) %1)
//!          call void @_ZN5OwnerD1Ev(ptr %1)
//! after:   call void @take(ptr %1)
//! ```
//!
//! The calls reveal which types these are, so the edit needs every call. It cannot wait for a device link,
//! which merges types of the same layout: relocatable code is left as it is.

use std::collections::{BTreeSet, HashMap};

use super::linkage::Kernels;
use super::{edit_lines, globals, leading_name};

pub fn pass_by_address(ir: &str) -> String {
    let (classes, kernels) = (destroyed_arguments(ir), Kernels::of(ir));
    let attributes: Vec<_> = classes.iter().map(|class| format!(" byval({class})")).collect();
    edit_lines(ir, |line| {
        let strip = |line: String, attribute: &String| line.replace(attribute, "");
        (line.contains(" byval(") && !kernels.is_defined_by(line))
            .then(|| attributes.iter().fold(line.to_owned(), strip))
    })
}

/// The types of the temporaries that some function passes by value and then destroys.
fn destroyed_arguments(ir: &str) -> BTreeSet<&str> {
    let (mut locals, mut passed, mut classes) = (HashMap::new(), HashMap::new(), BTreeSet::new());
    for line in ir.lines() {
        if line.starts_with("define ") {
            locals.clear();
            passed.clear();
            continue;
        }
        if let Some((name, rest)) = line.trim_start().split_once(" = alloca ") {
            locals.insert(name, leading_name(rest));
        }
        for (at, attribute) in line.match_indices("byval(") {
            let rest = &line[at + attribute.len()..];
            let class = leading_name(rest);
            // A local of another type is a derived object, of which only the base is passed.
            if let Some(local) =
                first_local(&rest[class.len()..]).filter(|local| locals.get(local) == Some(&class))
            {
                passed.insert(local, class);
            }
        }
        if let Some(callee) =
            globals(line).next().filter(|name| name.ends_with("D1Ev") || name.ends_with("D2Ev"))
        {
            classes.extend(
                line.split_once(callee).and_then(|(_, rest)| passed.get(first_local(rest)?)).copied(),
            );
        }
    }
    classes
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
