//! `warploom check` names each line that is marked `// BUG: kind`, and raises no false alarm.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use expect_test::expect_file;
use warploom_findings::{Finding, Severity, from_json};

use crate::{Finish, Outcome, Project, repository, sources_in};

const OWN_CASES: &str = "crates/warploom/tests/end_to_end/checker";

const OVERRUN: &str = "__global__ void fill(int *data) { data[threadIdx.x] = 1; }
int main() { int *data; cudaMalloc(&data, 8); fill<<<1, 3>>>(data); cudaFree(data); }
";

type Marks = BTreeSet<(u32, String)>;

fn marks(case: &Path) -> Marks {
    let source = fs::read_to_string(case).unwrap();
    let mark = |(number, line): (u32, &str)| Some((number, line.split_once("// BUG: ")?.1.to_owned()));
    (1..).zip(source.lines()).filter_map(mark).collect()
}

fn named(finding: &Finding) -> Marks {
    finding.locations.iter().map(|place| (place.line, finding.kind.name().to_owned())).collect()
}

fn check(project: &Project, target: &Path, argument: &str) -> (Outcome, Vec<Finding>) {
    let outcome = project.warploom("check --json found.json").arg(target).args(["--", argument]).finish();
    let json = fs::read_to_string(project.path("found.json")).expect(&outcome.stderr);
    (outcome, from_json(&json).unwrap())
}

#[test]
fn names_the_conformance_bugs_in_these_words() {
    let mut reports = String::new();
    for case in sources_in("conformance/bugs") {
        let (project, name) = (Project::new(&[]), case.file_name().unwrap().to_str().unwrap());
        project.write(name, fs::read(&case).unwrap());
        let (Outcome { status, stderr, .. }, findings) = check(&project, name.as_ref(), "");
        assert!(marks(&case).is_subset(&findings.iter().flat_map(named).collect()), "{name}:\n{stderr}");
        assert_eq!(status, Some(marks(&case).iter().any(|(_, kind)| kind != "leak").into()), "{name}");
        reports += &format!("== {name}\n{stderr}\n");
    }
    expect_file!["checker/reports.txt"].assert_eq(&reports);
}

#[test]
fn is_quiet_on_the_clean_conformance_cases() {
    for case in sources_in("conformance/clean") {
        let (Outcome { status, stdout, stderr }, _) = check(&Project::new(&[]), &case, "");
        assert_eq!(
            (status, stdout),
            (Some(0), fs::read_to_string(case.with_extension("out")).unwrap()),
            "{stderr}"
        );
    }
}

#[test]
fn names_further_bugs_of_each_kind_and_nothing_else() {
    let (project, source) = (Project::new(&[]), repository().join(OWN_CASES).join("bugs.cu"));
    project.warploom("cc -w -o bugs").arg(&source).succeeds();
    let (marks, mut found) = (marks(&source), Marks::new());
    for case in 0.. {
        let (Outcome { status, stderr, .. }, findings) = check(&project, "bugs".as_ref(), &case.to_string());
        if status == Some(77) {
            break;
        }
        let mut errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
        assert!(
            status == Some(1) && errors.all(|it| !named(it).is_disjoint(&marks)),
            "case {case}:\n{stderr}"
        );
        found.extend(findings.iter().flat_map(named));
    }
    assert_eq!(marks.difference(&found).collect::<Vec<_>>(), Vec::<&(u32, String)>::new());
}

#[test]
fn finds_one_bad_warp_in_a_large_launch_and_repeats_itself() {
    let (project, source) = (Project::new(&[]), repository().join(OWN_CASES).join("large.cu"));
    let found: Marks = check(&project, &source, "late").1.iter().flat_map(named).collect();
    assert!(found.is_superset(&marks(&source)), "{found:?}");
    let reports = [(); 3].map(|()| check(&project, &source, "early").0.stderr);
    assert!(reports[0].contains("data race") && reports.iter().all(|it| *it == reports[0]), "{reports:#?}");
}

#[test]
fn is_quiet_on_correct_idioms() {
    let (outcome, _) = check(&Project::new(&[]), &repository().join(OWN_CASES).join("idioms.cu"), "");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("cudaSuccess\n", "warploom: no errors, no warnings\n"));
}

#[test]
fn writes_sarif_and_leaves_out_what_is_suppressed() {
    let rules = [
        ("known", "# Mended upstream.\nout-of-bounds a.cu:1\n"),
        ("other", "race *\n* a.cu:9\n"),
        ("bad", "rase *"),
    ];
    let project = Project::new(&[&rules[..], &[("a.cu", OVERRUN)]].concat());
    project.warploom("check --suppress other --sarif out.sarif a.cu").fails();
    let sarif: serde_json::Value = serde_json::from_str(&project.read("out.sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "out-of-bounds");
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a.cu");
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);

    let Outcome { status, stderr, .. } = project.warploom("check --suppress known a.cu").finish();
    assert_eq!((status, &*stderr), (Some(0), "warploom: no errors, no warnings (1 suppressed)\n"));
    assert!(
        project.warploom("check --suppress bad a.cu").fails().contains("bad:1: `rase` is no kind of finding")
    );
}

#[test]
fn the_manual_shows_real_reports() {
    let manual = fs::read_to_string(repository().join("docs/checker.md")).unwrap();
    let mut sections = manual.split("```cuda\n");
    let mut fresh = sections.next().unwrap().to_owned();
    for section in sections {
        let (program, rest) = section.split_once("```\n\n```text\n").unwrap();
        let stderr = Project::new(&[("bug.cu", program)]).warploom("check bug.cu").finish().stderr;
        let report: String =
            stderr.split_inclusive('\n').filter(|line| !line.starts_with("warploom: ")).collect();
        fresh += &format!(
            "```cuda\n{program}```\n\n```text\n{}\n{}",
            report.trim_end(),
            &rest[rest.find("```").unwrap()..]
        );
    }
    expect_file![repository().join("docs/checker.md")].assert_eq(&fresh);
}
