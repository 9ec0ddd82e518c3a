//! How operations are spelled. The parser looks words up among the spellings of all operations.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{
    Access, AtomicOp, Axis, Barrier, BarrierKind, BinaryOp, Comparison, Conversion, DirectedOp, Geometry,
    Level, Op, Ordering, Rounding, Scope, Service, Space, Special, SurfaceBounds, TexelKind, Type, UnaryOp,
};

impl Op {
    /// The operation's word in the text form, without its constant, variable, callee or offset.
    pub fn mnemonic(self) -> String {
        match self {
            Self::Const(_) => "const".into(),
            Self::Undefined => "undefined".into(),
            Self::Special(special) => spell_special(special),
            Self::Address(_) => "address".into(),
            Self::Unary(op) => op.to_string(),
            Self::Binary(op) => op.to_string(),
            Self::Compare(op) => op.to_string(),
            Self::Fma => "fma".into(),
            Self::Select => "select".into(),
            Self::Convert(op) => op.to_string(),
            Self::Directed(op, rounding) => format!("directed.{op}.{rounding}"),
            Self::Load(access) => format!("load.{}", spell_access(access)),
            Self::Store(access) => format!("store.{}", spell_access(access)),
            Self::Atomic(op, access) => format!("atomic.{op}.{}", spell_access(access)),
            Self::Fence(scope) => format!("fence.{scope}"),
            Self::Barrier(Barrier { kind, counted }) => {
                format!("barrier.{kind}{}", if counted { ".counted" } else { "" })
            }
            Self::Shuffle => "shuffle".into(),
            Self::Ballot => "ballot".into(),
            Self::WarpSync => "warp_sync".into(),
            Self::ActiveMask => "active_mask".into(),
            Self::Call(_) => "call".into(),
            Self::Service(service) => spell_service(service),
        }
    }
}

/// Leaves out the ordering and the scope of an ordinary access.
fn spell_access(Access { space, ordering, scope, .. }: Access) -> String {
    let ordering = if ordering == Ordering::Weak { String::new() } else { format!(".{ordering}") };
    let scope = if scope == Scope::Device { String::new() } else { format!(".{scope}") };
    format!("{space}{ordering}{scope}")
}

const SPECIALS: &[(Special, &str)] = &[
    (Special::LaneId, "lane_id"),
    (Special::DynamicSharedSize, "dynamic_shared_size"),
    (Special::SharedWindow, "shared_window"),
    (Special::LocalWindow, "local_window"),
    (Special::ParamWindow, "param_window"),
    (Special::GridWorkspace, "grid_workspace"),
    (Special::MultiprocessorCount, "multiprocessor_count"),
];

const SERVICES: &[(Service, &str)] = &[
    (Service::Printf, "printf"),
    (Service::Malloc, "malloc"),
    (Service::Free, "free"),
    (Service::AssertFailed, "assert_failed"),
    (Service::Trap, "trap"),
    (Service::StackOverflow, "stack_overflow"),
    (Service::Sleep, "sleep"),
    (Service::Clock, "clock"),
    (Service::Timer, "timer"),
    (Service::MultiprocessorId, "multiprocessor_id"),
    (Service::ParameterBuffer, "parameter_buffer"),
    (Service::Launch, "launch"),
    (Service::SwapLastError, "swap_last_error"),
    (Service::SurfaceIsSigned, "surface_is_signed"),
];

fn listed<T: PartialEq + std::fmt::Debug>(table: &[(T, &str)], item: &T) -> String {
    table.iter().find(|row| row.0 == *item).map_or_else(|| format!("{item:?}"), |row| row.1.into())
}

fn spell_special(special: Special) -> String {
    match special {
        Special::ThreadIdx(axis) => format!("thread_idx.{axis}"),
        Special::BlockDim(axis) => format!("block_dim.{axis}"),
        Special::BlockIdx(axis) => format!("block_idx.{axis}"),
        Special::GridDim(axis) => format!("grid_dim.{axis}"),
        _ => listed(SPECIALS, &special),
    }
}

