//! Chooses between the interpreter, which starts at once, and compiled code, which costs a run of clang.
//!
//! The choice follows from counted work and never from time. A kernel is interpreted until that has cost, or is
//! about to cost, roughly what compiling it would. It is compiled sooner if the cache has it, or if the program
//! times it. Code is specialised, so each block shape has a choice of its own.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Once, OnceLock};

use warploom_api::CUDA_ERROR_NOT_SUPPORTED;
use warploom_compiled::{Assumptions, Code, Compiler, Failure};
use warploom_engine::{Engine, Launch};
use warploom_interpreter::Interpreter;
use warploom_ir::{Kernel, Op, Ordering};

use crate::error::{Result, say};
use crate::report::demangled;
use crate::scheduler::scheduler;
use crate::settings::{EngineChoice, Settings};
use crate::sync::RwLock;

/// What compiling costs, in the warp instructions that could be interpreted meanwhile: to start clang, and for
/// each instruction of the kernel. Both are set low, because the cache keeps the code for later runs.
const COST_TO_START: u64 = 1_000_000;
const COST_PER_INSTRUCTION: u64 = 4_000;
/// What the interpreter spends on a launch before its first instruction, in the same unit.
const COST_OF_A_LAUNCH: u64 = 200;
/// A kernel that has cost this many compilations is compiled even with nothing ahead, for the program's next run.
const REGRET: u64 = 8;

/// A lowered kernel and its engines.
pub(crate) struct Tiers {
    pub(super) kernel: Arc<Kernel>,
    /// A block may wait for another's write.
    pub(super) polls: bool,
    /// Blocks can tell each other anything at all.
    pub(super) communicates: bool,
    pub(super) interpreter: Interpreter,
    compiler: Compiler,
    cost_to_compile: u64,
    variants: RwLock<Vec<Arc<Variant>>>,
}

/// A kernel as launched with one block shape.
pub(super) struct Variant {
    /// What compiled code is specialised on.
    key: Assumptions,
    /// Unset while the question is open.
    compiled: OnceLock<Result<Code, Failure>>,
    /// Some thread has begun to compile it in the middle of a launch.
    claimed: AtomicBool,
    interpreted_work: AtomicU64,
}

impl Tiers {
    pub fn new(kernel: Kernel) -> Self {
        let kernel = Arc::new(kernel);
        let instructions =
            kernel.functions.values().map(|function| function.insts().count() as u64).sum::<u64>();
        let communicates = kernel.uses(|op| match op {
            Op::Load(access) => access.ordering != Ordering::Weak,
            other => matches!(other, Op::Atomic(..) | Op::Fence(_)),
        });
        Self {
            polls: warploom_interpreter::polls(&kernel),
            communicates,
            interpreter: Interpreter::new(&kernel),
            compiler: Compiler::new(&kernel),
            cost_to_compile: COST_TO_START + COST_PER_INSTRUCTION * instructions,
            variants: RwLock::default(),
            kernel,
        }
    }

    /// Decides, before a launch is queued, whether it is to start compiled.
    pub(super) fn choose(&self, launch: &Launch, settings: &Settings, timed: bool) -> Result<Arc<Variant>> {
        let (variant, first) = self.variant(launch);
        let explain = |what: fmt::Arguments| self.explain(launch, settings, what);
        match settings.engine {
            EngineChoice::Interpreter if first => {
                explain(format_args!("interpreted, as WARPLOOM_ENGINE asks"))
            }
            EngineChoice::Interpreter => {}
            EngineChoice::Compiled => {
                if let Err(failure) = self.compile(&variant, launch, settings, "as WARPLOOM_ENGINE asks") {
                    let (name, why) = (demangled(&self.kernel.name), self.describe(failure));
                    let reason =
                        format!("WARPLOOM_ENGINE is `compiled`, but kernel `{name}` cannot be: {why}");
                    return Err(CUDA_ERROR_NOT_SUPPORTED.because(reason).aloud());
                }
            }
            EngineChoice::Auto if variant.compiled.get().is_some() => {}
            // Its blocks all run from start to end together, so there is no later one to compile for.
            EngineChoice::Auto if launch.workspace != 0 => {
                _ = self.compile(&variant, launch, settings, "because the launch is cooperative")
            }
            EngineChoice::Auto if timed => {
                _ = self.compile(&variant, launch, settings, "because events time it")
            }
            EngineChoice::Auto
                if variant.interpreted_work.fetch_add(COST_OF_A_LAUNCH, Relaxed) > self.cost_to_compile =>
            {
                _ = self.compile(&variant, launch, settings, "because its launches add up to much work");
            }
            EngineChoice::Auto if first => {
                match scheduler().off_the_clock(|| self.compiler.cached(variant.key)) {
                    Some(code) => {
                        self.explain_code(launch, settings, &code, "because the cache has its code");
                        _ = variant.compiled.set(Ok(code));
                    }
                    None => explain(format_args!("interpreted while its work is small")),
                }
            }
            EngineChoice::Auto => {}
        }
        Ok(variant)
    }

