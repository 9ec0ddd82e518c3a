//! Closes the gap between what nvcc accepts and what clang does, by small edits to a copy of the source.
//!
//! There are two kinds of rule. Those in [`spelling`] need only tokens: they see the main file before clang
//! does, and a header once clang has complained of it. Those in [`RULES`] each answer one of clang's
//! messages. No edit adds or removes a line, so line tables and `__LINE__` stay true.

mod advice;
mod declarations;
mod execution_spaces;
mod lexer;
mod source;
mod spelling;
mod statements;

use std::collections::HashSet;
use std::path::Path;

use crate::diagnostics::{Diagnostic, Place};
use crate::{Result, read, utf16};
use lexer::Code;
use source::{Edit, Source};

/// Edits that stand or fall together.
struct Fix {
    file: FileId,
    /// Where the thing that is fixed begins. A rule fixes each thing once.
    anchor: usize,
    edits: Vec<Edit>,
}

type Fixes = fn(&Diagnostic, &Sources) -> Option<Vec<Fix>>;

struct Rule {
    /// The rule sees the diagnostics whose first message contains one of these.
    answers: &'static [&'static str],
    fixes: Fixes,
    /// If the program is at fault all the same, the diagnostic stays as a warning that ends in these words.
    consequence: Option<&'static str>,
}

const fn rule(answers: &'static [&'static str], fixes: Fixes) -> Rule {
    Rule { answers, fixes, consequence: None }
}

const ANY: &[&str] = &[""];

const RULES: &[Rule] = &[
    rule(&["cannot overload __", "[-Wnvcc-compat]"], execution_spaces::joint_execution_space),
    rule(&["explicit instantiation", "template specialization"], execution_spaces::space_of_template),
    rule(&["reference to __host__ function '~"], execution_spaces::space_of_destructor),
    rule(&["not allowed on non-static local"], execution_spaces::space_on_parameter),
    rule(&["no matching "], execution_spaces::unused_device_function),
    rule(&["no matching "], execution_spaces::constexpr_device_function),
    Rule {
        consequence: Some("the kernel will trap if it gets there"),
        ..rule(&["reference to __host__ function"], execution_spaces::reachable_host_call)
    },
    rule(&["in __host__ __device__ function"], execution_spaces::unused_host_call),
    rule(&["cannot be 'extern'"], declarations::sized_extern_shared),
    rule(&["cannot use variable-length arrays"], declarations::size_from_float_constants),
    rule(&["not supported for __shared__", "no matching constructor"], declarations::shared_with_constructor),
    rule(&["variable-sized object may not be initialized"], declarations::initialised_variable_length_array),
    rule(&["parameter of 'main'", "a type specifier is required"], declarations::loose_main),
    rule(&["no template named 'texture'", "no template named 'surface'"], declarations::removed_reference),
    rule(&["cannot jump from"], statements::jump_past_initialiser),
    rule(&["comparison between pointer and"], statements::pointer_against_zero),
    rule(&["from pointer to smaller type"], statements::pointer_to_small_integer),
    rule(
        &["missing 'template' keyword", "did you mean to call it", "function must be called"],
        statements::missing_template_keyword,
    ),
    rule(&["to follow '#pragma unroll'"], statements::misplaced_unroll_macro),
    rule(ANY, statements::misplaced_unroll),
    rule(ANY, statements::built_in_as_value),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(usize);

/// The files of one translation unit that have come to our notice, with the edits made to them so far.
pub struct Sources<'a> {
    files: Vec<Source>,
    may_fix: Box<dyn Fn(&Path) -> bool + 'a>,
    done: HashSet<(usize, FileId, usize)>,
    /// What the user should know of the fixes, ready to print.
    pub warnings: Vec<String>,
}

impl<'a> Sources<'a> {
    pub fn new(main: &Path, may_fix: impl Fn(&Path) -> bool + 'a) -> Result<Self> {
        let mut main = Source::new(main, read(main)?);
        main.fix_spelling();
        Ok(Self { files: vec![main], may_fix: Box::new(may_fix), done: HashSet::new(), warnings: Vec::new() })
    }