fn spell_service(service: Service) -> String {
    match service {
        Service::Texture { geometry, result, float_coordinates, level } => {
            format!("texture.{geometry}.{result}.{}.{level}", if float_coordinates { "f32" } else { "s32" })
        }
        Service::TextureGather { result, component } => format!("gather.{result}.{component}"),
        Service::SurfaceLoad { geometry, bounds, element } => {
            format!("surface_load.{geometry}.{bounds}.{element}")
        }
        Service::SurfaceStore { geometry, bounds, element } => {
            format!("surface_store.{geometry}.{bounds}.{element}")
        }
        Service::SurfaceStoreTexel { geometry, bounds } => format!("surface_store_texel.{geometry}.{bounds}"),
        Service::SurfaceAddress { geometry, bounds } => format!("surface_address.{geometry}.{bounds}"),
        _ => listed(SERVICES, &service),
    }
}

/// The operation that `word` spells, if it needs no constant, variable or callee.
pub fn look_up(word: &str) -> Option<Op> {
    static OPS: LazyLock<HashMap<String, Op>> =
        LazyLock::new(|| all().into_iter().map(|op| (op.mnemonic(), op)).collect());
    OPS.get(word).copied()
}

fn all() -> Vec<Op> {
    let mut ops =
        vec![Op::Undefined, Op::Fma, Op::Select, Op::Shuffle, Op::Ballot, Op::WarpSync, Op::ActiveMask];
    /// Adds an operation for each combination of the named values.
    macro_rules! each {
        (=> $op:expr) => { ops.push($op) };
        ($name:ident in $values:expr $(, $names:ident in $others:expr)* => $op:expr) => {
            for &$name in $values.iter() { each!($($names in $others),* => $op); }
        };
    }
    let axes = [Special::ThreadIdx, Special::BlockDim, Special::BlockIdx, Special::GridDim];
    let access = |space, ordering, scope| Access { space, offset: 0, ordering, scope };
    let (spaces, orderings, scopes) = (Space::ALL, Ordering::ALL, Scope::ALL);
    each!(special in axes, axis in Axis::ALL => Op::Special(special(axis)));
    each!(row in SPECIALS => Op::Special(row.0));
    each!(op in UnaryOp::ALL => Op::Unary(op));
    each!(op in BinaryOp::ALL => Op::Binary(op));
    each!(op in Comparison::ALL => Op::Compare(op));
    each!(op in Conversion::ALL => Op::Convert(op));
    each!(op in DirectedOp::ALL, rounding in Rounding::ALL => Op::Directed(op, rounding));
    each!(op in [Op::Load, Op::Store], a in spaces, b in orderings, c in scopes => op(access(a, b, c)));
    each!(op in AtomicOp::ALL, a in spaces, b in orderings, c in scopes => Op::Atomic(op, access(a, b, c)));
    each!(scope in scopes => Op::Fence(scope));
    each!(kind in BarrierKind::ALL, counted in [false, true] => Op::Barrier(Barrier { kind, counted }));
    each!(row in SERVICES => Op::Service(row.0));
    each!(geometry in Geometry::ALL, result in TexelKind::ALL, float_coordinates in [false, true], level in Level::ALL
        => Op::Service(Service::Texture { geometry, result, float_coordinates, level }));
    each!(result in TexelKind::ALL, component in [0, 1, 2, 3]
        => Op::Service(Service::TextureGather { result, component }));
    each!(geometry in Geometry::ALL, bounds in SurfaceBounds::ALL, element in Type::ALL
        => Op::Service(Service::SurfaceLoad { geometry, bounds, element }));
    each!(geometry in Geometry::ALL, bounds in SurfaceBounds::ALL, element in Type::ALL
        => Op::Service(Service::SurfaceStore { geometry, bounds, element }));
    each!(geometry in Geometry::ALL, bounds in SurfaceBounds::ALL
        => Op::Service(Service::SurfaceStoreTexel { geometry, bounds }));
    each!(geometry in Geometry::ALL, bounds in SurfaceBounds::ALL
        => Op::Service(Service::SurfaceAddress { geometry, bounds }));
    ops
}

#[test]
fn no_two_operations_are_spelled_alike() {
    all().into_iter().for_each(|op| assert_eq!(look_up(&op.mnemonic()), Some(op)));
}
