//! Makes a "cubin" of PTX: a fat binary that holds the text. Our driver takes that on the CPU and on a GPU.

use std::path::Path;

use warploom_fatbin::Kind;

use crate::{Error, Result, read_text, write};

pub fn assemble(source: &Path, output: &Path) -> Result<()> {
    let ptx = read_text(source)?;
    let target = ptx.split(".target").skip(1).find_map(|rest| {
        rest.trim_start().strip_prefix("sm_")?.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
    });
    let not_ptx = || Error::Usage(format!("{} is not PTX: it has no `.target`", source.display()));
    write(output, warploom_fatbin::write(target.ok_or_else(not_ptx)?, &[(Kind::PTX, ptx.as_bytes())]))
}
