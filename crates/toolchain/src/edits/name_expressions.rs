//! Reads the symbols that NVRTC's name expressions stand for, from the variables that hold their addresses.

use super::{edit_lines, globals};

/// The IR without the variables whose names start with `prefix`, and the symbol that each of them points to.
pub fn take_named_symbols(ir: &str, prefix: &str) -> (String, Vec<Option<String>>) {
    let mut symbols = Vec::new();
    let rest = edit_lines(ir, |line| {
        line.strip_prefix('@')?.starts_with(prefix).then(|| {
            symbols.push(globals(line).nth(1).map(|name| name[1..].trim_matches('"').to_owned()));
            String::new()
        })
    });
    (rest, symbols)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_variable_gives_up_its_symbol() {
        let ir = "@n0 = global ptr addrspacecast (ptr addrspace(4) @_ZN1a1bE to ptr)\n\
                  @k = global i32 0\n@n1 = global ptr null\n";
        let (rest, symbols) = take_named_symbols(ir, "n");
        assert_eq!((rest.trim(), symbols), ("@k = global i32 0", vec![Some("_ZN1a1bE".into()), None]));
    }
}
