//! A function's statements, and the operands of its instructions.

use super::{Parser, Result};
use crate::lexer::Token;
use crate::{Address, Identifier, Instruction, Name, Operand, Position, Space, Statement};

impl Parser<'_> {
    pub(super) fn body(&mut self) -> Result<Vec<Statement>> {
        let mut body = Vec::new();
        loop {
            match self.token {
                Token::Symbol("{") => {
                    self.descend()?;
                    self.advance()?;
                    body.push(Statement::Open);
                }
                Token::Symbol("}") => {
                    self.depth -= 1;
                    self.advance()?;
                    body.push(Statement::Close);
                    if self.depth == 0 {
                        return Ok(body);
                    }
                }
                Token::Symbol(";") => self.advance()?,
                Token::Dotted("loc") => body.push(self.location()?),
                Token::Dotted("file") => self.file()?,
                Token::Dotted("pragma") => self.pragma()?,
                Token::Dotted(word) if word == "extern" || Space::from_spelling(word).is_some() => {
                    let linkage = self.linkage()?;
                    body.extend(self.variables(linkage)?.into_iter().map(Box::new).map(Statement::Variable));
                }
                Token::Word(_) | Token::Symbol("@") => body.push(self.label_or_instruction()?),
                _ => return self.expected("an instruction, a declaration or `}`"),
            }
        }
    }

    /// `.loc 1 20 5, function_name $L__info_string0, inlined_at 1 31 9`
    fn location(&mut self) -> Result<Statement> {
        self.advance()?;
        let (at, mut inlined_at) = (self.position()?, None);
        while self.eat(",")? {
            if self.eat_token(Token::Word("inlined_at"))? {
                inlined_at = Some(self.position()?);
            } else if self.eat_token(Token::Word("function_name"))? {
                self.advance()?;
                self.displacement()?;
            } else {
                return self.expected("`function_name` or `inlined_at`");
            }
        }
        Ok(Statement::Location { at, inlined_at })
    }

    fn position(&mut self) -> Result<Position> {
        Ok(Position { file: self.count()?, line: self.count()?, column: self.count()? })
    }

    fn label_or_instruction(&mut self) -> Result<Statement> {
        let line = self.span.line;
        let guard = if self.eat("@")? { Some(self.identifier()?) } else { None };
        let word = self.word()?;
        if guard.is_none() && self.eat(":")? {
            let label = self.module.names.intern(word);
            return self.labelled(label);
        }
        let mut spelling = String::with_capacity(64) + word;
        while let Token::Dotted(modifier) = self.token {
            spelling.extend([".", modifier]);
            self.advance()?;
        }
        let opcode = self.module.names.intern(&spelling);
        let operand = if word == "call" { Self::call_operand } else { Self::operand };
        let operands = self.until(";", operand)?.into();
        Ok(Statement::Instruction(Instruction { line, guard, opcode, operands }))
    }

    fn labelled(&mut self, label: Name) -> Result<Statement> {
        if self.eat_token(Token::Dotted("branchtargets"))? {
            return Ok(Statement::BranchTargets(label, self.until(";", Self::name)?));
        }
        if self.eat_token(Token::Dotted("calltargets"))? {
            self.until(";", Self::name)?;
        } else if self.eat_token(Token::Dotted("callprototype"))? {
            self.signature()?;
            self.directives()?;
        } else {
            return Ok(Statement::Label(label));
        }
        Ok(Statement::CallTargets(label))
    }

    /// Only in a call does a parenthesis open a list, and not a constant expression.
    fn call_operand(&mut self) -> Result<Operand> {
        if self.eat("(")? {
            Ok(Operand::List(self.until(")", Self::operand)?.into()))
        } else {
            self.operand()
        }
    }

    fn operand(&mut self) -> Result<Operand> {
        let first = self.single_operand()?;
        Ok(if self.eat("|")? { Operand::Pair(Box::new([first, self.single_operand()?])) } else { first })
    }

    fn single_operand(&mut self) -> Result<Operand> {
        if self.eat("{")? {
            return Ok(Operand::Vector(self.until("}", Self::operand)?.into()));
        }
        if self.eat("[")? {
            return self.bracketed();
        }
        if self.eat_token(Token::Word("_"))? {
            return Ok(Operand::Sink);
        }
        if !self.at_identifier()? {
            return self.constant().map(Operand::Constant);
        }
        let identifier = self.identifier()?;
        let base = Some(identifier.name);
        if self.eat("[")? {
            let offset = self.integer()?;
            self.expect("]")?;
            return Ok(Operand::Offset(Address { base, offset, in_elements: true }));
        }
        if self.at("+") || self.at("-") {
            return Ok(Operand::Offset(Address { base, offset: self.displacement()?, in_elements: false }));
        }
        Ok(Operand::Identifier(identifier))
    }

    /// What follows `[`: an address, or an image and its coordinates.
    fn bracketed(&mut self) -> Result<Operand> {
        let operands = self.until("]", Self::operand)?;
        Ok(Operand::Memory(match operands[..] {
            [Operand::Offset(address)] => address,
            [Operand::Identifier(Identifier { name, selector: None, negated: false })] => {
                Address { base: Some(name), offset: 0, in_elements: false }
            }
            [Operand::Constant(crate::Constant::Integer(offset))] => {
                Address { base: None, offset, in_elements: false }
            }
            [_, _, ..] => return Ok(Operand::Image(operands.into())),
            _ => return self.fail("an address is a name, a number or their sum"),
        }))
    }

    /// The `+8`, `+-8` or `-8` that may follow a name.
    pub(super) fn displacement(&mut self) -> Result<i64> {
        if self.at("+") || self.at("-") { self.integer() } else { Ok(0) }
    }

    pub(super) fn at_identifier(&self) -> Result<bool> {
        let token = if self.at("!") || self.at("-") { self.lexer.clone().next()?.0 } else { self.token };
        Ok(matches!(token, Token::Word(word) if word != "WARP_SZ"))
    }

    fn identifier(&mut self) -> Result<Identifier> {
        let negated = self.eat("!")? || self.eat("-")?;
        let name = self.name()?;
        let mut selector = None;
        if let Token::Dotted(word) = self.token {
            selector = Some(self.module.names.intern(word));
            self.advance()?;
        }
        Ok(Identifier { name, selector, negated })
    }
}
