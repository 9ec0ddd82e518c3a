//! Loads and stores for a row, by the cheapest means that its addresses allow.
//!
//! | The lanes' addresses | Become |
//! |---|---|
//! | all the same | one scalar access |
//! | constants apart, and close | whole vectors, shuffled if they are out of order or have gaps |
//! | constants apart, and far | a scalar access for each lane |
//! | anything else | a gather or scatter, behind tests for the contiguous and the huddled case |
//!
//! Masked accesses are slow on many processors, so in shared memory idle lanes load too, and store what they loaded.

use warploom_ir::{BinaryOp, Comparison, Type};

use super::address::Regular;
use super::{Chunks, Memory, Row, Simd, fork};
use crate::llvm::{Reg, Ty};

/// One row's share of a load or a store.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub memory: Memory,
    pub address: &'a Row,
    pub on: &'a Row,
    /// Each lane moves `count` neighbouring elements of this type.
    pub ty: Type,
    pub count: u32,
    /// Whether a test for contiguous lanes is likely to pay, if their shape does not tell.
    pub hopeful: bool,
    /// Whether it is in a loop, where longer code is worth while.
    pub hot: bool,
}

impl Transfer<'_> {
    pub(super) fn bytes(&self) -> u32 {
        self.ty.bytes() * self.count
    }

    pub(super) fn is_full(&self) -> bool {
        self.on.known() == Some(1)
    }
}

/// The elements that one chunk reaches, as a stretch of memory that a few vectors cover.
struct Stretch {
    /// Its first byte's distance from the row's pointer.
    start: i64,
    /// Where each lane's first element is in it.
    places: Vec<u32>,
    /// For each of its elements, the last lane that reaches it and which of that lane's it is.
    owners: Vec<Option<(u32, u32)>>,
    /// Elements in a vector.
    piece: u32,
}

impl Stretch {
    /// If `phase` says where in an aligned vector the row's pointer is, a stretch with gaps grows to whole ones. The
    /// accesses that fill each other's gaps then use the same vectors, and a load need not wait for a store.
    fn new(distances: &[i64], transfer: &Transfer, phase: Option<i64>) -> Option<Self> {
        let (size, width) = (i64::from(transfer.ty.bytes()), distances.len() as u32);
        let mut start = *distances.iter().min()?;
        let mut length = (distances.iter().max()? - start) / size + i64::from(transfer.count);
        let has_gaps = length > i64::from(width * transfer.count);
        if length > i64::from(width * transfer.count.max(4))
            || distances.iter().any(|distance| distance % size != 0)
        {
            return None;
        }
        let piece = width.max(16 / size as u32);
        if let Some(phase) = phase.filter(|phase| has_gaps && phase % size == 0) {
            let before = (phase + start).rem_euclid(i64::from(piece) * size);
            start -= before;
            length = ((length + before / size) as u64).next_multiple_of(piece.into()) as i64;
        }
        let places: Vec<u32> = distances.iter().map(|distance| ((distance - start) / size) as u32).collect();
        let (mut owners, mut shared) = (vec![None; length as usize], false);
        for (lane, place) in (0..).zip(&places) {
            for element in 0..transfer.count {
                shared |= owners[(place + element) as usize].replace((lane, element)).is_some();
            }
        }
        (transfer.is_full() || !shared).then_some(Self {
            start,
            places,
            owners,
            piece: piece.min(length as u32),
        })
    }

    /// Where each vector starts. The last overlaps the one before, so as not to pass the end.
    fn pieces(&self) -> impl Iterator<Item = u32> {
        let length = self.owners.len() as u32;
        (0..length).step_by(self.piece as usize).map(move |start| start.min(length - self.piece))
    }

    fn owners(&self, start: u32) -> &[Option<(u32, u32)>] {
        &self.owners[start as usize..][..self.piece as usize]
    }

    /// Where an element is among the vectors, laid end to end.
    fn pick(&self, element: u32) -> u32 {
        let piece = element / self.piece;
        piece * self.piece + element - self.pieces().nth(piece as usize).unwrap_or(0)
    }
}

impl Simd {
    /// Whether the access takes a gather or a scatter whenever its lanes are not contiguous.
    pub fn is_scattered(&mut self, transfer: Transfer) -> bool {
        self.regular(transfer.memory, transfer.address, transfer.on).is_none()
    }

    /// `someone` says that a lane of this row, or of another with the same address, is on.
    pub fn load(&mut self, transfer: Transfer, someone: bool) -> Vec<Row> {
        if transfer.memory.roomy && !transfer.is_full() {
            let everyone = self.constant(Type::Pred, 1);
            return self.load(Transfer { on: &everyone, ..transfer }, true);
        }
        if transfer.address.is_uniform() {
            return self.load_scalars(transfer, someone);
        }
        if let Some(regular) = self.regular(transfer.memory, transfer.address, transfer.on) {
            return self.load_regular(transfer, &regular);
        }
        let scattered = self.scattered(transfer.memory, transfer.address);
        let Some((contiguous, regular)) =
            transfer.hopeful.then(|| self.try_contiguous(&scattered, transfer.bytes())).flatten()
        else {
            return self.gather(transfer, &scattered);
        };
        let merged = fork(self, contiguous, false, |simd, contiguous| {
            let rows = if contiguous {
                simd.load_regular(transfer, &regular)
            } else {
                simd.gather_huddled(transfer, &scattered)
            };
            rows.into_iter().map(|row| vec![row]).collect()
        });
        merged.concat()
    }

