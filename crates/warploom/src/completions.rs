//! `warploom completions`. Each shell's script asks the command itself, so it never falls behind the flags.

use warploom_toolchain::{Error, Options};

use crate::{Result, SUBCOMMANDS, environment, help, print, settings};

/// Where there is no candidate, the shell offers files.
const SCRIPTS: [(&str, &str); 3] = [
    (
        "bash",
        r#"_warploom() { mapfile -t COMPREPLY < <(warploom completions -- "${COMP_WORDS[@]:1:COMP_CWORD}"); }
complete -o default -F _warploom warploom
"#,
    ),
    (
        "zsh",
        r#"#compdef warploom
_warploom() {
    local -a found=(${(f)"$(warploom completions -- "${(@)words[2,CURRENT]}")"})
    if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _warploom ]]; then _warploom; else compdef _warploom warploom; fi
"#,
    ),
    (
        "fish",
        r#"function __warploom
    set -l word (commandline -ct)
    warploom completions -- (commandline -opc)[2..] "$word" | string match -r '.+'
    or __fish_complete_path "$word"
end
complete -c warploom -f -a '(__warploom)'
"#,
    ),
];

pub fn main(arguments: &[String]) -> Result {
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["-h" | "--help"] => print(&help()),
        ["--", before @ .., word] => {
            let fitting =
                candidates(before, word).into_iter().filter(|candidate| candidate.starts_with(word));
            print(&fitting.map(|candidate| format!("{candidate}\n")).collect::<String>())
        }
        words => {
            let script = SCRIPTS.iter().find(|(shell, _)| words == [*shell]);
            print(script.ok_or_else(|| Error::Usage("`completions` takes bash, zsh or fish".into()))?.1)
        }
    }
}

/// What may come after the words `before`. Only the start of `word` tells whether that is a flag.
fn candidates(before: &[&str], word: &str) -> Vec<&'static str> {
    let [name, rest @ ..] = before else { return SUBCOMMANDS.iter().map(|verb| verb.name).collect() };
    let verb = SUBCOMMANDS.iter().find(|verb| verb.name == *name);
    let Some(verb) = verb.filter(|_| !rest.contains(&"--")) else { return Vec::new() };
    // bash makes a word of the equals sign.
    if let Some(choices) = rest.iter().rfind(|word| **word != "=").and_then(|flag| settings::choices(flag)) {
        return choices;
    }
    let own = verb.arguments.split([' ', '[', ']']).filter(|word| word.starts_with("--") && *word != "--");
    match verb.name {
        "completions" => SCRIPTS.map(|(shell, _)| shell).into(),
        "env" if !word.starts_with('-') => environment::SYNTAXES.iter().map(|(name, _)| *name).collect(),
        _ if !word.starts_with('-') => Vec::new(),
        "cc" => Options::flags().collect(),
        "run" | "check" | "profile" => own.chain(settings::flags()).chain(Options::flags()).collect(),
        "exec" | "env" => own.chain(settings::flags()).collect(),
        _ => own.collect(),
    }
}
