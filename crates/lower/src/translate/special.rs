//! PTX's special registers.

use warploom_ir::{Axis, Op, Service, Special, Type};

use super::Translator;
use crate::build::Term;
use crate::error::{Result, unsupported};

/// How the special registers that we lack begin.
const LACKING: &[&str] = &[
    "%cluster",
    "%ncluster",
    "%is_explicit_cluster",
    "%pm",
    "%reserved_smem",
    "%total_smem",
    "%aggr_smem",
    "%current_graph",
];

impl<'b> Translator<'b> {
    /// `None` if PTX has no such register.
    pub(super) fn special(&mut self, name: &str, axis: Option<&str>) -> Result<Option<Term<'b>>> {
        let b = self.b;
        let ask = |service, ty| b.effect(Op::Service(service), &[], &[ty])[0];
        let own_bit = || b.word(1) << b.special(Special::LaneId);
        Ok(Some(match (name, axis.map(Axis::from_name)) {
            ("%tid", Some(Some(axis))) => b.special(Special::ThreadIdx(axis)),
            ("%ntid", Some(Some(axis))) => b.special(Special::BlockDim(axis)),
            ("%ctaid", Some(Some(axis))) => b.special(Special::BlockIdx(axis)),
            ("%nctaid", Some(Some(axis))) => b.special(Special::GridDim(axis)),
            ("%tid" | "%ntid" | "%ctaid" | "%nctaid", Some(_)) if axis == Some("w") => b.word(0),
            ("%laneid", None) => b.special(Special::LaneId),
            ("%lanemask_eq", None) => own_bit(),
            ("%lanemask_lt", None) => own_bit() - 1,
            ("%lanemask_le", None) => (own_bit() << 1) - 1,
            ("%lanemask_ge", None) => -own_bit(),
            ("%lanemask_gt", None) => -own_bit() << 1,
            ("%warpid", None) => {
                let [x, y, z] = [Axis::X, Axis::Y, Axis::Z].map(|axis| b.special(Special::ThreadIdx(axis)));
                let [width, height] = [Axis::X, Axis::Y].map(|axis| b.special(Special::BlockDim(axis)));
                ((z * height + y) * width + x) >> 5
            }
            ("%nwarpid", None) => b.word(64),
            ("%smid", None) => ask(Service::MultiprocessorId, Type::B32),
            ("%nsmid", None) => b.special(Special::MultiprocessorCount),
            ("%gridid", None) => b.word(1),
            ("%dynamic_smem_size", None) => b.special(Special::DynamicSharedSize),
            ("%clock" | "%clock64", None) => ask(Service::Clock, Type::B64),
            ("%clock_hi", None) => ask(Service::Clock, Type::B64) >> 32,
            ("%globaltimer" | "%globaltimer_lo", None) => ask(Service::Timer, Type::B64),
            ("%globaltimer_hi", None) => ask(Service::Timer, Type::B64) >> 32,
            ("%reserved_smem_offset_1", None) => {
                b.pure(Op::Address(self.parts.reserved_shared()?), &[], Type::B32)
            }
            // Cooperative groups find the workspace of a grid's barrier in these two.
            ("%envreg1", None) => (b.special(Special::GridWorkspace) >> 32).to(Type::B32),
            ("%envreg2", None) => b.special(Special::GridWorkspace).to(Type::B32),
            _ if name.starts_with("%envreg") => b.word(0),
            _ if LACKING.iter().any(|start| name.starts_with(start)) => {
                return unsupported(format!("`{name}` is not supported"));
            }
            _ => return Ok(None),
        }))
    }
}
