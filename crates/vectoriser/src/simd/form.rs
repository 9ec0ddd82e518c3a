//! Carries shaped values across control flow: through phis, and through memory at barriers.
//!
//! A [`Form`] is a shape without its registers. Joining two gives the best that fits both, and any
//! value that fits a form can be flattened to that form's list of registers and rebuilt from it.

use std::rc::Rc;

use warploom_ir::{BinaryOp, Type};

use super::{Affine, Lanes, Row, Shape, Simd};
use crate::llvm::{Label, Reg, Ty};

/// More known zeros than this help no rule.
const MOST_ZEROS: u32 = 10;

#[derive(Clone, PartialEq)]
pub struct Form {
    ty: Type,
    rows: Vec<RowForm>,
}

#[derive(Clone, PartialEq)]
struct RowForm {
    kind: Kind,
    /// How many low bits of its registers are zero.
    zeros: u32,
    /// An earlier row that this one equals but for a constant, so that it needs no registers.
    like: Option<(usize, u64)>,
}

#[derive(Clone, PartialEq)]
enum Kind {
    Undefined,
    /// The first lane in a scalar, and the others at these distances from it.
    Affine(Rc<[i64]>),
    /// A predicate as the bits of a scalar.
    Bits,
    Vector,
}

impl Form {
    pub fn join(&self, other: &Self) -> Self {
        let join = |(a, b): (&RowForm, &RowForm)| {
            let kind = match (&a.kind, &b.kind) {
                (Kind::Undefined, _) => return b.clone(),
                (_, Kind::Undefined) => return a.clone(),
                (a, b) if a == b => a.clone(),
                (Kind::Bits, Kind::Affine(_)) | (Kind::Affine(_), Kind::Bits) => Kind::Bits,
                _ => Kind::Vector,
            };
            let zeros =
                if kind == Kind::Vector { a.lane_zeros().min(b.lane_zeros()) } else { a.zeros.min(b.zeros) };
            RowForm { kind, zeros, like: a.like.filter(|_| a.like == b.like) }
        };
        Self { ty: self.ty, rows: self.rows.iter().zip(&other.rows).map(join).collect() }
    }

    /// Gives up on known zeros, which might otherwise be lost one at a time.
    pub fn without_zeros(mut self) -> Self {
        self.rows.iter_mut().for_each(|row| row.zeros = 0);
        self
    }
}

impl RowForm {
    /// The zeros that all lanes have, where `zeros` may speak of the first alone.
    fn lane_zeros(&self) -> u32 {
        match &self.kind {
            Kind::Affine(distances) => {
                distances.iter().fold(self.zeros, |zeros, each| zeros.min(each.trailing_zeros()))
            }
            _ => self.zeros,
        }
    }
}

impl Simd {
    pub fn form(&self, lanes: &Lanes) -> Form {
        let row_form = |(index, row): (usize, &Row)| {
            let (kind, zeros) = match &row.shape {
                Shape::Undefined => (Kind::Undefined, 0),
                Shape::Tested(_) => (Kind::Bits, 0),
                Shape::Affine(affine) if row.ty == Type::Pred && !affine.is_uniform() => (Kind::Bits, 0),
                Shape::Affine(affine) => {
                    let zeros = affine
                        .base
                        .map_or(64, |base| self.f.zeros(base))
                        .min(affine.offsets[0].trailing_zeros());
                    (Kind::Affine(affine.distances(row.ty).into()), zeros)
                }
                Shape::Vector(chunks) => {
                    (Kind::Vector, chunks.iter().map(|&chunk| self.f.zeros(chunk)).fold(64, u32::min))
                }
                Shape::Stepped(start, step) => {
                    (Kind::Vector, self.affine_zeros(start).min(self.f.zeros(*step)))
                }
                Shape::Indexed(indexed) => {
                    let scales = indexed.terms.iter().map(|term| term.scale.trailing_zeros());
                    (Kind::Vector, scales.fold(self.affine_zeros(&indexed.start), u32::min))
                }
            };
            let like = lanes[..index]
                .iter()
                .enumerate()
                .find_map(|(at, earlier)| Some((at, difference(row, earlier)?)));
            RowForm { kind, zeros: if row.ty == Type::Pred { 0 } else { zeros.min(MOST_ZEROS) }, like }
        };
        Form { ty: lanes[0].ty, rows: lanes.iter().enumerate().map(row_form).collect() }
    }

    /// How many low bits are zero in every lane.
    pub(super) fn zeros(&self, row: &Row) -> u32 {
        self.form(&vec![row.clone()]).rows[0].lane_zeros()
    }

    fn affine_zeros(&self, affine: &Affine) -> u32 {
        let offsets = affine.offsets.iter().map(|offset| offset.trailing_zeros());
        offsets.chain(affine.base.map(|base| self.f.zeros(base))).fold(64, u32::min)
    }

    /// The types of the registers that [`Simd::flatten`] gives.
    pub fn register_types(&self, form: &Form) -> Vec<Ty> {
        let element = if form.ty == Type::Pred && !self.rich_masks { Ty::int(32) } else { Ty::of(form.ty) };
        let own = form.rows.iter().filter(|row| row.like.is_none());
        own.flat_map(|row| match row.kind {
            Kind::Undefined => Vec::new(),
            Kind::Affine(_) => vec![Ty::of(form.ty)],
            Kind::Bits => vec![Ty::int(64)],
            Kind::Vector => vec![element.times(self.layout.width); self.layout.chunks()],
        })
        .collect()
    }

