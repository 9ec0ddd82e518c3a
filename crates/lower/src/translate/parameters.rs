//! Parameters. A kernel's lie in memory. A device function's are passed as values: each `.param`
//! variable is a row of registers, which `ld.param` and `st.param` cut and join. Only one whose
//! address is taken is moved into the frame.

use warploom_ir::{self as ir, Terminator, Type};
use warploom_ptx::{self as ptx, Address, Identifier, Operand, Space, Statement, Variable};

use super::{Binding, Translator, width};
use crate::build::Term;
use crate::error::{Result, invalid, unsupported};
use crate::link::identity;
use crate::program::Signature;

/// The largest argument or result of a call, in bytes.
const MAX_SIZE: u64 = 1 << 16;

fn word(parameter: &Variable) -> Type {
    if parameter.align >= 8 && parameter.size.is_multiple_of(8) { Type::B64 } else { Type::B32 }
}

/// The values that carry a parameter or a result.
pub fn words(parameter: &Variable) -> impl Iterator<Item = Type> {
    let count = parameter.size.min(MAX_SIZE).div_ceil(word(parameter).bytes().into());
    std::iter::repeat_n(word(parameter), count as usize)
}

/// The widest part that an access can be cut into without crossing from one word to the next.
fn piece(parameter: &Variable, offset: u64, ty: Type) -> Type {
    let fits =
        |piece: &Type| *piece <= ty.min(word(parameter)) && offset.is_multiple_of(piece.bytes().into());
    [Type::B64, Type::B32, Type::B16].into_iter().find(fits).unwrap_or(Type::B8)
}

impl<'b> Translator<'b> {
    pub(super) fn enter_function(&mut self, kernel: &Signature) -> Result {
        let ptx::Signature { parameters, results } = &self.source.signature;
        self.scopes.open();
        parameters.iter().chain(results).try_for_each(|parameter| self.bind(parameter))?;
        if self.source.kernel {
            for (parameter, layout) in parameters.iter().zip(&kernel.parameters) {
                let (name, &Variable { size, align, .. }) =
                    (self.names[parameter.name].to_owned(), parameter);
                let data =
                    ir::VariableData { name, space: ir::Space::Param, size, align, offset: layout.offset };
                self.state.variables.insert(identity(parameter), self.parts.kernel.variables.push(data));
            }
            return if results.is_empty() { Ok(()) } else { invalid("a kernel has no results") };
        }
        for parameter in parameters.iter().chain(results).filter(|parameter| parameter.space == Space::Param)
        {
            self.clear_parameter(parameter)?;
            if self.has_its_address_taken(parameter) {
                let size = parameter.size.next_multiple_of(4);
                let local = self.local(&self.names[parameter.name], size, parameter.align.max(4))?;
                self.state.variables.insert(identity(parameter), local);
            }
        }
        for parameter in parameters {
            let values: Vec<_> = words(parameter).map(|ty| self.b.parameter(self.b.block(), ty)).collect();
            self.unpack_into(parameter, 0, &values)?;
        }
        Ok(())
    }

    pub fn leave_function(&mut self) -> Result {
        let mut values = ir::Values::new();
        for result in &self.source.signature.results {
            values.extend(self.pack_from(result, 0, result)?.iter().map(|term| term.value));
        }
        self.terminate(Terminator::Return(values));
        Ok(())
    }

    fn has_its_address_taken(&self, parameter: &Variable) -> bool {
        self.source.body.iter().flatten().any(|statement| match statement {
            Statement::Instruction(ptx::Instruction { operands, .. }) => match operands.get(1) {
                Some(
                    &(Operand::Identifier(Identifier { name, .. })
                    | Operand::Offset(Address { base: Some(name), .. })),
                ) => name == parameter.name,
                _ => false,
            },
            _ => false,
        })
    }

    /// Starts a parameter as zeros, so that writing a part of a word does not read an undefined one.
    pub(super) fn clear_parameter(&mut self, parameter: &Variable) -> Result {
        if parameter.size > MAX_SIZE {
            return unsupported("an argument of more than 64 KiB is not supported");
        }
        for (index, ty) in (0..).zip(words(parameter)) {
            let register = self.register(parameter, index, ty);
            self.set(register, self.b.constant(ty, 0));
        }
        Ok(())
    }

    /// The `.param` variable that an address names, with the offset, unless that variable lies in memory.
    pub fn parameter_in_registers(&self, operand: &Operand) -> Option<(&'b Variable, u64)> {
        let Operand::Memory(Address { base, offset, .. }) = *operand else { return None };
        let Binding::Variable(variable, _) = self.lookup(base?)? else { return None };
        let in_registers =
            variable.space == Space::Param && !self.state.variables.contains_key(&identity(variable));
        in_registers.then_some((variable, offset as u64))
    }

    fn check_bounds(&self, parameter: &Variable, offset: u64, ty: Type) -> Result {
        if ty != Type::Pred && offset.saturating_add(ty.bytes().into()) <= parameter.size.next_multiple_of(4)
        {
            return Ok(());
        }
        invalid(format!("this reaches beyond `{}`", &self.names[parameter.name]))
    }

