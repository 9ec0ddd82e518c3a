//! The operations, each with its arguments and results.

use crate::{FunctionId, Variable};

/// Declares an enum without fields together with its spellings in the text form.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident { $($(#[$each:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$each])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.name() == name)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

/// What an instruction does. Float operations take `b32` or `b64`, round to nearest even and keep
/// subnormals. Integer operations take any width but `pred`, unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `() -> T`. The bits above the type's width are zero.
    Const(u64),
    /// `() -> T`: a register that was never written. Any bits will do; the interpreter gives zero.
    Undefined,
    /// `() -> special.ty()`.
    Special(Special),
    /// `() -> space.address_type()`: where the variable is in its own space.
    Address(Variable),
    /// `(T) -> T`.
    Unary(UnaryOp),
    /// `(T, T) -> T`.
    Binary(BinaryOp),
    /// `(T, T) -> pred`.
    Compare(Comparison),
    /// `(a: T, b: T, c: T) -> T`: `a * b + c`, rounded once.
    Fma,
    /// `(pred, if_true: T, if_false: T) -> T`.
    Select,
    /// `(T) -> U`.
    Convert(Conversion),
    /// `(T, ...) -> T`: float arithmetic in another rounding mode. Slow in both engines.
    Directed(DirectedOp, Rounding),
    /// `(address) -> (T, ...)`: 1, 2, 4 or 8 neighbouring elements, aligned to their joint size.
    Load(Access),
    /// `(address, T, ...) -> ()`, likewise.
    Store(Access),
    /// `(address, operand: T) -> old: T`, or `(address, expected: T, new: T) -> old: T`.
    Atomic(AtomicOp, Access),
    /// `() -> ()`.
    Fence(Scope),
    Barrier(Barrier),
    /// `(members: b32, value: b32, lane: b32) -> b32`: `value` in lane `lane % 32` of the warp.
    /// Like all operations with `members`, it first waits for those lanes, unless they have exited.
    Shuffle,
    /// `(members: b32, pred) -> b32`: a bit for each member that has not exited and has it true.
    Ballot,
    /// `(members: b32) -> ()`.
    WarpSync,
    /// `() -> b32`: the lanes that happen to run together.
    ActiveMask,
    /// Arguments and results are the callee's.
    Call(FunctionId),
    /// Asks the device for something, one lane at a time in rising order.
    Service(Service),
}

impl Op {
    /// Whether the results follow from the arguments and the thread alone, with no effect or fault.
    pub const fn is_pure(&self) -> bool {
        matches!(
            self,
            Self::Const(_)
                | Self::Undefined
                | Self::Special(_)
                | Self::Address(_)
                | Self::Unary(_)
                | Self::Binary(_)
                | Self::Compare(_)
                | Self::Fma
                | Self::Select
                | Self::Convert(_)
                | Self::Directed(..)
        )
    }
}

spelled! {
    /// A value's width.
    Type { Pred = "pred", B8 = "b8", B16 = "b16", B32 = "b32", B64 = "b64", }
}

impl Type {
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Pred => 1,
            Self::B8 => 8,
            Self::B16 => 16,
            Self::B32 => 32,
            Self::B64 => 64,
        }
    }

    #[inline(always)]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The value with every bit set.
    #[inline(always)]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Reads the low bits as a signed number.
    #[inline(always)]
    pub const fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }
}

spelled! { Axis { X = "x", Y = "y", Z = "z", } }

/// What a thread can read about itself and its launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    ThreadIdx(Axis),
    BlockDim(Axis),
    BlockIdx(Axis),
    GridDim(Axis),
    LaneId,
    DynamicSharedSize,
    /// The generic address of byte 0 of the block's shared memory, which is 1024-aligned.
    SharedWindow,
    /// The generic address of byte 0 of the thread's local memory.
    LocalWindow,
    /// The generic address of the launch's parameters.
    ParamWindow,
    /// The generic address of a cooperative launch's zeroed workspace, or 0 in other launches.
    GridWorkspace,
    MultiprocessorCount,
}

impl Special {
    pub const fn ty(self) -> Type {
        match self {
            Self::SharedWindow | Self::LocalWindow | Self::ParamWindow | Self::GridWorkspace => Type::B64,
            _ => Type::B32,
        }
    }
}

