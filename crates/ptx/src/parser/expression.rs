//! Constant expressions, which have C's operators and are folded as they are read.

use super::{Parser, Result};
use crate::Constant::{self, Double, Integer, Single};
use crate::lexer::Token;

fn precedence(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | "<=" | ">" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn integer(&mut self) -> Result<i64> {
        let start = self.span;
        match self.constant()? {
            Integer(value) => Ok(value),
            _ => Err(self.lexer.error(start, "expected an integer".into())),
        }
    }

    pub(super) fn constant(&mut self) -> Result<Constant> {
        let value = self.binary(0)?;
        if !self.eat("?")? {
            return Ok(value);
        }
        let when_true = self.nested(Self::constant)?;
        self.expect(":")?;
        let when_false = self.nested(Self::constant)?;
        Ok(if value == Integer(0) { when_false } else { when_true })
    }

    fn binary(&mut self, above: u8) -> Result<Constant> {
        let mut left = self.unary()?;
        while let Token::Symbol(symbol) = self.token
            && let Some(level) = precedence(symbol).filter(|&level| level > above)
        {
            let operator = self.span;
            self.advance()?;
            let right = self.nested(|parser| parser.binary(level))?;
            left = fold(symbol, left, right).ok_or_else(|| {
                self.lexer.error(operator, format!("`{symbol}` cannot take these operands"))
            })?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Constant> {
        match self.token {
            Token::Number(value) => self.advance().map(|()| value),
            Token::Word("WARP_SZ") => self.advance().map(|()| Integer(32)),
            Token::Symbol("(") => {
                self.advance()?;
                if let Token::Dotted("s64" | "u64") = self.token {
                    self.advance()?;
                    self.expect(")")?;
                    return self.nested(Self::unary);
                }
                let value = self.nested(Self::constant)?;
                self.expect(")").map(|()| value)
            }
            Token::Symbol(symbol @ ("+" | "-" | "!" | "~")) => {
                self.advance()?;
                match (symbol, self.nested(Self::unary)?) {
                    ("+", value) => Ok(value),
                    ("-", Integer(value)) => Ok(Integer(value.wrapping_neg())),
                    ("-", Single(bits)) => Ok(Single(bits ^ 1 << 31)),
                    ("-", Double(value)) => Ok(Double(-value)),
                    ("!", Integer(value)) => Ok(Integer((value == 0).into())),
                    ("~", Integer(value)) => Ok(Integer(!value)),
                    _ => self.fail(format!("`{symbol}` needs an integer")),
                }
            }
            _ => self.expected("an operand"),
        }
    }
}

fn fold(symbol: &str, left: Constant, right: Constant) -> Option<Constant> {
    match (left, right) {
        (Integer(a), Integer(b)) => Some(Integer(match symbol {
            "+" => a.wrapping_add(b),
            "-" => a.wrapping_sub(b),
            "*" => a.wrapping_mul(b),
            "/" => a.checked_div(b)?,
            "%" => (a as u64).checked_rem(b as u64)? as i64,
            "<<" => a.wrapping_shl(b as u32),
            ">>" => a.wrapping_shr(b as u32),
            "&" => a & b,
            "|" => a | b,
            "^" => a ^ b,
            "&&" => (a != 0 && b != 0).into(),
            "||" => (a != 0 || b != 0).into(),
            _ => compare(symbol, a, b)?,
        })),
        (Double(a), Double(b)) => Some(match symbol {
            "+" => Double(a + b),
            "-" => Double(a - b),
            "*" => Double(a * b),
            "/" => Double(a / b),
            _ => Integer(compare(symbol, a, b)?),
        }),
        _ => None,
    }
}

fn compare<T: PartialOrd>(symbol: &str, a: T, b: T) -> Option<i64> {
    Some(i64::from(match symbol {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        _ => return None,
    }))
}

impl Constant {
    /// The bits that this constant has as a value of `ty`, in the low bits of the result.
    ///
    /// `None` for a float where only an integer can stand.
    pub fn bits(self, ty: crate::Type) -> Option<u64> {
        use crate::Type::{B32, B64, F32, F64};
        Some(match (self, ty) {
            (Integer(value), F32) => (value as f32).to_bits().into(),
            (Integer(value), F64) => (value as f64).to_bits(),
            (Integer(value), _) => value as u64,
            (Single(bits), F64) => f64::from(f32::from_bits(bits)).to_bits(),
            (Single(bits), _) if ty.bits() == 32 => bits.into(),
            (Double(value), F32 | B32) => (value as f32).to_bits().into(),
            (Double(value), F64 | B64) => value.to_bits(),
            _ => return None,
        })
    }
}
