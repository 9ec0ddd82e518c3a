//! Takes a whole program's device IR to PTX, and to the bitcode that travels beside it.

use std::path::Path;
use std::process::Command;

use warploom_fatbin::Kind;

use crate::process::both;
use crate::{Error, Result, Toolchain, back_edges, edits, read, read_text, write};

/// The functions that a driver supplies to device code, besides those of the device runtime.
const SUPPLIED: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

pub struct DeviceCode {
    pub ptx: String,
    /// The PTX for a CPU, if that differs.
    rolled_ptx: Option<String>,
    bitcode: Vec<u8>,
    architecture: u32,
}

/// The name of its working files, and options of LLVM.
struct Tuning(&'static str, &'static [&'static str]);

/// A GPU hides its latencies by unrolling. These come closest to nvcc's choices, in speed and in the profiler's counts.
const FOR_GPU: Tuning = Tuning(
    "gpu",
    &[
        "-unroll-max-count=4",
        "-unroll-threshold=1200",
        "-unroll-partial-threshold=200",
        "-scev-cheap-expansion-budget=100",
        "-simplifycfg-sink-common=false",
    ],
);
/// On a CPU the remainders only add divergence and code.
const FOR_CPU: Tuning = Tuning("cpu", &["-unroll-runtime=false", "-unroll-allow-partial=false"]);

impl Toolchain {
    pub(crate) fn finish(&self, ir: &str, work: &Path) -> Result<DeviceCode> {
        let ir = if self.options.relocatable {
            ir.to_owned()
        } else {
            edits::close_module(&edits::pass_by_address(ir))
        };
        let ptx = |tuning| self.ptx(&ir, work, tuning).map(|ptx| edits::mark_managed(&ptx, &ir));
        let ((ptx, rolled), bitcode) =
            both(|| both(|| ptx(FOR_GPU), || ptx(FOR_CPU)), || self.bitcode(&ir, work));
        let (ptx, rolled) = (back_edges::turn_round(&ptx?), rolled?);
        let rolled_ptx = (rolled != ptx).then_some(rolled);
        Ok(DeviceCode { ptx, rolled_ptx, bitcode: bitcode?, architecture: self.options.architecture() })
    }

    fn ptx(&self, ir: &str, work: &Path, Tuning(name, tuning): Tuning) -> Result<String> {
        let (input, output, floats) =
            (work.join(format!("{name}.ll")), work.join(format!("{name}.ptx")), &self.options.floats);
        write(&input, ir)?;
        let mut command = self.device_ir_command();
        command.args(["-S", "-O3", "-fno-vectorize", "-fno-slp-vectorize", "-fno-verbose-asm"]);
        for (wanted, flag) in [
            (true, "-enable-memcpyopt-without-libcalls"),
            // There is no library to convert between `__int128` and floating point.
            (true, "-expand-fp-convert-bits=64"),
            (floats.approximate_division, "-nvptx-prec-divf32=0"),
            (floats.approximate_square_root, "-nvptx-prec-sqrtf32=0"),
        ] {
            command.args(["-mllvm", flag].into_iter().filter(|_| wanted));
        }
        command.args(tuning.iter().flat_map(|flag| ["-mllvm", flag]));
        command.args(floats.no_contraction.then_some("-ffp-contract=off"));
        self.run(command.arg(input).arg("-o").arg(&output))?;
        read_text(&output)
    }

    pub(crate) fn bitcode(&self, ir: &str, work: &Path) -> Result<Vec<u8>> {
        let (input, output) = (work.join("assemble.ll"), work.join("device.bc"));
        write(&input, ir)?;
        let mut command = self.device_ir_command();
        self.run(
            command
                .args(["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o"])
                .args([&output, &input]),
        )?;
        read(&output)
    }

    /// clang, ready to read device IR.
    pub(crate) fn device_ir_command(&self) -> Command {
        let mut command = self.clang.command();
        command.args(["--target=nvptx64-nvidia-cuda", "--cuda-feature=+ptx80", "--cuda-path=/nonexistent"]);
        command.args([
            "-nocudalib",
            "-w",
            "-Qunused-arguments",
            "-fno-dwarf-directory-asm",
            "-fno-crash-diagnostics",
        ]);
        command.arg(format!("-march=sm_{}", self.options.architecture()));
        command
    }
}

impl DeviceCode {
    pub fn container(&self, more: &[(Kind, &[u8])]) -> Vec<u8> {
        let entries = [(Kind::PTX, self.ptx.as_bytes()), (Kind::BITCODE, &self.bitcode)];
        let rolled = self.rolled_ptx.as_ref().map(|ptx| (Kind::ROLLED_PTX, ptx.as_bytes()));
        warploom_fatbin::write(self.architecture, &[&entries, rolled.as_slice(), more].concat())
    }

    /// Refuses code that needs a function or variable that nothing will supply, as NVIDIA's assembler does.
    pub fn check_resolved(&self, owner: &str) -> Result<()> {
        let missing = external_names(&self.ptx).filter(|name| {
            !SUPPLIED.contains(name) && !name.starts_with("cuda") && !name.starts_with("__cuda")
        });
        let lines = missing.map(|name| {
            format!("{owner}: error: device code uses `{}`, which is not defined\n", demangled(name))
        });
        match lines.collect::<String>() {
            lines if lines.is_empty() => Ok(()),
            lines => Err(Error::Program(
                lines
                    + "  help: to use another file's device code, compile both with `-rdc=true` and link them\n",
            )),
        }
    }
}

/// The names in the `.extern` declarations of clang's PTX, other than dynamic shared memory.
fn external_names(ptx: &str) -> impl Iterator<Item = &str> {
    let declarations = ptx.lines().filter(|line| line.starts_with(".extern") && !line.contains(".shared"));
    declarations.filter_map(|line| {
        line.trim_end_matches(['(', ')', ';', ' ']).rsplit([' ', ')']).next()?.split('[').next()
    })
}

/// The qualified name in a simple mangled one, such as `lib::twice` in `_ZN3lib5twiceEi`.
pub fn demangled(name: &str) -> String {
    let Some(mangled) = name.strip_prefix("_Z") else { return name.into() };
    let (mut rest, mut parts) = (mangled.trim_start_matches(['N', 'K', 'L']), Vec::new());
    while let Some((part, after)) = rest
        .find(|character: char| !character.is_ascii_digit())
        .and_then(|digits| rest[digits..].split_at_checked(rest[..digits].parse().ok()?))
        .filter(|_| parts.is_empty() || mangled.starts_with('N'))
    {
        parts.push(part);
        rest = after;
    }
    if parts.is_empty() { name.into() } else { parts.join("::") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_and_reads_external_names() {
        let ptx = ".extern .func  (.param .b32 func_retval0) _ZN3lib5twiceEi\n(\n.extern .func _Z4stop5Place()\n\
                   .extern .shared .align 4 .b8 tile[];\n.extern .global .align 4 .b8 table[16];\n";
        assert_eq!(external_names(ptx).map(demangled).collect::<Vec<_>>(), ["lib::twice", "stop", "table"]);
    }
}