    /// The engine to run the next blocks with, and whether a better one may yet come.
    pub(super) fn engine<'a>(&'a self, variant: &'a Variant, settings: &Settings) -> (&'a dyn Engine, bool) {
        match variant.compiled.get() {
            Some(Ok(engine)) => (engine, false),
            Some(Err(_)) => (&self.interpreter, false),
            None => (&self.interpreter, settings.engine == EngineChoice::Auto),
        }
    }

    /// Counts interpreted work. If the work still `ahead` in the launch is worth it, the first thread to see so
    /// compiles, while the others go on interpreting.
    pub(super) fn count(
        &self,
        variant: &Variant,
        launch: &Launch,
        settings: &Settings,
        done: u64,
        ahead: u64,
    ) {
        let behind = variant.interpreted_work.fetch_add(done, Relaxed) + done;
        let why = match (ahead > self.cost_to_compile, behind > REGRET * self.cost_to_compile) {
            (true, _) => "in the middle of a large launch",
            (false, true) => "for the cache, after a long launch",
            (false, false) => return,
        };
        if !variant.claimed.swap(true, Relaxed) {
            _ = self.compile(variant, launch, settings, why);
        }
    }

    /// Also says whether this is the variant's first launch.
    fn variant(&self, launch: &Launch) -> (Arc<Variant>, bool) {
        let key = self.compiler.assumptions(launch);
        let find = |variants: &[Arc<Variant>]| variants.binary_search_by_key(&key, |variant| variant.key);
        let variants = self.variants.read();
        if let Ok(index) = find(&variants) {
            return (variants[index].clone(), false);
        }
        drop(variants);
        let mut variants = self.variants.write();
        let found = find(&variants).inspect_err(|&index| {
            let (compiled, claimed, interpreted_work) = Default::default();
            variants.insert(index, Arc::new(Variant { key, compiled, claimed, interpreted_work }));
        });
        (variants[found.unwrap_or_else(|index| index)].clone(), found.is_err())
    }

    fn compile<'a>(
        &self,
        variant: &'a Variant,
        launch: &Launch,
        settings: &Settings,
        why: &str,
    ) -> &'a Result<Code, Failure> {
        variant.compiled.get_or_init(|| {
            let compiled = scheduler().off_the_clock(|| self.compiler.compile(variant.key));
            match &compiled {
                Ok(code) => self.explain_code(launch, settings, code, why),
                Err(Failure::Machine(why)) if settings.engine == EngineChoice::Auto && !settings.explain => {
                    static TOLD: Once = Once::new();
                    TOLD.call_once(|| {
                        say(format_args!("kernels run in the slower interpreter: {}", why.trim_end()))
                    });
                }
                Err(failure) => {
                    self.explain(launch, settings, format_args!("not compiled: {}", self.describe(failure)))
                }
            }
            compiled
        })
    }

    fn describe(&self, failure: &Failure) -> String {
        match failure {
            Failure::Machine(why) => why.trim_end().to_owned(),
            Failure::Kernel(refusal) => (refusal.location).map_or_else(
                || refusal.to_string(),
                |at| format!("{refusal} ({})", self.kernel.describe(at)),
            ),
        }
    }

    fn explain_code(&self, launch: &Launch, settings: &Settings, code: &Code, why: &str) {
        let mut notes: Vec<String> = Vec::new();
        for note in code.notes().iter().filter(|_| settings.explain) {
            let place = note.location.map_or_else(|| "somewhere".to_owned(), |at| self.kernel.describe(at));
            let line = format!("\n  {place}: {}", note.slowness);
            if !notes.contains(&line) {
                notes.push(line);
            }
        }
        self.explain(launch, settings, format_args!("compiled to vector code, {why}{}", notes.concat()));
    }

    fn explain(&self, launch: &Launch, settings: &Settings, what: fmt::Arguments) {
        if settings.explain {
            let [x, y, z] = launch.block;
            say(format_args!("kernel `{}` in blocks of {x}x{y}x{z}: {what}", demangled(&self.kernel.name)));
        }
    }
}