    /// With `stream`, whole aligned vectors go past the caches.
    pub fn store(&mut self, transfer: Transfer, values: &[&Row], stream: bool) {
        if transfer.address.is_uniform() {
            return self.store_scalars(transfer, values);
        }
        if let Some(regular) = self.regular(transfer.memory, transfer.address, transfer.on) {
            return self.store_regular(transfer, &regular, values, stream);
        }
        let scattered = self.scattered(transfer.memory, transfer.address);
        let Some((contiguous, regular)) =
            transfer.hopeful.then(|| self.try_contiguous(&scattered, transfer.bytes())).flatten()
        else {
            return self.scatter(transfer, &scattered, values);
        };
        fork(self, contiguous, false, |simd, contiguous| {
            if contiguous {
                simd.store_regular(transfer, &regular, values, false);
            } else {
                simd.scatter(transfer, &scattered, values);
            }
            Vec::new()
        });
    }

    /// Asks for the cache lines that a row will reach, if they are neighbours. Any address will do.
    /// With `unless_whole`, a row that starts a line is left alone.
    pub fn prefetch(&mut self, memory: Memory, address: &Row, unless_whole: bool) {
        let everyone = self.constant(Type::Pred, 1);
        let Some(Regular { pointer, distances }) = self.regular(memory, address, &everyone) else { return };
        let last = distances[distances.len() - 1];
        if last >= 16 * distances.len() as i64 {
            return;
        }
        // A tile has more rows than the first-level cache can wait for at once.
        let near = self.layout.block[1] == 1;
        let whole = if unless_whole { self.starts_line(pointer) } else { self.f.constant(Ty::int(1), 0) };
        fork(self, whole, false, |simd, whole| {
            for distance in (0..=last).step_by(64).chain(unless_whole.then_some(last)).filter(|_| !whole) {
                let line = simd.f.offset(pointer, distance);
                simd.f.prefetch(line, near);
            }
            Vec::new()
        });
    }

    fn starts_line(&mut self, pointer: Reg) -> Reg {
        let address = self.f.address(pointer);
        let low = self.f.immediate(BinaryOp::And, address, 63);
        self.f.test(Comparison::Eq, low, 0)
    }

    fn load_scalars(&mut self, transfer: Transfer, someone: bool) -> Vec<Row> {
        let mut pointer = self.scattered(transfer.memory, transfer.address).pointer;
        if !someone {
            // A row that is off may point anywhere, so it reads the stack instead.
            let (some, harmless) = (self.any(std::slice::from_ref(transfer.on)), self.acquire());
            pointer = self.f.select(some, pointer, harmless);
            self.release([harmless]);
        }
        let element = |element: u32| {
            let place = self.f.offset(pointer, (element * transfer.ty.bytes()).into());
            let mut scalar = self.f.load(Ty::of(transfer.ty), place);
            if !someone {
                scalar = self.f.freeze(scalar);
            }
            self.uniform(transfer.ty, scalar)
        };
        (0..transfer.count).map(element).collect()
    }

    /// The last lane that is on wins.
    fn store_scalars(&mut self, transfer: Transfer, values: &[&Row]) {
        let pointer = self.scattered(transfer.memory, transfer.address).pointer;
        let bits = self.bits(transfer.on);
        let some = self.f.test(Comparison::Ne, bits, 0);
        fork(self, some, false, |simd, some| {
            for (element, &value) in (0..).zip(values).filter(|_| some) {
                let above = simd.f.unary(warploom_ir::UnaryOp::LeadingZeros, bits);
                let last = simd.f.immediate(BinaryOp::Xor, above, 63);
                let scalar = simd.lane(std::slice::from_ref(value), last);
                let place = simd.f.offset(pointer, element * i64::from(transfer.ty.bytes()));
                simd.f.store(scalar, place);
            }
            Vec::new()
        });
    }

    /// The stretch of each chunk, if all have one and the processor can mask it.
    fn stretches(&self, transfer: Transfer, regular: &Regular) -> Option<Vec<Stretch>> {
        let maskable =
            self.rich_masks || transfer.ty.bytes() >= 4 || transfer.is_full() || transfer.memory.roomy;
        let phase = transfer
            .address
            .affine()
            .filter(|_| transfer.memory.roomy)
            .map(|it| (it.offsets[0] % 128) as i64);
        let chunks = regular.distances.chunks(self.layout.width as usize);
        chunks.map(|distances| Stretch::new(distances, &transfer, phase).filter(|_| maskable)).collect()
    }

