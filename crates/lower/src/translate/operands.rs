//! Reads and writes operands. A register may be wider than the instruction's type: it is cut when
//! read, and filled by extension when written.

use smallvec::SmallVec;
use warploom_ir::{self as ir, Access, Op, Space, Type};
use warploom_ptx::{self as ptx, Address, Identifier, Name, Operand};

use super::{Binding, Translator};
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::link::identity;
use crate::opcodes::Instruction;
use crate::passes::Register;

/// The IR's type for a PTX type. A `.b128` is two of these.
pub fn width(ty: ptx::Type) -> Type {
    match ty.bits() {
        1 => Type::Pred,
        8 => Type::B8,
        16 => Type::B16,
        32 => Type::B32,
        _ => Type::B64,
    }
}

pub(super) fn name(operand: &Operand) -> Result<Name> {
    match *operand {
        Operand::Identifier(Identifier { name, selector: None, negated: false }) => Ok(name),
        _ => invalid("expected a name"),
    }
}

/// A place in memory.
#[derive(Clone, Copy)]
pub struct Pointer<'b> {
    pub base: Term<'b>,
    pub access: Access,
}

impl<'b> Pointer<'b> {
    pub fn new(space: Space, base: Term<'b>) -> Self {
        Self { base: base.to(space.address_type()), access: Access::plain(space, 0) }
    }

    pub fn offset(self, bytes: i64) -> Self {
        match i32::try_from(bytes).ok().and_then(|bytes| bytes.checked_add(self.access.offset)) {
            Some(offset) => Self { access: Access { offset, ..self.access }, ..self },
            None => Self { base: self.base + bytes, ..self },
        }
    }

    /// So many bytes further, where the number is not negative.
    pub fn plus(self, bytes: Term<'b>) -> Self {
        Self { base: self.base + bytes.to(self.base.ty), ..self }
    }

