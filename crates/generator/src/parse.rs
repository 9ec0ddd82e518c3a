//! Parses a declaration file. A mistake stops the build and names its line.

use std::path::Path;

use crate::syntax::{Field, Function, Item, Kind, Record, Type};

pub fn items(path: &Path, text: &str) -> Vec<Item> {
    let lines = crate::families::expand(text);
    let tokens =
        lines.iter().flat_map(|(number, line)| split(line).into_iter().map(|token| (*number, token)));
    let mut parser = Parser { path, tokens: tokens.collect(), at: 0 };
    let mut items = Vec::new();
    while parser.at < parser.tokens.len() {
        items.push(parser.item());
    }
    items
}

fn split(line: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || "_->".contains(c);
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
        let length = match first {
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

struct Parser<'a> {
    path: &'a Path,
    tokens: Vec<(usize, &'a str)>,
    at: usize,
}

impl Parser<'_> {
    fn item(&mut self) -> Item {
        let (keyword, name) = (self.word(), self.word());
        let mut like = self.after("like");
        let mut hidden = self.eat("hidden");
        let kind = match keyword.as_str() {
            "enum" => return Item { name, like, hidden, kind: Kind::Enum(self.enumerators()) },
            "struct" | "union" => {
                return Item { name, like, hidden, kind: Kind::Record(self.record(keyword)) };
            }
            "library" => {
                let words = self.list(";", |parser| parser.word().trim_matches('"').to_owned());
                return Item { name, like, hidden, kind: Kind::Setting(words) };
            }
            "fn" => Kind::Function(self.function()),
            "callback" => Kind::Callback(self.function()),
            _ => self.definition(&keyword),
        };
        like = self.after("like");
        hidden = self.eat("hidden");
        self.expect(";");
        Item { name, like, hidden, kind }
    }

    fn definition(&mut self, keyword: &str) -> Kind {
        self.expect("=");
        match keyword {
            "const" => Kind::Const(self.number()),
            "macro" => Kind::Macro(self.word().trim_matches('"').to_owned()),
            "handle" => Kind::Handle { constant: self.eat("const"), tag: self.word() },
            "type" => Kind::Typedef(self.ty()),
            "alias" => Kind::Alias { target: self.word(), since: self.since() },
            _ => self.fail("a declaration"),
        }
    }

    fn function(&mut self) -> Function {
        self.expect("(");
        Function {
            parameters: self.list(")", Self::field),
            result: self.eat("->").then(|| self.ty()),
            since: self.since(),
            per_thread: ["ptsz", "ptds"].into_iter().find(|suffix| self.eat(suffix)).map(str::to_owned),
            explicit: self.eat("explicit"),
            forwards_to: self.after("="),
        }
    }

    fn since(&mut self) -> u32 {
        if self.eat("since") { self.number() as u32 } else { 0 }
    }

    fn enumerators(&mut self) -> Vec<(String, i64)> {
        self.expect("{");
        let mut value = -1;
        self.list("}", |parser| {
            let name = parser.word();
            value = if parser.eat("=") { parser.number() } else { value + 1 };
            (name, value)
        })
    }

    fn record(&mut self, keyword: String) -> Record {
        self.expect("{");
        Record { keyword, fields: self.list("}", Self::field) }
    }

    fn field(&mut self) -> Field {
        let (only_in_c, name) = (self.eat("~"), self.word());
        self.expect(":");
        Field { name, ty: self.ty(), default: self.after("="), only_in_c }
    }

    fn ty(&mut self) -> Type {
        let word = self.word();
        match word.as_str() {
            "*" => Type::Pointer { constant: self.eat("const"), to: Box::new(self.ty()) },
            "struct" | "union" => Type::Record(self.record(word)),
            "[" => {
                let element = self.ty();
                self.expect(";");
                let length = self.number();
                self.expect("]");
                Type::Array(Box::new(element), length)
            }
            _ => Type::Named(word),
        }
    }

    fn list<T>(&mut self, end: &str, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut elements = Vec::new();
        while !self.eat(end) {
            elements.push(element(self));
            self.eat(",");
        }
        elements
    }

    fn number(&mut self) -> i64 {
        let word = self.word();
        let parsed = word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| i64::from_str_radix(hex, 16));
        parsed.unwrap_or_else(|_| self.fail("a number"))
    }

    fn after(&mut self, token: &str) -> Option<String> {
        self.eat(token).then(|| self.word())
    }

    fn word(&mut self) -> String {
        let Some(&(_, word)) = self.tokens.get(self.at) else { self.fail("more") };
        self.at += 1;
        word.to_owned()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.tokens.get(self.at).is_some_and(|&(_, next)| next == token);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, token: &str) {
        if !self.eat(token) {
            self.fail(&format!("`{token}`"));
        }
    }

    fn fail(&self, wanted: &str) -> ! {
        let (line, _) = self.tokens[self.at.min(self.tokens.len() - 1)];
        panic!("{}:{line}: expected {wanted}", self.path.display())
    }
}
