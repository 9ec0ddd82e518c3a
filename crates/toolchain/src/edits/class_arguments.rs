//! Passes an object that has a destructor by its address, as C++ requires. For a GPU clang copies its
//! bytes instead, so the caller destroys an object that never saw what the callee did to it.
//!
//! ```text
//! before:  call void @take(ptr byval(%class.Owner) %1)
//!          call void @_ZN5OwnerD1Ev(ptr %1)
//! after:   call void @take(ptr %1)
//! ```
//!
//! The calls reveal which types these are, so the edit needs every call. A device link merges types of the
//! same layout, so after one the edit goes by function instead, and leaves those whose address is taken.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::linkage::Kernels;
use super::{edit_lines, globals, leading_name};

pub fn pass_by_address(ir: &str) -> String {
    let (arguments, kernels) = (Arguments::of(ir), Kernels::of(ir));
    let attributes: BTreeSet<_> =
        arguments.destroyed.iter().map(|(_, class)| format!(" byval({class})")).collect();
    edit_lines(ir, |line| {
        let strip = |line: String, attribute: &String| line.replace(attribute, "");
        (line.contains(" byval(") && !kernels.is_defined_by(line))
            .then(|| attributes.iter().fold(line.to_owned(), strip))
    })
}

/// The same edit, for the output of a device link.
pub fn pass_by_address_when_linked(ir: &str) -> String {
    let Arguments { destroyed, forwarded } = Arguments::of(ir);
    let code = ir.lines().filter(|line| !line.starts_with(['!', ';']));
    let address_taken: HashSet<_> = code
        .flat_map(|line| line.match_indices('@').map(|(at, _)| &line[at..]))
        .filter(|text| !text[leading_name(text).len()..].starts_with('('))
        .map(leading_name)
        .collect();
    let mut pending: Vec<_> = destroyed.into_iter().filter_map(|(parameter, _)| parameter).collect();
    let mut parameters = HashSet::new();
    while let Some(parameter) = pending.pop() {
        if !address_taken.contains(parameter.0) && parameters.insert(parameter) {
            pending.extend(forwarded.iter().filter(|(from, _)| *from == parameter).map(|&(_, to)| to));
        }
    }
    edit_lines(ir, |line| {
        let (function, mut pieces) = (named_function(line)?, line.split(" byval("));
        let mut edited = pieces.next()?.to_owned();
        for (index, piece) in pieces.enumerate() {
            edited += &match piece[leading_name(piece).len()..].strip_prefix(')') {
                Some(rest) if parameters.contains(&(function, index)) => rest.to_owned(),
                _ => format!(" byval({piece}"),
            };
        }
        Some(edited)
    })
}

/// A function, and an index among the parameters that it takes by value.
type Parameter<'a> = (&'a str, usize);

/// What becomes of the objects that a module passes by value.
#[derive(Default)]
struct Arguments<'a> {
    /// The temporaries that a caller destroys afterwards: their parameter, if the call is direct, and type.
    destroyed: Vec<(Option<Parameter<'a>>, &'a str)>,
    /// The parameters that are handed on as they are, as one form of a constructor does to another.
    forwarded: Vec<(Parameter<'a>, Parameter<'a>)>,
}

impl<'a> Arguments<'a> {
    fn of(ir: &'a str) -> Self {
        let (mut locals, mut received, mut passed) = (HashMap::new(), HashMap::new(), HashMap::new());
        let mut arguments = Self::default();
        for line in ir.lines() {
            if line.starts_with("define ") {
                locals.clear();
                passed.clear();
                received = by_value(line).map(|(parameter, _, local)| (local, parameter)).collect();
                continue;
            }
            if let Some((name, rest)) = line.trim_start().split_once(" = alloca ") {
                locals.insert(name, leading_name(rest));
            }
            for (parameter, class, local) in by_value(line) {
                // A local of another type is a derived object, of which only the base is passed.
                if locals.get(local) == Some(&class) {
                    passed.insert(local, (parameter, class));
                }
                arguments.forwarded.extend(received.get(local).copied().flatten().zip(parameter));
            }
            if let Some(callee) =
                globals(line).next().filter(|name| name.ends_with("D1Ev") || name.ends_with("D2Ev"))
            {
                let object = line.split_once(callee).and_then(|(_, rest)| first_local(rest));
                arguments.destroyed.extend(object.and_then(|object| passed.get(object)).copied());
            }
        }
        arguments
    }
}

/// The function that a line defines, declares or calls directly.
fn named_function(line: &str) -> Option<&str> {
    let name = globals(line).next()?;
    line.split_once(name)?.1.starts_with('(').then_some(name)
}

/// The local values that a line passes or takes by value: the parameter, the type and the name of each.
fn by_value(line: &str) -> impl Iterator<Item = (Option<Parameter<'_>>, &str, &str)> {
    line.split(" byval(").skip(1).enumerate().filter_map(|(index, rest)| {
        let (parameter, class) = (named_function(line).map(|function| (function, index)), leading_name(rest));
        Some((parameter, class, first_local(&rest[class.len()..])?))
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

    #[test]
    fn after_a_link_a_function_of_a_merged_type_keeps_its_copy() {
        let ir = "define void @caller() {
  %1 = alloca %T, align 8
  %2 = alloca %T, align 8
  call void @take(ptr byval(%T) align 8 %1)
  call void @pointed_to(ptr byval(%T) align 8 %2)
  call void @_ZN1TD1Ev(ptr %1)
  call void @_ZN1TD1Ev(ptr %2)
  call void @plain(ptr byval(%T) align 8 %1, ptr @pointed_to)
define void @take(ptr byval(%T) align 8 %0) {
  call void @inner(ptr byval(%T) align 8 %0)
";
        let edited =
            ir.replace("@take(ptr byval(%T)", "@take(ptr").replace("@inner(ptr byval(%T)", "@inner(ptr");
        assert_eq!(pass_by_address_when_linked(ir), edited);
    }
}
