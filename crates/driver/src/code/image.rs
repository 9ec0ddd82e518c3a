//! Gets the PTX out of whatever a program calls an image, and reports through its JIT options.
//!
//! An image is PTX text, a fat binary, or the wrapper that points to one. What we hand out as a "cubin" is text.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::time::Instant;

use warploom_api::*;
use warploom_fatbin as fatbin;

use crate::device::{platform, write_text};
use crate::launch::Pointers;

const ELF_MAGIC: &[u8] = b"\x7fELF";
/// As much as the parser takes.
const LARGEST_FILE: u64 = 1 << 30;

/// A module's PTX.
#[derive(Clone)]
pub struct Image {
    pub ptx: String,
    /// A compiler packed it, so it needs no check beyond that of the kernels that are used.
    pub packed: bool,
}

impl Image {
    /// Reads an image whose length is not given.
    pub fn at(image: In<c_void>) -> Result<Self> {
        let text = image.cast::<u8>().string()?.to_bytes();
        // Neither magic number has a zero byte, so a shorter text is neither.
        match text.first_chunk().map(|&word| u32::from_le_bytes(word)) {
            Some(fatbin::WRAPPER_MAGIC) => Self::container_at(image.cast::<In<c_void>>().add(1).read()?),
            Some(fatbin::MAGIC) => Self::container_at(image),
            _ => Self::of(text),
        }
    }

    fn container_at(container: In<c_void>) -> Result<Self> {
        let size = fatbin::size(container.cast().slice(fatbin::HEADER_SIZE)?);
        Self::of(
            container
                .cast()
                .slice(size.ok_or_else(|| CUDA_ERROR_INVALID_IMAGE.because("the fat binary is damaged"))?)?,
        )
    }

    pub fn in_file(path: In<u8>) -> Result<Self> {
        Self::of(&read_file(path)?)
    }

    pub fn of(bytes: &[u8]) -> Result<Self> {
        let machine_code = || CUDA_ERROR_NO_BINARY_FOR_GPU.because(fatbin::Error::NoPtx.to_string()).aloud();
        if bytes.starts_with(ELF_MAGIC) {
            return Err(machine_code());
        }
        if fatbin::size(bytes).is_some() {
            let (major, minor) = platform()?.model.capability;
            // A tool that watches must see the code that a GPU would run.
            let rolled = fatbin::rolled_ptx(bytes).filter(|_| warploom_device::observer().is_none());
            let ptx =
                rolled.map_or_else(|| fatbin::ptx(bytes, major * 10 + minor), Ok).map_err(
                    |error| match error {
                        fatbin::Error::NoPtx => machine_code(),
                        _ => CUDA_ERROR_INVALID_IMAGE.because(error.to_string()).aloud(),
                    },
                )?;
            let ptx = String::from_utf8_lossy(&ptx).into_owned();
            let other = warploom_device::observer().and_then(|observer| observer.substitute(bytes, &ptx));
            return Ok(Self { ptx: other.unwrap_or(ptx), packed: true });
        }
        let ptx = warploom_text::decode(bytes).split('\0').next().unwrap_or_default().to_owned();
        if !ptx.contains(".version") {
            return Err(CUDA_ERROR_INVALID_IMAGE
                .because("the image is neither PTX nor a fat binary")
                .aloud());
        }
        Ok(Self { ptx, packed: false })
    }
}

pub fn read_file(path: In<u8>) -> Result<Vec<u8>> {
    let path = OsStr::from_bytes(path.string()?.to_bytes());
    let unreadable =
        |error| CUDA_ERROR_FILE_NOT_FOUND.because(format!("cannot read {}: {error}", path.display()));
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    if file.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
        let reason = format!("{} is larger than {} MiB", path.display(), LARGEST_FILE >> 20);
        return Err(CUDA_ERROR_INVALID_IMAGE.because(reason));
    }
    file.take(LARGEST_FILE).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Where a caller wants to hear how compiling went. The other JIT options only tune a GPU's code.
#[derive(Clone, Copy, Default)]
pub struct Logs<'a> {
    info: Log<'a>,
    errors: Log<'a>,
    wall_time: Out<'a, f32>,
}

#[derive(Clone, Copy, Default)]
struct Log<'a> {
    buffer: Out<'a, u8>,
    capacity: usize,
    /// The option's own slot, which gets the number of bytes written.
    written: Out<'a, usize>,
}

impl Log<'_> {
    fn write(self, text: &str) {
        if write_text(self.buffer, self.capacity, text).is_ok() {
            self.written.write_optional(text.len().min(self.capacity - 1));
        }
    }
}

impl<'a> Logs<'a> {
    pub fn new(count: u32, options: Out<CUjit_option>, values: Pointers<'a>) -> Result<Self> {
        let mut logs = Self::default();
        for (index, &option) in options.slice(count as usize)?.iter().enumerate() {
            let slot = values.add(index);
            let sized = |log: Log<'a>| {
                let capacity = slot.read()?.address().0 as u32 as usize;
                Ok::<_, Error>(Log { capacity, written: slot.cast(), ..log })
            };
            match option {
                CU_JIT_INFO_LOG_BUFFER => logs.info.buffer = slot.read()?.cast(),
                CU_JIT_ERROR_LOG_BUFFER => logs.errors.buffer = slot.read()?.cast(),
                CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES => logs.info = sized(logs.info)?,
                CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES => logs.errors = sized(logs.errors)?,
                CU_JIT_WALL_TIME => logs.wall_time = slot.cast(),
                _ => crate::context::named((), option.name())?,
            }
        }
        Ok(logs)
    }

    /// Runs `compile`, and tells how it went: in the logs if there are any, and else on standard error.
    pub fn record<T>(self, compile: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = compile();
        self.wall_time.write_optional(start.elapsed().as_secs_f32() * 1e3);
        self.info.write("");
        self.errors.write(result.as_ref().err().map_or("", Error::reason));
        result.map_err(|error| if self.errors.buffer.is_null() { error.aloud() } else { error })
    }
}
