//! Reads the symbols that NVRTC's name expressions stand for, from the functions that return their addresses.

use super::{edit_lines, globals};

/// The IR without the functions whose names start with `prefix`, and the symbol that each of them returns.
pub fn take_returned_symbols(ir: &str, prefix: &str) -> (String, Vec<Option<String>>) {
    let (mut symbols, mut inside) = (Vec::new(), false);
    let rest = edit_lines(ir, |line| {
        let first_global = || globals(line).next().map(|name| name[1..].trim_matches('"'));
        if line.starts_with("define ") && first_global().is_some_and(|name| name.starts_with(prefix)) {
            symbols.push(None);
            inside = true;
        } else if !inside {
            return None;
        } else if line.trim_start().starts_with("ret ") {
            *symbols.last_mut()? = first_global().map(str::to_owned);
        }
        inside &= line != "}";
        Some(String::new())
    });
    (rest, symbols)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_gives_up_its_symbol() {
        let ir = "define ptr @n0() {\n  ret ptr addrspacecast (ptr addrspace(4) @_ZN1a1bE to ptr)\n}\n\
                  define void @k() {\n}\ndefine ptr @n1() {\n  ret ptr null\n}\n";
        let (rest, symbols) = take_returned_symbols(ir, "n");
        assert_eq!((rest.trim(), symbols), ("define void @k() {\n}", vec![Some("_ZN1a1bE".into()), None]));
    }
}
