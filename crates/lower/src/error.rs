//! Why a program or a kernel is refused.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text is not PTX, and NVIDIA's driver would refuse it too.
    Invalid,
    /// Its `.version` is later than any we know.
    TooNew,
    /// It may well be right, but needs something that we lack.
    Unsupported,
}

/// A refusal, whose message names the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    /// Puts the place in front of the cause.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{place}: {}", self.message) }
    }
}

pub(crate) fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error { kind: ErrorKind::Invalid, message: message.into() })
}

pub(crate) fn unsupported<T>(message: impl Into<String>) -> Result<T> {
    Err(Error { kind: ErrorKind::Unsupported, message: message.into() })
}
