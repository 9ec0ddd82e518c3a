//! PTX's types and state spaces, with their spellings.

use std::fmt;

/// How the bits of a [`Type`] are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Predicate,
    Bits,
    Unsigned,
    Signed,
    Float,
    /// A texture, sampler or surface reference.
    Opaque,
}

macro_rules! types {
    ($($variant:ident $spelling:literal $kind:ident $bits:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Type { $($variant),* }

        impl Type {
            /// The type that a modifier names, given without its dot.
            pub fn from_spelling(spelling: &str) -> Option<Self> {
                match spelling { $($spelling => Some(Self::$variant),)* _ => None }
            }

            pub fn spelling(self) -> &'static str {
                match self { $(Self::$variant => $spelling),* }
            }

            pub fn kind(self) -> Kind {
                match self { $(Self::$variant => Kind::$kind),* }
            }

            pub fn bits(self) -> u32 {
                match self { $(Self::$variant => $bits),* }
            }
        }
    };
}

types! {
    Pred "pred" Predicate 1;
    B8 "b8" Bits 8;
    B16 "b16" Bits 16;
    B32 "b32" Bits 32;
    B64 "b64" Bits 64;
    B128 "b128" Bits 128;
    U8 "u8" Unsigned 8;
    U16 "u16" Unsigned 16;
    U32 "u32" Unsigned 32;
    U64 "u64" Unsigned 64;
    S8 "s8" Signed 8;
    S16 "s16" Signed 16;
    S32 "s32" Signed 32;
    S64 "s64" Signed 64;
    F16 "f16" Float 16;
    F16x2 "f16x2" Float 32;
    BF16 "bf16" Float 16;
    BF16x2 "bf16x2" Float 32;
    E4M3x2 "e4m3x2" Float 16;
    E5M2x2 "e5m2x2" Float 16;
    TF32 "tf32" Float 32;
    F32 "f32" Float 32;
    F64 "f64" Float 64;
    TexRef "texref" Opaque 64;
    SamplerRef "samplerref" Opaque 64;
    SurfRef "surfref" Opaque 64;
}

impl Type {
    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.spelling())
    }
}

/// A state space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Register,
    Global,
    Const,
    Shared,
    Local,
    Param,
}

impl Space {
    /// The space that a modifier names, given without its dot.
    pub fn from_spelling(spelling: &str) -> Option<Self> {
        Some(match spelling {
            "reg" => Self::Register,
            "global" | "tex" => Self::Global,
            "const" => Self::Const,
            "shared" | "shared::cta" => Self::Shared,
            "local" => Self::Local,
            "param" | "param::entry" | "param::func" => Self::Param,
            _ => return None,
        })
    }
}
