//! Makes PTX that still does all that the source says, from the bitcode that our toolchain embeds.
//!
//! Optimised PTX has lost dead accesses, the bounds of local arrays, and many lines. This has only had its
//! functions inlined and its scalars put in registers. Each local array becomes a variable of its own:
//!
//! ```text
//! before:  %4 = alloca [10 x i32], align 4
//! after:   %4 = call ptr asm "{ .local .align 4 .b8 local[$1]; cvta.local.u64 $0, local; }", "=l,n"(i64 40)
//! ```

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use warploom_cache::{Cache, Key};
use warploom_clang::Clang;
use warploom_fatbin::Kind;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const TARGET: &str = "--target=nvptx64-nvidia-cuda --cuda-feature=+ptx80 --cuda-path=/nonexistent -nocudalib -w \
    -Qunused-arguments -fno-dwarf-directory-asm -fno-crash-diagnostics -S";
const READ: &str = "-emit-llvm -Xclang -disable-llvm-passes";
const INLINE: &str = "-emit-llvm -O0";
/// clang has no flag for one pass, but the code generator's own pipeline runs SROA between these two.
const PROMOTE: &str = "-O1 -Xclang -disable-llvm-passes -mllvm -start-after=nvptx-lower-args -mllvm -stop-after=nvptx-lower-alloca";
/// Products and sums are still fused, so that results stay those of the optimised code.
const GENERATE: &str = "-O0 -fno-verbose-asm -Xclang -disable-llvm-passes -mllvm -nvptx-fma-level=2";

const MANAGED: &str = ".global .attribute(.managed)";

/// Gives `None` for a container from another toolchain.
pub fn run(container: &[u8], optimised: &str) -> Result<Option<String>> {
    let entries = warploom_fatbin::entries(container)?;
    let Some(entry) = entries.iter().find(|entry| entry.kind == Kind::BITCODE) else { return Ok(None) };
    let (clang, bitcode) = (Clang::find()?, entry.contents()?);
    let key = Key::new("plain ptx").with(clang.identity()).with(&bitcode).with(optimised);
    let path = Cache::open()?.get_or_create(&key, |output: &Path| -> Result<()> {
        let step = |flags: &str, extension: &str, input: &[u8]| -> Result<String> {
            let (from, to) = (output.with_extension(extension), output.with_extension("out"));
            fs::write(&from, input)?;
            let mut command = clang.command();
            command.args(TARGET.split_whitespace()).arg(format!("-march=sm_{}", entry.architecture));
            clang.run(command.args(flags.split(' ')).arg(from).arg("-o").arg(&to))?;
            Ok(String::from_utf8_lossy(&fs::read(to)?).into_owned())
        };
        let ir = keep_copies_whole(&trust_casts(&inline_everything(&step(READ, "bc", &bitcode)?)));
        let ir = step(INLINE, "ll", ir.as_bytes())?;
        let ir = separate_arrays(&step(PROMOTE, "ll", ir.as_bytes())?);
        Ok(fs::write(output, keep_managed(&step(GENERATE, "ll", ir.as_bytes())?, optimised))?)
    })?;
    Ok(Some(fs::read_to_string(path)?))
}

pub fn kernel_names(ptx: &str) -> impl Iterator<Item = &str> {
    ptx.lines().filter_map(|line| line.split_once(".entry ")?.1.split('(').next())
}

/// The inliner itself leaves out what is recursive.
fn inline_everything(ir: &str) -> String {
    let edit = |line: &str| match line.starts_with("attributes #") && line.contains("\"target-cpu\"") {
        true if !line.contains(" noinline ") => line.replacen("{ ", "{ alwaysinline ", 1) + "\n",
        _ => format!("{line}\n"),
    };
    ir.lines().map(edit).collect()
}

