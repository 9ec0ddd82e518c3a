//! The values that need no instruction of the kernel's: constants, indices and arguments.

use warploom_ir::BinaryOp::{Add, Mul, Sub};
use warploom_ir::{Axis, EntityRef, Op, Special, Type};

use super::Emitter;
use crate::abi::Field;
use crate::llvm::{Reg, Ty};
use crate::simd::{Lanes, Row};

impl Emitter<'_> {
    pub(super) fn leaf(&mut self, op: Op, ty: Type) -> Lanes {
        let scalar = match op {
            Op::Const(bits) => self.simd.f.constant(Ty::of(ty), bits),
            Op::Special(Special::ThreadIdx(axis)) => return self.thread_index(axis),
            Op::Special(Special::LaneId) => {
                let run = self.simd.layout.run;
                let row = |row: u32| self.simd.affine(ty, None, |lane| u64::from(row * run) + lane as u64);
                return (0..32 / run).map(row).collect();
            }
            Op::Special(special) => self.special(special),
            Op::Address(variable) => {
                let address = self.entry(Field::Variables, variable.index() as i64 * 8, ty);
                self.simd
                    .f
                    .assume_zeros(address, self.kernel.variables[variable].align.max(1).trailing_zeros())
            }
            Op::Load(argument) if (0..self.kernel.parameter_size as i32).contains(&argument.offset) => {
                let scalar = self.entry(Field::Parameters, argument.offset.into(), ty);
                let zeros = self.specialisation.argument_zeros.get(argument.offset as usize / 8);
                self.simd.f.assume_zeros(
                    scalar,
                    zeros.filter(|_| argument.offset % 8 == 0).map_or(0, |&zeros| zeros.into()),
                )
            }
            _ => return self.simd.repeated(Row::undefined(ty)),
        };
        let row = self.simd.uniform(ty, scalar);
        self.simd.repeated(row)
    }

    /// What lies `offset` bytes into the table that a field of the context points to.
    fn entry(&mut self, table: Field, offset: i64, ty: Type) -> Reg {
        let table = self.field(table, Ty::POINTER);
        self.simd.f.in_prologue(|f| f.load_entry(Ty::of(ty), table, offset))
    }

    fn thread_index(&mut self, axis: Axis) -> Lanes {
        let layout = self.simd.layout;
        let group = self.group.expect("a thread's index is needed only inside a region");
        let extent = [layout.run, layout.rows, 1][axis as usize];
        let base = self.simd.f.immediate(Mul, group.index[axis as usize], extent.into());
        let row = |row: u32| {
            self.simd.affine(Type::B32, Some(base), |lane| [lane as u64, row.into(), 0][axis as usize])
        };
        (0..layout.rows).map(row).collect()
    }

    fn special(&mut self, special: Special) -> Reg {
        let field = match special {
            Special::BlockIdx(Axis::X) => {
                let (first, fused) = (self.block[0], self.group.map(|group| group.index[3]));
                return fused.map_or(first, |fused| self.simd.f.binary(Add, first, fused));
            }
            Special::BlockIdx(axis) => return self.block[axis as usize],
            Special::SharedWindow => return self.window(self.arguments.shared, 10),
            Special::LocalWindow => return self.window(self.arguments.local, 10),
            Special::ParamWindow => {
                let parameters = self.field(Field::Parameters, Ty::POINTER);
                return self.window(parameters, 4);
            }
            Special::GridDim(axis) => [Field::GridX, Field::GridY, Field::GridZ][axis as usize],
            Special::DynamicSharedSize => Field::DynamicShared,
            Special::GridWorkspace => Field::Workspace,
            Special::MultiprocessorCount => Field::Multiprocessors,
            Special::ThreadIdx(_) | Special::LaneId | Special::BlockDim(_) => {
                unreachable!("{special:?} is known by now")
            }
        };
        let word = self.field(field, Ty::int(64));
        self.simd.f.resize(word, special.ty().bits(), false)
    }

    /// The generic address of what `pointer` points to.
    fn window(&mut self, pointer: Reg, zeros: u32) -> Reg {
        let f = &mut self.simd.f;
        let [here, origin] = [pointer, self.arguments.memory].map(|pointer| f.address(pointer));
        let address = f.binary(Sub, here, origin);
        f.assume_zeros(address, zeros)
    }
}
