//! Every instruction that we take, with its modifiers. The first row that fits is used.

use super::Expansion::{self, Branch, Effect, Pure, Value};
use super::Row;
use crate::instructions::matrix::{product, transfer};
use crate::instructions::*;

/// Instructions that PTX has and we lack altogether.
pub const LACKING: &str = "wgmma tcgen05 tensormap multimem mapa getctarank clusterlaunchcontrol griddepcontrol elect \
    setmaxnreg stmatrix txq suq istypep";

const INTEGERS: &str = "s16 u16 s32 u32 s64 u64";
const WORDS: &str = "s32 u32";
const LONG: &str = "s32 u32 s64 u64";
const BITS: &str = "b16 b32 b64";
const FLOATS: &str = "f32 f64";
const HALVES: &str = "f16 f16x2 bf16 bf16x2";
const BYTES: &str = "b8 u8 s8";
const ROUNDED: &str = "rn rz rm rp";
const ORDERED: &str = "eq ne lt le gt ge";
const COMPARISONS: &str = "lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz";
const SHARED: &str = "shared shared::cta";
const SCOPES: &str = "cta gpu sys";
const EVICTION: &str =
    "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate L2::cache_hint";
const PREFETCH: &str = "L2::64B L2::128B L2::256B";
const ATOMICS: &str = "global add min max inc dec and or xor noftz relaxed release L2::cache_hint";
const MMA_SHAPES: &str =
    "m8n8k4 m8n8k16 m8n8k32 m8n8k128 m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n8k64 m16n8k128 m16n8k256";
const WMMA_SHAPES: &str = "aligned m16n16k16 m32n8k16 m8n32k16 m16n16k8 m8n8k4 m8n8k32 m8n8k128";
const FACTORS: &str = "f16 bf16 tf32 f64 s8 u8 s4 u4 b1";
const SUMS: &str = "f16 f32 f64 s32";
const PRODUCTS: &str = "row col rn rz rm rp satfinite xor and popc";
const STORED: &str = "row col global shared shared::cta";

const fn row(names: &'static str, modifiers: &'static [&'static str], expansion: Expansion) -> Row {
    Row { names, modifiers, expansion }
}

pub fn rows() -> impl Iterator<Item = &'static Row> {
    FAMILIES.iter().flat_map(|(_, rows)| *rows)
}

/// Each family's title and rows.
pub const FAMILIES: &[(&str, &[Row])] = &[
    ("Integers", INTEGER_ROWS),
    ("Logic and bits", BIT_ROWS),
    ("Floats", FLOAT_ROWS),
    ("Comparison, conversion and moves", MOVE_ROWS),
    ("Memory", MEMORY_ROWS),
    ("Control and synchronisation", CONTROL_ROWS),
    ("Warps and matrices", WARP_ROWS),
    ("Video", VIDEO_ROWS),
    ("Textures and surfaces", IMAGE_ROWS),
];

const INTEGER_ROWS: &[Row] = &[
    row("add sub min max div rem", &[INTEGERS], Value(integer::binary)),
    row("add.sat sub.sat", &["s32"], Value(integer::saturating)),
    row("mul mad", &["lo hi wide", INTEGERS], Value(integer::multiply)),
    row("mul24 mad24", &["lo hi", WORDS], Value(integer::multiply)),
    row("mad.hi.sat mad24.hi.sat", &["s32"], Value(integer::multiply)),
    row("abs neg", &["s16 s32 s64"], Value(integer::unary)),
    row("sad", &[INTEGERS], Value(integer::absolute_difference)),
    row("dp4a", &[WORDS], Value(integer::dot_product)),
    row("dp2a", &["lo hi", WORDS], Value(integer::dot_product)),
    row("add.cc sub.cc addc subc", &["cc", LONG], Value(integer::with_carry)),
    row("mad.cc madc", &["cc lo hi", LONG], Value(integer::with_carry)),
];

const BIT_ROWS: &[Row] = &[
    row("and or xor", &["pred", BITS], Value(integer::binary)),
    row("not", &["pred", BITS], Value(integer::unary)),
    row("cnot", &[BITS], Value(integer::unary)),
    row("lop3", &["and or b32"], Pure(bits::truth_table)),
    row("shl", &[BITS], Value(bits::shift)),
    row("shr", &[BITS, INTEGERS], Value(bits::shift)),
    row("shf", &["l r clamp wrap b32"], Value(bits::funnel_shift)),
    row("popc clz brev", &["b32 b64"], Value(integer::unary)),
    row("bfind", &["shiftamt", LONG], Value(bits::find_highest)),
    row("fns", &["b32"], Value(bits::find_nth)),
    row("bfe", &[LONG], Value(bits::extract)),
    row("bfi", &["b32 b64"], Value(bits::insert)),
    row("szext", &["clamp wrap", WORDS], Value(bits::extend)),
    row("bmsk", &["clamp wrap b32"], Value(bits::mask)),
    row("prmt", &["f4e b4e rc8 ecl ecr rc16 b32"], Value(bits::permute)),
];

