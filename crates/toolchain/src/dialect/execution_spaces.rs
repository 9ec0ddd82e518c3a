//! The rules about `__host__`, `__device__` and `__global__`.
//!
//! To clang these are part of a function's signature. To nvcc they only say where its body is compiled.

use std::ops::Range;

use super::lexer::Code;
use super::{FileId, Fix, Sources};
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

/// The tokens of the outermost function around `index`, up to the bracket in which that lies.
fn function_head(code: Code, index: usize) -> Option<Range<usize>> {
    let head = |end: usize| {
        let opener = code.opener(end);
        // The braces of a member's initialiser, as in `T() : a{1}, b{2} {}`, end nothing.
        let ends_another = |&at: &usize| match code.at(at) {
            "}" => !code.is_any(at + 1, &[",", "{"]),
            word => word == ";" || Some(at) == opener,
        };
        let start = code.backward(end).find(ends_another).map_or(0, |at| at + 1);
        start + if code.at(start + 1) == ":" { 2 } else { 0 }..end
    };
    // Among a class's or a namespace's first tokens, parentheses belong to attributes.
    let has_parameters = |head: &Range<usize>| {
        head.clone().any(|at| {
            code.at(at) == "(" && !code.before(at).starts_with("__") && code.before(at) != "alignas"
        })
    };
    std::iter::successors(Some(index), |&inner| code.opener(inner)).map(head).filter(has_parameters).last()
}

/// A specialisation or an explicit instantiation that names no execution space has its template's.
pub fn space_of_template(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let template = diagnostic.spelling(diagnostic.notes("target attributes do not match").next()?)?;
    let ((code, name), (template_code, template_name)) =
        (sources.code_at(place)?, sources.code_at(template)?);
    Some(vec![inherit(place.file, code, name, template_code, template_name)])
}

/// So has the definition of a destructor, which clang silently takes to be the host's.
pub fn space_of_destructor(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(diagnostic.notes("declared here").next()?)?;
    let (code, tilde) = sources.code_at(place).filter(|&(code, tilde)| code.before(tilde) == "::")?;
    let declared = (0..tilde).find(|&at| code.reads(at, &["~", code.at(tilde + 1), "("]))?;
    Some(vec![inherit(place.file, code, tilde, code, declared)])
}

fn inherit(file: FileId, code: Code, name: usize, model: Code, model_name: usize) -> Fix {
    // A name in capitals is taken for a macro that stands for execution spaces.
    let is_space =
        |word: &&str| SPACES.contains(word) || word.contains('_') && !word.contains(char::is_lowercase);
    let spaces = (model.statement_start(model_name)..model_name).map(|at| model.at(at)).filter(is_space);
    let text: String = spaces.flat_map(|space| [" ", space, " "]).collect();
    Fix { file, anchor: code.start(name), edits: vec![code.insert_before(qualified_start(code, name), text)] }
}

/// An inline `__device__` function may call host functions too, if no kernel calls it. As a
/// `__host__ __device__` one, it gets the same patience from clang.
pub fn unused_device_function(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    diagnostic.notes("call to __host__ function from __device__ function").next()?;
    let place = diagnostic.0[0].place.as_ref()?;
    let (code, index) = sources.code_at(place)?;
    let head = function_head(code, index)?;
    let is_member = code
        .opener(head.start)
        .is_some_and(|open| code.find(code.statement_start(open)..open, &["namespace", "extern"]).is_none());
    let is_inline =
        code.find(head.clone(), &["inline", "__inline__", "__forceinline__", "static", "template"]).is_some();
    let space = code.find(head, &["__device__"]).filter(|_| is_member || is_inline)?;
    Some(vec![Fix {
        file: place.file,
        anchor: code.start(space),
        edits: vec![code.insert_before(space, "__host__ ")],
    }])
}

/// Host code may use a `__device__ constexpr` function.
pub fn constexpr_device_function(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(diagnostic.notes("call to __device__ function from __host__").next()?)?;
    let (code, name) = sources.code_at(place)?;
    let head = code.statement_start(name)..name;
    let space = code.find(head.clone(), &["constexpr"]).and(code.find(head, &["__device__"]))?;
    Some(vec![Fix {
        file: place.file,
        anchor: code.start(space),
        edits: vec![code.insert_before(space, "__host__ ")],
    }])
}

/// If a kernel does reach a `__host__ __device__` function's call of a host function, nvcc only warns, and
/// assumes that the call is never made. Here it becomes a trap.
pub fn reachable_host_call(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    if unused_host_call(diagnostic, sources)
        .is_some_and(|fixes| fixes.iter().any(|fix| !sources.has_made(fix)))
    {
        return None;
    }
    let (code, index) = sources.code_at(diagnostic.0[0].place.as_ref()?)?;
    let head = function_head(code, index)?;
    if code.find(head.clone(), &["__device__"]).is_some() && code.find(head, &["__host__"]).is_none() {
        return None;
    }
    let place = diagnostic.spelling(0)?;
    let (code, name) = sources.code_at(place)?;
    let open = code
        .next(name, &["(", ";"])
        .filter(|&open| code.at(open) == "(" && code.is_any(name + 1, &["(", "<", "::"]))?;
    let mut start = qualified_start(code, name);
    while [".", "->"].contains(&code.before(start)) {
        start = qualified_start(code, start.checked_sub(2).filter(|&object| code.is_name(object))?);
    }
    let edits = vec![
        code.insert_before(start, " ::__warploom::host_only<decltype("),
        code.insert_after(code.next(open, &[")"])?, ")>()"),
    ];
    Some(vec![Fix { file: place.file, anchor: place.offset, edits }])
}

/// nvcc ignores `__device__` on a parameter.
pub fn space_on_parameter(diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<Fix>> {
    let place = diagnostic.spelling(0)?;
    let (code, index) = sources.code_at(place)?;
    let is_parameter =
        code.at(code.opener(index)?) == "(" && code.is_any(index, &["__device__", "__constant__"]);
    is_parameter.then(|| vec![Fix { file: place.file, anchor: place.offset, edits: vec![code.blank(index)] }])
}
