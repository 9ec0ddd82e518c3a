//! The rules that answer clang's complaints about a declaration.

use std::ops::Range;

use super::lexer::Code;
use super::{Fix, Sources};
use crate::diagnostics::Diagnostic;

/// `extern __shared__ int a[5];` is an ordinary shared array to nvcc, so it loses its `extern`.
pub fn sized_extern_shared(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, name) = sources.code_at(place)?;
    let keyword = code.find(code.statement_start(name)..name + 2, &["extern"])?;
    Some(vec![Fix { file: place.file, anchor: code.start(keyword), edits: vec![code.blank(keyword)] }])
}

/// nvcc runs no constructor for `__shared__ T a[7];`. It becomes a `typedef`, shared bytes of that type's
/// size, and a reference to them.
pub fn shared_with_constructor(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, name) = sources.code_at(place)?;
    let Declaration { start, declarators, end } = Declaration::around(code, name)?;
    let mut edits = vec![code.replace(code.find(start..name, &["__shared__"])?, "typedef")];
    edits.extend(code.find(start..name, &["static"]).map(|at| code.blank(at)));
    for Declarator { name, initialiser, .. } in declarators {
        if !initialiser.is_empty() {
            return None;
        }
        let variable = code.at(name);
        let (its_type, bytes) = (format!("__type_of_{variable}"), format!("__bytes_of_{variable}"));
        let storage = format!("alignas({its_type}) __shared__ char {bytes}[sizeof({its_type})];");
        edits.push(
            code.insert_after(end, format!(" {storage} {its_type} &{variable} = *({its_type} *){bytes};")),
        );
        edits.push(code.replace(name, its_type));
    }
    Some(vec![Fix { file: place.file, anchor: code.start(start), edits }])
}

/// `int a[n] = {1, 2};` loses its initialiser, and statements that fill the array follow it.
pub fn initialised_variable_length_array(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.0[0].place.as_ref()?;
    let (code, size) = sources.code_at(place)?;
    let name =
        std::iter::successors(Some(size), |&inner| code.opener(inner).filter(|&at| code.at(at) != "{"))
            .last()?;
    let Declaration { declarators, end, .. } = Declaration::around(code, name)?;
    let Declarator { name, initialiser, .. } =
        declarators.into_iter().rfind(|declarator| declarator.name <= name)?;
    let array = code.at(name);
    let mut fill = format!(" __builtin_memset((void *){array}, 0, sizeof {array});");
    if !initialiser.clone().all(|at| code.is_any(at, &["=", "{", "}", ",", "0", "0.", "0.0", "0.f", "0.0f"]))
    {
        fill += &format!(
            " {{ __typeof__({array}[0]) __first[] {}; __builtin_memcpy((void *){array}, __first, \
             sizeof __first < sizeof {array} ? sizeof __first : sizeof {array}); }}",
            code.spell(initialiser.clone())
        );
    }
    let edits = initialiser.map(|at| code.blank(at)).chain([code.insert_after(end, fill)]).collect();
    Some(vec![Fix { file: place.file, anchor: code.start(name), edits }])
}

/// An array's size may be worked out from `const float`s, which the standard does not count as constants.
/// Those in its file that plainly are become `constexpr`.
pub fn size_from_float_constants(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let file = diagnostic.0[0].place.as_ref()?.file;
    let code = sources.runs(file).next()?;
    let (mut constants, mut fixes) = (Vec::new(), Vec::new());
    let is_float = |&at: &usize| {
        code.at(at) == "const" && code.is_any(at + 1, &["float", "double"]) && code.at(at + 3) == "="
    };
    for keyword in code.indices().filter(is_float) {
        let in_parameters = code.opener(keyword).is_some_and(|open| code.at(open) == "(");
        let Some(declaration) = Declaration::around(code, keyword + 2).filter(|_| !in_parameters) else {
            continue;
        };
        let names = declaration.declarators.iter().map(|declarator| code.at(declarator.name));
        let known: Vec<_> = constants.iter().copied().chain(names).collect();
        // A name in capitals is taken for a macro's.
        let is_constant =
            |at| !code.is_name(at) || code.is_any(at, &known) || !code.at(at).contains(char::is_lowercase);
        if (keyword + 2..declaration.end).all(is_constant) {
            constants = known;
            fixes.push(Fix {
                file,
                anchor: code.start(keyword),
                edits: vec![code.replace(keyword, "constexpr")],
            });
        }
    }
    Some(fixes)
}

/// `main` may lack its return type, or have parameters such as `char *argv`. Such a `main` is renamed, and
/// a proper one calls it.
pub fn loose_main(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, name) = sources.code_at(place).filter(|&(code, name)| code.at(name) == "main")?;
    let end = code.next(code.next(name, &["{", ";"]).filter(|&body| code.at(body) == "{")?, &["}"])?;
    let proper = " int main(int count, char **arguments, char **variables) { \
                  return ((int (*)(int, char **, char **))__loose_main)(count, arguments, variables); }";
    let renamed = if code.before(name) == "int" { "__loose_main" } else { "int __loose_main" };
    let edits = vec![
        code.replace(name, renamed),
        code.insert_before(end, "return 0; "),
        code.insert_after(end, proper),
    ];
    Some(vec![Fix { file: place.file, anchor: place.offset, edits }])
}

/// A statement such as `const int *a = f(), b[2];`, by the indices of its tokens.
pub struct Declaration {
    pub start: usize,
    pub declarators: Vec<Declarator>,
    /// The semicolon.
    pub end: usize,
}

pub struct Declarator {
    /// Its first token: a `*` or `&`, or the name.
    pub start: usize,
    pub name: usize,
    /// With its `=`, if it has one. Where it is empty, it lies at the declarator's end.
    pub initialiser: Range<usize>,
}

impl Declaration {
    /// The declaration of the variable whose name is the token `name`.
    pub fn around(code: Code, name: usize) -> Option<Self> {
        let (start, end) = (code.statement_start(name), code.next(name, &[";"])?);
        let mut declarators = Vec::new();
        let (mut angles, mut pointer, mut name, mut initialiser) = (0, None, None, None);
        for at in code.forward(start).take_while(|&at| at <= end) {
            match code.at(at) {
                // A comma that no declarator follows lies between template arguments.
                "," | ";" if angles == 0 && (at == end || starts_declarator(code, at + 1)) => {
                    let (name, initialiser) = (name.take()?, initialiser.take().unwrap_or(at)..at);
                    declarators.push(Declarator { start: pointer.take().unwrap_or(name), name, initialiser });
                }
                _ if initialiser.is_some() => {}
                "<" => angles += 1,
                ">" => angles -= 1,
                _ if angles > 0 => {}
                "=" | "{" => initialiser = Some(at),
                "*" | "&" => pointer = pointer.or(Some(at)),
                _ if code.is_name(at) => name = Some(at),
                _ => {}
            }
        }
        Some(Self { start, declarators, end })
    }
}

fn starts_declarator(code: Code, index: usize) -> bool {
    code.is_any(index, &["*", "&"])
        || code.is_name(index) && code.is_any(index + 1, &["=", "[", "{", ",", ";"])
}

/// `texture<float> t;` gets the template from our namespace. It is not global, because programs written
/// since CUDA 12 removed it may have a `texture` or a `surface` of their own.
pub fn removed_reference(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, name) = sources.code_at(place)?;
    let edits = vec![code.insert_before(name, "__warploom::")];
    Some(vec![Fix { file: place.file, anchor: place.offset, edits }])
}