const FLOAT_ROWS: &[Row] = &[
    row("add sub mul", &[ROUNDED, "ftz sat", FLOATS], Value(float::binary)),
    row("add sub mul", &["rn ftz sat", HALVES], Value(float::binary)),
    row("fma mad", &[ROUNDED, "ftz sat", FLOATS], Value(float::fused)),
    row("fma", &["rn ftz sat relu", HALVES], Value(float::fused)),
    row("div", &[ROUNDED, "approx full ftz", FLOATS], Value(float::binary)),
    row("rcp sqrt", &[ROUNDED, "approx ftz", FLOATS], Value(float::unary)),
    row("rsqrt.approx", &["ftz", FLOATS], Value(float::unary)),
    row("sin.approx cos.approx lg2.approx", &["ftz f32"], Value(float::unary)),
    row("ex2.approx", &["ftz f32", HALVES], Value(float::unary)),
    row("tanh.approx", &["f32", HALVES], Value(float::unary)),
    row("abs neg", &["ftz", FLOATS, HALVES], Value(float::unary)),
    row("min max", &["ftz NaN xorsign abs", FLOATS, HALVES], Value(float::extreme)),
    row("copysign", &[FLOATS], Value(float::copy_sign)),
    row("testp", &["finite infinite number notanumber normal subnormal", FLOATS], Value(float::test)),
];

const MOVE_ROWS: &[Row] = &[
    row("setp", &[ORDERED, COMPARISONS, BITS, INTEGERS, FLOATS, HALVES], Pure(compare::to_predicate)),
    row("set", &[ORDERED, COMPARISONS, BITS, INTEGERS, FLOATS, HALVES], Value(compare::to_number)),
    row("selp", &[BITS, INTEGERS, FLOATS], Value(compare::select)),
    row("slct", &["ftz", BITS, INTEGERS, FLOATS], Value(compare::select_by_sign)),
    row("cvt.pack.sat", &["u2 s2 u4 s4 u8 s8 u16 s16 s32 b32"], Value(convert::pack)),
    row(
        "cvt",
        &[
            ROUNDED,
            "rna rni rzi rmi rpi ftz sat relu satfinite u8 s8",
            INTEGERS,
            FLOATS,
            HALVES,
            "tf32 e4m3x2 e5m2x2",
        ],
        Pure(convert::convert),
    ),
    row("mov", &["v2 v4 pred b128", BITS, INTEGERS, FLOATS], Pure(memory::copy)),
];

const MEMORY_ROWS: &[Row] = &[
    row(
        "ld",
        &[
            "global const local param param::entry param::func",
            SHARED,
            "weak volatile relaxed acquire mmio",
            SCOPES,
            "ca cg cs lu cv nc",
            EVICTION,
            PREFETCH,
            "v2 v4 b128",
            BYTES,
            BITS,
            INTEGERS,
            FLOATS,
        ],
        Effect(memory::load),
    ),
    row("ldu", &["global v2 v4", BYTES, BITS, INTEGERS, FLOATS], Effect(memory::load)),
    row(
        "st",
        &[
            "global local param param::func",
            SHARED,
            "weak volatile relaxed release mmio",
            SCOPES,
            "wb cg cs wt",
            EVICTION,
            "v2 v4 b128",
            BYTES,
            BITS,
            INTEGERS,
            FLOATS,
        ],
        Effect(memory::store),
    ),
    row("cvta", &["to global const local param", SHARED, "u64"], Value(memory::convert_address)),
    row("isspacep", &["global const local", SHARED], Value(memory::is_in_space)),
    row("alloca stacksave stackrestore", &["u64"], Effect(memory::stack)),
    row("prefetch", &["global local L1 L2 L2::evict_last L2::evict_normal"], Pure(control::ignore)),
    row("prefetchu.L1", &[], Pure(control::ignore)),
    row("applypriority.L2::evict_normal discard.L2", &["global"], Pure(control::ignore)),
    row(
        "createpolicy",
        &[
            "fractional range cvt global L2 L2::evict_last L2::evict_normal L2::evict_first L2::evict_unchanged b64",
        ],
        Value(memory::cache_policy),
    ),
    row(
        "atom",
        &[ATOMICS, "exch cas acquire acq_rel", SHARED, SCOPES, BITS, LONG, FLOATS, HALVES],
        Effect(atomic::modify),
    ),
    row("red", &[ATOMICS, SHARED, SCOPES, "b32 b64", LONG, FLOATS, HALVES], Effect(atomic::modify)),
    row("cp.async.global", &["ca cg L2::cache_hint", SHARED, PREFETCH], Effect(asynchronous::copy)),
    row("cp.async.commit_group cp.async.wait_group cp.async.wait_all", &[], Pure(control::ignore)),
    row("cp.async.mbarrier.arrive", &["noinc b64", SHARED], Effect(asynchronous::arrive_after_copies)),
    row("mbarrier.init mbarrier.inval", &["b64", SHARED], Effect(asynchronous::initialise)),
    row(
        "mbarrier.arrive mbarrier.arrive_drop",
        &["noComplete release cta b64", SHARED],
        Effect(asynchronous::arrive),
    ),
    row("mbarrier.test_wait", &["parity acquire cta b64", SHARED], Effect(asynchronous::test)),
    row("mbarrier.pending_count", &["b64"], Value(asynchronous::pending_count)),
];

