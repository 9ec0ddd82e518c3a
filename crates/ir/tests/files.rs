//! Every kernel in `files/` is parsed and verified. One with an `; error:` comment must fail with that
//! message, at that line. Any other must pass, and print as it is written.

use warploom_ir::Kernel;

fn check(text: &str) {
    let marked =
        text.lines().enumerate().find_map(|(index, line)| Some((index + 1, line.split_once("; error: ")?)));
    match (text.parse::<Kernel>(), marked) {
        (Ok(kernel), None) => {
            assert_eq!(kernel.verify(), Ok(()), "{text}");
            assert_eq!(kernel.to_string().trim_end(), text.trim_end());
        }
        (Ok(kernel), Some((_, (line, message)))) => {
            let error = kernel.verify().expect_err(text);
            assert_eq!(error.message, message, "{text}");
            let name = line.trim().split([' ', ':']).next().unwrap();
            assert!(
                error.place.ends_with(&format!("`{}`", line.trim())) || error.place.ends_with(name),
                "{error}"
            );
        }
        (Err(error), Some((line, (_, message)))) => {
            assert_eq!(error.to_string(), format!("line {line}: {message}"))
        }
        (Err(error), None) => panic!("{error}\n{text}"),
    }
}

#[test]
fn files() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")).unwrap();
    let texts: Vec<_> = folder.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    assert!(!texts.is_empty());
    texts.iter().flat_map(|text| text.split("\n---\n")).for_each(check);
}
