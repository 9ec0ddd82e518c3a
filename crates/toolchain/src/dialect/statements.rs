//! The rules that answer clang's complaints about a statement or an expression.

use super::declarations::{Declaration, Declarator};
use super::lexer::Code;
use super::source::Edit;
use super::{Fix, Sources};
use crate::diagnostics::Diagnostic;

const BUILT_INS: [&str; 4] = ["threadIdx", "blockIdx", "blockDim", "gridDim"];

/// In our headers `threadIdx` and its kin are empty objects with properties. Where that shows, each use of
/// one as a whole value is wrapped in a function that gives a real `uint3` or `dim3`.
pub fn built_in_as_value(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let signs = ["ThreadIndex", "BlockIndex", "BlockExtent", "GridExtent", "property"];
    diagnostic.0.iter().find(|message| signs.iter().any(|sign| message.text.contains(sign)))?;
    let mut fixes = Vec::new();
    for place in diagnostic.0.iter().filter_map(|message| message.place.as_ref()) {
        for code in sources.runs(place.file) {
            fixes.extend(code.indices().filter(|&index| is_built_in_value(code, index)).map(|index| {
                let edit = code.replace(index, format!(" ::__warploom::as_value({})", code.at(index)));
                Fix { file: place.file, anchor: edit.range.start, edits: vec![edit] }
            }));
        }
    }
    Some(fixes)
}

/// Programs also give these names to variables of their own, so a declaration must not look like a use.
fn is_built_in_value(code: Code, index: usize) -> bool {
    let in_arguments = |open| code.at(open) == "(" && !(open == 3 && code.at(0) == "#");
    code.is_any(index, &BUILT_INS)
        && match (code.before(index), code.at(index + 1)) {
            (_, "." | "=" | "(" | "[") => false,
            ("=" | "return" | "?" | "+" | "-" | "/" | "%", _) => true,
            ("(" | ",", "+" | "-" | "*" | "/" | "%") | ("{", "}") | (":", ";" | ")") => true,
            ("(" | ",", "," | ")") => code.opener(index).is_some_and(in_arguments),
            ("*", _) => BUILT_INS.contains(&code.before(index - 1)),
            _ => false,
        }
}

/// nvcc ignores a `#pragma unroll` that has no loop after it, or a count that it cannot use.
pub fn misplaced_unroll(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0).filter(|_| diagnostic.is_error())?;
    let is_unroll = |code: &Code| code.reads(0, &["#", "pragma"]) && code.is_any(2, &["unroll", "nounroll"]);
    let pragma =
        sources.runs(place.file).filter(is_unroll).take_while(|code| code.start(0) <= place.offset).last()?;
    let (code, end) = (sources.runs(place.file).next()?, pragma.end(pragma.indices().end - 1));
    let next = code.indices().map(|index| code.start(index)).find(|&start| start >= end)?;
    let wants_loop = ["unroll", "expected statement"].iter().any(|words| diagnostic.text().contains(words));
    let edits = pragma.indices().map(|index| pragma.blank(index)).collect();
    (place.offset <= if wants_loop { next } else { end })
        .then(|| vec![Fix { file: place.file, anchor: end, edits }])
}

/// The same goes for a macro that stands for that pragma.
pub fn misplaced_unroll_macro(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, statement) = sources.code_at(place)?;
    let name =
        statement.checked_sub(1).filter(|&name| code.is_name(name) && !code.is_any(name, &["else", "do"]))?;
    Some(vec![Fix { file: place.file, anchor: place.offset, edits: vec![code.blank(name)] }])
}

/// In device code nvcc lets a `case` jump past `int x = e;`. That becomes `int x; x = e;`, and
/// what cannot be split so gets a block that ends at the label.
pub fn jump_past_initialiser(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let fix = |note| {
        let place = diagnostic.spelling(note)?;
        let (code, name) = sources.code_at(place)?;
        let declaration = Declaration::around(code, name)?;
        let edits = split(code, &declaration).or_else(|| enclose(code, &declaration))?;
        Some(Fix { file: place.file, anchor: code.start(declaration.start), edits })
    };
    Some(diagnostic.notes("jump bypasses").filter_map(fix).collect())
}

