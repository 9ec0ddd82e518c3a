//! Which of a device module's names are seen from outside it.

use std::collections::{HashMap, HashSet};

use super::{edit_lines, globals, leading_name};

/// Makes every function but the kernels internal, once nothing more will be linked. Those that no kernel
/// uses then vanish, and with them their calls of functions that are defined nowhere.
pub fn close_module(ir: &str) -> String {
    let kernels = Kernels::of(ir);
    edit_lines(ir, |line| {
        let rest = line.strip_prefix("define dso_local ")?;
        (!kernels.is_defined_by(line)).then(|| format!("define internal {rest}"))
    })
}

/// clang 19 lists the kernels in metadata, and later ones give them a calling convention.
pub struct Kernels<'a>(HashSet<&'a str>);

impl<'a> Kernels<'a> {
    pub fn of(ir: &'a str) -> Self {
        let annotated = ir.lines().filter(|line| line.starts_with('!') && line.contains(r#"!"kernel""#));
        Self(annotated.flat_map(globals).collect())
    }

    pub fn is_defined_by(&self, line: &str) -> bool {
        line.starts_with("define ")
            && (line.contains(" ptx_kernel ")
                || globals(line).next().is_some_and(|name| self.0.contains(name)))
    }
}

/// Under `-fgpu-rdc` clang defines a `static __device__` variable that the host names as `X__static__<id>`,
/// but kernels that come before that use read an undefined `X`. They get the defined one.
pub fn join_static_twins(ir: &str) -> String {
    let variables = ir.lines().filter(|line| line.starts_with('@')).map(leading_name);
    let twins: Vec<_> = variables.filter_map(|name| Some((name.split_once("__static__")?.0, name))).collect();
    if twins.is_empty() {
        return ir.to_owned();
    }
    let defined =
        |name: &str| twins.iter().find(|(undefined, _)| *undefined == name).map(|&(_, defined)| defined);
    edit_lines(ir, |line| {
        Some(if defined(leading_name(line)).is_some() { String::new() } else { renamed(line, defined) })
    })
}

/// Where there is no host side, a program finds a `static` variable by its plain name, and may write to it.
///
/// ```text
/// before:  @_ZL5table = internal addrspace(4) global [4 x i32] zeroinitializer
/// after:   @table = addrspace(4) externally_initialized global [4 x i32] zeroinitializer
/// ```
pub fn open_static_variables(ir: &str) -> String {
    let plain = |line: &str| {
        let name = leading_name(line);
        let head = line.split(['{', '[', '<', '"']).next()?;
        let is_in_memory = [" addrspace(1) ", " addrspace(4) "].iter().any(|space| head.contains(space));
        let plain =
            format!("@{}", name.strip_prefix("@_ZL")?.trim_start_matches(|it: char| it.is_ascii_digit()));
        (is_in_memory && !globals(ir).any(|other| other == plain)).then(|| (name.to_owned(), plain))
    };
    let names: HashMap<String, String> =
        ir.lines().filter(|line| line.starts_with("@_ZL")).filter_map(plain).collect();
    edit_lines(ir, |line| {
        let edited = renamed(line, |name| names.get(name).map(String::as_str));
        let opened = [
            (" = internal ", " = "),
            (") global ", ") externally_initialized global "),
            (") constant ", ") externally_initialized global "),
        ];
        let changes = opened.iter().filter(|_| names.contains_key(leading_name(line)));
        Some(changes.fold(edited, |line, (old, new)| line.replacen(old, new, 1)))
    })
}

/// A line with the global names that `new` has another for replaced.
fn renamed<'a>(line: &str, new: impl Fn(&str) -> Option<&'a str>) -> String {
    let (mut edited, mut rest) = (String::new(), line);
    while let Some(at) = rest.find('@') {
        let name = leading_name(&rest[at..]);
        edited += &rest[..at];
        edited += new(name).unwrap_or(name);
        rest = &rest[at + name.len()..];
    }
    edited + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_kernels_stay_visible() {
        let ir = "define dso_local void @old() {\ndefine dso_local ptx_kernel void @new() {\n\
                  define dso_local i32 @helper() {\n!0 = !{ptr @old, !\"kernel\", i32 1}\n";
        assert_eq!(close_module(ir), ir.replace("dso_local i32", "internal i32"));
    }

    #[test]
    fn a_static_variable_is_opened_unless_its_name_is_taken() {
        let closed = "@_ZL1f = internal addrspace(1) global i32 1\ndeclare void @f()\n";
        let ir = format!("{closed}@_ZL1x = internal addrspace(1) global i32 0\n  load i32, ptr @_ZL1x\n");
        assert_eq!(
            open_static_variables(&ir),
            format!("{closed}@x = addrspace(1) externally_initialized global i32 0\n  load i32, ptr @x\n")
        );
    }

    #[test]
    fn a_static_variable_has_one_name() {
        let ir = "@x = external global i32\n@x__static__1 = global i32 3\n  load i32, ptr @x, ptr @xy\n";
        assert_eq!(
            join_static_twins(ir),
            "\n@x__static__1 = global i32 3\n  load i32, ptr @x__static__1, ptr @xy\n"
        );
    }
}