spelled! {
    UnaryOp {
        Popcount = "popc",
        /// The width, for zero.
        LeadingZeros = "clz",
        ReverseBits = "brev",
        /// Flips the sign bit and nothing else.
        FNeg = "fneg",
        /// Clears the sign bit and nothing else.
        FAbs = "fabs",
        FSqrt = "fsqrt",
        FFloor = "ffloor",
        FCeil = "fceil",
        FTrunc = "ftrunc",
        FNearest = "fnearest",
        /// `b32` only: any NaN becomes `0x7fffffff`, the one that a GPU's arithmetic gives.
        CanonicalNan = "canonical_nan",
    }
}

spelled! {
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        SMulHigh = "smulhi",
        UMulHigh = "umulhi",
        /// Never traps. Division by zero gives all ones, and the remainder is then all ones too.
        SDiv = "sdiv",
        UDiv = "udiv",
        SRem = "srem",
        URem = "urem",
        SMin = "smin",
        SMax = "smax",
        UMin = "umin",
        UMax = "umax",
        /// This and the next two also take `pred`.
        And = "and",
        Or = "or",
        Xor = "xor",
        /// A count of the width or more shifts everything out.
        Shl = "shl",
        UShr = "ushr",
        SShr = "sshr",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        /// A NaN loses to a number, and -0 is less than +0.
        FMin = "fmin",
        FMax = "fmax",
    }
}

spelled! {
    /// For "greater", swap the arguments. The float forms with `U` also hold if either is a NaN.
    Comparison {
        Eq = "eq", Ne = "ne", SLt = "slt", SLe = "sle", ULt = "ult", ULe = "ule",
        FEq = "feq", FNe = "fne", FLt = "flt", FLe = "fle",
        FEqU = "fequ", FNeU = "fneu", FLtU = "fltu", FLeU = "fleu",
        Ordered = "fnum", Unordered = "fnan",
    }
}

spelled! {
    Conversion {
        /// To a wider type, also from `pred`.
        ZeroExtend = "zext",
        SignExtend = "sext",
        /// To a narrower type other than `pred`.
        Truncate = "trunc",
        /// Between `b32` and `b64` in any pairing, as are the next three.
        SignedToFloat = "stof",
        UnsignedToFloat = "utof",
        /// Rounds towards zero and saturates; a NaN gives zero.
        FloatToSigned = "ftos",
        FloatToUnsigned = "ftou",
        /// Half (`b16`) to single, or single to double.
        FloatWiden = "fwiden",
        /// Double to single, or single to half.
        FloatNarrow = "fnarrow",
    }
}

spelled! { DirectedOp { Add = "add", Mul = "mul", Div = "div", Fma = "fma", Sqrt = "sqrt", } }
spelled! { Rounding { Zero = "rz", Down = "rm", Up = "rp", } }

spelled! {
    /// A state space. A global or constant address is also its own generic address; the others
    /// are offsets from their window (see [`Special`]).
    Space {
        Generic = "generic",
        Global = "global",
        Constant = "const",
        Shared = "shared",
        Local = "local",
        /// The kernel's arguments, read-only. A call's arguments are values, never memory.
        Param = "param",
    }
}

impl Space {
    pub const fn address_type(self) -> Type {
        match self {
            Self::Generic | Self::Global | Self::Constant => Type::B64,
            Self::Shared | Self::Local | Self::Param => Type::B32,
        }
    }
}

spelled! {
    Ordering {
        Weak = "weak", Volatile = "volatile", Relaxed = "relaxed",
        Acquire = "acquire", Release = "release", AcquireRelease = "acq_rel",
    }
}
spelled! { Scope { Block = "block", Device = "device", System = "system", } }

/// How an instruction reaches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub space: Space,
    /// Added to the address, wrapping at the address's width.
    pub offset: i32,
    pub ordering: Ordering,
    pub scope: Scope,
}

impl Access {
    /// An ordinary load or store.
    pub const fn plain(space: Space, offset: i32) -> Self {
        Self { space, offset, ordering: Ordering::Weak, scope: Scope::Device }
    }
}

spelled! {
    AtomicOp {
        Add = "add", FAdd = "fadd", And = "and", Or = "or", Xor = "xor",
        SMin = "smin", SMax = "smax", UMin = "umin", UMax = "umax",
        /// `b32` only: `FAdd` that takes a subnormal operand or sum for zero, as global memory does.
        FAddFlush = "fadd_ftz",
        Increment = "inc", Decrement = "dec", Exchange = "exch", CompareExchange = "cas",
    }
}

