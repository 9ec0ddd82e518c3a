//! Operations across the lanes of a warp. A kernel that has any runs in groups of one warp.

use warploom_ir::BinaryOp::{And, Or, Shl};
use warploom_ir::{Type, WARP_SIZE};

use super::{Lanes, Mask, Row, Simd};
use crate::llvm::{Reg, Ty};

impl Simd {
    /// What one lane of these rows holds, counting through them in turn.
    pub(super) fn lane(&mut self, rows: &[Row], lane: Reg) -> Reg {
        if let Some(scalar) = self.scalar(&rows.to_vec()) {
            return scalar;
        }
        let (run, width) = (u64::from(self.layout.run), u64::from(self.layout.width));
        if let Some(lane) = self.f.known(lane) {
            let chunk = self.vector(&rows[(lane / run) as usize])[(lane % run / width) as usize];
            let within = self.f.constant(Ty::int(32), lane % width);
            return self.f.extract(chunk, within);
        }
        let room = self.spill(rows);
        let place = self.f.index(room, lane, rows[0].ty.bytes().into());
        let scalar = self.f.load(Ty::of(rows[0].ty), place);
        self.release([room]);
        scalar
    }

    /// Each lane reads `value` in the lane that `source` names. A lane that is off holds zero.
    pub fn shuffle(&mut self, value: &Lanes, source: &Lanes, mask: &Mask) -> Lanes {
        let zero = self.constant(Type::B32, 0);
        let value: Lanes = value.iter().zip(&mask.0).map(|(row, on)| self.select(on, row, &zero)).collect();
        let source: Lanes =
            source.iter().map(|row| self.immediate(And, row, (WARP_SIZE - 1).into())).collect();
        let chunks: Vec<Reg> = value.iter().flat_map(|row| self.vector(row)).collect();
        let width = self.layout.width;
        let row = |source: &Row| {
            if source.is_uniform() || self.scalar(&value).is_some() {
                let lane = self.first(source);
                let scalar = self.lane(&value, lane);
                return self.uniform(Type::B32, scalar);
            }
            let picked = if let Some(lanes) = source.constants() {
                let picks = |lanes: &[u64]| lanes.iter().map(|&lane| lane as u32).collect::<Vec<_>>();
                lanes.chunks(width as usize).map(|lanes| self.f.shuffle(&chunks, &picks(lanes))).collect()
            } else {
                let (room, all) = (self.spill(&value), self.f.constant(Ty::int(1).times(width), 1));
                let lanes = self.vector(source);
                let gather = |lanes: Reg| {
                    let places = self.f.index(room, lanes, 4);
                    self.f.load_masked(Ty::int(32).times(width), places, all)
                };
                let picked = lanes.into_iter().map(gather).collect();
                self.release([room]);
                picked
            };
            self.row_of(Type::B32, picked)
        };
        source.iter().map(row).collect()
    }

    /// A bit for each lane of the warp in which `vote` holds.
    pub fn ballot(&mut self, vote: &Lanes) -> Row {
        let mut all = self.f.constant(Ty::int(64), 0);
        for (index, row) in (0..).zip(vote) {
            let bits = self.bits(row);
            let placed = self.f.immediate(Shl, bits, index * u64::from(self.layout.run));
            all = self.f.binary(Or, all, placed);
        }
        let word = self.f.resize(all, 32, false);
        self.uniform(Type::B32, word)
    }
}
