//! What an instruction of PTX becomes in a GPU's machine code. The sequences are those that NVIDIA's assembler
//! makes for recent GPUs, without their slow paths for rare arguments.

use smallvec::SmallVec;

use crate::counters::Counter::{self, *};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Price {
    /// How many instructions of each kind. An operand, or a part of another instruction, has none.
    pub instructions: SmallVec<[(Counter, u8); 4]>,
    /// Which floating-point operations each lane does, and how many.
    pub flops: Option<(Counter, u32)>,
}

/// The multiply-adds of 16-bit factors in one instruction of a tensor core.
pub const TENSOR_STEP: u32 = 16 * 8 * 16;

const FREE: &[(Counter, u8)] = &[];
const DIVISION: &[(Counter, u8)] = &[(Special, 1), (Single, 6), (Control, 3)];
const DOUBLE_DIVISION: &[(Counter, u8)] = &[(Special, 1), (Double, 8), (Integer, 5), (Control, 3)];
const INTEGER_DIVISION: &[(Counter, u8)] = &[(Special, 3), (Integer, 15)];
const LONG_DIVISION: &[(Counter, u8)] = &[(Special, 3), (Integer, 70)];

impl Price {
    pub fn several(kind: Counter, count: u8) -> Self {
        Self::new(&[(kind, count)], None)
    }

    fn new(instructions: &[(Counter, u8)], flops: Option<(Counter, u32)>) -> Self {
        Self { instructions: instructions.into(), flops }
    }

    /// `opcode` has its modifiers, as in `fma.rn.f32`. Accesses to memory are priced apart, so they are free here.
    pub fn of(opcode: &str) -> Self {
        let words: Vec<_> = opcode.split('.').collect();
        let is_float = |word: &str| ["f16", "bf16", "f32", "f64"].iter().any(|ty| word.starts_with(ty));
        let (name, ty, has) = (words[0], words[words.len() - 1], |word| words.contains(&word));
        let instructions: &[_] = match name {
            "mma" | "wmma" if has("mma") => return matrix_product(&words),
            "mov" | "cvta" | "ld" | "ldu" | "st" | "atom" | "red" | "cp" | "ldmatrix" | "wmma" => FREE,
            "tex" | "tld4" | "suld" | "sust" | "sured" => &[(Memory, 1)],
            "shfl" | "vote" | "match" | "redux" | "activemask" | "movmatrix" => &[(Warp, 1)],
            "bar" | "barrier" | "mbarrier" | "membar" | "fence" | "call" | "nanosleep" | "trap" => {
                &[(Control, 1)]
            }
            "cvt" if has("f64") || has("f32") && !opcode.contains("f16") => &[(Special, 1)],
            "cvt" if words.iter().any(|word| is_float(word)) => &[(Single, 1)],
            "cvt" => FREE,
            _ if is_float(ty) => return float(name, ty, has("approx") || has("full"), has("ftz")),
            _ if ty == "pred" => FREE,
            "popc" | "clz" | "brev" | "bfind" => &[(Special, 1)],
            "div" | "rem" if ty.ends_with("64") => LONG_DIVISION,
            "div" | "rem" => INTEGER_DIVISION,
            "mul" | "mad" | "min" | "max" if ty.ends_with("64") => &[(Integer, 4)],
            _ if ty.ends_with("64") => &[(Integer, 2)],
            _ => &[(Integer, 1)],
        };
        Self::new(instructions, None)
    }
}

fn float(name: &str, ty: &str, is_approximate: bool, flushes: bool) -> Price {
    let (kind, precision) = if ty == "f64" { (Double, DoubleFlops) } else { (Single, SingleFlops) };
    let (instructions, flops): (&[_], _) = match name {
        "neg" | "abs" => (FREE, 0),
        "add" | "sub" | "mul" => (&[(kind, 1)], 1),
        "fma" | "mad" => (&[(kind, 1)], 2),
        "div" | "rcp" | "sqrt" | "rsqrt" if kind == Double => (DOUBLE_DIVISION, 1),
        "div" | "rcp" | "sqrt" if !is_approximate => (DIVISION, 1),
        "div" | "sin" | "cos" => (&[(Special, 1), (Single, 1)], 1),
        // The unit takes no subnormals, so they are scaled up and down around it.
        _ if is_approximate && !flushes && ty == "f32" => (&[(Special, 1), (Single, 3)], 1),
        _ if is_approximate => (&[(Special, 1)], 1),
        "setp" | "set" if kind == Double => (&[(Double, 1)], 0),
        _ => (&[(Integer, 1 + u8::from(kind == Double))], 0),
    };
    Price::new(instructions, Some((precision, flops << u32::from(ty.ends_with("x2")))))
}

fn matrix_product(words: &[&str]) -> Price {
    let shape = |word: &&str| {
        word.strip_prefix('m')?
            .split(['n', 'k'])
            .map(|side| side.parse::<u32>().ok())
            .product::<Option<u32>>()
    };
    // How many quarters of a 16-bit factor's time each kind takes.
    let weights = [("f64", 64), ("tf32", 8), ("s8", 2), ("u8", 2), ("s4", 1), ("u4", 1), ("b1", 1)];
    let weight = weights.iter().find(|(ty, _)| words.contains(ty)).map_or(4, |&(_, weight)| weight);
    let products = words.iter().find_map(shape).unwrap_or(TENSOR_STEP);
    let steps = (products * weight / 4).div_ceil(TENSOR_STEP);
    Price::new(&[(Tensor, steps as u8)], Some((TensorFlops, 2 * products / 32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expansion_costs_what_its_instruction_does() {
        assert_eq!(Price::of("fma.rn.ftz.f32"), Price::new(&[(Single, 1)], Some((SingleFlops, 2))));
        assert_eq!(Price::of("fma.rn.f16x2"), Price::new(&[(Single, 1)], Some((SingleFlops, 4))));
        assert_eq!(Price::of("ex2.approx.ftz.f32"), Price::new(&[(Special, 1)], Some((SingleFlops, 1))));
        assert_eq!(Price::of("shfl.sync.down.b32"), Price::several(Warp, 1));
        assert_eq!(
            Price::of("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32"),
            Price::new(&[(Tensor, 2)], Some((TensorFlops, 2 * 16 * 16 * 16 / 32)))
        );
    }
}
