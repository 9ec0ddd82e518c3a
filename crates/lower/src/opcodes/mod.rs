//! Finds the row of the table that takes an instruction.

#[cfg(test)]
mod coverage;
#[cfg(test)]
mod support_page;
mod table;

use smallvec::SmallVec;
pub use table::rows;
use warploom_ptx::{Kind, Operand, Type};

use crate::build::Term;
use crate::error::{Result, invalid, unsupported};
use crate::translate::Translator;

#[derive(Clone, Copy)]
pub enum Expansion {
    /// Pure, and gives the value for the first operand.
    Value(for<'b> fn(&mut Translator<'b>, &Instruction) -> Result<Term<'b>>),
    /// Pure, and writes its own results.
    Pure(fn(&mut Translator, &Instruction) -> Result),
    Effect(fn(&mut Translator, &Instruction) -> Result),
    Branch,
}

/// Instructions that share their modifiers and their expansion.
pub struct Row {
    /// Such as `add sub` or `cp.async.wait_all`. The words after the first may come in any order.
    pub names: &'static str,
    /// Lists of the modifiers that may follow.
    pub modifiers: &'static [&'static str],
    pub expansion: Expansion,
}

impl Row {
    fn allows(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|list| list.split(' ').any(|allowed| allowed == modifier))
    }
}

/// An opcode with its modifiers.
pub struct Opcode<'m> {
    pub name: &'m str,
    pub modifiers: Vec<&'m str>,
    types: SmallVec<[Type; 4]>,
    pub row: &'static Row,
}

impl<'m> Opcode<'m> {
    pub fn find(spelling: &'m str) -> Result<Self> {
        let mut words = spelling.split('.');
        let (name, modifiers) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
        let mut known = table::LACKING.split(' ').any(|lacking| lacking == name);
        for (row, full_name) in rows().flat_map(|row| row.names.split(' ').map(move |it| (row, it))) {
            if full_name.split('.').next() != Some(name) {
                continue;
            }
            known = true;
            let required = || full_name.split('.').skip(1);
            if required().all(|word| modifiers.contains(&word))
                && modifiers.iter().all(|&word| row.allows(word) || required().any(|it| it == word))
            {
                let types = modifiers.iter().filter_map(|word| Type::from_spelling(word)).collect();
                return Ok(Self { name, modifiers, types, row });
            }
        }
        if known {
            unsupported("this instruction is not supported")
        } else {
            invalid("PTX has no such instruction")
        }
    }

    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    /// What goes with the first of the modifiers that the opcode has.
    pub fn choose<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(modifier, _)| self.has(modifier)).map(|&(_, meaning)| meaning)
    }

    /// Like [`Self::choose`], where one of them is needed.
    pub fn require<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let names =
            || choices.iter().map(|(modifier, _)| format!(".{modifier}")).collect::<Vec<_>>().join(" ");
        self.choose(choices).map_or_else(|| invalid(format!("expected one of {}", names())), Ok)
    }

    pub fn types<const N: usize>(&self) -> Result<[Type; N]> {
        self.types[..]
            .try_into()
            .or_else(|_| invalid(format!("expected {N} types, found {}", self.types.len())))
    }

    pub fn ty(&self) -> Result<Type> {
        self.types().map(|[ty]| ty)
    }

    /// Whether the last type is a signed integer.
    pub fn signed(&self) -> bool {
        self.types.last().is_some_and(|ty| ty.kind() == Kind::Signed)
    }
}

pub struct Instruction<'i> {
    pub opcode: &'i Opcode<'i>,
    pub operands: &'i [Operand],
}

impl<'i> std::ops::Deref for Instruction<'i> {
    type Target = Opcode<'i>;

    fn deref(&self) -> &Opcode<'i> {
        self.opcode
    }
}

impl<'i> Instruction<'i> {
    pub fn expect_operands(&self, count: usize) -> Result {
        let found = self.operands.len();
        if found == count { Ok(()) } else { invalid(format!("expected {count} operands, found {found}")) }
    }

    pub fn operands<const N: usize>(&self) -> Result<[&'i Operand; N]> {
        self.expect_operands(N).map(|()| std::array::from_fn(|index| &self.operands[index]))
    }

    pub fn operand(&self, index: usize) -> Result<&'i Operand> {
        self.operands.get(index).map_or_else(|| invalid("an operand is missing"), Ok)
    }

    /// The instruction without its last operand, if `modifier` says that it has one more than usual.
    pub fn without_operand_for(&self, modifier: &str) -> Self {
        let count = self.operands.len().saturating_sub(self.has(modifier).into());
        Self { opcode: self.opcode, operands: &self.operands[..count] }
    }
}
