//! Textures and surfaces, which the device samples.

use warploom_ir::{AtomicOp, Geometry, Level, Op, Service, Space, SurfaceBounds, TexelKind, Type};
use warploom_ptx::{self as ptx, Operand};

use super::memory::element_count;
use crate::build::Term;
use crate::error::{Result, invalid, unsupported};
use crate::opcodes::Instruction;
use crate::translate::{Pointer, Translator, width};

/// The meaning of the first modifier that has one.
fn named<T>(i: &Instruction, from_name: fn(&str) -> Option<T>, what: &str) -> Result<T> {
    i.modifiers
        .iter()
        .find_map(|modifier| from_name(modifier))
        .map_or_else(|| invalid(format!("expected {what}")), Ok)
}

/// Whether there is a layer, and the number of coordinates.
fn shape(geometry: Geometry) -> (bool, usize) {
    match geometry {
        Geometry::D1 => (false, 1),
        Geometry::D2 => (false, 2),
        Geometry::D3 | Geometry::Cube => (false, 3),
        Geometry::Layered1 => (true, 1),
        Geometry::Layered2 => (true, 2),
        Geometry::LayeredCube => (true, 3),
    }
}

/// The first `count` of a vector, which is padded to 1, 2 or 4 elements.
fn leading<'b>(
    t: &mut Translator<'b>,
    vector: &Operand,
    ty: ptx::Type,
    count: usize,
) -> Result<Vec<Term<'b>>> {
    match vector {
        Operand::Vector(elements) if elements.len() >= count => {
            elements[..count].iter().map(|it| t.read(it, ty)).collect()
        }
        _ => t.read_vector(vector, ty, count.next_power_of_two()).map(|all| all[..count].to_vec()),
    }
}

/// The object, the layer and the coordinates.
fn place<'b>(
    t: &mut Translator<'b>,
    image: &Operand,
    geometry: Geometry,
    ty: ptx::Type,
) -> Result<Vec<Term<'b>>> {
    let Operand::Image(parts) = image else {
        return invalid("expected an object and coordinates in brackets");
    };
    let [object, coordinates] = &parts[..] else { return unsupported("a separate sampler is not supported") };
    let (layered, count) = shape(geometry);
    let mut args = vec![t.read(object, ptx::Type::U64)?];
    args.extend(leading(t, coordinates, ty, count + usize::from(layered))?);
    // A layer is a whole number even among float coordinates, which matters if it is a constant.
    if let (true, Operand::Vector(elements)) = (layered, coordinates) {
        args[1] = t.read(&elements[0], ptx::Type::B32)?;
    }
    Ok(args)
}

/// The texel offsets, if the operand at `index` gives any. The hardware keeps `bits` bits of each.
fn offsets<'b>(
    t: &mut Translator<'b>,
    i: &Instruction,
    index: usize,
    geometry: Geometry,
    bits: u32,
) -> Result<Vec<Term<'b>>> {
    match i.operands.get(index..).unwrap_or_default() {
        [] => Ok(Vec::new()),
        [vector @ Operand::Vector(_)] if !matches!(geometry, Geometry::Cube | Geometry::LayeredCube) => {
            let all = leading(t, vector, ptx::Type::S32, shape(geometry).1)?;
            Ok(all.into_iter().map(|offset| offset.field(0, bits, true)).collect())
        }
        _ => unsupported("depth comparison is not supported"),
    }
}

fn packed<'b>(offsets: &[Term<'b>]) -> Option<Term<'b>> {
    offsets.iter().rev().map(|&offset| offset & 0xff).reduce(|high, low| high << 8 | low)
}

/// Asks for four values. Every texel is resident, so the predicate of `d|p` is true.
fn sample<'b>(t: &mut Translator<'b>, i: &Instruction, service: Service, args: &[Term<'b>]) -> Result {
    let texel = t.b.effect(Op::Service(service), args, &[Type::B32; 4]);
    match i.operand(0)? {
        Operand::Pair(pair) => {
            t.write_vector(&pair[0], &texel, false).and_then(|()| t.write(&pair[1], t.b.truth(true)))
        }
        d => t.write_vector(d, &texel, false),
    }
}

