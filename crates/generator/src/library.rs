//! A library of the toolkit, such as cuBLAS: a crate with a `library.api`. `crates/library/README.md` has the notation.

use std::path::Path;

use crate::syntax::{self, Function, Item, Kind, plain_name};
use crate::{entries, header, read_file, rust};

pub const FILE: &str = "library.api";

/// All that one `library.api` declares.
pub struct Library {
    /// The crate's folder, and what follows `-l`.
    pub name: String,
    items: Vec<Item>,
}

impl Library {
    /// The libraries among the crates in a folder.
    pub fn all_in(crates: &Path) -> Vec<Self> {
        entries(crates).iter().filter(|folder| folder.join(FILE).exists()).map(|it| Self::read(it)).collect()
    }

    pub(crate) fn read(folder: &Path) -> Self {
        let name = folder.file_name().expect("a crate's folder has a name").display().to_string();
        Self { name, items: read_file(&folder.join(FILE)) }
    }

    /// What its crate builds.
    pub fn private_file(&self) -> String {
        format!("libwarploom_{}.so", self.name)
    }

    /// The names that programs ask the loader for, newest first.
    pub fn sonames(&self) -> Vec<String> {
        self.words("versions").iter().map(|version| format!("lib{}.so.{version}", self.name)).collect()
    }

    /// The names that it exports.
    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        self.functions().map(|(item, _)| &*item.name)
    }

    /// Its header's name and text.
    pub fn header(&self) -> (&str, String) {
        let [file, guard] = self.words("header") else { panic!("`library header` takes a file and a guard") };
        let preamble = self.words("preamble").join("\n") + "\n";
        (file, header::library(self.word("title"), guard, &preamble, self.word("status"), &self.items))
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = (&Item, &Function)> {
        syntax::functions(&self.items)
    }

    /// Its types, and a call of `warploom_library::exports!`.
    pub(crate) fn rust(&self) -> String {
        let export = |(item, function): (&Item, &Function)| {
            let (name, plain, parameters) = (&item.name, plain_name(&item.name), rust::parameters(function));
            let result = function.result.iter().map(|_| format!(" -> {}", rust::result(function)));
            let body = function.forwards_to.iter().map(|path| format!(" = {}", path.trim_matches('"')));
            format!("    {name} {plain:?} ({parameters}){};\n", result.chain(body).collect::<String>())
        };
        let statuses = ["status", "invalid", "unsupported", "failed", "internal"].map(|key| self.word(key));
        let nvidias = if self.setting("prefers_nvidia").is_some() { self.sonames() } else { Vec::new() };
        let (types, exports) = (rust::types(&self.items), self.functions().map(export).collect::<String>());
        format!("{types}exports! {{\n    {}, {nvidias:?};\n{exports}}}\n", statuses.join(", "))
    }

    fn setting(&self, key: &str) -> Option<&[String]> {
        self.items.iter().find_map(|item| match &item.kind {
            Kind::Setting(words) if item.name == key => Some(&words[..]),
            _ => None,
        })
    }

    fn words(&self, key: &str) -> &[String] {
        self.setting(key).unwrap_or_default()
    }

    pub(crate) fn word(&self, key: &str) -> &str {
        self.words(key).first().unwrap_or_else(|| panic!("{}/{FILE} lacks `library {key}`", self.name))
    }
}
