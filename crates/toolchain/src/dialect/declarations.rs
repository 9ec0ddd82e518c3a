//! The rules that answer clang's complaints about a declaration.

use std::ops::Range;

use super::lexer::Code;
use super::{Fix, Sources};
use crate::diagnostics::Diagnostic;

const SPACES: [&str; 3] = ["__host__", "__device__", "__global__"];

/// To nvcc, `__device__ int f();` and `int f() {}` are one function. To clang they are two, or a clash.
/// Both get the joint execution space, to which a later declaration with no attribute adds nothing.
pub fn joint_execution_space(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let new = diagnostic.spelling(0)?;
    let old = diagnostic.spelling(diagnostic.notes("previous declaration").next()?)?;
    let ((new_code, new_name), (old_code, old_name)) = (sources.code_at(new)?, sources.code_at(old)?);
    let text = diagnostic.text();
    let (of_new, of_old) = text.split_once("cannot overload").or(text.split_once("old declaration"))?;
    let says_host = new_code.find(new_code.statement_start(new_name)..new_name, &["__host__"]).is_some();
    let inherits = !of_new.contains("__device__") && !of_new.contains("__global__") && !says_host;
    let joint = SPACES.iter().filter(|space| of_old.contains(*space) || !inherits && of_new.contains(*space));
    let joint: Vec<_> = joint.map(|space| space.trim_matches('_')).collect();
    let joint = if joint.contains(&"global") { "global".into() } else { joint.join(", ") };
    let fix = |file, code: Code, name| {
        let edit = code.insert_before(qualified_start(code, name), format!(" __attribute__(({joint})) "));
        Fix { file, anchor: code.start(name), edits: vec![edit] }
    };
    Some(vec![fix(new.file, new_code, new_name), fix(old.file, old_code, old_name)])
}

/// The first token of `a::B<T>::~B`, given its last.
fn qualified_start(code: Code, name: usize) -> usize {
    let mut start = name - usize::from(code.before(name) == "~");
    while code.before(start) == "::" {
        start -= 1;
        let mut depth = 0;
        while start > 0 && (depth > 0 || code.before(start) == ">") {
            start -= 1;
            depth += i32::from(code.at(start) == ">") - i32::from(code.at(start) == "<");
        }
        start -= usize::from(code.is_name(start.wrapping_sub(1)));
    }
    start
}

/// A `__host__ __device__` function may use host-only things so long as no kernel calls it. clang lets an
/// `inline` function do that, so the function that started the chain of calls becomes one.
pub fn unused_host_call(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.0[diagnostic.notes("called by").last().unwrap_or(0)].place.as_ref()?;
    let (code, index) = sources.code_at(place)?;
    let head =
        function_head(code, index).filter(|head| code.find(head.clone(), &["__global__"]).is_none())?;
    let edit = code.insert_before(code.find(head.clone(), &SPACES).unwrap_or(head.start), "inline ");
    Some(vec![Fix { file: place.file, anchor: edit.range.start, edits: vec![edit] }])
}

/// The tokens before the body of the outermost function around `index`.
fn function_head(code: Code, index: usize) -> Option<Range<usize>> {
    let head = |body: usize| {
        let start = code.find(code.backward(body), &[";", "{", "}"]).map_or(0, |at| at + 1);
        let start = start + if code.at(start + 1) == ":" { 2 } else { 0 };
        let suffix = ["const", "volatile", "noexcept", "override", "final", "&"];
        let last = (start..body).rfind(|&at| !code.is_any(at, &suffix))?;
        let is_function = code.at(last) == ")" || code.find(start..body, &["->"]).is_some();
        (code.at(body) == "{" && is_function).then_some(start..body)
    };
    std::iter::successors(code.opener(index), |&inner| code.opener(inner)).filter_map(head).last()
}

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
