//! Aligns each local array for the widest access, as programs expect: they move `float values[4]` as one `float4`.
//!
//! ```text
//! before:  %3 = alloca [4 x float], align 4
//! after:   %3 = alloca [4 x float], align 16
//! ```

use super::edit_lines;

const WIDEST_ACCESS: u32 = 16;

pub fn align(ir: &str) -> String {
    edit_lines(ir, |line| {
        let (array, rest) = line.split_once(", align ").filter(|(array, _)| array.contains(" = alloca ["))?;
        let (align, more) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
        (align.parse::<u32>().ok()? < WIDEST_ACCESS).then(|| format!("{array}, align {WIDEST_ACCESS}{more}"))
    })
}
