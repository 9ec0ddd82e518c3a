//! Ends each loop of the PTX as nvcc does, with a branch back while a comparison holds. Only then does NVIDIA's
//! assembler know how often the loop runs, unroll it further, and issue its loads early.
//!
//! ```text
//! before:  setp.eq.b32 %p3, %r1, %r2;      after:  setp.ne.s32 %p3, %r1, %r2;
//!          @%p3 bra $L__done;                      @%p3 bra $L__again;
//!          bra.uni $L__again;                      bra.uni $L__done;
//! ```

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// How LLVM's labels begin. The loops of inline assembly stay as they were written.
const OWN_LABEL: &str = "$L__BB";
const OPPOSITES: [[&str; 2]; 3] = [["eq", "ne"], ["lt", "ge"], ["le", "gt"]];

pub fn turn_round(ptx: &str) -> String {
    // Inline assembly can have braces anywhere, so a function is known by its start.
    let starts_function =
        |line: &str| line.starts_with('.') && words(line).any(|it| [".entry", ".func"].contains(&it));
    let lines: Vec<_> = ptx.split_inclusive('\n').collect();
    lines.chunk_by(|_, next| !starts_function(next)).map(in_function).collect()
}

fn in_function(lines: &[&str]) -> String {
    let mut edited: Vec<Cow<str>> = lines.iter().map(|&line| line.into()).collect();
    let mut mentions = HashMap::<&str, Vec<usize>>::new();
    for (index, line) in lines.iter().enumerate() {
        words(line)
            .filter(|word| word.starts_with("%p"))
            .for_each(|it| mentions.entry(it).or_default().push(index));
    }
    let (mut labels, mut branch) = (HashSet::new(), None);
    for (index, line) in lines.iter().enumerate() {
        match words(line).collect::<Vec<_>>()[..] {
            // These only tell a debugger where it is.
            [".loc", ..] => continue,
            [label] if label.starts_with("$L__tmp") => continue,
            [label] if label.starts_with(OWN_LABEL) => _ = labels.insert(label.trim_end_matches(':')),
            [predicate, "bra", exit]
                if !line.contains('!') && exit.starts_with(OWN_LABEL) && !labels.contains(exit) =>
            {
                branch = Some((index, predicate, exit));
                continue;
            }
            ["bra.uni", header] if labels.contains(header) => {
                if let Some((at, predicate, exit)) = branch
                    && let Some(&[definition, _]) = mentions.get(predicate).map(Vec::as_slice)
                    && let Some(opposite) = opposite(lines[definition], predicate)
                {
                    edited[definition] = opposite.into();
                    edited[at] = lines[at].replace(exit, header).into();
                    edited[index] = line.replace(header, exit).into();
                }
            }
            _ => {}
        }
        branch = None;
    }
    edited.concat()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', '\n', ',', ';', '@', '!', '|', '{', '}', '(', ')']).filter(|word| !word.is_empty())
}

/// The line with the opposite comparison, if it compares two integers to make `predicate`.
fn opposite(line: &str, predicate: &str) -> Option<String> {
    let [opcode, result, _, _] = words(line).collect::<Vec<_>>()[..] else { return None };
    let ["setp", comparison, ty] = opcode.split('.').collect::<Vec<_>>()[..] else { return None };
    let other =
        OPPOSITES.iter().find(|pair| pair.contains(&comparison))?.iter().find(|&&it| it != comparison)?;
    let is_integer = ["b16", "b32", "b64"].contains(&ty) || ty.starts_with(['s', 'u']);
    (result == predicate && is_integer)
        .then(|| line.replace(opcode, &format!("setp.{other}.{}", ty.replace('b', "s"))))
}

#[cfg(test)]
mod tests {
    use super::turn_round;

    const LOOP: &str = ".entry k()\n{\n$L__BB0_1:\n\tsetp.eq.b32 \t%p3, %r1, 0;\n\t@%p3 bra \t$L__BB0_2;\n\t.loc 1 2 3\n\
                        \tbra.uni \t$L__BB0_1;\n$L__BB0_2:\n\tret;\n}\n";

    #[test]
    fn a_loop_branches_back_while_its_comparison_holds() {
        let turned = ".entry k()\n{\n$L__BB0_1:\n\tsetp.ne.s32 \t%p3, %r1, 0;\n\t@%p3 bra \t$L__BB0_1;\n\t.loc 1 2 3\n\
                      \tbra.uni \t$L__BB0_2;\n$L__BB0_2:\n\tret;\n}\n";
        assert_eq!(turn_round(&LOOP.repeat(2)), turned.repeat(2));
    }

    #[test]
    fn what_the_turn_would_change_is_left() {
        for (old, new) in [
            ("eq.b32", "lt.f32"),
            ("eq.b32", "eq.bf16"),
            ("@%p3", "@!%p3"),
            ("ret;", "selp.b32 %r2, 1, 0, %p3;"),
            ("ret;", "{\n}\n@%p3 exit;"),
            ("$L__BB0_", "own"),
            (".loc 1 2 3", "$L__BB0_3:"),
        ] {
            assert_eq!(turn_round(&LOOP.replace(old, new)), LOOP.replace(old, new));
        }
    }
}