    pub fn address(self) -> Term<'b> {
        self.base + self.access.offset
    }

    pub fn load_vector(self, ty: Type, count: usize) -> Vec<Term<'b>> {
        self.base.builder.effect(Op::Load(self.access), &[self.base], &vec![ty; count])
    }

    pub fn load(self, ty: Type) -> Term<'b> {
        self.load_vector(ty, 1)[0]
    }

    pub fn store(self, values: &[Term<'b>]) {
        self.base.builder.effect(Op::Store(self.access), &[&[self.base], values].concat(), &[]);
    }

    pub fn atomic(self, op: ir::AtomicOp, operands: &[Term<'b>]) -> Term<'b> {
        let args = [&[self.base], operands].concat();
        self.base.builder.effect(Op::Atomic(op, self.access), &args, &[operands[0].ty])[0]
    }
}

impl<'b> Translator<'b> {
    /// The operands after the first, which must be `N` in number, all as `ty`.
    pub fn sources<const N: usize>(&mut self, i: &Instruction, ty: ptx::Type) -> Result<[Term<'b>; N]> {
        self.mixed_sources(i, [ty; N])
    }

    /// The operands after the first, each as its own type.
    pub fn mixed_sources<const N: usize>(
        &mut self,
        i: &Instruction,
        types: [ptx::Type; N],
    ) -> Result<[Term<'b>; N]> {
        i.expect_operands(N + 1)?;
        let mut terms = [self.b.truth(false); N];
        for (index, ty) in types.into_iter().enumerate() {
            terms[index] = self.read(&i.operands[index + 1], ty)?;
        }
        Ok(terms)
    }

    pub fn read(&mut self, operand: &Operand, ty: ptx::Type) -> Result<Term<'b>> {
        let wanted = width(ty);
        let value = match *operand {
            Operand::Constant(constant) => match constant.bits(ty) {
                Some(bits) => {
                    self.b.constant(wanted, if wanted == Type::Pred { (bits != 0).into() } else { bits })
                }
                None => return invalid(format!("a float cannot stand for a {ty}")),
            },
            Operand::Identifier(identifier) => self.identifier(identifier, wanted)?,
            Operand::Offset(address) => {
                self.locate(address, Space::Generic)?.address().to(wanted.max(Type::B8))
            }
            // Triton writes even a single register in braces.
            Operand::Vector(ref only) if only.len() == 1 => self.read(&only[0], ty)?,
            _ => return invalid("expected a register or a constant"),
        };
        if value.ty < wanted || (value.ty == Type::Pred) != (wanted == Type::Pred) {
            return invalid(format!("a .{} register cannot stand for a {ty}", value.ty));
        }
        Ok(value.to(wanted))
    }

    fn identifier(&mut self, identifier: Identifier, wanted: Type) -> Result<Term<'b>> {
        let Identifier { name, selector, negated } = identifier;
        let value = match self.lookup(name) {
            Some(Binding::Variable(variable, _)) if variable.space != ptx::Space::Register => {
                self.variable_address(name, variable)?.base.to(wanted.max(Type::B32))
            }
            Some(Binding::Function(function)) => self.b.constant(Type::B64, function.address()),
            Some(_) => self.scalar(identifier).map(|register| self.get(register))?,
            None => match self.special(&self.names[name], selector.map(|axis| &self.names[axis]))? {
                Some(value) => value.to(wanted.max(Type::B8)),
                None => return self.misnamed(name, "a register"),
            },
        };
        match (negated, value.ty) {
            (false, _) => Ok(value),
            (true, Type::Pred) => Ok(!value),
            (true, _) => invalid("only a predicate can be negated here"),
        }
    }

    /// One register, or the several of a vector or a `.b128`.
    fn registers(
        &mut self,
        Identifier { name, selector, .. }: Identifier,
    ) -> Result<SmallVec<[Register; 4]>> {
        let Some(Binding::Variable(variable @ ptx::Variable { space: ptx::Space::Register, .. }, number)) =
            self.lookup(name)
        else {
            return self.misnamed(name, "a register");
        };
        let mut lanes = 0..variable.lanes * variable.ty.bits().div_ceil(64);
        if let Some(selector) = selector.map(|selector| &self.names[selector]) {
            let named = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&known| known == selector);
            match named.map(|position| position as u32 % 4).filter(|lane| lanes.contains(lane)) {
                Some(lane) => lanes = lane..lane + 1,
                None => return invalid(format!("`{}` has no part `.{selector}`", &self.names[name])),
            }
        }
        Ok(lanes
            .map(|lane| self.register(variable, u64::from(number) << 8 | u64::from(lane), width(variable.ty)))
            .collect())
    }

    fn scalar(&mut self, identifier: Identifier) -> Result<Register> {
        match self.registers(identifier)?[..] {
            [register] => Ok(register),
            _ => self.misnamed(identifier.name, "a scalar register"),
        }
    }

    /// The width of the register that an operand names, if it names one.
    pub fn register_type(&mut self, operand: &Operand) -> Option<Type> {
        let Operand::Identifier(identifier) = *operand else { return None };
        self.scalar(identifier).ok().map(|register| self.state.traffic.types[register])
    }

    /// `count` values: a list in braces, a vector register, or a lone scalar.
    pub fn read_vector(&mut self, operand: &Operand, ty: ptx::Type, count: usize) -> Result<Vec<Term<'b>>> {
        match operand {
            Operand::Vector(elements) if elements.len() == count => {
                elements.iter().map(|it| self.read(it, ty)).collect()
            }
            Operand::Identifier(identifier) if count > 1 => {
                let registers = self.vector_register(*identifier, width(ty), count)?;
                Ok(registers.into_iter().map(|register| self.get(register).to(width(ty))).collect())
            }
            _ if count == 1 => Ok(vec![self.read(operand, ty)?]),
            _ => invalid(format!("expected a vector of {count}")),
        }
    }

    fn vector_register(
        &mut self,
        identifier: Identifier,
        ty: Type,
        count: usize,
    ) -> Result<SmallVec<[Register; 4]>> {
        let registers = self.registers(identifier)?;
        if registers.len() == count && self.state.traffic.types[registers[0]] >= ty {
            return Ok(registers);
        }
        self.misnamed(identifier.name, &format!("a vector of {count} .{ty}"))
    }

    pub fn write(&mut self, operand: &Operand, value: Term<'b>) -> Result {
        self.write_vector(operand, &[value], false)
    }

    /// Writes `d` and, if the operand is `d|p`, `p`.
    pub fn write_pair(&mut self, operand: &Operand, first: Term<'b>, second: Term<'b>) -> Result {
        let Operand::Pair(pair) = operand else { return self.write(operand, first) };
        self.write(&pair[0], first).and_then(|()| self.write(&pair[1], second))
    }

    pub fn write_vector(&mut self, operand: &Operand, values: &[Term<'b>], signed: bool) -> Result {
        match operand {
            Operand::Sink => Ok(()),
            Operand::Vector(elements) if elements.len() == values.len() => elements
                .iter()
                .zip(values)
                .try_for_each(|(element, &value)| self.write_vector(element, &[value], signed)),
            Operand::Identifier(identifier @ Identifier { negated: false, .. }) => {
                let registers = self.registers(*identifier)?;
                let (held, given) = (self.state.traffic.types[registers[0]], values[0].ty);
                if registers.len() != values.len()
                    || held < given
                    || (held == Type::Pred) != (given == Type::Pred)
                {
                    return self
                        .misnamed(identifier.name, &format!("a place for {} × .{given}", values.len()));
                }
                registers
                    .into_iter()
                    .zip(values)
                    .for_each(|(it, value)| self.set(it, value.resize(held, signed)));
                Ok(())
            }
            _ => invalid(format!("expected a place for {} results", values.len())),
        }
    }

    /// The place that an operand in brackets names. A variable lies in its own space, whatever `space` is.
    pub fn pointer(&mut self, operand: &Operand, space: Space) -> Result<Pointer<'b>> {
        match *operand {
            Operand::Memory(address) | Operand::Offset(address) => self.locate(address, space),
            _ => invalid("expected an address in brackets"),
        }
    }

    pub fn locate(&mut self, address: Address, space: Space) -> Result<Pointer<'b>> {
        let Some(name) = address.base else {
            return Ok(Pointer::new(space, self.b.constant(Type::B64, address.offset as u64)));
        };
        let (pointer, element) = match self.lookup(name) {
            Some(Binding::Variable(variable, _)) if variable.space != ptx::Space::Register => {
                (self.variable_address(name, variable)?, variable.ty.bytes() * variable.lanes)
            }
            _ => {
                let base = self.identifier(Identifier { name, selector: None, negated: false }, Type::B64)?;
                (Pointer::new(space, base), 1)
            }
        };
        Ok(pointer.offset(address.offset.wrapping_mul(if address.in_elements { element.into() } else { 1 })))
    }

    pub(super) fn variable_address(
        &mut self,
        name: Name,
        declaration: &ptx::Variable,
    ) -> Result<Pointer<'b>> {
        let name = &self.names[name];
        let variable = match (declaration.space, self.state.variables.get(&identity(declaration))) {
            (_, Some(&known)) => known,
            (ptx::Space::Param, _) => {
                return invalid(format!("`{name}` belongs to a call, and has no address"));
            }
            (ptx::Space::Local, _) => {
                let local = self.local(name, declaration.size, declaration.align)?;
                *self.state.variables.entry(identity(declaration)).or_insert(local)
            }
            _ => self.parts.variable(self.program, name, declaration)?,
        };
        let space = self.parts.kernel.variables[variable].space;
        Ok(Pointer::new(space, self.b.pure(Op::Address(variable), &[], space.address_type())))
    }
}
