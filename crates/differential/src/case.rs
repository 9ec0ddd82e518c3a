//! A kernel with its launch, and the memory that every case starts from.
//!
//! A kernel's arguments are `(in, out, n, m, k)`: `n` is about the number of threads, `m` is just below the point
//! where a signed or an unsigned word wraps, and `k` is below 10. A case prints as PTX, under comments that hold
//! the rest.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use warploom_engine::Dim3;

pub const MOST_THREADS: u32 = 2048;
pub const INPUT_BYTES: usize = 1 << 16;
/// The output is cut into planes, each of which the threads share out in one way.
pub const PLANE_BYTES: usize = 1 << 17;
pub const OUTPUT_BYTES: usize = 19 * PLANE_BYTES;
/// Counters and sums of floats start from zero.
const ZEROED_BYTES: usize = 1024;

/// What comes before the code of one case or of many.
pub const PRELUDE: &str =
    ".version 7.8\n.target sm_80\n.address_size 64\n.extern .shared .align 16 .b8 dynamic[];\n";

pub static INPUT: LazyLock<Vec<u8>> = LazyLock::new(|| noise(1, INPUT_BYTES));
pub static FIRST_OUTPUT: LazyLock<Vec<u8>> =
    LazyLock::new(|| [vec![0; ZEROED_BYTES], noise(2, OUTPUT_BYTES - ZEROED_BYTES)].concat());

/// Words of every magnitude. The sequence is written out, since the stored cases depend on it.
fn noise(mut state: u64, bytes: usize) -> Vec<u8> {
    let word = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((state >> 32) as i32 >> (state >> 24 & 24)).to_le_bytes()
    };
    (0..bytes / 4).flat_map(word).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub grid: Dim3,
    pub block: Dim3,
    /// `n`, `m` and `k`.
    pub arguments: [u32; 3],
    /// Whether the input spans 16 GiB, so that an index of words can wrap inside it. Only its ends are backed.
    pub huge: bool,
    /// Whether compiled code is told that the launch outgrows the caches.
    pub streaming: bool,
}

impl Setting {
    pub fn threads_per_block(&self) -> u32 {
        self.block.iter().product()
    }

    pub fn dynamic_shared(&self) -> u32 {
        16 * self.threads_per_block()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub setting: Setting,
    /// PTX with one kernel, less the [`PRELUDE`].
    pub code: String,
}

impl Case {
    pub fn kernel_name(&self) -> &str {
        self.code.split_once(".entry ").and_then(|(_, rest)| rest.split('(').next()).unwrap_or_default()
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Setting { grid, block, arguments, huge, streaming } = self.setting;
        for (name, [x, y, z]) in [("grid", grid), ("block", block), ("arguments", arguments)] {
            writeln!(f, "// {name}: {x} {y} {z}")?;
        }
        for (name, _) in [("huge", huge), ("streaming", streaming)].iter().filter(|(_, holds)| *holds) {
            writeln!(f, "// assume: {name}")?;
        }
        write!(f, "{PRELUDE}{}", self.code)
    }
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (comments, code) = text.split_once(PRELUDE).ok_or(format!("a case must hold:\n{PRELUDE}"))?;
        let triple = |name: &str| {
            let line = comments.lines().find_map(|line| line.strip_prefix(&format!("// {name}: ")));
            let numbers = line.and_then(|line| line.split(' ').map(|it| it.parse().ok()).collect());
            numbers
                .and_then(|all: Vec<u32>| all.try_into().ok())
                .ok_or(format!("expected `// {name}: X Y Z`"))
        };
        let setting = Setting {
            grid: triple("grid")?,
            block: triple("block")?,
            arguments: triple("arguments")?,
            huge: comments.contains("// assume: huge"),
            streaming: comments.contains("// assume: streaming"),
        };
        Ok(Self { setting, code: code.to_owned() })
    }
}

/// Says where two outputs first differ.
pub fn difference(expected: &[u8], found: &[u8]) -> Option<String> {
    if expected == found {
        return None;
    }
    let words =
        |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect::<Vec<_>>();
    let (expected, found) = (words(expected), words(found));
    let wrong: Vec<usize> = (0..expected.len()).filter(|&at| expected[at] != found[at]).collect();
    let describe = |&at: &usize| {
        let (plane, word) = (at / (PLANE_BYTES / 4), at % (PLANE_BYTES / 4));
        format!("word {word} of plane {plane} is {:#x}, not {:#x}", found[at], expected[at])
    };
    Some(format!(
        "{} words differ: {}",
        wrong.len(),
        wrong.iter().take(3).map(describe).collect::<Vec<_>>().join("; ")
    ))
}