const CONTROL_ROWS: &[Row] = &[
    row("bra", &["uni"], Branch),
    row("brx.idx", &["uni"], Effect(control::branch_by_index)),
    row("call", &["uni"], Effect(call::call)),
    row("ret", &["uni"], Effect(control::leave)),
    row("exit trap brkpt", &[], Effect(control::leave)),
    row("nanosleep", &["u32"], Effect(control::sleep)),
    row("pmevent", &["mask"], Pure(control::ignore)),
    row("bar.warp.sync", &[], Effect(warp::synchronise)),
    row("bar", &["cta sync arrive red popc and or u32 pred"], Effect(control::barrier)),
    row("barrier", &["cta sync arrive red aligned popc and or u32 pred"], Effect(control::barrier)),
    row("membar.proxy.alias fence.proxy.alias", &[], Effect(control::fence)),
    row("membar", &["cta gl sys"], Effect(control::fence)),
    row("fence", &["sc acq_rel acquire release", SCOPES], Effect(control::fence)),
];

const WARP_ROWS: &[Row] = &[
    row("shfl", &["sync up down bfly idx b32"], Effect(warp::shuffle)),
    row("vote", &["sync all any uni ballot pred b32"], Effect(warp::vote)),
    row("match.sync", &["any all b32 b64"], Effect(warp::match_values)),
    row("redux.sync", &["add min max and or xor b32", WORDS], Effect(warp::reduce)),
    row("activemask", &["b32"], Effect(warp::active_mask)),
    row("ldmatrix.sync.aligned.m8n8.b16", &["x1 x2 x4 trans", SHARED], Effect(transfer::load_rows)),
    row("movmatrix.sync.aligned.m8n8.trans.b16", &[], Effect(transfer::transpose)),
    row(
        "mma.sync.aligned",
        &["sp sp::ordered_metadata", MMA_SHAPES, FACTORS, SUMS, PRODUCTS],
        Effect(product::multiply),
    ),
    row("wmma.mma.sync", &[WMMA_SHAPES, FACTORS, SUMS, PRODUCTS], Effect(product::multiply)),
    row("wmma.load.a.sync wmma.load.b.sync", &[WMMA_SHAPES, STORED, FACTORS], Effect(transfer::load_factor)),
    row("wmma.load.c.sync wmma.store.d.sync", &[WMMA_SHAPES, STORED, SUMS], Effect(transfer::move_sums)),
];

const VIDEO_ROWS: &[Row] = &[
    row("vadd vsub vabsdiff vmin vmax", &["sat add min max", WORDS], Pure(video::scalar)),
    row("vshl vshr", &["sat clamp wrap add min max", WORDS], Pure(video::scalar)),
    row("vset", &[ORDERED, "add min max", WORDS], Pure(video::scalar)),
    row("vmad", &["po sat shr7 shr15", WORDS], Value(video::multiply_add)),
    row("vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2", &["sat add", WORDS], Pure(video::packed)),
    row("vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4", &["sat add", WORDS], Pure(video::packed)),
    row("vset2 vset4", &[ORDERED, "add", WORDS], Pure(video::packed)),
];

const IMAGE_ROWS: &[Row] = &[
    row("tex", &["base level grad 1d 2d 3d a1d a2d cube acube v4 f32", WORDS], Effect(image::fetch)),
    row("tld4.2d", &["r g b a v4 f32", WORDS], Effect(image::gather)),
    row("suld.b", &["1d 2d 3d a1d a2d ca cg cs cv v2 v4 b8", BITS, "trap clamp zero"], Effect(image::load)),
    row("sust.b", &["1d 2d 3d a1d a2d wb cg cs wt v2 v4 b8", BITS, "trap clamp zero"], Effect(image::store)),
    row("sust.p.b32", &["1d 2d 3d v2 v4 trap clamp zero"], Effect(image::store_texel)),
    row(
        "sured",
        &["b p add min max and or 1d 2d 3d b32 u64", WORDS, "trap clamp zero"],
        Effect(image::reduce),
    ),
];