fn split(code: Code, Declaration { start, declarators, .. }: &Declaration) -> Option<Vec<Edit>> {
    let scalar_words = ["int", "unsigned", "long", "short", "char", "float", "double", "bool", "uint"];
    let specifiers = *start..declarators.first()?.start;
    let is_scalar =
        specifiers.clone().all(|at| code.is_any(at, &scalar_words) || code.at(at).ends_with("_t"));
    let mut edits: Vec<_> = specifiers.clone().map(|at| code.blank(at)).collect();
    let mut bare = Vec::new();
    for &Declarator { start, name, ref initialiser } in declarators {
        let is_pointer = code.at(start) == "*" && code.find(specifiers.clone(), &["auto"]).is_none();
        let assigns = code.at(name + 1) == "=" || initialiser.is_empty() && code.at(name + 1) != "(";
        if !(is_pointer || is_scalar && start == name) || !assigns || code.before(name) == "const" {
            return None;
        }
        bare.push(code.spell(start..initialiser.start));
        edits.extend((start..name).chain(name + 1..initialiser.start).map(|at| code.blank(at)));
    }
    edits.push(code.insert_before(*start, format!("{} {}; ", code.spell(specifiers), bare.join(", "))));
    Some(edits)
}

fn enclose(code: Code, declaration: &Declaration) -> Option<Vec<Edit>> {
    let is_label = |&at: &usize| {
        let named = code.is_name(at) && code.at(at + 1) == ":" && [";", "}"].contains(&code.before(at));
        named || code.is_any(at, &["case", "default"])
    };
    let label = code.forward(declaration.end).find(is_label)?;
    Some(vec![code.insert_before(declaration.start, "{ "), code.insert_before(label, "} ")])
}

/// `pointer > 0` and `pointer == '\0'` compare the pointer's address as a number.
pub fn pointer_against_zero(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0).filter(|place| !place.is_in_system_header)?;
    let (left_type, _) = diagnostic.text().rsplit_once(" and '")?;
    let (pointer, other) = match &place.ranges[..] {
        [left, right] if left_type.contains(['*', '[']) => (left, right),
        [left, right] => (right, left),
        _ => return None,
    };
    let other = sources.original(place.file).1.get(other.clone())?;
    let is_zero = diagnostic.text().contains("and zero") || other == b"false" || other == br"'\0'";
    let insert = |offset, text: &str| Edit { range: offset..offset, text: text.into() };
    let edits = vec![insert(pointer.start, "(unsigned long)("), insert(pointer.end, ")")];
    is_zero.then(|| vec![Fix { file: place.file, anchor: place.offset, edits }])
}

/// `(int)pointer` keeps the low bits of the address, as alignment tests in device code expect.
pub fn pointer_to_small_integer(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, cast) = sources.code_at(place)?;
    let edits = match code.at(cast) {
        "(" => vec![code.insert_after(code.next(cast, &[")"])?, "(unsigned long)")],
        word => {
            let open = code.next(cast, &["("])?;
            let mut edits = vec![
                code.insert_after(open, "(unsigned long)("),
                code.insert_before(code.next(open, &[")"])?, ")"),
            ];
            edits.extend((word == "reinterpret_cast").then(|| code.replace(cast, "static_cast")));
            edits
        }
    };
    Some(vec![Fix { file: place.file, anchor: place.offset, edits }])
}

/// nvcc takes `Dependent::member<N>(x)` for a call, where C++ sees two comparisons and asks for `template`.
pub fn missing_template_keyword(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, start) = sources.code_at(place)?;
    let is_member = |&at: &usize| {
        ["::", ".", "->"].contains(&code.before(at)) && code.is_name(at) && code.at(at + 1) == "<"
    };
    let expression = (start..code.indices().end).take_while(|&at| !code.is_any(at, &["(", ";"]));
    let name = expression.filter(is_member).last()?;
    Some(vec![Fix {
        file: place.file,
        anchor: code.start(name),
        edits: vec![code.insert_before(name, "template ")],
    }])
}
