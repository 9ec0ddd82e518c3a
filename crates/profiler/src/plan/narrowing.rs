//! Narrows a vector load of which little is used, as NVIDIA's assembler does.
//!
//! ```text
//! in the IR:  v1, v2, v3, v4 = load v0      counted as:  a load of 4 bytes at v0,
//!             v5 = fadd v1, v4                           and another at v0+12
//! ```

use warploom_ir::{Inst, Op, Ordering};

use super::{Access, Definitions};

pub fn run(definitions: &Definitions, inst: &Inst, access: &mut Access) {
    let element = access.bytes / inst.results.len().max(1) as u32;
    if !matches!(inst.op, Op::Load(from) if from.ordering == Ordering::Weak) || element < 2 {
        return;
    }
    let used: Vec<u32> =
        (0..).zip(&inst.results).filter(|&(_, &it)| definitions.is_used[it]).map(|it| it.0).collect();
    let (first, count) = match used[..] {
        [only] => (only, 1),
        [low, high] if low / 2 == high / 2 => (low, 2),
        [low, high] if element >= 4 => {
            access.second = Some(((high - low) * element) as i32);
            (low, 1)
        }
        _ => return,
    };
    (access.offset, access.bytes) = (access.offset.wrapping_add((first * element) as i32), count * element);
}
