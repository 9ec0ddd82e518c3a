//! Instructions that generated code leaves to its caller. If the answer is a failure, the function returns it.

use warploom_engine::Fetches;
use warploom_ir::{Comparison, Inst, Op, Service, Type};

use super::Emitter;
use super::instruction::{across, by_result};
use crate::Slowness;
use crate::abi::{Field, Request};
use crate::llvm::{Function, Reg, Ty};
use crate::simd::{Lanes, Mask, Row, for_each_lane};

impl Emitter<'_> {
    pub(super) fn request(&mut self, inst: &Inst, mask: &Mask) -> Vec<Lanes> {
        let results: Vec<Type> = inst.results.iter().map(|&result| self.values.ty(result)).collect();
        let request =
            Request { op: inst.op, args: inst.args.len(), results: results.clone(), location: inst.location };
        let number = self.requests.iter().position(|known| *known == request).unwrap_or_else(|| {
            self.requests.push(request);
            self.requests.len() - 1
        });
        let number = self.simd.f.constant(Ty::int(32), number as u64);
        let args = self.get_all(inst.args.iter().copied());
        let [serve, server] = [Field::Serve, Field::Server].map(|field| self.field(field, Ty::POINTER));
        let call = [serve, server, number, self.arguments.words];
        match inst.op {
            // As in a warp, all lanes read the same time.
            Op::Service(Service::Clock | Service::Timer) => {
                let scalars: Vec<Reg> = args.iter().map(|lanes| self.simd.first(&lanes[0])).collect();
                let time = serve_one(&mut self.simd.f, call, &scalars, &results)[0];
                let time = self.simd.uniform(results[0], time);
                return vec![self.simd.repeated(time)];
            }
            Op::Service(service) if service.is_fetch() => {
                if let Some(texture) = self.simd.scalar(&args[0]) {
                    self.note(Slowness::Fetch, inst.location);
                    return self.fetch(number, texture, &args[1..args.len() - Request::INDICES]);
                }
            }
            _ => {}
        }
        self.note(Slowness::LaneAtATime, inst.location);
        let row = |(row, on): (usize, &Row)| {
            for_each_lane(&mut self.simd, on, &across(&args, row), &results, |simd, scalars| {
                serve_one(&mut simd.f, call, scalars, &results)
            })
        };
        let rows: Vec<Vec<Row>> = mask.0.iter().enumerate().map(row).collect();
        by_result(&rows, results.len())
    }

    /// Fetches for as many rows at once as fit. Any coordinates are safe, so idle lanes go along.
    fn fetch(&mut self, request: Reg, texture: Reg, args: &[Lanes]) -> Vec<Lanes> {
        let [fetch, server] = [Field::Fetch, Field::Server].map(|field| self.field(field, Ty::POINTER));
        let run = self.simd.layout.run as usize;
        let room =
            *self.arguments.fetches.get_or_insert_with(|| self.simd.f.stack(size_of::<Fetches>() as u32));
        let place = |f: &mut Function, column: usize, row: usize| {
            f.offset(room, (4 * (column * Fetches::LANES + row * run)) as i64)
        };
        let mut texels = vec![Lanes::new(); Fetches::CHANNELS];
        for rows in Vec::from_iter(0..self.simd.layout.rows as usize).chunks(Fetches::LANES / run) {
            for (column, lanes) in args.iter().enumerate() {
                for (slot, &row) in rows.iter().enumerate() {
                    let place = place(&mut self.simd.f, column, slot);
                    self.simd.write_row(&lanes[row], place);
                }
            }
            let f = &mut self.simd.f;
            let lanes = f.constant(Ty::int(32), (rows.len() * run) as u64);
            let call = [fetch, server, request, texture, lanes, room];
            let status = f.effect(Ty::int(32), "call i32 #0($1, $2, $3, $4, $5)", &call);
            leave_unless_done(f, status);
            for (channel, lanes) in texels.iter_mut().enumerate() {
                for slot in 0..rows.len() {
                    let place = place(&mut self.simd.f, Fetches::MOST_ARGS + channel, slot);
                    lanes.push(self.simd.read_row(Type::B32, place));
                }
            }
        }
        texels
    }
}

/// `call` is the function that serves, and its arguments.
fn serve_one(f: &mut Function, call: [Reg; 4], args: &[Reg], results: &[Type]) -> Vec<Reg> {
    let [.., words] = call;
    for (index, &scalar) in (0..).zip(args) {
        let (word, place) = (f.resize(scalar, 64, false), f.offset(words, index * 8));
        f.store(word, place);
    }
    let status = f.effect(Ty::int(32), "call i32 #0($1, $2, $3)", &call);
    leave_unless_done(f, status);
    let result = |(index, ty): (i64, &Type)| {
        let place = f.offset(words, index * 8);
        let word = f.load(Ty::int(64), place);
        f.resize(word, ty.bits(), false)
    };
    (0..).zip(results).map(result).collect()
}

fn leave_unless_done(f: &mut Function, status: Reg) {
    let (done, [go_on, leave]) = (f.test(Comparison::Eq, status, 0), [f.label(), f.label()]);
    f.branch(done, [go_on, leave], true);
    f.move_to(leave);
    f.finish_with(status);
    f.move_to(go_on);
}