pub fn fetch(t: &mut Translator, i: &Instruction) -> Result {
    let ([_, coordinate], geometry) = (i.types()?, named(i, Geometry::from_name, "a geometry")?);
    let level = named(i, Level::from_name, "a level").unwrap_or(Level::Base);
    let mut args = place(t, i.operand(1)?, geometry, coordinate)?;
    let (vectors, length) = match level {
        Level::Base => (0, 0),
        Level::Explicit => (1, 1),
        Level::Gradient => (2, shape(geometry).1),
    };
    for index in 0..vectors {
        args.extend(leading(t, i.operand(2 + index)?, coordinate, length)?);
    }
    let (result, float_coordinates) =
        (named(i, TexelKind::from_name, "a type")?, coordinate == ptx::Type::F32);
    let offsets = offsets(t, i, 2 + vectors, geometry, 4)?;
    if float_coordinates {
        args.extend(packed(&offsets));
    } else {
        let indices = args[1 + usize::from(geometry.is_layered())..].iter_mut();
        indices.zip(offsets).for_each(|(index, offset)| *index = *index + offset);
    }
    sample(t, i, Service::Texture { geometry, result, float_coordinates, level }, &args)
}

pub fn gather(t: &mut Translator, i: &Instruction) -> Result {
    let component = i.require(&[("r", 0), ("g", 1), ("b", 2), ("a", 3)])?;
    let mut args = place(t, i.operand(1)?, Geometry::D2, ptx::Type::F32)?;
    args.extend(packed(&offsets(t, i, 2, Geometry::D2, 6)?));
    sample(
        t,
        i,
        Service::TextureGather { result: named(i, TexelKind::from_name, "a type")?, component },
        &args,
    )
}

fn surface(i: &Instruction) -> Result<(Geometry, SurfaceBounds, Type)> {
    let bounds = named(i, SurfaceBounds::from_name, "a boundary mode")?;
    Ok((named(i, Geometry::from_name, "a geometry")?, bounds, width(i.ty()?)))
}

pub fn load(t: &mut Translator, i: &Instruction) -> Result {
    let ([d, image], (geometry, bounds, element)) = (i.operands()?, surface(i)?);
    let args = place(t, image, geometry, ptx::Type::S32)?;
    let service = Op::Service(Service::SurfaceLoad { geometry, bounds, element });
    t.write_vector(d, &t.b.effect(service, &args, &vec![element; element_count(i)]), false)
}

pub fn store(t: &mut Translator, i: &Instruction) -> Result {
    let ([image, a], (geometry, bounds, element)) = (i.operands()?, surface(i)?);
    let mut args = place(t, image, geometry, ptx::Type::S32)?;
    args.extend(t.read_vector(a, i.ty()?, element_count(i))?);
    t.b.effect(Op::Service(Service::SurfaceStore { geometry, bounds, element }), &args, &[]);
    Ok(())
}

/// `sust.p`. The channels that it leaves out are zero.
pub fn store_texel(t: &mut Translator, i: &Instruction) -> Result {
    let ([image, a], (geometry, bounds, _)) = (i.operands()?, surface(i)?);
    let mut args = place(t, image, geometry, ptx::Type::S32)?;
    args.extend(t.read_vector(a, ptx::Type::B32, element_count(i))?);
    args.resize(1 + geometry.coordinates() + 4, t.b.word(0));
    t.b.effect(Op::Service(Service::SurfaceStoreTexel { geometry, bounds }), &args, &[]);
    Ok(())
}

/// `sured` is an atomic on the surface's memory. With `.p`, x counts elements, and the format gives their sign.
pub fn reduce(t: &mut Translator, i: &Instruction) -> Result {
    use AtomicOp::{Add, And, Or, SMax, SMin, UMax, UMin};
    let ([image, a], (geometry, bounds, element)) = (i.operands()?, surface(i)?);
    let (mut args, value) = (place(t, image, geometry, ptx::Type::S32)?, t.read(a, i.ty()?)?);
    let [unsigned, signed] = i.require(&[
        ("add", [Add; 2]),
        ("and", [And; 2]),
        ("or", [Or; 2]),
        ("min", [UMin, SMin]),
        ("max", [UMax, SMax]),
    ])?;
    let mut is_signed = t.b.truth(i.signed());
    if i.has("p") {
        args[1] = args[1] * element.bytes();
        is_signed = t.b.effect(Op::Service(Service::SurfaceIsSigned), &args[..1], &[Type::B32])[0].ne(0);
    }
    args.push(t.b.word(element.bytes()));
    let address =
        t.b.effect(Op::Service(Service::SurfaceAddress { geometry, bounds }), &args, &[Type::B64])[0];
    for (op, chosen) in [(signed, is_signed), (unsigned, !is_signed)] {
        t.when(address.ne(0) & chosen, |_| {
            Pointer::new(Space::Global, address).atomic(op, &[value]);
            Ok(())
        })?;
    }
    Ok(())
}
