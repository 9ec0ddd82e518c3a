//! Lays the threads' local memory out in the block's arena.
//!
//! Where no local address escapes, the threads' 32-bit words are interleaved, so that an index
//! that is the same in all lanes reads one vector:
//!
//! ```text
//! before:  load.local i          after:  load.local i * threads + 4 * thread
//! ```
//!
//! Otherwise each thread has its frame in one piece. Afterwards a local address counts from the
//! start of the arena, and so does `LocalWindow`.

use warploom_ir::BinaryOp::{Add, And, Mul, Or, Shl, URem, UShr};
use warploom_ir::Conversion::{Truncate, ZeroExtend};
use warploom_ir::{Access, Inst, Op, Space, Special, Type, Value, Values};

use crate::layout::Layout;
use crate::tree::{AXES, Builder, Copier, Rewrite, Tree, access, contains, has_barrier, rewrite, space};

const LOAD: Op = Op::Load(Access::plain(Space::Local, 0));
const STORE: Op = Op::Store(Access::plain(Space::Local, 0));

/// Gives the tree, and the bytes of the arena that it uses.
pub fn run(tree: &Tree, layout: &Layout, frame_size: u32) -> (Tree, u64) {
    // Without barriers a group runs to its end before the next starts, so all can use one place.
    let shape = if has_barrier(&tree.body) { layout.shape } else { [layout.run, layout.rows, 1] };
    let interleaved = !tree.reads(|op| op == Op::Special(Special::LocalWindow))
        && !contains(&tree.body, &|inst| {
            matches!(inst.op, Op::Atomic(..)) && space(inst.op) == Some(Space::Local)
        });
    let frame_size = frame_size.next_multiple_of(if frame_size < 256 { 16 } else { 128 });
    let mut pass = LocalMemory { shape, whole_block: shape == layout.shape, frame_size, interleaved };
    (rewrite(tree, &mut pass), u64::from(frame_size) * u64::from(pass.threads()))
}

struct LocalMemory {
    /// The threads that have frames at one time.
    shape: [u32; 3],
    whole_block: bool,
    frame_size: u32,
    interleaved: bool,
}

impl LocalMemory {
    fn threads(&self) -> u32 {
        self.shape.iter().product()
    }

    /// The thread's number among those that have frames, times `scale`.
    fn thread(&self, builder: &mut Builder, scale: u32) -> Value {
        let (mut sum, mut weight) = (builder.constant(Type::B32, 0), u64::from(scale));
        for (axis, length) in AXES.into_iter().zip(self.shape).filter(|&(_, length)| length > 1) {
            let mut index = builder.special(Special::ThreadIdx(axis));
            if !self.whole_block {
                index = builder.immediate(URem, index, length.into());
            }
            let term = builder.immediate(Mul, index, weight);
            (sum, weight) = (builder.binary(Add, sum, term), weight * u64::from(length));
        }
        sum
    }

    /// Where the word that holds an address lies among the interleaved words, and how many bits
    /// into that word the address is.
    fn place(&self, builder: &mut Builder, address: Value, offset: i32) -> (Value, Value) {
        let address = builder.immediate(Add, address, offset as u64);
        let (word, byte) = (builder.immediate(And, address, !3), builder.immediate(And, address, 3));
        let (row, column) = (builder.immediate(Mul, word, self.threads().into()), self.thread(builder, 4));
        (builder.binary(Add, row, column), builder.immediate(Shl, byte, 3))
    }

    fn load(&self, builder: &mut Builder, address: Value, offset: i32, ty: Type) -> Value {
        if ty == Type::B64 {
            let [low, high] = [0, 4].map(|half| {
                let half = self.load(builder, address, offset + half, Type::B32);
                builder.convert(ZeroExtend, half, Type::B64)
            });
            let high = builder.immediate(Shl, high, 32);
            return builder.binary(Or, low, high);
        }
        let (place, shift) = self.place(builder, address, offset);
        let word = builder.inst(LOAD, &[place], &[Type::B32])[0];
        if ty == Type::B32 {
            return word;
        }
        let shifted = builder.binary(UShr, word, shift);
        builder.convert(Truncate, shifted, ty)
    }

    fn store(&self, builder: &mut Builder, address: Value, offset: i32, value: Value) {
        let ty = builder.values.ty(value);
        if ty == Type::B64 {
            for half in [0, 4] {
                let shifted = builder.immediate(UShr, value, 8 * half as u64);
                let word = builder.convert(Truncate, shifted, Type::B32);
                self.store(builder, address, offset + half, word);
            }
            return;
        }
        let ((place, shift), mut word) = (self.place(builder, address, offset), value);
        // The whole word is the thread's own, and only whole words can be stored under a mask.
        if ty != Type::B32 {
            let parts =
                [builder.constant(Type::B32, ty.mask()), builder.convert(ZeroExtend, value, Type::B32)];
            let [field, new] = parts.map(|part| builder.binary(Shl, part, shift));
            let (old, rest) = (builder.inst(LOAD, &[place], &[Type::B32])[0], builder.not(field));
            let kept = builder.binary(And, old, rest);
            word = builder.binary(Or, kept, new);
        }
        builder.inst(STORE, &[place, word], &[]);
    }
}

impl Rewrite for LocalMemory {
    fn leaf(&mut self, copier: &mut Copier, op: Op, ty: Type) -> Value {
        let leaf = copier.builder.pure(op, &[], ty);
        if op != Op::Special(Special::LocalWindow) {
            return leaf;
        }
        let frame = self.thread(&mut copier.builder, self.frame_size);
        let frame = copier.builder.convert(ZeroExtend, frame, Type::B64);
        copier.builder.binary(Add, leaf, frame)
    }

    fn inst(&mut self, copier: &mut Copier, inst: &Inst, args: &[Value]) -> Values {
        let Some(local) = access(inst.op).filter(|access| access.space == Space::Local) else {
            return copier.inst(inst, inst.op, args);
        };
        let builder = &mut copier.builder;
        if !self.interleaved {
            let frame = self.thread(builder, self.frame_size);
            let args = [&[builder.binary(Add, args[0], frame)], &args[1..]].concat();
            return copier.inst(inst, inst.op, &args);
        }
        let offset = |index: i32, ty: Type| local.offset.wrapping_add(index * ty.bytes() as i32);
        for (index, &value) in (0..).zip(&args[1..]) {
            self.store(builder, args[0], offset(index, builder.values.ty(value)), value);
        }
        let types = (0..).zip(inst.results.iter().map(|&result| copier.old.ty(result)));
        types.map(|(index, ty)| self.load(builder, args[0], offset(index, ty), ty)).collect()
    }
}
