//! Writes one LLVM function as text.
//!
//! Every value is an integer, a vector of integers or a pointer; float instructions cast on the way
//! in and out. Equal pure instructions are shared, and unused ones are not printed, so the emitter
//! can describe each register of each value without making clang read it all.

mod arithmetic;
mod memory;
mod print;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use smallvec::SmallVec;
use warploom_ir::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Int(u32),
    Float(u32),
    Pointer,
    Void,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    pub element: Element,
    /// `None` for a scalar.
    pub lanes: Option<u32>,
}

impl Ty {
    pub const POINTER: Self = Self { element: Element::Pointer, lanes: None };
    pub const VOID: Self = Self { element: Element::Void, lanes: None };

    pub const fn int(bits: u32) -> Self {
        Self { element: Element::Int(bits), lanes: None }
    }

    pub const fn of(ty: Type) -> Self {
        Self::int(ty.bits())
    }

    pub const fn times(self, lanes: u32) -> Self {
        Self { lanes: Some(lanes), ..self }
    }

    pub const fn scalar(self) -> Self {
        Self { lanes: None, ..self }
    }

    /// The same number of lanes of another element.
    pub const fn with(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub const fn bits(self) -> u32 {
        match self.element {
            Element::Int(bits) | Element::Float(bits) => bits,
            Element::Pointer | Element::Void => 64,
        }
    }

    pub fn count(self) -> u32 {
        self.lanes.unwrap_or(1)
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8) * self.count()
    }

    const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

/// A value of the function: a constant, an argument or an instruction's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Kind {
    /// One element for each lane.
    Constant(Rc<[u64]>),
    Argument(&'static str),
    /// In the text, `$1` stands for argument 1 with its type, and `#1` for it without.
    Instruction {
        text: String,
        args: SmallVec<[Reg; 3]>,
    },
    Phi(Vec<(Reg, u32)>),
}

struct Node {
    ty: Ty,
    kind: Kind,
    has_effect: bool,
    /// How many low bits are known to be zero, in every lane.
    zeros: u32,
}

#[derive(Default)]
struct BasicBlock {
    body: Vec<Reg>,
    terminator: Option<Reg>,
    loads: u32,
}

pub struct Function {
    nodes: Vec<Node>,
    blocks: Vec<BasicBlock>,
    current: Label,
    /// The pure values that dominate the current block.
    available: HashMap<(Ty, Kind), Reg>,
    /// Those of them that will stop doing so, in the order they were made.
    scoped: Vec<Reg>,
    declarations: BTreeSet<String>,
    /// Whether a predicate vector lives in an ordinary vector register, as before AVX-512.
    wide_masks: bool,
}

/// Marks which values were available at some point.
#[derive(Clone, Copy)]
pub struct Scope(usize);

impl Function {
    /// Its first block is for what is computed once; it must be ended last.
    pub const PROLOGUE: Label = Label(0);

    pub fn new(wide_masks: bool) -> Self {
        Self {
            nodes: Vec::new(),
            blocks: vec![BasicBlock::default()],
            current: Self::PROLOGUE,
            available: HashMap::new(),
            scoped: Vec::new(),
            declarations: BTreeSet::new(),
            wide_masks,
        }
    }

    fn node(&self, reg: Reg) -> &Node {
        &self.nodes[reg.0 as usize]
    }

    pub fn ty(&self, reg: Reg) -> Ty {
        self.node(reg).ty
    }

    pub fn zeros(&self, reg: Reg) -> u32 {
        self.node(reg).zeros
    }

    /// Records that the low bits of `reg` are zero.
    pub fn assume_zeros(&mut self, reg: Reg, zeros: u32) -> Reg {
        let node = &mut self.nodes[reg.0 as usize];
        node.zeros = node.zeros.max(zeros.min(node.ty.bits()));
        reg
    }

    fn add(&mut self, ty: Ty, kind: Kind, has_effect: bool) -> Reg {
        let (reg, placed) =
            (Reg(self.nodes.len() as u32), !matches!(kind, Kind::Constant(_) | Kind::Argument(_)));
        self.nodes.push(Node { ty, kind, has_effect, zeros: 0 });
        if placed {
            self.blocks[self.current.0 as usize].body.push(reg);
        }
        reg
    }

    fn shared(&mut self, ty: Ty, kind: Kind) -> Reg {
        let key = (ty, kind);
        if let Some(&known) = self.available.get(&key) {
            return known;
        }
        let reg = self.add(ty, key.1.clone(), false);
        if matches!(key.1, Kind::Instruction { .. }) && self.current != Self::PROLOGUE {
            self.scoped.push(reg);
        }
        self.available.insert(key, reg);
        reg
    }

    pub fn argument(&mut self, name: &'static str, ty: Ty) -> Reg {
        self.shared(ty, Kind::Argument(name))
    }

