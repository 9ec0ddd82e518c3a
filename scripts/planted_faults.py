#!/usr/bin/env python3
"""Plants faults in a copy of the vectoriser, and says how many random kernels it takes to catch each.

All go into one build, each behind a test of PLANTED_FAULT. The product's source is never touched.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
VECTORISER = ROOT / "crates/vectoriser"


class Fault(NamedTuple):
    what: str
    file: str
    # Text that the file holds once, with the expression to replace between « and ».
    place: str
    wrong: str


FAULTS = [
    Fault("a masked vector load reads all its lanes", "simd/access.rs",
          "if «self.f.known(on) == Some(1)» {", "true"),
    Fault("a widened index is taken from a lane that is off", "simd/address.rs",
          "if «on.is_uniform()» {", "true"),
    Fault("an index never wraps in a huge allocation", "simd/address.rs",
          "index.affine().filter(|_| «!memory.huge»)", "true"),
    Fault("an unsigned gather index is read as signed", "simd/address.rs",
          "if «term.signed» {", "true"),
    Fault("a comparison of affine rows ignores wrapping", "simd/algebra.rs",
          "if «least == most» {", "true"),
    Fault("no carry leaves the low bits of an affine row", "simd/algebra.rs",
          "all(|offset| «offset & !low == offsets[0] & !low»)", "true"),
    Fault("a join of shapes keeps too many known zeros", "simd/form.rs",
          "{ «a.zeros.min(b.zeros)» }", "a.zeros.max(b.zeros)"),
    Fault("lanes that meet at a shared atomic update it together", "simd/atomic.rs",
          "is_some_and(|stride| «stride != 0»)", "true"),
    Fault("a ballot puts every row in the low bits", "simd/warp.rs",
          "«index * u64::from(self.layout.run)»", "0"),
    Fault("a shift by the whole width or more is not tested for", "llvm/arithmetic.rs",
          "«self.select(in_range, shifted, zero)»", "shifted"),
    Fault("lanes that have left a loop take its last values", "emit/control.rs",
          "«this.blend(&mask.0, exit, kept)»", "exit.clone()"),
    Fault("rows with different masks share a load", "emit/instruction.rs",
          "«(one_address || mask.0[other] == *on)»", "true"),
    Fault("a load moves up past a store to its field", "passes/merge_fields.rs",
          "«passed.iter().all(|store| store.is_sibling(&field))»", "true"),
    Fault("groups share local memory across a barrier", "passes/local_memory.rs",
          "if «has_barrier(&tree.body)» {", "false"),
    Fault("threads that have exited vote at a barrier", "passes/expose_barriers.rs",
          "*vote = «builder.binary(And, *vote, on)»", "*vote"),
    Fault("what leaves a divergent loop counts as uniform", "passes/uniformity.rs",
          "«self.any(&[it.repeat, exit.inner])»", "self.any(&[exit.inner])"),
    Fault("a butterfly's odd distance counts as whole rows", "passes/butterflies.rs",
          "builder.immediate(And, self.value, «(1 << levels) - 1»)", "(1 << levels) - 2"),
    Fault("`max(a, b) < n` becomes an `or`", "tree/fold.rs",
          "self.binary(if «both» { And }", "false"),
    Fault("a block goes round for as long as its first thread does", "passes/lockstep.rs",
          "            «last_again»,", "first_again"),
    Fault("a loop reads ahead although a trip is missing", "passes/read_ahead.rs",
          "for trip in 0..«trips - 1» {", "trips - 2"),
]  # fmt: skip

SWITCH = """
fn planted(number: usize) -> bool {
    static CHOSEN: std::sync::LazyLock<Option<usize>> =
        std::sync::LazyLock::new(|| std::env::var("PLANTED_FAULT").ok()?.parse().ok());
    *CHOSEN == Some(number)
}
"""


def planted_sources() -> dict[str, str]:
    sources = {"lib.rs": (VECTORISER / "src/lib.rs").read_text() + SWITCH}
    for number, fault in enumerate(FAULTS):
        before, right, after = re.split("[«»]", fault.place)
        text = sources.get(fault.file) or (VECTORISER / "src" / fault.file).read_text()
        if text.count(before + right + after) != 1:
            sys.exit(f"{fault.file} must hold `{fault.place}` once: mend that fault in {Path(__file__).name}")
        either = f"(if crate::planted({number}) {{ {fault.wrong} }} else {{ {right} }})"
        sources[fault.file] = text.replace(before + right + after, before + either + after)
    return sources


def build() -> Path:
    """Builds the tester over the faulty copy, and shares all else with the ordinary build."""
    target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
    copy = ROOT / "target/planted/vectoriser"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(VECTORISER, copy)
    for file, text in planted_sources().items():
        (copy / "src" / file).write_text(text.replace("#![forbid(unsafe_code)]", "#![allow(unused_parens)]"))
    override = f"paths = [{str(copy)!r}]"
    command = ["cargo", "build", "--package", "warploom-differential", "--profile", "toolkit", "--config", override]
    subprocess.run(command, cwd=ROOT, check=True)
    return (target / "toolkit/warploom-differential").replace(copy.parent / "warploom-differential")


def kernels_to_catch(tester: Path, number: int, most: int) -> int | None:
    command = [str(tester), "run", f"0..{most}", "--against", "avx2", "--stop"]
    settings = {**os.environ, "PLANTED_FAULT": str(number)}
    output = subprocess.run(command, env=settings, stdout=subprocess.PIPE, text=True).stdout
    first = re.search(r"^seed (\d+) failed", output, re.MULTILINE)
    return int(first[1]) + 1 if first else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, default=2000, help="how many kernels to try on each fault")
    parser.add_argument("--check", action="store_true", help="only check that the faults still fit the source")
    options = parser.parse_args()
    if options.check:
        planted_sources()
        return 0
    tester, missed = build(), 0
    for number, fault in enumerate(FAULTS):
        count = kernels_to_catch(tester, number, options.most)
        print(f"| {fault.what} | {count or 'not caught'} |", flush=True)
        missed += count is None
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