    fn piece_pointer(&mut self, transfer: Transfer, regular: &Regular, stretch: &Stretch, start: u32) -> Reg {
        self.f.offset(regular.pointer, stretch.start + i64::from(start * transfer.ty.bytes()))
    }

    /// Which elements of a vector belong to a lane that is `on`.
    fn piece_mask(&mut self, on: Reg, owners: &[Option<(u32, u32)>]) -> Reg {
        let off = self.f.constant(self.f.ty(on), 0);
        let picks: Vec<u32> =
            owners.iter().map(|owner| owner.map_or(self.layout.width, |(lane, _)| lane)).collect();
        self.f.shuffle(&[on, off], &picks)
    }

    fn load_regular(&mut self, transfer: Transfer, regular: &Regular) -> Vec<Row> {
        let Some(stretches) = self.stretches(transfer, regular) else {
            return self.load_apart(transfer, regular);
        };
        let mut elements = vec![Chunks::new(); transfer.count as usize];
        for (stretch, on) in stretches.iter().zip(self.vector(transfer.on)) {
            let ty = Ty::of(transfer.ty).times(stretch.piece);
            let piece = |start: u32| {
                let pointer = self.piece_pointer(transfer, regular, stretch, start);
                // A gap lies between two lanes, so it is safe to read when both are on.
                if self.f.known(on) == Some(1) {
                    return self.f.load(ty, pointer);
                }
                let on = self.piece_mask(on, stretch.owners(start));
                self.f.load_masked(ty, pointer, on)
            };
            let pieces: Vec<Reg> = stretch.pieces().map(piece).collect();
            for (element, chunks) in (0..).zip(&mut elements) {
                let picks: Vec<u32> =
                    stretch.places.iter().map(|place| stretch.pick(place + element)).collect();
                chunks.push(self.f.shuffle(&pieces, &picks));
            }
        }
        elements.into_iter().map(|chunks| self.row_of(transfer.ty, chunks)).collect()
    }

    fn store_regular(&mut self, transfer: Transfer, regular: &Regular, values: &[&Row], stream: bool) {
        let solid = |stretches: &Vec<Stretch>| {
            self.rich_masks || transfer.memory.roomy || stretches.iter().all(|it| !it.owners.contains(&None))
        };
        let Some(stretches) = self.stretches(transfer, regular).filter(solid) else {
            return self.store_apart(transfer, regular, values);
        };
        let values: Vec<Chunks> = values.iter().map(|value| self.vector(value)).collect();
        let mut pieces = Vec::new();
        for (chunk, (stretch, on)) in stretches.iter().zip(self.vector(transfer.on)).enumerate() {
            let sources: Vec<Reg> = values.iter().map(|value| value[chunk]).collect();
            for start in stretch.pieces() {
                let owners = stretch.owners(start);
                let pick = |owner: &Option<(u32, u32)>| {
                    owner.map_or(0, |(lane, element)| element * self.layout.width + lane)
                };
                let value = self.f.shuffle(&sources, &owners.iter().map(pick).collect::<Vec<_>>());
                pieces.push((
                    value,
                    self.piece_pointer(transfer, regular, stretch, start),
                    self.piece_mask(on, owners),
                ));
            }
        }
        let contiguous = super::address::stride(&regular.distances) == Some(transfer.bytes().into());
        let whole_lines = (self.layout.run * transfer.bytes()).is_multiple_of(64)
            && self.layout.width * transfer.ty.bytes() >= 16;
        let aligned = if stream && contiguous && whole_lines && transfer.is_full() {
            self.starts_line(regular.pointer)
        } else {
            self.f.constant(Ty::int(1), 0)
        };
        fork(self, aligned, true, |simd, aligned| {
            for &(value, pointer, on) in &pieces {
                match (aligned, transfer.memory.roomy) {
                    (true, _) => simd.f.stream(value, pointer),
                    (_, true) => simd.f.store_blended(value, pointer, on),
                    _ => simd.store_piece(value, pointer, on),
                }
            }
            Vec::new()
        });
    }

    /// Before AVX-512 a masked store can cost as much as a wrong guess at a branch, so it is the last resort.
    fn store_piece(&mut self, value: Reg, pointer: Reg, on: Reg) {
        if self.rich_masks || self.f.elements(on).is_some() {
            return self.f.store_masked(value, pointer, on);
        }
        let bits = self.f.lane_bits(on);
        let (some, all) = (self.f.test(Comparison::Ne, bits, 0), self.f.test(Comparison::Eq, bits, u64::MAX));
        fork(self, some, false, |simd, some| {
            if !some {
                return Vec::new();
            }
            fork(simd, all, false, |simd, all| {
                if all {
                    simd.f.store(value, pointer)
                } else {
                    simd.f.store_masked(value, pointer, on)
                }
                Vec::new()
            })
        });
    }
}
