//! The rules that need only tokens. They run before any complaint, so none may harm a valid program.

use super::lexer::Code;
use super::source::Edit;

/// Looks at one token, and gives the edits for the construct that starts there.
type Rule = fn(Code, usize) -> Option<Vec<Edit>>;

const RULES: &[Rule] = &[
    spaced_launch_brackets,
    braced_launch_shape,
    single_percent_in_asm,
    asm_operands_without_comma,
    device_and_shared,
    space_on_defaulted_member,
];

pub fn edits(code: Code) -> Vec<Edit> {
    code.indices()
        .flat_map(|index| RULES.iter().filter_map(move |rule| rule(code, index)))
        .flatten()
        .collect()
}

/// `k << <1, 2 >> > ()`, as formatters leave it, becomes `k <<< 1, 2 >>>  ()`.
fn spaced_launch_brackets(code: Code, open: usize) -> Option<Vec<Edit>> {
    let spaced = [open, launch_closer(code, open)?]
        .into_iter()
        .filter(|&first| code.end(first + 2) - code.start(first) > 3);
    let join = |first| {
        [
            code.replace(first, code.at(first).repeat(3)),
            code.replace(first + 1, ""),
            code.replace(first + 2, ""),
        ]
    };
    Some(spaced.flat_map(join).collect())
}

/// `k<<<{4, 2}, 32>>>()` becomes `k<<<dim3{4, 2}, 32>>>()`.
fn braced_launch_shape(code: Code, open: usize) -> Option<Vec<Edit>> {
    let close = launch_closer(code, open)?;
    let is_braced = |&at: &usize| code.at(at) == "{" && (at == open + 3 || code.before(at) == ",");
    Some(
        code.forward(open)
            .take_while(|&at| at < close)
            .filter(is_braced)
            .map(|at| code.insert_before(at, "dim3"))
            .collect(),
    )
}

/// Where the launch brackets that open at `open` close.
fn launch_closer(code: Code, open: usize) -> Option<usize> {
    if !code.reads(open, &["<", "<", "<"]) || code.before(open) == "operator" {
        return None;
    }
    // A macro may hold the brackets without the arguments.
    let closes = |&index: &usize| code.reads(index, &[">", ">", ">"]) && code.is_any(index + 3, &["(", ""]);
    code.forward(open).take_while(|&index| code.at(index) != ";").find(closes)
}

/// In `asm` with operands, `%laneid` becomes `%%laneid`.
fn single_percent_in_asm(code: Code, keyword: usize) -> Option<Vec<Edit>> {
    let open = asm_opener(code, keyword)?;
    let strings =
        (open + 1..code.next(open + 1, &[":", "::"])?).filter(|&index| code.at(index).ends_with('"'));
    // `%w0` is an operand with a modifier, unless the text has registers of its own.
    let declares_registers = strings.clone().any(|index| code.at(index).contains(".reg"));
    let mut edits = Vec::new();
    for string in strings {
        let mut rest = code.at(string).as_bytes();
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (b'%', [b'%', after @ ..]) => after,
                (b'%', [_, b'0'..=b'9' | b'[', ..]) if !declares_registers => after,
                (b'%', [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) => {
                    let offset = code.end(string) - after.len();
                    edits.push(Edit { range: offset..offset, text: "%".into() });
                    after
                }
                _ => after,
            };
        }
    }
    Some(edits)
}

/// `"r"(a) "l"(b)` among the operands of `asm` gets its comma.
fn asm_operands_without_comma(code: Code, keyword: usize) -> Option<Vec<Edit>> {
    let operands = code.forward(code.next(asm_opener(code, keyword)? + 1, &[":", "::"])?);
    let lacks_comma = |&at: &usize| code.before(at) == ")" && code.at(at).starts_with('"');
    Some(operands.filter(lacks_comma).map(|at| code.insert_before(at, ",")).collect())
}

fn asm_opener(code: Code, keyword: usize) -> Option<usize> {
    code.is_any(keyword, &["asm", "__asm", "__asm__"])
        .then(|| code.find(keyword + 1..=keyword + 2, &["("]))?
}

/// `__device__ __shared__` loses its `__device__`.
fn device_and_shared(code: Code, index: usize) -> Option<Vec<Edit>> {
    let is_redundant =
        code.at(index) == "__device__" && [code.before(index), code.at(index + 1)].contains(&"__shared__");
    is_redundant.then(|| vec![code.blank(index)])
}

/// nvcc ignores the execution space of `__device__ T() = default;`, and infers one as if there were none.
fn space_on_defaulted_member(code: Code, index: usize) -> Option<Vec<Edit>> {
    let is_space = |word| ["__device__", "__host__"].contains(&word);
    if !is_space(code.at(index)) || is_space(code.before(index)) || is_space(code.at(index + 1)) {
        return None;
    }
    let end = code.next(index, &[";", "{"])?;
    let in_class = code.at(code.find(index..end, &["(", "::"])?) == "(";
    (in_class && code.reads(end - 2, &["=", "default", ";"])).then(|| vec![code.blank(index)])
}

#[cfg(test)]
mod tests {
    use crate::dialect::source::Source;

    fn fixed(text: &str) -> String {
        let mut source = Source::new("a.cu".as_ref(), text.into());
        source.fix_spelling();
        String::from_utf8(source.fixed_text()).unwrap()
    }

    #[test]
    fn each_rule_fixes_its_construct() {
        for (before, after) in [
            ("k << <1,\n(n >> 1) >> > (p);", "k <<< 1,\n(n >> 1) >>>  (p);"),
            ("k<<<{f({1}), 2}, {3}>>>({4});", "k<<<dim3{f({1}), 2}, dim3{3}>>>({4});"),
            (
                r#"asm("mov %0, %laneid; %%tid %k0" : "=r"(x));"#,
                r#"asm("mov %0, %%laneid; %%tid %k0" : "=r"(x));"#,
            ),
            (r#"asm volatile("st" :: "r"(a) "l"(b));"#, r#"asm volatile("st" :: "r"(a) ,"l"(b));"#),
            ("__device__ __shared__ int a;", "           __shared__ int a;"),
            ("struct T { __device__ T() = default; };", "struct T {            T() = default; };"),
        ] {
            assert_eq!(fixed(before), after);
        }
    }

    #[test]
    fn valid_code_and_text_that_is_not_code_are_left_alone() {
        for text in [
            "friend ostream &operator<< <T>(ostream &, A<B<C<T> > > (x));",
            "// k << <1, 1 >> > ();\\\nk << <1, 1 >> > ();",
            r#"puts("k << <1, 1 >> > ()"); puts(R"x(")" << <1, 1 >> > ())x");"#,
            r#"asm("mov.u32 r, %laneid;");"#,
            "__device__ T::T() = default; __host__ __device__ U() = default;",
        ] {
            assert_eq!(fixed(text), text);
        }
    }

    #[test]
    fn text_that_is_cut_anywhere_causes_no_panic() {
        let text = r#"#define A(x) k << <{1}, 1'0 >> > (); asm("%a\"" : "r"(a) "l"(b)) __device__ T() = default; /**/ R"(x)""#;
        for cut in 0..text.len() {
            assert!(fixed(&text[..cut]).len() >= cut && fixed(&text[cut..]).len() >= text.len() - cut);
        }
    }
}
