//! Each file in `files/` is a kernel in the IR's text form, with comments that say what must become of it.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `; block: 16 16 1` | The block's shape. The default is 256 threads along x. |
//! | `; assume: huge`, `; assume: streaming` | What the launch is like. |
//! | `; STAGE has: TEXT`, `; STAGE has 4: TEXT`, `; STAGE lacks: TEXT` | How often a stage holds the text. |
//! | `; snapshot: STAGE` | The stage equals the `.tree` file beside this one. `UPDATE_EXPECT=1` rewrites it. |
//!
//! A stage is a pass's name, `llvm` for the code (for AVX2), `notes`, or `refusal`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use expect_test::expect_file;
use warploom_ir::Kernel;
use warploom_vectoriser::{Specialisation, Target, vectorise};

const AVX2: Target = Target { lanes: 8, registers: 16, wide_masks: true };

#[test]
fn files() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let failures: Vec<String> =
        paths.filter(|path| path.extension().unwrap() == "ir").flat_map(|path| check(&path)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap();
    let kernel: Kernel = text.parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    kernel.verify().unwrap_or_else(|error| panic!("{}: {error:?}", path.display()));
    let comments: Vec<(&str, &str)> =
        text.lines().filter_map(|line| line.strip_prefix("; ")?.split_once(": ")).collect();
    let block = comments.iter().find(|(key, _)| *key == "block").map_or("256 1 1", |(_, shape)| shape);
    let specialisation = Specialisation {
        block: block.split(' ').map(|length| length.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap(),
        argument_zeros: vec![4, 4],
        huge_allocations: comments.contains(&("assume", "huge")),
        streaming: comments.contains(&("assume", "streaming")),
        stack_size: 1024,
    };

    let mut stages = HashMap::new();
    match vectorise(&kernel, &specialisation, &AVX2, &mut |pass, tree| {
        _ = stages.insert(pass.to_owned(), tree.to_string())
    }) {
        Ok(code) => {
            stages.extend([("notes".into(), format!("{:?}", code.notes)), ("llvm".into(), code.llvm)])
        }
        Err(refusal) => _ = stages.insert("refusal".into(), refusal.reason),
    }

    let (mut failures, mut checks) = (Vec::new(), 0);
    let stage = |name: &str| {
        stages.get(name).unwrap_or_else(|| panic!("{}: no {name} in {stages:#?}", path.display()))
    };
    for (key, wanted) in comments {
        let (name, times) = match key.split(' ').collect::<Vec<_>>()[..] {
            ["snapshot"] => {
                expect_file![path.with_extension("tree")].assert_eq(stage(wanted));
                checks += 1;
                continue;
            }
            [name, "has"] => (name, 1..=usize::MAX),
            [name, "has", count] if count.parse::<usize>().is_ok() => {
                (name, count.parse().unwrap()..=count.parse().unwrap())
            }
            [name, "lacks"] => (name, 0..=0),
            _ => continue,
        };
        checks += 1;
        let found = stage(name).matches(wanted).count();
        if !times.contains(&found) {
            failures
                .push(format!("{}: `{key}: {wanted}` fails, as it is there {found} times", path.display()));
        }
    }
    assert!(checks > 0, "{} checks nothing", path.display());
    failures
}
