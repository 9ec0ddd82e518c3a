//! The function's frame: its arguments, the loop over blocks, and each block's steps.

use warploom_ir::BinaryOp::{Add, Sub, UDiv, UMin, URem};
use warploom_ir::{Comparison, Op, Special, Value};

use super::Emitter;
use super::plan::Step;
use crate::Target;
use crate::abi::{ENTRY, Field, REQUEST_WORDS, Status};
use crate::llvm::{Function, Reg, Ty};
use crate::simd::{do_while, fork};

/// What the function is called with; [`crate::abi`] describes them.
pub struct Arguments {
    pub context: Reg,
    pub memory: Reg,
    pub shared: Reg,
    pub local: Reg,
    pub saved: Reg,
    /// A flag on the stack, set by an access that a GPU would refuse.
    pub misaligned: Reg,
    /// Room on the stack for a request's arguments and results.
    pub words: Reg,
    /// Room for fetches from textures, once there is one.
    pub fetches: Option<Reg>,
}

impl Arguments {
    pub fn new(f: &mut Function) -> Self {
        let [context, memory, shared, local, saved] =
            ["context", "memory", "shared", "local", "saved"].map(|name| f.argument(name, Ty::POINTER));
        let (misaligned, no) = (f.stack(1), f.constant(Ty::int(1), 0));
        f.store(no, misaligned);
        let words = f.stack(8 * REQUEST_WORDS as u32);
        Self { context, memory, shared, local, saved, misaligned, words, fetches: None }
    }
}

impl Emitter<'_> {
    pub(super) fn header(&self, target: &Target) -> String {
        // Generic addresses reach a window through `memory`.
        let apart = |window| if self.tree.reads(|op| op == Op::Special(window)) { "" } else { " noalias" };
        format!(
            "define i32 @{ENTRY}(ptr noalias %context, ptr %memory, ptr{} %shared, ptr{} %local, ptr noalias %saved, \
             i64 %first, i64 %end) nounwind \"min-legal-vector-width\"=\"{}\"{}",
            apart(Special::SharedWindow),
            apart(Special::LocalWindow),
            target.lanes * 32,
            // With this tuning LLVM uses the gather instructions, which keeps the code small.
            if target.wide_masks { " \"tune-cpu\"=\"skylake\"" } else { "" },
        )
    }

    /// A word of the context.
    pub(super) fn field(&mut self, field: Field, ty: Ty) -> Reg {
        let context = self.arguments.context;
        self.simd.f.in_prologue(|f| f.load_entry(ty, context, field as i64 * 8))
    }

    pub(super) fn blocks(&mut self) {
        let [columns, rows] = [Field::GridX, Field::GridY].map(|field| self.field(field, Ty::int(64)));
        let fused_blocks = self.simd.layout.fused_blocks();
        let f = &mut self.simd.f;
        let ([first, end], start) = (["first", "end"].map(|name| f.argument(name, Ty::int(64))), f.label());
        f.move_to(start);
        do_while(self, first, |this, row_start| {
            let f = &mut this.simd.f;
            let (column, row) = (f.binary(URem, row_start, columns), f.binary(UDiv, row_start, columns));
            let [y, z] = [URem, UDiv].map(|op| f.binary(op, row, rows));
            let (in_row, in_range) = (f.binary(Sub, columns, column), f.binary(Sub, end, row_start));
            let length = f.binary(UMin, in_row, in_range);
            let last = f.binary(Add, column, length);
            let [column, last, y, z] = [column, last, y, z].map(|wide| f.resize(wide, 32, false));
            do_while(this, column, |this, x| {
                let f = &mut this.simd.f;
                let left = f.binary(Sub, last, x);
                let count = if fused_blocks == 1 {
                    f.constant(Ty::int(32), 1)
                } else {
                    f.immediate(UMin, left, fused_blocks.into())
                };
                this.block = vec![x, y, z, count];
                this.steps(&this.plan.steps);
                let next = this.simd.f.binary(Add, x, count);
                (next, this.simd.f.compare(Comparison::ULt, next, last))
            });
            let next = this.simd.f.binary(Add, row_start, length);
            (next, this.simd.f.compare(Comparison::ULt, next, end))
        });
        let f = &mut self.simd.f;
        if !self.streamed.is_empty() {
            f.full_fence();
        }
        let [wrong, right] =
            [Status::Misaligned, Status::Done].map(|status| f.constant(Ty::int(32), status as u64));
        let misaligned = f.load(Ty::int(1), self.arguments.misaligned);
        let status = f.select(misaligned, wrong, right);
        f.finish_with(status);
        f.in_prologue(|f| f.jump(start));
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Region(region) => self.region(region),
                Step::Move(moves) => self.moves(moves),
                Step::If { condition, arms } => {
                    let condition = self.agreed(*condition);
                    fork(self, condition, false, |this, truth| {
                        this.steps(&arms[usize::from(!truth)]);
                        Vec::new()
                    });
                }
                Step::Loop { body, repeat, moves } => {
                    let nothing = self.simd.f.constant(Ty::int(1), 0);
                    do_while(self, nothing, |this, _| {
                        this.steps(body);
                        let again = this.agreed(*repeat);
                        this.moves(moves);
                        (nothing, again)
                    });
                }
            }
        }
    }

    /// A value on which the whole block agrees.
    fn agreed(&mut self, value: Value) -> Reg {
        let lanes = self.get(value);
        self.simd.first(&lanes[0])
    }
}
