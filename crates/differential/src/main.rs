//! The command line of the differential tester.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::error::Error;
use std::mem::discriminant;
use std::ops::Range;
use std::process::ExitCode;
use std::{env, fs};

use warploom_differential::{
    Case, Compiled, Cpu, Gpu, Repertoire, Rival, Specimen, Verdict, Width, compare, shrink,
};

const USAGE: &str = "\
Usage: warploom-differential VERB [flags]

  run FIRST..END   Compare the kernels with these seeds, and name those that fail
  shrink SEED      Print the smallest failing part of a kernel
  print SEED       Print a kernel
  replay FILE      Compare a kernel that was printed

  --against NAME   avx512, avx2, sse4 or gpu; without it, every width
  --optimised      Give clang the product's own flags
  --only WHAT      integers, or exact: kernels whose results PTX defines to the bit
  --stop           End at the first failure";

/// How many kernels share a run of clang, or a module.
const BATCH: usize = 25;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match start(&env::args().skip(1).collect::<Vec<_>>()) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn start(arguments: &[String]) -> Result<bool> {
    let [verb, subject, flags @ ..] = arguments else { return Err(USAGE.into()) };
    let (mut against, mut optimised, mut repertoire, mut stop) = (None, false, Repertoire::Everything, false);
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match (flag, matches!(flag, "--against" | "--only").then(|| flags.next()).flatten()) {
            ("--against", Some(name)) => against = Some(name),
            ("--only", Some("integers")) => repertoire = Repertoire::Integers,
            ("--only", Some("exact")) => repertoire = Repertoire::Exact,
            ("--optimised", _) => optimised = true,
            ("--stop", _) => stop = true,
            _ => return Err(USAGE.into()),
        }
    }
    if against == Some("gpu") {
        repertoire = repertoire.min(Repertoire::Exact);
    }
    let mut tester = Tester { cpu: Cpu::new()?, rivals: rivals(against, optimised)?, repertoire };
    match (verb.as_str(), subject.split_once("..")) {
        ("run", Some((first, end))) => Ok(tester.run(first.parse()?..end.parse()?, stop)),
        ("shrink", None) => tester.shrink(subject.parse()?),
        ("replay", _) => Ok(tester.replay(fs::read_to_string(subject)?.parse()?)),
        ("print", None) => {
            print!("{}", Specimen::new(subject.parse()?, repertoire).case());
            Ok(true)
        }
        _ => Err(USAGE.into()),
    }
}

fn rivals(against: Option<&str>, optimised: bool) -> Result<Vec<Box<dyn Rival>>> {
    if against == Some("gpu") {
        return Ok(vec![Box::new(Gpu::open()?)]);
    }
    let widths = Width::all().into_iter().filter(|width| against.is_none_or(|name| name == width.name));
    let rivals: Vec<_> = widths.map(|width| Box::new(Compiled { width, optimised }) as _).collect();
    if rivals.is_empty() { Err(USAGE.into()) } else { Ok(rivals) }
}

struct Tester {
    cpu: Cpu,
    rivals: Vec<Box<dyn Rival>>,
    repertoire: Repertoire,
}

impl Tester {
    /// Prints a line for each batch as it ends, so that a kernel that hangs can be found.
    fn run(&mut self, seeds: Range<u64>, stop: bool) -> bool {
        let mut passed = true;
        for first in seeds.clone().step_by(BATCH) {
            let batch = first..seeds.end.min(first + BATCH as u64);
            let cases: Vec<Case> =
                batch.clone().map(|seed| Specimen::new(seed, self.repertoire).case()).collect();
            for rival in &self.rivals {
                let mut counts = BTreeMap::<&str, u32>::new();
                let verdicts = compare(&mut self.cpu, &**rival, &cases);
                for (seed, verdict) in batch.clone().zip(&verdicts) {
                    let outcome = match verdict {
                        Verdict::Agrees => "agree",
                        Verdict::Refused(_) => "refused",
                        _ => "failed",
                    };
                    *counts.entry(outcome).or_default() += 1;
                    if *verdict != Verdict::Agrees {
                        println!("seed {seed} {outcome} on {}: {verdict:?}", rival.name());
                    }
                }
                let counts: Vec<_> =
                    counts.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
                println!("seeds {batch:?} on {}: {}", rival.name(), counts.join(", "));
                passed &= !verdicts.iter().any(Verdict::is_failure);
            }
            if stop && !passed {
                break;
            }
        }
        passed
    }

    fn shrink(&mut self, seed: u64) -> Result<bool> {
        let specimen = Specimen::new(seed, self.repertoire);
        let mut judge = |rival: &dyn Rival, case: &Case| {
            compare(&mut self.cpu, rival, std::slice::from_ref(case)).remove(0)
        };
        let mut verdicts = self.rivals.iter().map(|rival| (&**rival, judge(&**rival, &specimen.case())));
        let (rival, verdict) =
            verdicts.find(|(_, verdict)| verdict.is_failure()).ok_or("the kernel passes")?;
        let case = shrink::run(specimen, |case| discriminant(&judge(rival, case)) == discriminant(&verdict));
        print!("// {}: {:?}\n{case}", rival.name(), judge(rival, &case));
        Ok(false)
    }

    fn replay(&mut self, case: Case) -> bool {
        let mut passed = true;
        for rival in &self.rivals {
            let verdict = compare(&mut self.cpu, &**rival, std::slice::from_ref(&case)).remove(0);
            println!("{}: {verdict:?}", rival.name());
            passed &= !verdict.is_failure();
        }
        passed
    }
}
