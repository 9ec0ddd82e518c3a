//! Identifiers and opcodes are stored once and compared as numbers.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A spelling, as an index into its module's [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

#[derive(Debug, Default)]
pub struct Names {
    spellings: Vec<Arc<str>>,
    index: FxHashMap<Arc<str>, Name>,
}

impl Names {
    pub(crate) fn intern(&mut self, spelling: &str) -> Name {
        self.find(spelling).unwrap_or_else(|| {
            let name = Name(self.spellings.len() as u32);
            let spelling: Arc<str> = spelling.into();
            self.spellings.push(spelling.clone());
            self.index.insert(spelling, name);
            name
        })
    }

    /// The name with this spelling, if the module uses it anywhere.
    pub fn find(&self, spelling: &str) -> Option<Name> {
        self.index.get(spelling).copied()
    }
}

impl Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.spellings[name.0 as usize]
    }
}
