//! Parses the text form, a line at a time. It leaves all but the syntax to the verifier.

use std::str::FromStr;

use super::mnemonic;
use crate::{
    BasicBlockData, Edge, EntityRef, Function, Inst, Kernel, Location, Op, PrimaryMap, Space, Terminator,
    Type, Value, Values, VariableData,
};

/// Keeps a mistyped number from asking for gigabytes.
const MOST_ENTITIES: usize = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: expected {expected}, found {found}")]
pub struct ParseError {
    pub line: usize,
    expected: String,
    found: String,
}

type Result<T> = std::result::Result<T, ParseError>;

impl FromStr for Kernel {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { lines: text.lines(), line: 0, rest: "" };
        parser.next_line()?;
        parser.kernel()
    }
}

struct Parser<'a> {
    lines: std::str::Lines<'a>,
    line: usize,
    /// What is left of the current line, without leading space.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn kernel(&mut self) -> Result<Kernel> {
        let mut kernel = Kernel {
            name: self.expect("kernel")?.string()?,
            entry: self.expect("entry")?.entity("fn")?,
            shared_size: self.expect("shared")?.number()?,
            parameter_size: self.expect("parameters")?.number()?,
            functions: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            files: PrimaryMap::new(),
        };
        while self.next_line()? {
            if self.rest.starts_with("file") {
                let path = self.expect(&kernel.files.next_key().to_string())?.expect("=")?.string()?;
                kernel.files.push(path);
            } else if self.rest.starts_with("var") {
                let variable = self.expect(&kernel.variables.next_key().to_string())?.variable()?;
                kernel.variables.push(variable);
            } else {
                let function = self.expect(&kernel.functions.next_key().to_string())?.function()?;
                kernel.functions.push(function);
            }
        }
        Ok(kernel)
    }

    fn variable(&mut self) -> Result<VariableData> {
        Ok(VariableData {
            space: self.expect("=")?.word("a state space", Space::from_name)?,
            name: self.string()?,
            size: self.expect("size")?.number()?,
            align: self.expect("align")?.number()?,
            offset: self.expect("offset")?.number()?,
        })
    }

    fn function(&mut self) -> Result<Function> {
        let mut function = Function { name: self.string()?, ..Function::default() };
        if self.eat("-") {
            function.results = self.expect(">")?.list(|parser| parser.word("a type", Type::from_name))?;
        }
        function.frame_size = self.expect("frame")?.number()?;
        function.frame_align = self.expect("align")?.number()?;
        self.expect("{")?.next_line()?;
        while !self.eat("}") {
            let block = self.expect(&function.blocks.next_key().to_string())?.block(&mut function.types)?;
            function.blocks.push(block);
        }
        Ok(function)
    }

    fn block(&mut self, types: &mut PrimaryMap<Value, Type>) -> Result<BasicBlockData> {
        let mut block = BasicBlockData::default();
        if self.eat("(") {
            block.params = self.definitions(types)?;
            self.expect(")")?;
        }
        self.expect(":")?.next_line()?;
        block.terminator = loop {
            match self.terminator()? {
                Some(terminator) => break terminator,
                None => block.insts.push(self.inst(types)?),
            }
        };
        block.location = self.end_of_inst()?;
        Ok(block)
    }

    fn inst(&mut self, types: &mut PrimaryMap<Value, Type>) -> Result<Inst> {
        let (mut results, mut args) = (Values::new(), Values::new());
        if self.at_value() {
            results = self.definitions(types)?;
            self.expect("=")?;
        }
        let mut op = if self.eat("const") {
            Op::Const(self.number()?)
        } else if self.eat("address") {
            Op::Address(self.entity("var")?)
        } else if self.eat("call") {
            Op::Call(self.entity("fn")?)
        } else {
            self.word("an instruction", mnemonic::look_up)?
        };
        if self.at_value() {
            args.push(self.entity("v")?);
        }
        if let Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) = &mut op {
            if self.eat("+") {
                access.offset = self.number()?;
            } else if self.eat("-") {
                access.offset = self.number::<u32>()?.wrapping_neg() as i32;
            }
        }
        while self.eat(",") {
            args.push(self.entity("v")?);
        }
        Ok(Inst { op, args, results, location: self.end_of_inst()? })
    }

    fn terminator(&mut self) -> Result<Option<Terminator>> {
        Ok(if self.eat("jump") {
            Some(Terminator::Jump(self.edge()?))
        } else if self.eat("branch") {
            Some(Terminator::Branch(
                self.entity("v")?,
                [self.expect(",")?.edge()?, self.expect(",")?.edge()?],
            ))
        } else if self.eat("return") {
            Some(Terminator::Return(if self.at_value() { self.values()? } else { Values::new() }))
        } else {
            self.eat("exit").then_some(Terminator::Exit)
        })
    }

    fn edge(&mut self) -> Result<Edge> {
        let mut edge = Edge { target: self.entity("bb")?, args: Values::new() };
        if self.eat("(") {
            edge.args = self.values()?;
            self.expect(")")?;
        }
        Ok(edge)
    }

    /// Takes the location, if there is one, and goes on to the next line.
    fn end_of_inst(&mut self) -> Result<Option<Location>> {
        let mut location = None;
        if self.eat("@") {
            let (file, line) = (self.entity("file")?, self.expect(":")?.number()?);
            location = Some(Location { file, line, column: self.expect(":")?.number()? });
        }
        self.next_line()?;
        Ok(location)
    }

    fn values(&mut self) -> Result<Values> {
        self.list(|parser| parser.entity("v"))
    }

    fn definitions(&mut self, types: &mut PrimaryMap<Value, Type>) -> Result<Values> {
        self.list(|parser| {
            let value = parser.entity("v")?;
            while !types.is_valid(value) {
                types.push(Type::B32);
            }
            types[value] = parser.expect(":")?.word("a type", Type::from_name)?;
            Ok(value)
        })
    }

    fn list<T, C: Default + Extend<T>>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<C> {
        let mut items = C::default();
        loop {
            items.extend([item(self)?]);
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    fn at_value(&self) -> bool {
        self.rest.starts_with('v')
    }

    fn entity<E: EntityRef>(&mut self, prefix: &str) -> Result<E> {
        self.word(&format!("a name such as `{prefix}0`"), |word| {
            word.strip_prefix(prefix)?.parse().ok().filter(|&index| index < MOST_ENTITIES).map(E::new)
        })
    }

    fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.word("a number that fits", |word| {
            let number =
                word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| u64::from_str_radix(hex, 16));
            number.ok()?.try_into().ok()
        })
    }

    fn string(&mut self) -> Result<String> {
        let mut characters = self.rest.strip_prefix('"').ok_or_else(|| self.error("a string"))?.chars();
        let mut text = String::new();
        loop {
            match characters.next().ok_or_else(|| self.error("a string that ends"))? {
                '"' => break,
                '\\' => {
                    text.extend(characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }))
                }
                character => text.push(character),
            }
        }
        self.rest = characters.as_str().trim_start();
        Ok(text)
    }

    /// The next word or sign, or nothing at the end of the line.
    fn peek(&self) -> &'a str {
        let is_word = |character: char| character.is_alphanumeric() || "_.".contains(character);
        match self.rest.chars().next() {
            None | Some(';') => "",
            Some(first) if is_word(first) => self.rest.split(|next| !is_word(next)).next().unwrap_or(""),
            Some(sign) => &self.rest[..sign.len_utf8()],
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.rest = self.rest[token.len()..].trim_start();
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<&mut Self> {
        if self.eat(token) { Ok(self) } else { Err(self.error(&format!("`{token}`"))) }
    }

    fn word<T>(&mut self, what: &str, meaning: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let found = meaning(self.peek()).ok_or_else(|| self.error(what))?;
        self.eat(self.peek());
        Ok(found)
    }

    /// Goes from the end of a line to the next that says something, and tells whether there is one.
    fn next_line(&mut self) -> Result<bool> {
        if !self.peek().is_empty() {
            return Err(self.error("the end of the line"));
        }
        while self.peek().is_empty() {
            let Some(line) = self.lines.next() else { return Ok(false) };
            (self.line, self.rest) = (self.line + 1, line.trim_start());
        }
        Ok(true)
    }

    fn error(&self, expected: &str) -> ParseError {
        let found = if self.peek().is_empty() { "nothing".to_owned() } else { format!("`{}`", self.peek()) };
        ParseError { line: self.line, expected: expected.to_owned(), found }
    }
}