    pub fn open(&mut self, path: &Path) -> Option<FileId> {
        let real = path.canonicalize().ok().filter(|real| real.is_file())?;
        if let Some(index) = self.files.iter().position(|file| file.real_path == real) {
            return Some(FileId(index));
        }
        let mut source = Source::new(path, read(path).ok()?);
        source.is_frozen = !(self.may_fix)(&real);
        self.files.push(source);
        Some(FileId(self.files.len() - 1))
    }

    /// Applies every rule that has something new to offer, and says whether any had.
    pub fn answer(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let mut offers = Vec::new();
        for diagnostic in diagnostics {
            // clang cannot read UTF-16, and merely opening such a file has us give it UTF-8.
            if let Some(file) = utf16::refused_file(diagnostic.text()) {
                self.open(file);
            }
            for (number, rule) in RULES.iter().enumerate() {
                if rule.answers.iter().any(|words| diagnostic.text().contains(words)) {
                    offers.extend(
                        (rule.fixes)(diagnostic, self)
                            .into_iter()
                            .flatten()
                            .map(|fix| (diagnostic, number, fix)),
                    );
                }
            }
        }
        let mut changed = false;
        for (diagnostic, number, Fix { file, anchor, edits }) in offers {
            if self.done.insert((number, file, anchor)) && self.files[file.0].apply(edits) {
                changed = true;
                let warning = RULES[number].consequence.map(|words| diagnostic.as_warning(words, self));
                self.warnings.extend(warning);
            }
        }
        self.files.iter_mut().fold(changed, |changed, file| file.fix_spelling() | changed)
    }

    /// Whether every error might lie in a template that is never used. nvcc does not look into those.
    pub fn may_be_in_unused_templates(&self, diagnostics: &[Diagnostic]) -> bool {
        let follows_template = |place: &Place| {
            self.runs(place.file).next().is_some_and(|code| {
                code.find(code.indices(), &["template"]).is_some_and(|at| code.start(at) < place.offset)
            })
        };
        let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        errors.all(|error| {
            error.notes("instantiation").next().is_none()
                && error.0[0].place.as_ref().is_some_and(follows_template)
        })
    }

    /// Whether an earlier round has made this fix.
    fn has_made(&self, fix: &Fix) -> bool {
        self.done.iter().any(|&(_, file, anchor)| (file, anchor) == (fix.file, fix.anchor))
    }

    /// The files that clang should not read as they are, each with the text to read in its place.
    pub fn fixed(&self) -> impl Iterator<Item = (&Path, Vec<u8>)> {
        self.files
            .iter()
            .filter(|file| file.is_changed())
            .map(|file| (file.path.as_path(), file.fixed_text()))
    }

    pub fn is_frozen(&self, file: FileId) -> bool {
        self.files[file.0].is_frozen
    }

    pub fn original(&self, file: FileId) -> (&Path, &[u8]) {
        (&self.files[file.0].path, &self.files[file.0].text)
    }

    /// The offset in the user's text of a line and column of the text that clang read.
    pub fn original_offset(&self, file: FileId, line: usize, column: usize) -> Option<usize> {
        self.files[file.0].original_offset(line, column)
    }

    /// What to tell the user about a mistake that clang's message does not explain.
    pub fn advice(&self, place: &Place) -> Option<String> {
        advice::at(&self.files[place.file.0].text, place.offset)
    }

    /// The tokens around `place`, and the index of the one there. `None` in a file that we may not fix.
    fn code_at(&self, place: &Place) -> Option<(Code<'_>, usize)> {
        self.runs(place.file).find_map(|code| Some((code, code.index_at(place.offset)?)))
    }

    fn runs(&self, file: FileId) -> impl Iterator<Item = Code<'_>> {
        Some(&self.files[file.0]).filter(|file| !file.is_frozen).into_iter().flat_map(Source::runs)
    }
}
