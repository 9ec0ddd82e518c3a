//! Declarations of variables and parameters, and their initialisers.

use super::{Parser, Result};
use crate::lexer::Token;
use crate::{InitialAddress, Initialiser, Kind, Linkage, Space, Type, Variable};

/// The largest variable, which is more than any device holds.
const MAX_SIZE: u64 = 1 << 40;
/// How many zeros a module's initialisers may skip by closing rows early. They cost memory but no text.
const MAX_SKIPPED: u64 = 1 << 26;

/// What the names of one declaration share.
#[derive(Clone, Copy)]
struct Specifiers {
    space: Space,
    ty: Type,
    lanes: u32,
    align: u32,
    linkage: Linkage,
    managed: bool,
}

impl Parser<'_> {
    /// `.reg .b32 a, b;`
    pub(super) fn variables(&mut self, linkage: Linkage) -> Result<Vec<Variable>> {
        let specifiers = self.specifiers(linkage)?;
        let variables = self.separated(|parser| parser.declarator(specifiers))?;
        self.expect(";").map(|()| variables)
    }

    pub(super) fn parameter(&mut self) -> Result<Variable> {
        let specifiers = self.specifiers(Linkage::Private)?;
        self.declarator(specifiers)
    }

    /// Reads any `.attribute(…)`, and says whether it has `.managed`.
    pub(super) fn attributes(&mut self) -> Result<bool> {
        if !self.eat_token(Token::Dotted("attribute"))? {
            return Ok(false);
        }
        self.expect("(")?;
        let attributes = self.until(")", |parser| match parser.token {
            Token::Dotted("managed") => parser.advance().map(|()| true),
            Token::Dotted("unified") => {
                parser.advance()?;
                parser.expect("(")?;
                parser.until(")", Self::integer).map(|_| false)
            }
            _ => parser.expected("`.managed` or `.unified`"),
        })?;
        Ok(attributes.contains(&true))
    }

    fn specifiers(&mut self, linkage: Linkage) -> Result<Specifiers> {
        let space = if let Token::Dotted(word) = self.token { Space::from_spelling(word) } else { None };
        let Some(space) = space else { return self.expected("a state space") };
        self.advance()?;
        let (mut ty, mut lanes, mut align, mut managed, mut pointer) = (None, 1, None, false, false);
        while let Token::Dotted(word) = self.token {
            match word {
                "attribute" => {
                    managed |= self.attributes()?;
                    continue;
                }
                "align" => {
                    self.advance()?;
                    let bytes = self.alignment()?;
                    // After `.ptr`, the space and the alignment are those of what is pointed to.
                    align = if pointer { align } else { Some(bytes) };
                    continue;
                }
                "ptr" => pointer = true,
                "global" | "shared" | "const" | "local" if pointer => {}
                "v2" => lanes = 2,
                "v4" => lanes = 4,
                "v8" => lanes = 8,
                _ => match Type::from_spelling(word) {
                    Some(named) => ty = Some(named),
                    None => return self.fail(format!("`.{word}` is not a PTX type")),
                },
            }
            self.advance()?;
        }
        let Some(ty) = ty else { return self.expected("a type") };
        Ok(Specifiers { space, ty, lanes, align: align.unwrap_or(ty.bytes() * lanes), linkage, managed })
    }

    fn alignment(&mut self) -> Result<u32> {
        let span = self.span;
        let bytes = Some(self.count()?).filter(|bytes| bytes.is_power_of_two());
        bytes.ok_or_else(|| self.lexer.error(span, "an alignment is a power of two".into()))
    }

    fn declarator(&mut self, specifiers: Specifiers) -> Result<Variable> {
        let Specifiers { space, ty, lanes, align, linkage, managed } = specifiers;
        let line = self.span.line;
        let name = self.name()?;
        let mut count = None;
        if self.eat("<")? {
            count = Some(self.count()?);
            self.expect(">")?;
        }
        let extents = self.extents(ty, lanes)?;
        let mut size = extents[0];
        let mut initialiser = Initialiser::default();
        if self.eat("=")? {
            if extents[1..].contains(&0) && ty.kind() != Kind::Opaque {
                return self.fail("only the first dimension of an array may be left to its initialiser");
            }
            let end = self.initialise(&mut initialiser, ty, 0, &extents)?;
            if size == 0 {
                size = end.next_multiple_of(extents.get(1).map_or(1, |&row| row.max(1)));
            }
        }
        Ok(Variable { name, line, space, ty, lanes, size, align, count, linkage, managed, initialiser })
    }

    /// Reads the dimensions, and gives the size of the whole, of a row, and so on down to one element.
    fn extents(&mut self, ty: Type, lanes: u32) -> Result<Vec<u64>> {
        let mut extents = Vec::new();
        while self.eat("[")? {
            extents.push(if self.at("]") { 0 } else { self.integer()? as u64 });
            self.expect("]")?;
        }
        extents.extend((lanes > 1).then_some(u64::from(lanes)));
        extents.push(ty.bytes().into());
        for level in (0..extents.len() - 1).rev() {
            extents[level] = extents[level].saturating_mul(extents[level + 1]);
            if extents[level] > MAX_SIZE {
                return self.fail("this variable is larger than 1 TiB");
            }
        }
        Ok(extents)
    }

    /// Reads the value of the part at `start`, whose size is `extents[0]`, and gives where its values end.
    fn initialise(&mut self, into: &mut Initialiser, ty: Type, start: u64, extents: &[u64]) -> Result<u64> {
        if ty.kind() == Kind::Opaque {
            return self.section().map(|()| start);
        }
        let [size, inner @ ..] = extents else { return self.expected("a value") };
        if !self.eat("{")? {
            return self.element(into, ty, start).map(|()| start + u64::from(ty.bytes()));
        }
        let mut at = start;
        self.until("}", |parser| {
            if *size != 0 && at >= start + size {
                return parser.fail("the initialiser has more values than the variable holds");
            }
            let row = parser.at("{").then(|| inner.first()).flatten();
            if row.is_some_and(|&row| !(at - start).is_multiple_of(row)) {
                return parser.fail("a row in braces cannot start in the middle of another");
            }
            let end = parser.initialise(into, ty, at, inner)?;
            at = row.map_or(end, |row| at + row);
            Ok(())
        })?;
        Ok(at)
    }

    /// A constant, `x`, `generic(x)+4`, or one byte of such an address: `0xFF00(generic(x)+4)`.
    fn element(&mut self, into: &mut Initialiser, ty: Type, offset: u64) -> Result<()> {
        self.skipped += offset.saturating_sub(into.bytes.len() as u64);
        if self.skipped > MAX_SKIPPED {
            return self.fail("the short rows of a module's initialisers may leave out 64 MiB at most");
        }
        let bits = if self.at_identifier()? {
            self.initial_address(into, offset, 0..ty.bytes().min(8) as u8).map(|()| 0)?
        } else {
            let Some(bits) = self.constant()?.bits(ty) else {
                return self.fail(format!("a {ty} takes an integer"));
            };
            if self.eat("(")? { self.masked(into, offset, bits)? } else { bits }
        };
        into.bytes.resize(offset as usize, 0);
        into.bytes.extend(u128::from(bits).to_le_bytes().iter().take(ty.bytes() as usize));
        Ok(())
    }

    fn masked(&mut self, into: &mut Initialiser, offset: u64, mask: u64) -> Result<u64> {
        let Some(byte) = (0..8).find(|byte| mask == 0xff << (8 * byte)) else {
            return self.fail("a mask selects one whole byte");
        };
        let bits = if self.at_identifier()? {
            self.initial_address(into, offset, byte..byte + 1).map(|()| 0)?
        } else {
            (self.integer()? as u64 & mask) >> (8 * byte)
        };
        self.expect(")").map(|()| bits)
    }

    fn initial_address(
        &mut self,
        into: &mut Initialiser,
        offset: u64,
        bytes: std::ops::Range<u8>,
    ) -> Result<()> {
        let word = self.word()?;
        let (symbol, mut addend) = if word == "generic" && self.eat("(")? {
            let inner = (self.name()?, self.displacement()?);
            self.expect(")").map(|()| inner)?
        } else {
            (self.module.names.intern(word), 0)
        };
        addend = addend.wrapping_add(self.displacement()?);
        into.addresses.push(InitialAddress { offset, symbol, addend, bytes });
        Ok(())
    }
}
