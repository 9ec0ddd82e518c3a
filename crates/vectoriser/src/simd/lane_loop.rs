//! Work that must be done one lane at a time, as a short scalar loop over the lanes that are on.

use warploom_ir::BinaryOp::{Add, And};
use warploom_ir::{Comparison, Type};

use super::{Row, Simd, fork};
use crate::llvm::{Reg, Ty};

/// Enough for a row, or a warp, of the widest type.
const SCRATCH_BYTES: u32 = 64 * 8;

impl Simd {
    /// Stack room that is free again once it is [released](Simd::release).
    pub(super) fn acquire(&mut self) -> Reg {
        self.scratch.pop().unwrap_or_else(|| self.f.stack(SCRATCH_BYTES))
    }

    pub(super) fn release(&mut self, rooms: impl IntoIterator<Item = Reg>) {
        self.scratch.extend(rooms);
    }

    /// Writes rows, one after the other, as an array.
    pub(super) fn spill(&mut self, rows: &[Row]) -> Reg {
        let room = self.acquire();
        for (index, row) in (0..).zip(rows) {
            let place = self.f.offset(room, index * i64::from(self.layout.run * row.ty.bytes()));
            self.write_row(row, place);
        }
        room
    }

    pub fn write_row(&mut self, row: &Row, room: Reg) {
        for (index, chunk) in (0..).zip(self.vector(row)) {
            let place = self.f.offset(room, index * i64::from(self.f.ty(chunk).bytes()));
            self.f.store(chunk, place);
        }
    }

    pub fn read_row(&mut self, ty: Type, room: Reg) -> Row {
        let vector = Ty::of(ty).times(self.layout.width);
        let chunk = |chunk: i64| {
            let place = self.f.offset(room, chunk * i64::from(vector.bytes()));
            let loaded = self.f.load(vector, place);
            // The lanes that were off were never written.
            self.f.freeze(loaded)
        };
        let chunks = (0..i64::from(self.layout.run / self.layout.width)).map(chunk).collect();
        self.row_of(ty, chunks)
    }
}

/// Emits `body` in a loop over the lanes that are `on`, in rising order. It takes each input's
/// value in the lane, and gives one for each of `outputs`. None of them is a predicate.
pub fn for_each_lane<E: AsMut<Simd>>(
    emitter: &mut E,
    on: &Row,
    inputs: &[&Row],
    outputs: &[Type],
    mut body: impl FnMut(&mut E, &[Reg]) -> Vec<Reg>,
) -> Vec<Row> {
    let simd = emitter.as_mut();
    let spill = |&row: &&Row| (!row.is_uniform()).then(|| simd.spill(std::slice::from_ref(row)));
    let spilled: Vec<Option<Reg>> = inputs.iter().map(spill).collect();
    let rooms: Vec<Reg> = outputs.iter().map(|_| simd.acquire()).collect();
    over_lanes(emitter, on, |emitter, lane| {
        let simd = emitter.as_mut();
        let input = |(row, room): (&&Row, &Option<Reg>)| match *room {
            None => simd.first(row),
            Some(room) => {
                let place = simd.f.index(room, lane, row.ty.bytes().into());
                let scalar = simd.f.load(Ty::of(row.ty), place);
                simd.f.assume_zeros(scalar, simd.zeros(row))
            }
        };
        let args: Vec<Reg> = inputs.iter().zip(&spilled).map(input).collect();
        for (result, &room) in body(emitter, &args).into_iter().zip(&rooms) {
            let f = &mut emitter.as_mut().f;
            let place = f.index(room, lane, f.ty(result).bytes().into());
            f.store(result, place);
        }
    });
    let simd = emitter.as_mut();
    let results = outputs.iter().zip(&rooms).map(|(&ty, &room)| simd.read_row(ty, room)).collect();
    simd.release(rooms.into_iter().chain(spilled.into_iter().flatten()));
    results
}

fn over_lanes<E: AsMut<Simd>>(emitter: &mut E, on: &Row, mut body: impl FnMut(&mut E, Reg)) {
    let simd = emitter.as_mut();
    if on.known() == Some(1) {
        let count = simd.f.constant(Ty::int(64), simd.layout.run.into());
        return count_up(emitter, count, body);
    }
    let bits = simd.bits(on);
    let some = simd.f.test(Comparison::Ne, bits, 0);
    fork(emitter, some, false, |emitter, some| {
        if some {
            do_while(emitter, bits, |emitter, left| {
                let lane = emitter.as_mut().f.trailing_zeros(left);
                body(emitter, lane);
                let f = &mut emitter.as_mut().f;
                let below = f.immediate(Add, left, u64::MAX);
                let left = f.binary(And, left, below);
                (left, f.test(Comparison::Ne, left, 0))
            });
        }
        Vec::new()
    });
}

/// A loop that carries one scalar. `body` gives the next one, and whether to go on with it.
pub fn do_while<E: AsMut<Simd>>(emitter: &mut E, initial: Reg, body: impl FnOnce(&mut E, Reg) -> (Reg, Reg)) {
    let f = &mut emitter.as_mut().f;
    let (before, header, after) = (f.here(), f.label(), f.label());
    f.jump(header);
    f.move_to(header);
    let (carried, scope) = (f.phi(&[(initial, before)]), f.scope());
    let (next, again) = body(emitter, carried);
    let f = &mut emitter.as_mut().f;
    f.add_incoming(carried, next, f.here());
    f.branch(again, [header, after], false);
    f.leave(scope);
    f.move_to(after);
}

/// Emits `body` for each number below `count`, which is at least 1.
pub fn count_up<E: AsMut<Simd>>(emitter: &mut E, count: Reg, body: impl FnOnce(&mut E, Reg)) {
    let f = &mut emitter.as_mut().f;
    let zero = f.constant(f.ty(count), 0);
    if f.known(count) == Some(1) {
        return body(emitter, zero);
    }
    do_while(emitter, zero, |emitter, index| {
        body(emitter, index);
        let f = &mut emitter.as_mut().f;
        let next = f.immediate(Add, index, 1);
        (next, f.compare(Comparison::ULt, next, count))
    });
}
