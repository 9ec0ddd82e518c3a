//! A recursive-descent parser with one token of look-ahead. This file has the cursor and the module level.

mod body;
mod expression;
mod variable;

use crate::lexer::{Lexer, Span, Token, unescape};
use crate::{Constant, Directive, Error, File, Function, Linkage, Module, Name, Signature, Space, Variable};

type Result<T> = std::result::Result<T, Error>;

/// The longest text that we take, so that every count fits 32 bits.
const MAX_TEXT: usize = 1 << 30;
/// How deep scopes, parentheses and braces may nest.
const MAX_DEPTH: u32 = 200;

/// Parses one module or several in a row, each opened by its `.version`. A zero byte ends the text.
pub fn parse(text: &str) -> Result<Vec<Module>> {
    let (lexer, module) = (Lexer::new(text), Module::default());
    let mut parser = Parser { lexer, token: Token::End, span: Span::default(), depth: 0, skipped: 0, module };
    parser.advance()?;
    if text.len() > MAX_TEXT {
        return parser.fail("a module may hold 1 GiB of PTX at most");
    }
    let mut modules = Vec::new();
    while modules.is_empty() || parser.token != Token::End {
        parser.header()?;
        while !matches!(parser.token, Token::End | Token::Dotted("version")) {
            parser.item()?;
        }
        modules.push(std::mem::take(&mut parser.module));
    }
    Ok(modules)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    span: Span,
    depth: u32,
    /// The zeros that initialisers have left unwritten between their values.
    skipped: u64,
    module: Module,
}

/// The cursor.
impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<()> {
        (self.token, self.span) = self.lexer.next()?;
        Ok(())
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(self.lexer.error(self.span, message.into()))
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        match self.token {
            Token::End => self.fail(format!("expected {what}, found the end of the text")),
            _ => self.fail(format!("expected {what}, found `{:.60}`", self.lexer.text(self.span))),
        }
    }

    fn at(&self, symbol: &str) -> bool {
        self.token == Token::Symbol(symbol)
    }

    fn eat_token(&mut self, token: Token<'_>) -> Result<bool> {
        let found = self.token == token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn eat(&mut self, symbol: &str) -> Result<bool> {
        self.eat_token(Token::Symbol(symbol))
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol)? { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    fn word(&mut self) -> Result<&'a str> {
        let Token::Word(word) = self.token else { return self.expected("a name") };
        self.advance().map(|()| word)
    }

    fn name(&mut self) -> Result<Name> {
        self.word().map(|word| self.module.names.intern(word))
    }

    fn string(&mut self) -> Result<String> {
        let Token::String(string) = self.token else { return self.expected("a string") };
        self.advance().map(|()| unescape(string))
    }

    /// A plain number that fits 32 bits.
    fn count(&mut self) -> Result<u32> {
        match self.token {
            Token::Number(Constant::Integer(count @ 0..=0xffff_ffff)) => {
                self.advance().map(|()| count as u32)
            }
            _ => self.expected("a whole number below 2^32"),
        }
    }

    /// One item or more, with commas between.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(3);
        loop {
            items.push(item(self)?);
            if !self.eat(",")? {
                return Ok(items);
            }
        }
    }

    /// Any number of items with commas between, and then `close`.
    fn until<T>(&mut self, close: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let items = if self.at(close) { Vec::new() } else { self.nested(|parser| parser.separated(item))? };
        self.expect(close).map(|()| items)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.fail(format!("this is nested more than {MAX_DEPTH} deep"))
        } else {
            Ok(())
        }
    }
}

