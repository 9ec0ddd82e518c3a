//! Resolves the names at module scope. A private symbol stays in its module; every other name
//! means its strongest definition in any module.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use warploom_ptx::{Function, Kind, Linkage, Module, Name, Operand, Space, Statement, Variable};

use crate::error::{Result, invalid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionRef {
    pub module: usize,
    index: usize,
}

impl FunctionRef {
    /// What a pointer to the function holds. It is only ever compared, but C++ wants it even.
    pub fn address(self) -> u64 {
        (self.module as u64) << 32 | (self.index as u64 + 1) << 4
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableRef {
    module: usize,
    index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Function(FunctionRef),
    Variable(VariableRef),
}

/// Tells declarations apart, whatever their names and scopes.
pub fn identity(declaration: &Variable) -> usize {
    std::ptr::from_ref(declaration).addr()
}

/// A symbol with its rank: 0 for a mere declaration, 1 for a weak definition and 2 for a firm one.
type Ranked = (u8, Symbol);

pub struct Linked {
    pub modules: Vec<Module>,
    symbols: Vec<FxHashMap<Name, Ranked>>,
    address_taken: OnceLock<BTreeSet<FunctionRef>>,
}

impl Linked {
    pub fn new(modules: Vec<Module>) -> Result<Self> {
        let mut symbols = vec![FxHashMap::<Name, Ranked>::default(); modules.len()];
        let mut exports = FxHashMap::<&str, Ranked>::default();
        for (index, module) in modules.iter().enumerate() {
            for (name, line, linkage, ranked) in declarations(index, module) {
                let mut twice = prefer(symbols[index].entry(name).or_insert(ranked), ranked);
                if linkage != Linkage::Private {
                    twice |= prefer(exports.entry(&module.names[name]).or_insert(ranked), ranked);
                }
                if twice {
                    return invalid(format!("PTX line {line}: `{}` is defined twice", &module.names[name]));
                }
            }
        }
        for (module, symbols) in modules.iter().zip(&mut symbols) {
            for &(alias, function) in &module.aliases {
                symbols.extend(symbols.get(&function).map(|&ranked| (alias, ranked)));
            }
            for (&name, own) in symbols.iter_mut().filter(|(_, (rank, _))| *rank < 2) {
                *own =
                    exports.get(&module.names[name]).copied().filter(|(rank, _)| *rank > 0).unwrap_or(*own);
            }
        }
        Ok(Self { modules, symbols, address_taken: OnceLock::new() })
    }

    pub fn symbol(&self, module: usize, name: Name) -> Option<Symbol> {
        self.symbols[module].get(&name).map(|&(_, symbol)| symbol)
    }

    pub fn function(&self, function: FunctionRef) -> &Function {
        &self.modules[function.module].functions[function.index]
    }

    pub fn function_name(&self, function: FunctionRef) -> &str {
        &self.modules[function.module].names[self.function(function).name]
    }

    pub fn variable(&self, variable: VariableRef) -> &Variable {
        &self.modules[variable.module].variables[variable.index]
    }

    /// The definitions that won their names.
    fn winners(&self) -> impl Iterator<Item = Symbol> {
        let all = self.modules.iter().enumerate().flat_map(|(index, module)| {
            declarations(index, module).map(move |(name, _, _, ranked)| (index, name, ranked))
        });
        all.filter(|&(module, name, ranked)| ranked.0 > 0 && self.symbols[module][&name] == ranked)
            .map(|(_, _, (_, symbol))| symbol)
    }

    fn functions(&self) -> impl Iterator<Item = FunctionRef> {
        self.winners().filter_map(|symbol| if let Symbol::Function(it) = symbol { Some(it) } else { None })
    }

    pub fn kernels(&self) -> impl Iterator<Item = FunctionRef> {
        self.functions().filter(|&function| self.function(function).kernel)
    }

    fn statements(&self) -> impl Iterator<Item = (usize, &Statement)> {
        self.functions().flat_map(|at| self.function(at).body.iter().flatten().map(move |it| (at.module, it)))
    }

    /// Every variable in global or constant memory with its module, those inside functions last.
    pub fn globals(&self) -> impl Iterator<Item = (usize, &Variable)> {
        let outer = self.winners().filter_map(|symbol| match symbol {
            Symbol::Variable(variable) => Some((variable.module, self.variable(variable))),
            Symbol::Function(_) => None,
        });
        let inner = self.statements().filter_map(|(module, statement)| match statement {
            Statement::Variable(variable) if variable.linkage != Linkage::Extern => {
                Some((module, &**variable))
            }
            _ => None,
        });
        let in_memory =
            |it: &Variable| matches!(it.space, Space::Global | Space::Const) && it.ty.kind() != Kind::Opaque;
        outer.chain(inner).filter(move |(_, variable)| in_memory(variable))
    }

    /// The functions that an indirect call can reach: those named anywhere but in a call.
    pub fn address_taken(&self) -> &BTreeSet<FunctionRef> {
        self.address_taken.get_or_init(|| {
            let stored = self.globals().flat_map(|(module, variable)| {
                variable.initialiser.addresses.iter().map(move |address| (module, address.symbol))
            });
            let moved = self.statements().flat_map(|(module, statement)| {
                let operands = match statement {
                    Statement::Instruction(it)
                        if !self.modules[module].names[it.opcode].starts_with("call") =>
                    {
                        &*it.operands
                    }
                    _ => &[],
                };
                let name = |operand: &Operand| {
                    if let Operand::Identifier(it) = operand { Some(it.name) } else { None }
                };
                operands.iter().filter_map(name).map(move |name| (module, name))
            });
            let symbols = stored.chain(moved).filter_map(|(module, name)| self.symbol(module, name));
            symbols
                .filter_map(|symbol| if let Symbol::Function(it) = symbol { Some(it) } else { None })
                .collect()
        })
    }
}

/// Keeps the stronger of two symbols of one name, and says whether both are firm definitions.
fn prefer(held: &mut Ranked, new: Ranked) -> bool {
    let twice = held.0 == 2 && new.0 == 2 && held.1 != new.1;
    if new.0 > held.0 {
        *held = new;
    }
    twice
}

/// Each declaration's name, line, linkage and symbol.
fn declarations(module: usize, text: &Module) -> impl Iterator<Item = (Name, u32, Linkage, Ranked)> {
    let rank = |linkage, defined: bool| u8::from(defined) * if linkage == Linkage::Weak { 1 } else { 2 };
    let variables = text.variables.iter().enumerate().map(move |(index, it)| {
        let symbol = Symbol::Variable(VariableRef { module, index });
        (it.name, it.line, it.linkage, (rank(it.linkage, it.linkage != Linkage::Extern), symbol))
    });
    let functions = text.functions.iter().enumerate().map(move |(index, it)| {
        let symbol = Symbol::Function(FunctionRef { module, index });
        (it.name, it.line, it.linkage, (rank(it.linkage, it.body.is_some()), symbol))
    });
    variables.chain(functions)
}
