//! The quick set of random kernels, and the shrunk ones in `cases/`, each of which shows a fault that the set may miss.

use std::fs;
use std::path::Path;

use warploom_differential::{Case, Compiled, Cpu, Repertoire, Specimen, Verdict, Width, compare, shrink};

/// Gives each width its own share of the seeds.
fn agree_on(first: u64, each: usize, optimised: bool) {
    let (mut cpu, mut seeds) = (Cpu::new().unwrap(), first..);
    for width in Width::all() {
        let seeds: Vec<u64> = seeds.by_ref().take(each).collect();
        let cases: Vec<Case> =
            seeds.iter().map(|&seed| Specimen::new(seed, Repertoire::Everything).case()).collect();
        let verdicts = compare(&mut cpu, &Compiled { width, optimised }, &cases);
        for (seed, verdict) in seeds.iter().zip(&verdicts) {
            assert!(!verdict.is_failure(), "seed {seed} on {}: {verdict:?}", width.name);
        }
        assert!(verdicts.iter().filter(|it| **it == Verdict::Agrees).count() * 4 >= each * 3, "{verdicts:?}");
    }
}

#[test]
fn random_kernels() {
    agree_on(0, 30, false);
}

#[test]
fn random_kernels_with_the_product_s_flags() {
    agree_on(1000, 6, true);
}

#[test]
fn shrunk_cases() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    let cases: Vec<Case> =
        paths.iter().map(|path| fs::read_to_string(path).unwrap().parse().unwrap()).collect();
    let mut cpu = Cpu::new().unwrap();
    for (width, optimised) in Width::all().into_iter().flat_map(|width| [(width, false), (width, true)]) {
        for (path, verdict) in paths.iter().zip(compare(&mut cpu, &Compiled { width, optimised }, &cases)) {
            assert_eq!(verdict, Verdict::Agrees, "{} on {}", path.display(), width.name);
        }
    }
}

#[test]
fn the_shrinker_keeps_only_what_fails() {
    let is_valid = |case: &Case| {
        warploom_lower::Program::parse(&case.to_string())
            .is_ok_and(|it| it.kernel(case.kernel_name()).is_ok())
    };
    let mut specimens = (0..).map(|seed| Specimen::new(seed, Repertoire::Integers));
    let specimen =
        specimens.find(|it| it.case().code.contains("shfl") && it.case().code.len() > 8000).unwrap();
    let before = specimen.case().code.len();
    let case = shrink::run(specimen, |case| case.code.contains("shfl") && is_valid(case));
    assert_eq!(case.code.matches("shfl").count(), 1, "{case}");
    assert!(!["st.", "atom.", "bar.", "call"].iter().any(|other| case.code.contains(other)), "{case}");
    assert!(case.code.len() * 4 < before, "{case}");
    assert_eq!(case.to_string().parse(), Ok(case));
}