/// The module level.
impl Parser<'_> {
    fn header(&mut self) -> Result<()> {
        if !self.eat_token(Token::Dotted("version"))? {
            return self.expected("`.version`, with which PTX starts");
        }
        let version = self.lexer.text(self.span).split_once('.');
        match version.map(|(major, minor)| (major.parse(), minor.parse())) {
            Some((Ok(major), Ok(minor))) => self.module.version = (major, minor),
            _ => return self.expected("a version such as 8.0"),
        }
        self.advance()?;
        if !self.eat_token(Token::Dotted("target"))? {
            return self.expected("`.target`");
        }
        self.target()
    }

    fn target(&mut self) -> Result<()> {
        let number = |word: &str| {
            let rest = word.strip_prefix("sm_").or(word.strip_prefix("compute_"))?;
            rest.trim_end_matches(['a', 'f']).parse().ok()
        };
        let start = self.span;
        let target = self.separated(Self::word)?.into_iter().find_map(number);
        self.module.target =
            target.ok_or_else(|| self.lexer.error(start, "expected a target such as sm_80".into()))?;
        Ok(())
    }

    fn item(&mut self) -> Result<()> {
        let linkage = self.linkage()?;
        match self.token {
            Token::Dotted("entry" | "func") => self.function(linkage),
            Token::Dotted(space) if Space::from_spelling(space).is_some() => {
                let variables = self.variables(linkage)?;
                self.module.variables.extend(variables);
                Ok(())
            }
            Token::Dotted("target") => self.advance().and_then(|()| self.target()),
            Token::Dotted("address_size") => {
                self.advance()?;
                if self.eat_token(Token::Number(Constant::Integer(64)))? {
                    return Ok(());
                }
                self.fail("only 64-bit addresses are supported")
            }
            Token::Dotted("alias") => {
                self.advance()?;
                let alias = self.name()?;
                self.expect(",")?;
                let function = self.name()?;
                self.module.aliases.push((alias, function));
                self.expect(";")
            }
            Token::Dotted("file") => self.file(),
            Token::Dotted("section") => self.section(),
            Token::Dotted("pragma") => self.pragma(),
            Token::Symbol(";") => self.advance(),
            _ => self.expected("a function, a variable or a directive"),
        }
    }

    fn linkage(&mut self) -> Result<Linkage> {
        let linkage = match self.token {
            Token::Dotted("extern") => Linkage::Extern,
            Token::Dotted("visible") => Linkage::Visible,
            Token::Dotted("weak" | "common") => Linkage::Weak,
            _ => return Ok(Linkage::Private),
        };
        self.advance().map(|()| linkage)
    }

    /// `.file 1 "name"`, perhaps with a folder before the name, or a time and a size after it.
    fn file(&mut self) -> Result<()> {
        self.advance()?;
        let number = self.count()?;
        let mut path = self.string()?;
        if let Token::String(_) = self.token {
            let name = self.string()?;
            path = if name.starts_with('/') || path.is_empty() { name } else { format!("{path}/{name}") };
        }
        while self.eat(",")? {
            self.integer()?;
        }
        self.module.files.push(File { number, path });
        Ok(())
    }

    /// Skips a section of DWARF data: `.loc` says all that we need.
    fn section(&mut self) -> Result<()> {
        while !self.eat("}")? {
            if self.token == Token::End {
                return self.expected("`}`");
            }
            self.advance()?;
        }
        Ok(())
    }

    fn pragma(&mut self) -> Result<()> {
        self.advance()?;
        self.until(";", Self::string).map(drop)
    }

    fn function(&mut self, linkage: Linkage) -> Result<()> {
        let (line, kernel) = (self.span.line, self.token == Token::Dotted("entry"));
        self.advance()?;
        self.attributes()?;
        let (name, signature) = self.signature()?;
        let directives = self.directives()?;
        // A declaration may lack its semicolon.
        let body = if self.at("{") { Some(self.body()?) } else { None };
        self.module.functions.push(Function { name, line, linkage, kernel, signature, directives, body });
        Ok(())
    }

    fn signature(&mut self) -> Result<(Name, Signature)> {
        let results = self.parameters()?;
        let name = self.name()?;
        Ok((name, Signature { results, parameters: self.parameters()? }))
    }

    fn parameters(&mut self) -> Result<Vec<Variable>> {
        if self.eat("(")? { self.until(")", Self::parameter) } else { Ok(Vec::new()) }
    }

    fn directives(&mut self) -> Result<Vec<Directive>> {
        const KNOWN: &str = "maxntid reqntid minnctapersm maxnctapersm maxnreg noreturn abi_preserve \
            abi_preserve_control reqnctapercluster explicitcluster maxclusterrank blocksareclusters";
        let mut directives = Vec::new();
        loop {
            match self.token {
                Token::Dotted("pragma") => self.pragma()?,
                Token::Dotted(word) if KNOWN.split(' ').any(|known| known == word) => {
                    let name = self.module.names.intern(word);
                    self.advance()?;
                    let numbered = matches!(self.token, Token::Number(_));
                    let values = if numbered { self.separated(Self::count)? } else { Vec::new() };
                    directives.push(Directive { name, values });
                }
                _ => return Ok(directives),
            }
        }
    }
}
