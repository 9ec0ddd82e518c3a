//! Joins the accesses to neighbouring fields of a thread's structure into one.
//!
//! ```text
//! before:  r = load p; g = load p + 1; b = load p + 2       after:  r, g, b = load p
//! ```
//!
//! With `p = pixels + 3 * i`, each field alone has gaps between its lanes, and a store with gaps
//! goes a lane at a time. Together they are whole vectors. Lanes that overlap, as in a stencil, are
//! better left apart, so the pass first estimates the distance between lanes.

use warploom_ir::{Access, Axis, Inst, Op, Ordering, Scope, Space, Special, Type, Value};

use super::columns::lanes_lie_apart;
use crate::simd::RECORD_BYTES;
use crate::tree::{Statement, Tree, ValueTable, access, with_access};

const MOST_FIELDS: usize = 8;
/// How many statements ahead a partner is looked for.
const WINDOW: usize = 200;

pub fn run(mut tree: Tree) -> Tree {
    merge_body(&mut tree.body, &tree.values);
    tree
}

/// Whether an access was joined here, and so need only be aligned to one element. An ordinary
/// access has no use for a scope, so that is where the mark is.
pub fn is_merged(access: Access) -> bool {
    access.ordering == Ordering::Weak && access.scope == Scope::Block
}

/// An ordinary load or store of one element.
#[derive(Clone, Copy)]
struct Field {
    address: Value,
    access: Access,
    value: Value,
    ty: Type,
    stores: bool,
}

impl Field {
    fn of(statement: &Statement, values: &ValueTable) -> Option<Self> {
        let Statement::Inst(inst) = statement else { return None };
        let access =
            access(inst.op).filter(|it| it.ordering == Ordering::Weak && it.space != Space::Local)?;
        let (address, value, stores) = match (inst.op, &inst.args[..], &inst.results[..]) {
            (Op::Load(_), &[address], &[value]) => (address, value, false),
            (Op::Store(_), &[address, value], _) => (address, value, true),
            _ => return None,
        };
        Some(Self { address, access, value, ty: values.ty(value), stores })
    }

    /// Whether both are elements of one structure, and not the same one.
    fn is_sibling(&self, other: &Self) -> bool {
        let apart = self.access.offset.abs_diff(other.access.offset) >= self.ty.bytes();
        (self.address, self.access.space, self.ty) == (other.address, other.access.space, other.ty) && apart
    }
}

fn merge_body(body: &mut Vec<Statement>, values: &ValueTable) {
    let mut at = 0;
    while at < body.len() {
        match &mut body[at] {
            Statement::If(it) => it.arms.iter_mut().for_each(|arm| merge_body(&mut arm.body, values)),
            Statement::Loop(it) => merge_body(&mut it.body, values),
            Statement::Inst(_) => {}
        }
        match structure(&body[at..], values) {
            Some(fields) => merge(body, at, &fields),
            None => at += 1,
        }
    }
}

/// The fields that can join the first statement, by rising offset, each with its place in `body`.
fn structure(body: &[Statement], values: &ValueTable) -> Option<Vec<(usize, Field)>> {
    let first = Field::of(&body[0], values)?;
    let (mut fields, mut passed) = (vec![(0, first)], Vec::<Field>::new());
    for (at, statement) in body.iter().enumerate().take(WINDOW).skip(1).filter(|(_, it)| !it.is_pure()) {
        let Some(field) = Field::of(statement, values) else { break };
        // Loads move up to the first, and stores down to the last, past nothing that they may touch.
        let joins = field.stores == first.stores && fields.iter().all(|(_, other)| other.is_sibling(&field));
        if joins && (field.stores || passed.iter().all(|store| store.is_sibling(&field))) {
            fields.push((at, field));
        } else if first.stores && !fields.iter().all(|(_, other)| other.is_sibling(&field)) {
            break;
        } else if field.stores {
            passed.push(field);
        }
    }
    fields.sort_by_key(|(_, field)| field.access.offset);
    let next_to = |(_, a): &(usize, Field), (_, b): &(usize, Field)| {
        a.access.offset.abs_diff(b.access.offset) == a.ty.bytes()
    };
    let run = fields.chunk_by(next_to).find(|run| run.iter().any(|&(at, _)| at == 0))?;
    let bytes = run.len() as u64 * u64::from(first.ty.bytes());
    let is_dense = lane_distance(first.address, values).is_some_and(|it| (bytes..=2 * bytes).contains(&it));
    if is_dense && (2..=MOST_FIELDS).contains(&run.len()) {
        return Some(run.to_vec());
    }
    // Structures that lie far apart are still best read a record at a time.
    let is_worthwhile = !first.stores && first.ty.bytes() >= 4 && lanes_lie_apart(values, first.address);
    let mut records = run.chunks_exact((RECORD_BYTES / first.ty.bytes()) as usize).filter(|_| is_worthwhile);
    records.find(|record| record.iter().any(|&(at, _)| at == 0)).map(<[_]>::to_vec)
}

/// How far apart two neighbouring lanes would be if all else were zero. A wrong guess only costs time.
fn lane_distance(address: Value, values: &ValueTable) -> Option<u64> {
    let in_lane = |lane: u64| {
        values.evaluate(address, &|value| match values.parts(value) {
            Some((Op::Special(Special::ThreadIdx(Axis::X)), _)) => Some(lane),
            Some((Op::Const(_), _) | (_, [_, ..])) => None,
            _ => Some(0),
        })
    };
    Some(in_lane(9)?.wrapping_sub(in_lane(8)?))
}

fn merge(body: &mut Vec<Statement>, start: usize, fields: &[(usize, Field)]) {
    let (lowest, mut places) = (fields[0].1, fields.iter().map(|(at, _)| start + at).collect::<Vec<_>>());
    places.sort_unstable();
    let home = places.remove(if lowest.stores { places.len() - 1 } else { 0 });
    if let Statement::Inst(Inst { op, args, results, .. }) = &mut body[home] {
        *op = with_access(*op, Access { scope: Scope::Block, ..lowest.access });
        args.truncate(1);
        results.clear();
        (if lowest.stores { args } else { results }).extend(fields.iter().map(|(_, field)| field.value));
    }
    places.into_iter().rev().for_each(|place| _ = body.remove(place));
}