    pub fn flatten(&mut self, lanes: &Lanes, form: &Form) -> Vec<Reg> {
        let mut registers = Vec::new();
        for (row, RowForm { kind, .. }) in
            lanes.iter().zip(&form.rows).filter(|(_, form)| form.like.is_none())
        {
            match kind {
                Kind::Undefined => {}
                Kind::Affine(_) => registers.push(self.first(row)),
                Kind::Bits => registers.push(self.bits(row)),
                Kind::Vector if row.ty == Type::Pred => {
                    registers.extend(self.vector(row).into_iter().map(|chunk| self.f.store_form(chunk)));
                }
                Kind::Vector => registers.extend(self.vector(row)),
            }
        }
        registers
    }

    pub fn rebuild(&mut self, registers: &[Reg], form: &Form) -> Lanes {
        let (ty, mut rest, mut lanes) = (form.ty, registers, Lanes::new());
        for RowForm { kind, zeros, like } in &form.rows {
            let count = match (kind, like) {
                (Kind::Undefined, _) | (_, Some(_)) => 0,
                (Kind::Vector, _) => self.layout.chunks(),
                _ => 1,
            };
            let own;
            (own, rest) = rest.split_at(count);
            own.iter().for_each(|&register| _ = self.f.assume_zeros(register, *zeros));
            let row = match (kind, *like) {
                (_, Some((earlier, 0))) => lanes[earlier].clone(),
                (_, Some((earlier, difference))) => {
                    self.immediate(BinaryOp::Add, &lanes[earlier], difference)
                }
                (Kind::Undefined, _) => Row::undefined(ty),
                (Kind::Affine(distances), _) => self.affine(ty, Some(own[0]), |lane| distances[lane] as u64),
                (Kind::Bits, _) => self.row_of_bits(own[0]),
                (Kind::Vector, _) => {
                    let chunk = |&chunk: &Reg| if ty == Type::Pred { self.f.use_form(chunk) } else { chunk };
                    let chunks = own.iter().map(chunk).collect();
                    self.row_of(ty, chunks)
                }
            };
            lanes.push(row);
        }
        lanes
    }

    /// Makes phis for `forms` at the start of a block, each with what one predecessor brings.
    pub fn phis(&mut self, registers: &[Vec<Reg>], from: Label) -> Vec<Vec<Reg>> {
        registers
            .iter()
            .map(|all| all.iter().map(|&register| self.f.phi(&[(register, from)])).collect())
            .collect()
    }

    /// Adds what another predecessor brings.
    pub fn feed_phis(&mut self, phis: &[Vec<Reg>], registers: &[Vec<Reg>], from: Label) {
        for (&phi, &register) in phis.iter().flatten().zip(registers.iter().flatten()) {
            self.f.add_incoming(phi, register, from);
        }
    }
}

/// The constant by which `row` exceeds `other` in every lane, if there is one.
fn difference(row: &Row, other: &Row) -> Option<u64> {
    if row == other {
        return (!row.is_undefined()).then_some(0);
    }
    let (a, b) = (row.affine()?, other.affine()?);
    let parallel = row.ty != Type::Pred && a.base == b.base && a.distances(row.ty) == b.distances(row.ty);
    parallel.then(|| a.offsets[0].wrapping_sub(b.offsets[0]) & row.ty.mask())
}

/// Emits a real branch on a scalar, with `arm` for each way, and merges the values that they give.
pub fn fork<E: AsMut<Simd>>(
    emitter: &mut E,
    condition: Reg,
    likely: bool,
    mut arm: impl FnMut(&mut E, bool) -> Vec<Lanes>,
) -> Vec<Lanes> {
    let f = &mut emitter.as_mut().f;
    if let Some(truth) = f.known(condition) {
        return arm(emitter, truth != 0);
    }
    let (starts, scope) = ([f.label(), f.label()], f.scope());
    f.branch(condition, starts, likely);
    let ends = [true, false].map(|truth| {
        emitter.as_mut().f.move_to(starts[usize::from(!truth)]);
        let values = arm(emitter, truth);
        let f = &mut emitter.as_mut().f;
        f.leave(scope);
        (values, f.here())
    });

    let simd = emitter.as_mut();
    let pairs = ends[0].0.iter().zip(&ends[1].0);
    let forms: Vec<Option<Form>> =
        pairs.map(|(a, b)| (a != b).then(|| simd.form(a).join(&simd.form(b)))).collect();
    let merge = simd.f.label();
    let [(first, first_end), (second, second_end)] = ends.each_ref().map(|(values, end)| {
        simd.f.move_to(*end);
        let flatten = |(lanes, form): (&Lanes, &Option<Form>)| {
            form.as_ref().map_or(Vec::new(), |form| simd.flatten(lanes, form))
        };
        let registers: Vec<Vec<Reg>> = values.iter().zip(&forms).map(flatten).collect();
        simd.f.leave(scope);
        simd.f.jump(merge);
        (registers, simd.f.here())
    });
    simd.f.move_to(merge);
    let phis = simd.phis(&first, first_end);
    simd.feed_phis(&phis, &second, second_end);
    let merged = ends[0].0.iter().zip(&forms).zip(&phis);
    merged
        .map(|((same, form), phis)| {
            form.as_ref().map_or_else(|| same.clone(), |form| simd.rebuild(phis, form))
        })
        .collect()
}
