//! The compiled engine as a rival, at any vector width. One run of clang builds many kernels.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fs, path::Path};

use warploom_clang::Clang;
use warploom_compiled::{Code, FLAGS, ISAS, LIBRARIES};
use warploom_vectoriser::abi::ENTRY;
use warploom_vectoriser::{Specialisation, Target, Vectorised, vectorise};

use crate::case::{Case, difference};
use crate::cpu::{Cpu, Lowered, STACK_SIZE};
use crate::{Rival, Trial, Verdict};

/// A layout of vectors, and the flags that build it for this processor.
#[derive(Clone, Copy)]
pub struct Width {
    pub name: &'static str,
    target: Target,
    flags: &'static [&'static str],
}

impl Width {
    /// Each instruction set's layout. Where the processor lacks the set, LLVM splits the vectors to fit.
    pub fn all() -> Vec<Self> {
        let widest = ISAS.iter().find(|isa| (isa.is_present)()).map_or(&[][..], |isa| isa.flags);
        let flags = |present, own| if present { own } else { widest };
        ISAS.iter()
            .map(|isa| Self {
                name: isa.name,
                target: isa.target,
                flags: flags((isa.is_present)(), isa.flags),
            })
            .collect()
    }
}

pub struct Compiled {
    pub width: Width,
    /// With the product's own flags. Without them clang is several times faster, but forgives undefined behaviour.
    pub optimised: bool,
}

impl Rival for Compiled {
    fn name(&self) -> String {
        format!("{}{}", self.width.name, if self.optimised { ", optimised" } else { "" })
    }

    fn judge(&self, cpu: &mut Cpu, trials: &[Trial]) -> Result<Vec<Verdict>, String> {
        let vectorised: Vec<_> = trials.iter().map(|trial| self.vectorise(&trial.lowered)).collect();
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        let library = folder.path().join("kernels.so");
        let texts =
            trials.iter().zip(&vectorised).filter_map(|(it, code)| Some((it.case, code.as_ref().ok()?)));
        self.build(&join(texts), &library)?;
        let judge = |(trial, vectorised): (&Trial, Result<Vectorised, Verdict>)| {
            // SAFETY: the library was just built from this text, in a private folder.
            let code = unsafe { Code::load(&library, trial.case.kernel_name(), vectorised?) };
            let code = code.map_err(Verdict::Broken)?;
            let found = cpu.run(&trial.lowered, &code).map_err(Verdict::Differs)?;
            Ok(difference(&trial.expected, found).map_or(Verdict::Agrees, Verdict::Differs))
        };
        let verdicts = trials.iter().zip(vectorised).map(judge);
        Ok(verdicts.map(|verdict| verdict.unwrap_or_else(|early| early)).collect())
    }
}

impl Compiled {
    fn vectorise(&self, case: &Lowered) -> Result<Vectorised, Verdict> {
        let specialisation = Specialisation {
            block: case.setting.block,
            argument_zeros: vec![4, 4],
            huge_allocations: case.setting.huge,
            streaming: case.setting.streaming,
            stack_size: STACK_SIZE,
        };
        let work =
            || vectorise(&case.kernel, &specialisation, &self.width.target, &mut warploom_compiled::dump);
        let outcome = catch_unwind(AssertUnwindSafe(work));
        let vectorised = outcome.map_err(|_| Verdict::Broken("the vectoriser panics".into()))?;
        vectorised
            .inspect(|it| warploom_compiled::dump("llvm", &it.llvm))
            .map_err(|refusal| Verdict::Refused(refusal.reason))
    }

    fn build(&self, text: &str, library: &Path) -> Result<(), String> {
        let (clang, source) =
            (Clang::find().map_err(|error| error.to_string())?, library.with_extension("ll"));
        fs::write(&source, text).map_err(|error| error.to_string())?;
        let mut command = clang.command();
        command.args(FLAGS).args(self.width.flags).args((!self.optimised).then_some("-O0"));
        command.arg(source).args(LIBRARIES).arg("-o").arg(library);
        clang.run(&mut command).map(drop).map_err(|error| error.to_string())
    }
}

/// One module in which each case's function has the name of its kernel.
fn join<'a>(modules: impl Iterator<Item = (&'a Case, &'a Vectorised)>) -> String {
    let (mut text, mut declarations) = (String::new(), BTreeSet::new());
    for (case, Vectorised { llvm, .. }) in modules {
        let (function, rest) = llvm.rsplit_once("\n}\n").expect("a module is one function");
        text.extend([&function.replacen(ENTRY, case.kernel_name(), 1), "\n}\n"]);
        declarations.extend(rest.split_inclusive('\n'));
    }
    text.extend(declarations);
    text
}
