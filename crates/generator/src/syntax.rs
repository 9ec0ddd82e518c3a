//! What a declaration file holds. `crates/api/declarations/README.md` describes the notation.

pub struct Apis {
    pub common: Vec<Item>,
    pub driver: Vec<Item>,
    pub runtime: Vec<Item>,
}

pub struct Item {
    pub name: String,
    /// The driver's type of the same layout and numbers, which stands for this one in Rust.
    pub like: Option<String>,
    pub hidden: bool,
    pub kind: Kind,
}

pub enum Kind {
    Const(i64),
    Macro(String),
    Enum(Vec<(String, i64)>),
    Record(Record),
    Handle {
        tag: String,
        constant: bool,
    },
    Typedef(Type),
    Callback(Function),
    Function(Function),
    Alias {
        target: String,
        since: u32,
    },
    /// Says something of a library as a whole.
    Setting(Vec<String>),
}

pub struct Record {
    pub keyword: String,
    pub fields: Vec<Field>,
}

/// A member of a record, or a parameter.
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub default: Option<String>,
    pub only_in_c: bool,
}

pub enum Type {
    Named(String),
    Pointer { to: Box<Type>, constant: bool },
    Array(Box<Type>, i64),
    Record(Record),
}

#[derive(Default)]
pub struct Function {
    pub parameters: Vec<Field>,
    /// What it returns, unless that is a status.
    pub result: Option<Type>,
    pub since: u32,
    /// The suffix of the form whose default stream is the calling thread's.
    pub per_thread: Option<String>,
    pub explicit: bool,
    /// The driver function, or in a library the Rust function, that does the work.
    pub forwards_to: Option<String>,
}

/// Each primitive's name here, in C and in Rust.
pub const PRIMITIVES: &[(&str, &str, &str)] = &[
    ("void", "void", "()"),
    ("any", "void", "c_void"),
    ("char", "char", "u8"),
    ("u8", "unsigned char", "u8"),
    ("u16", "unsigned short", "u16"),
    ("int", "int", "i32"),
    ("uint", "unsigned int", "u32"),
    ("long", "long", "i64"),
    ("ulong", "unsigned long", "u64"),
    ("i64", "long long", "i64"),
    ("u64", "unsigned long long", "u64"),
    ("size", "size_t", "usize"),
    ("float", "float", "f32"),
    ("double", "double", "f64"),
];

pub fn functions(items: &[Item]) -> impl Iterator<Item = (&Item, &Function)> {
    items.iter().filter_map(|item| match &item.kind {
        Kind::Function(function) => Some((item, function)),
        _ => None,
    })
}

/// `cuCtxCreate` for `cuCtxCreate_v4`.
pub fn plain_name(symbol: &str) -> &str {
    symbol.rsplit_once("_v").map_or(symbol, |(plain, _)| plain)
}