/// For `*(double *)(bytes + n)` in dynamic shared memory, clang takes the alignment from `bytes` and moves single
/// bytes. nvcc takes it from the cast, and a GPU then faults if `n` is wrong.
fn trust_casts(ir: &str) -> String {
    const SCALARS: [(&str, u32); 5] = [("i16", 2), ("i32", 4), ("float", 4), ("i64", 8), ("double", 8)];
    let arrays = ir
        .lines()
        .filter_map(|line| line.split_once(" = external ").filter(|it| it.1.contains("(3) global [0 x i8]")));
    let arrays: Vec<_> = arrays.map(|(name, _)| format!("(3) {name} to ptr)")).collect();
    let (mut pointers, mut edited) = (HashSet::new(), String::new());
    for line in ir.lines() {
        let is_direct = arrays.iter().any(|array| line.contains(array));
        if line.starts_with("define") {
            pointers.clear();
        } else if let Some((name, rest)) = line.trim_start().split_once(" = getelementptr ") {
            pointers.extend((is_direct && rest.contains("i8") && !rest.contains("struct")).then_some(name));
        }
        let size = || {
            let (_, access) = line.split_once(" = load ").or(line.split_once("  store "))?;
            let pointer = access.split_once(", ptr ")?.1.split(',').next()?;
            let scalar = SCALARS.iter().find(|(ty, _)| access.starts_with(ty))?;
            (pointers.contains(pointer) || is_direct && !line.contains("struct")).then_some(scalar.1)
        };
        match size() {
            Some(size) => edited += &line.replacen(", align 1,", &format!(", align {size},"), 1),
            None => edited += line,
        }
        edited.push('\n');
    }
    edited
}

/// A copy of a `float2` or a `uchar4` is one access on a GPU, which must be aligned as a whole. SROA would take it
/// apart, and only the optimiser puts it together again.
fn keep_copies_whole(ir: &str) -> String {
    let whole = |number: usize, line: &str| {
        let arguments = line.strip_prefix("  call void @llvm.memcpy.p0.p0.i64(ptr align ")?;
        let (arguments, metadata) = arguments.rsplit_once(", i1 false)")?;
        let (pointers, size) = arguments.rsplit_once(", i64 ")?;
        let (_, ty) = [("4", "<2 x i16>"), ("8", "<2 x i32>")].into_iter().find(|it| it.0 == size)?;
        let (to, from) = pointers.split_once(", ptr align ")?;
        let [to, from] = [to, from].map(|it| it.strip_prefix(size)?.strip_prefix(' '));
        let place: String =
            metadata.split(',').filter(|it| it.starts_with(" !dbg")).flat_map(|it| [",", it]).collect();
        Some(format!(
            "  %whole.{number} = load {ty}, ptr {}, align {size}{place}\n  \
             store {ty} %whole.{number}, ptr {}, align {size}{place}",
            from?, to?
        ))
    };
    ir.lines()
        .enumerate()
        .map(|(number, line)| whole(number, line).unwrap_or_else(|| line.into()) + "\n")
        .collect()
}

/// Takes the IR out of the code generator's YAML, where it is indented.
fn separate_arrays(yaml: &str) -> String {
    let lines =
        yaml.lines().skip(1).take_while(|line| *line != "...").map(|line| line.get(2..).unwrap_or(""));
    let variable = |line: &str| {
        let (name, rest) = line.split_once(" = alloca ")?;
        let (ty, align) =
            rest.rsplit_once(", align ").filter(|(ty, _)| !ty.contains(" %") || ty.ends_with(']'))?;
        let align = align.split(',').next()?;
        (!ty.contains("[0 x")).then(|| {
            format!(
                "{name} = call ptr asm sideeffect \"{{ .local .align {align} .b8 local[$1]; cvta.local.u64 $0, \
                 local; }}\", \"=l,n\"(i64 ptrtoint (ptr getelementptr ({ty}, ptr null, i32 1) to i64))"
            )
        })
    };
    let lines = lines.filter(|line| !line.contains("call void @llvm.lifetime."));
    lines.map(|line| variable(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

/// Only the toolchain knows which variables are `__managed__`, and it has marked them in its own PTX.
fn keep_managed(ptx: &str, optimised: &str) -> String {
    fn name(line: &str) -> Option<&str> {
        line.split(['=', '[', ';']).next()?.split_whitespace().last()
    }
    let managed: HashSet<_> = optimised.lines().filter(|line| line.contains(MANAGED)).map(name).collect();
    let edit = |line: &str| match line.contains(".global .align") && managed.contains(&name(line)) {
        true => line.replacen(".global", MANAGED, 1) + "\n",
        false => format!("{line}\n"),
    };
    ptx.lines().map(edit).collect()
}
