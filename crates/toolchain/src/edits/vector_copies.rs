//! Makes a copy of a `float4` one 128-bit load and store, as nvcc does. Left as `memcpy`, it would become
//! narrower accesses, perhaps by way of local memory.
//!
//! ```text
//! before:  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 16, i1 false)
//! after:   %copy.0 = load <4 x i32>, ptr %from, align 16
//!          store <4 x i32> %copy.0, ptr %to, align 16
//! ```
//!
//! In `*(float4 *)&tile[i]` clang gives the array's side the alignment of a `float`. The cast promises more,
//! so when the other side is aligned, that side is taken to be too, and the array itself is aligned to suit.

use std::collections::HashMap;

use super::leading_name;

const MEMCPY: &str = "  call void @llvm.memcpy.p0.p0.i64(ptr align ";
const SCALARS: [&str; 8] = ["i8", "i16", "i32", "i64", "half", "float", "double", "%struct.__half"];

pub fn widen(ir: &str) -> String {
    let mut lines: Vec<String> = ir.lines().map(str::to_owned).collect();
    // The line that defines each name. Local names recur in each function, and the latest is the one in scope.
    let mut definitions = HashMap::new();
    for (number, line) in ir.lines().enumerate() {
        let name = leading_name(line.trim_start());
        if name.starts_with(['%', '@']) {
            definitions.insert(name, (number, line));
        } else if name == "define" {
            definitions.retain(|name, _| name.starts_with('@'));
        }
        let Some(Copy { to, from, words, location }) = Copy::parse(line) else { continue };
        let unaligned = match (to.is_aligned, from.is_aligned) {
            (true, true) => None,
            (true, false) => Some(from.pointer),
            (false, true) => Some(to.pointer),
            (false, false) => continue,
        };
        if let Some(pointer) = unaligned {
            let Some(array) = scalar_array(pointer, &definitions) else { continue };
            lines[array] = aligned(&lines[array]);
        }
        lines[number] = format!(
            "  %copy.{number} = load <{words} x i32>, ptr {}, align 16{location}\n  \
             store <{words} x i32> %copy.{number}, ptr {}, align 16{location}",
            from.pointer, to.pointer
        );
    }
    lines.join("\n") + "\n"
}

struct Copy<'a> {
    to: Operand<'a>,
    from: Operand<'a>,
    words: u32,
    location: String,
}

struct Operand<'a> {
    pointer: &'a str,
    is_aligned: bool,
}

impl<'a> Copy<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (arguments, metadata) = line.strip_prefix(MEMCPY)?.rsplit_once(", i1 false)")?;
        let (pointers, size) = arguments.rsplit_once(", i64 ")?;
        let size: u32 = size.parse().ok().filter(|size| [16, 32, 48, 64].contains(size))?;
        let (to, from) = pointers.split_once(", ptr align ")?;
        let operand = |text: &'a str| {
            let (alignment, pointer) = text.split_once(' ')?;
            Some(Operand { pointer, is_aligned: alignment.parse::<u32>().ok()? >= 16 })
        };
        let location =
            metadata.split(", ").filter(|part| part.starts_with("!dbg ")).flat_map(|part| [", ", part]);
        Some(Self { to: operand(to)?, from: operand(from)?, words: size / 4, location: location.collect() })
    }
}

/// The line that defines the array of scalars into which `pointer` points, if it plainly does.
fn scalar_array(pointer: &str, definitions: &HashMap<&str, (usize, &str)>) -> Option<usize> {
    let base = &pointer[pointer.rfind('@').unwrap_or(0)..];
    let &(number, line) = definitions.get(leading_name(base))?;
    let (_, definition) = line.split_once(" = ")?;
    if definition.starts_with("getelementptr") {
        return scalar_array(definition.split_once(", ptr ")?.1, definitions);
    }
    let (_, array) = definition.split_once("alloca [").or(definition.split_once("global ["))?;
    SCALARS.contains(&array.split(']').next()?.rsplit(' ').next()?).then_some(number)
}

fn aligned(definition: &str) -> String {
    let Some((before, after)) = definition.rsplit_once(", align ") else { return definition.into() };
    let (alignment, rest) = after.split_at(after.find(',').unwrap_or(after.len()));
    format!("{before}, align {}{rest}", alignment.parse().unwrap_or(0).max(16))
}

#[cfg(test)]
mod tests {
    use super::*;
    use expect_test::expect;

    #[test]
    fn widens_aligned_copies_and_casts_of_arrays_only() {
        let ir = "\
@tile = internal addrspace(3) global [8 x [8 x float]] undef, align 4
  %1 = getelementptr inbounds [8 x float], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %0
  %2 = getelementptr inbounds %struct.Packed, ptr %p, i32 0, i32 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %a, ptr align 32 %b, i64 32, i1 false), !dbg !1, !tbaa.struct !2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %1, ptr align 16 %b, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %2, ptr align 16 %b, i64 16, i1 false)
";
        expect![[r#"
            @tile = internal addrspace(3) global [8 x [8 x float]] undef, align 16
              %1 = getelementptr inbounds [8 x float], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %0
              %2 = getelementptr inbounds %struct.Packed, ptr %p, i32 0, i32 1
              %copy.3 = load <8 x i32>, ptr %b, align 16, !dbg !1
              store <8 x i32> %copy.3, ptr %a, align 16, !dbg !1
              %copy.4 = load <4 x i32>, ptr %b, align 16
              store <4 x i32> %copy.4, ptr %1, align 16
              call void @llvm.memcpy.p0.p0.i64(ptr align 4 %2, ptr align 16 %b, i64 16, i1 false)
        "#]].assert_eq(&widen(ir));
    }
}
