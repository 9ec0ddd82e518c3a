//! A CUDA error code with the reason for it.

use std::borrow::Cow;
use std::fmt;

use crate::{CUDA_ERROR_NOT_SUPPORTED, CUDA_SUCCESS, CUresult, cudaError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The two APIs give one meaning to each number that both use, so one type serves both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: CUresult,
    reason: Cow<'static, str>,
    aloud: bool,
}

impl Error {
    /// A feature that warploom lacks. The reason is printed.
    #[cold]
    pub fn unsupported(what: impl fmt::Display) -> Self {
        CUDA_ERROR_NOT_SUPPORTED.because(format!("{what} is not supported")).aloud()
    }

    /// Has the reason printed on standard error, for failures that the code alone would not explain.
    pub fn aloud(self) -> Self {
        Self { aloud: !self.reason.is_empty(), ..self }
    }

    pub fn code(&self) -> CUresult {
        self.code
    }

    pub fn runtime_code(&self) -> cudaError {
        cudaError(self.code.0)
    }

    /// Empty where only the code is known, as from NVIDIA's driver.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    pub fn is_aloud(&self) -> bool {
        self.aloud
    }
}

impl CUresult {
    #[cold]
    pub fn because(self, reason: impl Into<Cow<'static, str>>) -> Error {
        Error { code: self, reason: reason.into(), aloud: false }
    }

    pub fn check(self) -> Result<()> {
        if self == CUDA_SUCCESS { Ok(()) } else { Err(self.into()) }
    }
}

impl cudaError {
    #[cold]
    pub fn because(self, reason: impl Into<Cow<'static, str>>) -> Error {
        CUresult(self.0).because(reason)
    }
}

impl From<CUresult> for Error {
    fn from(code: CUresult) -> Self {
        code.because("")
    }
}

impl From<cudaError> for Error {
    fn from(code: cudaError) -> Self {
        code.because("")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.reason.is_empty() { write!(f, "{:?}", self.code) } else { f.write_str(&self.reason) }
    }
}

impl std::error::Error for Error {}
