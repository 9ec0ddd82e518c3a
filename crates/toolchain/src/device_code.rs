//! Takes a whole program's device IR to PTX, and to the bitcode that travels beside it.

use std::path::Path;
use std::process::Command;

use warploom_fatbin::Kind;

use crate::process::both;
use crate::{Error, Result, Toolchain, edits, read, read_text, write};

/// The functions that a driver supplies to device code, besides those of the device runtime.
const SUPPLIED: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

pub struct DeviceCode {
    pub ptx: String,
    /// The same with its loops left rolled, if that differs.
    rolled_ptx: Option<String>,
    bitcode: Vec<u8>,
    architecture: u32,
}

/// A GPU hides its latencies by unrolling. On a CPU the remainders only add divergence and code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Loops {
    Unrolled,
    Rolled,
}

impl Toolchain {
    pub(crate) fn finish(&self, ir: &str, work: &Path) -> Result<DeviceCode> {
        let ir = if self.options.relocatable {
            ir.to_owned()
        } else {
            edits::close_module(&edits::pass_by_address(ir))
        };
        let (ptx, bitcode) = both(|| self.ptx(&ir, work, Loops::Unrolled), || self.bitcode(&ir, work));
        let ptx = edits::mark_managed(&ptx?, &ir);
        // LLVM marks the loops that it has unrolled, so that the driver does not do so again.
        let rolled = ptx.contains("\"nounroll\"").then(|| self.ptx(&ir, work, Loops::Rolled)).transpose()?;
        let rolled_ptx = rolled.map(|rolled| edits::mark_managed(&rolled, &ir));
        Ok(DeviceCode { ptx, rolled_ptx, bitcode: bitcode?, architecture: self.options.architecture() })
    }

    fn ptx(&self, ir: &str, work: &Path, loops: Loops) -> Result<String> {
        let (input, output, floats) =
            (work.join("optimise.ll"), work.join("device.ptx"), &self.options.floats);
        write(&input, ir)?;
        let mut command = self.device_ir_command();
        command.args(["-S", "-O3", "-fno-vectorize", "-fno-slp-vectorize", "-fno-verbose-asm"]);
        for (wanted, flag) in [
            (true, "-enable-memcpyopt-without-libcalls"),
            // There is no library to convert between `__int128` and floating point.
            (true, "-expand-fp-convert-bits=64"),
            (loops == Loops::Rolled, "-unroll-runtime=false"),
            (loops == Loops::Rolled, "-unroll-allow-partial=false"),
            (floats.approximate_division, "-nvptx-prec-divf32=0"),
            (floats.approximate_square_root, "-nvptx-prec-sqrtf32=0"),
        ] {
            command.args(["-mllvm", flag].into_iter().filter(|_| wanted));
        }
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