/// A block's barrier. Its arguments are `(number: b32, threads: b32)` if `counted`, and only the
/// number otherwise, when it waits for every thread that has not exited. The reducing kinds take a
/// `pred` last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Barrier {
    pub kind: BarrierKind,
    pub counted: bool,
}

spelled! {
    BarrierKind {
        Sync = "sync",
        /// Counts the warp as arrived, and goes on.
        Arrive = "arrive",
        /// `-> b32`.
        Count = "count",
        /// `-> pred`.
        All = "all",
        /// `-> pred`.
        Any = "any",
    }
}

/// What only the device can do. Pointers are generic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Service {
    /// `(format: b64, arguments: b64) -> b32`.
    Printf,
    /// `(size: b64) -> b64`.
    Malloc,
    /// `(b64) -> ()`.
    Free,
    /// `(text: b64, file: b64, line: b32, function: b64) -> ()`. Fails the launch.
    AssertFailed,
    /// `() -> ()`. Fails the launch.
    Trap,
    /// `() -> ()`. Fails the launch. Only an engine that keeps its own stack asks for it.
    StackOverflow,
    /// `(nanoseconds: b32) -> ()`: lets others run.
    Sleep,
    /// `() -> b64`: cycles of the device's clock.
    Clock,
    /// `() -> b64`: nanoseconds.
    Timer,
    /// `() -> b32`: the multiprocessor that runs the block.
    MultiprocessorId,
    /// `(align: b64, size: b64) -> b64`: room for a child launch's arguments.
    ParameterBuffer,
    /// `(kernel: b64, buffer: b64, grid: 3 b32, block: 3 b32, shared: b32, stream: b64) -> b32`.
    Launch,
    /// `(b32) -> b32`: sets the thread's last error in the runtime API, and gives what it was.
    SwapLastError,
    /// `(object: b64, [layer: b32], coordinates: b32..., level: b32..., [offsets: b32]) -> 4 b32`. The offsets
    /// are in texels, a signed byte for each axis.
    Texture { geometry: Geometry, result: TexelKind, float_coordinates: bool, level: Level },
    /// `(object: b64, x: b32, y: b32, [offsets: b32]) -> 4 b32`: one component of the four texels of a footprint.
    TextureGather { result: TexelKind, component: u8 },
    /// `(object: b64, [layer: b32], coordinates: b32...) -> (element, ...)`, with `x` in bytes.
    SurfaceLoad { geometry: Geometry, bounds: SurfaceBounds, element: Type },
    /// `(object: b64, [layer: b32], coordinates: b32..., element, ...) -> ()`.
    SurfaceStore { geometry: Geometry, bounds: SurfaceBounds, element: Type },
    /// `(object: b64, coordinates: b32..., 4 b32) -> ()`: converts one texel to the surface's format, and stores it.
    SurfaceStoreTexel { geometry: Geometry, bounds: SurfaceBounds },
    /// `(object: b64, coordinates: b32..., size: b32) -> b64`: the global address of `size` bytes, with `x` in
    /// bytes. Zero if the access is to be left out.
    SurfaceAddress { geometry: Geometry, bounds: SurfaceBounds },
    /// `(object: b64) -> b32`: 1 if the surface holds signed integers.
    SurfaceIsSigned,
}

impl Service {
    /// Whether it only reads a texture.
    pub const fn is_fetch(self) -> bool {
        matches!(self, Self::Texture { .. } | Self::TextureGather { .. })
    }
}

spelled! {
    Geometry {
        D1 = "1d", D2 = "2d", D3 = "3d", Layered1 = "a1d", Layered2 = "a2d",
        Cube = "cube", LayeredCube = "acube",
    }
}

impl Geometry {
    /// Whether a layer comes before the coordinates.
    pub const fn is_layered(self) -> bool {
        matches!(self, Self::Layered1 | Self::Layered2 | Self::LayeredCube)
    }

    /// How many coordinates there are, and how many elements in a gradient.
    pub const fn coordinates(self) -> usize {
        match self {
            Self::D1 | Self::Layered1 => 1,
            Self::D2 | Self::Layered2 => 2,
            Self::D3 | Self::Cube | Self::LayeredCube => 3,
        }
    }
}

spelled! { TexelKind { Unsigned = "u32", Signed = "s32", Float = "f32", } }
spelled! {
    /// How a fetch picks its mipmap level: with no argument, one, or two gradients.
    Level { Base = "base", Explicit = "level", Gradient = "grad", }
}
spelled! { SurfaceBounds { Trap = "trap", Clamp = "clamp", Zero = "zero", } }