    pub fn read_parameter(&mut self, parameter: &Variable, offset: u64, ty: Type) -> Result<Term<'b>> {
        self.check_bounds(parameter, offset, ty)?;
        if self.state.variables.contains_key(&identity(parameter)) {
            return Ok(self.variable_address(parameter.name, parameter)?.offset(offset as i64).load(ty));
        }
        let (word, piece) = (word(parameter), piece(parameter, offset, ty));
        let read = |at: u64| {
            let register = self.register(parameter, at * 8 / u64::from(word.bits()), word);
            (self.get(register) >> (at * 8 % u64::from(word.bits()))).to(piece)
        };
        let pieces: Vec<_> =
            (offset..offset + u64::from(ty.bytes())).step_by(piece.bytes() as usize).map(read).collect();
        Ok(Term::pack(&pieces, ty))
    }

    pub fn write_parameter(&mut self, parameter: &Variable, offset: u64, value: Term<'b>) -> Result {
        self.check_bounds(parameter, offset, value.ty)?;
        if self.state.variables.contains_key(&identity(parameter)) {
            self.variable_address(parameter.name, parameter)?.offset(offset as i64).store(&[value]);
            return Ok(());
        }
        let (word, piece) = (word(parameter), piece(parameter, offset, value.ty));
        for (at, part) in (offset..).step_by(piece.bytes() as usize).zip(value.unpack(piece)) {
            let register = self.register(parameter, at * 8 / u64::from(word.bits()), word);
            let shift = at * 8 % u64::from(word.bits());
            let merged = self.get(register) & !(piece.mask() << shift) | part.to(word) << shift;
            self.set(register, merged);
        }
        Ok(())
    }

    /// The words that carry `variable` as `formal`.
    fn pack_from(&mut self, variable: &Variable, number: u32, formal: &Variable) -> Result<Vec<Term<'b>>> {
        if variable.space == Space::Param {
            let offsets = (0..).step_by(word(formal).bytes() as usize);
            return offsets
                .zip(words(formal))
                .map(|(at, ty)| self.read_parameter(variable, at, ty))
                .collect();
        }
        let register = self.register_as_word(variable, number, formal)?;
        Ok(vec![self.get(register).to(word(formal))])
    }

    fn unpack_into(&mut self, variable: &Variable, number: u32, values: &[Term<'b>]) -> Result {
        if variable.space == Space::Param {
            let mut placed = values.iter().zip(0..);
            return placed.try_for_each(|(&it, index)| {
                self.write_parameter(variable, index * u64::from(it.ty.bytes()), it)
            });
        }
        let (register, &[value]) = (self.register_as_word(variable, number, variable)?, values) else {
            return invalid("a register cannot hold this result");
        };
        self.set(register, value.to(width(variable.ty)));
        Ok(())
    }

    fn register_as_word(
        &mut self,
        variable: &Variable,
        number: u32,
        formal: &Variable,
    ) -> Result<crate::passes::Register> {
        let scalar = variable.space == Space::Register
            && variable.lanes == 1
            && (8..=64).contains(&variable.ty.bits());
        if !scalar || words(formal).count() != 1 {
            return invalid(format!(
                "`{}` must be a .param, or a register of 8 to 64 bits",
                &self.names[variable.name]
            ));
        }
        Ok(self.register(variable, u64::from(number) << 8, width(variable.ty)))
    }

    fn actual(&self, operand: &Operand) -> Result<(&'b Variable, u32)> {
        let name = super::operands::name(operand)?;
        match self.lookup(name) {
            Some(Binding::Variable(variable, number)) => Ok((variable, number)),
            _ => self.misnamed(name, "a register or a .param"),
        }
    }

    /// Whether these arguments or results of a call suit a function's.
    pub fn suit(&self, actuals: &[Operand], formals: &[Variable]) -> bool {
        let suits = |(actual, formal): (&Operand, &Variable)| {
            self.actual(actual)
                .ok()
                .is_none_or(|(variable, _)| variable.size.div_ceil(4) == formal.size.div_ceil(4))
        };
        actuals.len() == formals.len() && actuals.iter().zip(formals).all(suits)
    }

    /// The words of a call's arguments.
    pub fn arguments(&mut self, actuals: &[Operand], formals: &[Variable]) -> Result<Vec<Term<'b>>> {
        let mut values = Vec::new();
        for (actual, formal) in actuals.iter().zip(formals) {
            match actual {
                Operand::Constant(_) if words(formal).count() == 1 => {
                    values.push(self.read(actual, formal.ty)?.to(word(formal)))
                }
                _ => values
                    .extend(self.actual(actual).and_then(|(it, number)| self.pack_from(it, number, formal))?),
            }
        }
        Ok(values)
    }

    /// Hands out the words of a call's results, which `call` gives when told their types.
    pub fn results(
        &mut self,
        actuals: &[Operand],
        formals: &[Variable],
        call: impl FnOnce(&mut Self, &[Type]) -> Result<Vec<Term<'b>>>,
    ) -> Result {
        let types: Vec<_> = formals.iter().flat_map(words).collect();
        let mut values = call(self, &types)?.into_iter();
        for (actual, formal) in actuals.iter().zip(formals) {
            let own: Vec<_> = values.by_ref().take(words(formal).count()).collect();
            if *actual != Operand::Sink {
                self.actual(actual)
                    .and_then(|(variable, number)| self.unpack_into(variable, number, &own))?;
            }
        }
        Ok(())
    }
}
