//! The syntax tree. Names are not resolved, and constant expressions are already folded.

use crate::{Name, Names, Space, Type};

#[derive(Debug, Default)]
pub struct Module {
    pub names: Names,
    /// The major and minor number of `.version`.
    pub version: (u32, u32),
    /// The number in `.target`: 80 for `sm_80`.
    pub target: u32,
    pub files: Vec<File>,
    pub variables: Vec<Variable>,
    /// Declarations and definitions, in the order of the text.
    pub functions: Vec<Function>,
    /// Each `.alias`, and then the function that it stands for.
    pub aliases: Vec<(Name, Name)>,
}

/// A `.file` directive.
#[derive(Debug)]
pub struct File {
    pub number: u32,
    pub path: String,
}

/// Whether other modules see a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Private,
    /// Defined in another module.
    Extern,
    /// Yields to a `Visible` definition.
    Weak,
    Visible,
}

#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    /// The line of the PTX text.
    pub line: u32,
    pub space: Space,
    pub ty: Type,
    /// 2, 4 or 8 for a vector, else 1.
    pub lanes: u32,
    /// In bytes; 0 for an array declared with `[]` and no initialiser.
    pub size: u64,
    pub align: u32,
    /// The `n` of `%r<n>`, which declares `%r0` and its successors.
    pub count: Option<u32>,
    pub linkage: Linkage,
    pub managed: bool,
    pub initialiser: Initialiser,
}

/// A variable's first value.
#[derive(Debug, Default)]
pub struct Initialiser {
    /// The leading bytes. The rest of the variable is zero.
    pub bytes: Vec<u8>,
    pub addresses: Vec<InitialAddress>,
}

/// Some bytes of `symbol + addend`, to be placed in an initialiser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InitialAddress {
    /// Where in the variable they go.
    pub offset: u64,
    pub symbol: Name,
    pub addend: i64,
    /// Which of the address's eight bytes. A packed struct takes them one by one, as `0xFF00(x)`.
    pub bytes: std::ops::Range<u8>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    /// The line of the PTX text.
    pub line: u32,
    pub linkage: Linkage,
    /// Whether it is an `.entry`.
    pub kernel: bool,
    pub signature: Signature,
    /// Such as `.maxntid 256, 1, 1`.
    pub directives: Vec<Directive>,
    /// `None` for a declaration.
    pub body: Option<Vec<Statement>>,
}

#[derive(Debug, Default)]
pub struct Signature {
    pub results: Vec<Variable>,
    pub parameters: Vec<Variable>,
}

#[derive(Debug)]
pub struct Directive {
    /// Without its dot.
    pub name: Name,
    pub values: Vec<u32>,
}

/// A body is a flat list, in which `Open` and `Close` are balanced.
#[derive(Debug)]
pub enum Statement {
    Open,
    Close,
    Variable(Box<Variable>),
    Label(Name),
    /// `name: .branchtargets a, b;`, for `brx.idx`.
    BranchTargets(Name, Vec<Name>),
    /// `name: .callprototype …;` or `name: .calltargets …;`, for an indirect call.
    CallTargets(Name),
    /// `.loc`, which holds until the next one.
    Location {
        at: Position,
        inlined_at: Option<Position>,
    },
    Instruction(Instruction),
}

/// A place in a source file, which a [`File`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
pub struct Instruction {
    /// The line of the PTX text.
    pub line: u32,
    /// The predicate after `@`.
    pub guard: Option<Identifier>,
    /// With all its modifiers: `ld.global.v4.f32`.
    pub opcode: Name,
    pub operands: Box<[Operand]>,
}

/// A register, variable, function or label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identifier {
    pub name: Name,
    /// The `x` of `%tid.x`, or a video instruction's `b0`.
    pub selector: Option<Name>,
    /// Written after `!` or `-`.
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Integer(i64),
    /// `0f3F800000`, whose bits are kept exactly.
    Single(u32),
    Double(f64),
}

/// `base + offset`, or `base[index]`, which counts in the variable's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Option<Name>,
    pub offset: i64,
    pub in_elements: bool,
}

#[derive(Debug, PartialEq)]
pub enum Operand {
    Identifier(Identifier),
    Constant(Constant),
    /// `_`
    Sink,
    /// `table+8` or `table[2]`
    Offset(Address),
    /// `[%rd1+8]`
    Memory(Address),
    /// `{a, b}`
    Vector(Box<[Operand]>),
    /// `(a, b)` in a call
    List(Box<[Operand]>),
    /// `d|p`
    Pair(Box<[Operand; 2]>),
    /// `[texture, {x, y}]`
    Image(Box<[Operand]>),
}
