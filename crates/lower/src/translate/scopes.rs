//! What a name means at each point of a function. Braces nest, and inline assembly counts on it:
//! the same register or label may be declared in many scopes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warploom_ir::BasicBlock;
use warploom_ptx::{Linkage, Name, Space, Statement, Variable};

use super::Translator;
use crate::error::{Result, invalid};
use crate::link::{FunctionRef, Symbol};

#[derive(Clone, Copy)]
pub enum Binding<'b> {
    /// With its number, if declared as `%r<9>`.
    Variable(&'b Variable, u32),
    Function(FunctionRef),
    Label(BasicBlock),
    BranchTargets(&'b [Name]),
}

/// A name, and whether it is the stem of numbered registers.
type Key = (Name, bool);

#[derive(Default)]
pub struct Scopes<'b> {
    /// The meanings of each name, innermost last, each with its depth.
    bindings: FxHashMap<Key, SmallVec<[(usize, Binding<'b>); 1]>>,
    /// The names that each open scope declares.
    open: Vec<Vec<Key>>,
}

impl<'b> Scopes<'b> {
    pub fn open(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn close(&mut self) {
        for key in self.open.pop().unwrap_or_default() {
            self.bindings.get_mut(&key).and_then(SmallVec::pop);
        }
    }

    /// Says whether the name was new to the innermost scope.
    fn bind(&mut self, key: Key, binding: Binding<'b>) -> bool {
        let (depth, meanings) = (self.open.len(), self.bindings.entry(key).or_default());
        let new = meanings.last().is_none_or(|&(other, _)| other < depth);
        meanings.push((depth, binding));
        self.open[depth - 1].push(key);
        new
    }
}

/// The labels of each scope, in the order in which the scopes open: a label is seen before its place.
pub fn labels(body: &[Statement]) -> Vec<Vec<&Statement>> {
    let (mut scopes, mut open) = (Vec::<Vec<_>>::new(), Vec::new());
    for statement in body {
        match statement {
            Statement::Open => {
                open.push(scopes.len());
                scopes.push(Vec::new());
            }
            Statement::Close => drop(open.pop()),
            Statement::Label(_) | Statement::BranchTargets(..) => {
                scopes[open[open.len() - 1]].push(statement)
            }
            _ => {}
        }
    }
    scopes
}

impl<'b> Translator<'b> {
    pub(super) fn open_scope(&mut self, labels: &[&'b Statement]) -> Result {
        self.scopes.open();
        for label in labels {
            let (name, binding) = match label {
                Statement::Label(name) => (*name, Binding::Label(self.b.new_block())),
                Statement::BranchTargets(name, targets) => (*name, Binding::BranchTargets(targets)),
                _ => continue,
            };
            if !self.scopes.bind((name, false), binding) {
                let (line, name) = (self.source.line, &self.names[name]);
                return invalid(format!(
                    "PTX line {line}: this function has the label `{name}` twice in one scope"
                ));
            }
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, variable: &'b Variable) -> Result {
        if self.scopes.bind((variable.name, variable.count.is_some()), Binding::Variable(variable, 0)) {
            return Ok(());
        }
        invalid(format!("`{}` is declared twice in one scope", &self.names[variable.name]))
    }

    pub(super) fn declare(&mut self, variable: &'b Variable) -> Result {
        match variable.space {
            Space::Global | Space::Const if variable.linkage == Linkage::Extern => Ok(()),
            Space::Param => self.bind(variable).and_then(|()| self.clear_parameter(variable)),
            _ => self.bind(variable),
        }
    }

    pub fn lookup(&self, name: Name) -> Option<Binding<'b>> {
        let meanings = |key| self.scopes.bindings.get(&key).into_iter().flatten().copied();
        let mut innermost = meanings((name, false)).last();
        let spelling = &self.names[name];
        let digits = spelling.bytes().rev().take(10).take_while(u8::is_ascii_digit).count();
        for (stem, number) in (spelling.len() - digits..spelling.len()).map(|cut| spelling.split_at(cut)) {
            let (Some(stem), Ok(number)) = (self.names.find(stem), number.parse()) else { continue };
            for (depth, binding) in meanings((stem, true)) {
                if let Binding::Variable(variable, _) = binding
                    && Some(number) < variable.count
                    && innermost.is_none_or(|(other, _)| other < depth)
                {
                    innermost = Some((depth, Binding::Variable(variable, number)));
                }
            }
        }
        let linked = &self.program.linked;
        innermost.map(|(_, binding)| binding).or_else(|| match linked.symbol(self.module, name)? {
            Symbol::Function(function) => Some(Binding::Function(function)),
            Symbol::Variable(variable) => Some(Binding::Variable(linked.variable(variable), 0)),
        })
    }

    /// The complaint for a name that is not `what` it should be.
    pub fn misnamed<T>(&self, name: Name, what: &str) -> Result<T> {
        let fault = if self.lookup(name).is_some() { what } else { "declared" };
        invalid(format!("`{}` is not {fault}", &self.names[name]))
    }

    pub fn label(&self, name: Name) -> Result<BasicBlock> {
        if let Some(Binding::Label(block)) = self.lookup(name) {
            Ok(block)
        } else {
            self.misnamed(name, "a label")
        }
    }
}
