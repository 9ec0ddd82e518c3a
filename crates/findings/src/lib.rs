//! What the checker finds. The checked process writes its [`Finding`]s as JSON. The command reads them, gives
//! host code its lines, leaves out the suppressed ones, and draws the rest.

#![forbid(unsafe_code)]

mod draw;
mod host_lines;
mod json;
mod suppress;

pub use draw::{draw, summary};
pub use host_lines::settle;
pub use json::{from_json, to_json, to_sarif};
pub use suppress::Suppressions;

macro_rules! kinds {
    ($($kind:ident = $name:literal,)*) => {
        /// A kind of bug.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            const ALL: &[Self] = &[$(Self::$kind,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }

            fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|kind| kind.name() == name)
            }
        }
    };
}

kinds! {
    OutOfBounds = "out-of-bounds",
    Misaligned = "misaligned",
    UseAfterFree = "use-after-free",
    Uninitialised = "uninitialised",
    Race = "race",
    StreamRace = "stream-race",
    DivergentBarrier = "divergent-barrier",
    WarpMask = "warp-mask",
    HostPointer = "host-pointer",
    DevicePointer = "device-pointer",
    Leak = "leak",
    ApiError = "api-error",
    Deadlock = "deadlock",
    Trap = "trap",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        if self == Self::Error { "error" } else { "warning" }
    }
}

/// One bug, however often it happened.
#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    pub message: String,
    /// The place of the fault comes first.
    pub locations: Vec<Place>,
    pub notes: Vec<String>,
    /// How such a bug is usually mended.
    pub help: String,
    pub count: u64,
}

/// A labelled place in the source. Line and column are zero where they are not known.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub label: String,
    /// For host code until [`settle`] has found the line: each caller's binary and address, innermost first.
    pub callers: Vec<(String, u64)>,
}

impl Finding {
    pub fn error(kind: Kind, message: String, help: &str) -> Self {
        let (locations, notes) = Default::default();
        Self { kind, severity: Severity::Error, message, locations, notes, help: help.into(), count: 1 }
    }

    #[must_use]
    pub fn at(mut self, places: impl IntoIterator<Item = Place>) -> Self {
        self.locations.extend(places);
        self
    }

    #[must_use]
    pub fn note(mut self, note: String) -> Self {
        self.notes.push(note);
        self
    }

    #[must_use]
    pub fn mild_if(self, mild: bool) -> Self {
        if mild { Self { severity: Severity::Warning, ..self } } else { self }
    }
}

/// A path as the user would type it.
fn shortened(file: &str) -> &str {
    let here = std::env::current_dir().unwrap_or_default();
    let below = std::path::Path::new(file).strip_prefix(here).ok().and_then(|path| path.to_str());
    below.unwrap_or(file).trim_start_matches("./")
}