    pub fn constants(&mut self, ty: Ty, elements: impl IntoIterator<Item = u64>) -> Reg {
        let elements: Rc<[u64]> = elements.into_iter().map(|bits| bits & ty.mask()).collect();
        let zeros = elements.iter().fold(0, |all, bits| all | bits).trailing_zeros();
        let reg = self.shared(ty, Kind::Constant(elements));
        self.assume_zeros(reg, zeros)
    }

    /// The same constant in every lane.
    pub fn constant(&mut self, ty: Ty, bits: u64) -> Reg {
        self.constants(ty, (0..ty.count()).map(|_| bits))
    }

    pub fn elements(&self, reg: Reg) -> Option<Rc<[u64]>> {
        match &self.node(reg).kind {
            Kind::Constant(elements) => Some(elements.clone()),
            _ => None,
        }
    }

    /// The constant that all lanes hold, if there is one.
    pub fn known(&self, reg: Reg) -> Option<u64> {
        self.elements(reg).and_then(|all| all.iter().all(|&bits| bits == all[0]).then_some(all[0]))
    }

    pub fn pure(&mut self, ty: Ty, text: impl Into<String>, args: &[Reg]) -> Reg {
        self.shared(ty, Kind::Instruction { text: text.into(), args: args.into() })
    }

    /// An instruction that keeps its place but may be dropped if unused, such as a load.
    pub fn ordered(&mut self, ty: Ty, text: impl Into<String>, args: &[Reg]) -> Reg {
        self.add(ty, Kind::Instruction { text: text.into(), args: args.into() }, false)
    }

    pub fn effect(&mut self, ty: Ty, text: impl Into<String>, args: &[Reg]) -> Reg {
        self.add(ty, Kind::Instruction { text: text.into(), args: args.into() }, true)
    }

    /// Declares `llvm.{name}`, and gives the text of a call.
    fn intrinsic(&mut self, ty: Ty, name: &str, args: &[Reg]) -> String {
        let types: Vec<String> = args.iter().map(|&arg| self.ty(arg).to_string()).collect();
        self.declarations.insert(format!("declare {ty} @llvm.{name}({})", types.join(", ")));
        let operands: Vec<String> = (0..args.len()).map(|index| format!("${index}")).collect();
        format!("call {ty} @llvm.{name}({})", operands.join(", "))
    }

    /// Runs `build` at the end of the prologue, whose values are available everywhere. It may only
    /// make instructions that are made nowhere else.
    pub fn in_prologue<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.current, Self::PROLOGUE);
        let built = build(self);
        self.current = current;
        built
    }

    fn key(&self, reg: Reg) -> (Ty, Kind) {
        (self.ty(reg), self.node(reg).kind.clone())
    }

    pub fn scope(&self) -> Scope {
        Scope(self.scoped.len())
    }

    /// Forgets the values made since `scope`, as they do not dominate what follows.
    pub fn leave(&mut self, scope: Scope) {
        for reg in self.scoped.split_off(scope.0) {
            self.available.remove(&self.key(reg));
        }
    }

    pub fn label(&mut self) -> Label {
        self.blocks.push(BasicBlock::default());
        Label(self.blocks.len() as u32 - 1)
    }

    pub fn here(&self) -> Label {
        self.current
    }

    pub fn move_to(&mut self, label: Label) {
        self.current = label;
    }

    fn terminate(&mut self, text: String, args: &[Reg]) {
        self.effect(Ty::VOID, text, args);
        let block = &mut self.blocks[self.current.0 as usize];
        block.terminator = block.body.pop();
    }

    pub fn jump(&mut self, to: Label) {
        self.terminate(format!("br label %b{}", to.0), &[]);
    }

    /// With `likely`, the first target is by far the commoner.
    pub fn branch(&mut self, condition: Reg, [yes, no]: [Label; 2], likely: bool) {
        let weights = if likely { ", !prof !0" } else { "" };
        self.terminate(format!("br $0, label %b{}, label %b{}{weights}", yes.0, no.0), &[condition]);
    }

    pub fn finish_with(&mut self, status: Reg) {
        self.terminate("ret $0".into(), &[status]);
    }

    /// Must come before the block's other instructions.
    pub fn phi(&mut self, incoming: &[(Reg, Label)]) -> Reg {
        let phi = self.add(self.ty(incoming[0].0), Kind::Phi(Vec::new()), false);
        incoming.iter().for_each(|&(reg, from)| self.add_incoming(phi, reg, from));
        phi
    }

    pub fn add_incoming(&mut self, phi: Reg, reg: Reg, from: Label) {
        if let Kind::Phi(incoming) = &mut self.nodes[phi.0 as usize].kind {
            incoming.push((reg, from.0));
        }
    }
}
