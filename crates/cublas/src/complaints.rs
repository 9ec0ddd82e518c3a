//! Errors in arguments. We say why on standard error; and, as programs' output has it, what NVIDIA's library says.

use std::fmt::Display;

use crate::api::*;

pub fn invalid(parameter: &str, why: impl Display) -> Error {
    CUBLAS_STATUS_INVALID_VALUE.because(format!("`{parameter}` {why}")).aloud()
}

/// For a size, a step or a mode, about which the BLAS has always printed a line.
pub fn illegal(parameter: &str, why: impl Display) -> Error {
    if let Some((name, number)) = in_the_words_of_the_blas(current_function(), parameter) {
        let line = format!(" ** On entry to {name} parameter number {number} had an illegal value\n");
        warploom_os::write_stdout(line.as_bytes());
    }
    invalid(parameter, why)
}

fn in_the_words_of_the_blas(function: Function, parameter: &str) -> Option<(String, isize)> {
    let mut counted = function.parameters.iter().filter(|name| !name.starts_with("stride"));
    let (name, number) =
        (function.name.strip_prefix("cublas")?, counted.position(|&name| name == parameter)? as isize);
    match name.split_at(1) {
        (_, "gemv" | "getrsBatched") => None,
        (letter, "getrfBatched") => Some((format!("{letter}BATCHED_GETRF "), -number)),
        _ if name == "GemmEx" => Some(("GEMM_EX ".to_owned(), number)),
        _ if name.contains("Batched") => Some((name.to_owned(), number)),
        _ => Some((format!("{:6}", name.to_uppercase()), number)),
    }
}
