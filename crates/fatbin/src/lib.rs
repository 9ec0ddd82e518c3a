//! The fat binary: the container that carries a translation unit's device code inside a host program.
//!
//! The layout is NVIDIA's, so that one reader serves programs from either toolchain. All numbers are
//! little-endian.
//!
//! ```text
//! container   0 u32 magic     4 u16 version      6 u16 header size    8 u64 size of the entries
//! entry       0 u16 kind      4 u32 header size  8 u64 padded size   16 u32 compressed size
//!            28 u32 architecture                40 u64 flags         56 u64 plain size
//! ```

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::io::Read;

/// The first word of a container.
pub const MAGIC: u32 = 0xBA55_ED50;
/// The first word of the wrapper that host code passes to `__cudaRegisterFatBinary`. A `u32` version and
/// a pointer to the container follow it.
pub const WRAPPER_MAGIC: u32 = 0x4662_43B1;
/// How many bytes [`size`] needs.
pub const HEADER_SIZE: usize = 16;

const ENTRY_HEADER_SIZE: usize = 64;
const FLAGS_64_BIT_LINUX: u64 = 0x11;
const FLAG_LZ4: u64 = 0x2000;
const FLAG_ZSTD: u64 = 0x8000;
/// No entry may claim to unpack to more.
const LARGEST_ENTRY: u64 = 1 << 30;

/// What is wrong with a container.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not a fat binary")]
    NotAContainer,
    #[error("the fat binary is cut short or damaged at byte {0}")]
    Damaged(usize),
    #[error("the fat binary's entry at byte {0} cannot be decompressed")]
    Compression(usize),
    #[error(
        "the device code holds machine code for NVIDIA GPUs but no PTX\n  \
         help: rebuild it with `warploom cc`, or give nvcc `-arch=sm_80` or `-gencode arch=compute_80,code=compute_80`"
    )]
    NoPtx,
}

/// What an entry holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(u16);

impl Kind {
    pub const PTX: Self = Self(1);
    /// Machine code for one GPU.
    pub const ELF: Self = Self(2);
    /// Our own: the LLVM bitcode that the PTX was made from, before any optimisation.
    pub const BITCODE: Self = Self(0x5701);
    /// Our own: the id and bitcode of a translation unit that a device link has yet to join with others.
    pub const RELOCATABLE: Self = Self(0x5702);
    /// Our own: the ids of the translation units that a device link has joined, one on each line.
    pub const LINKED_UNITS: Self = Self(0x5703);
    /// Ours: the same code as the PTX, with its loops not unrolled, which suits a CPU better.
    pub const ROLLED_PTX: Self = Self(0x5704);
}

/// One form of the device code.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub kind: Kind,
    /// The compute capability, as in `80`.
    pub architecture: u32,
    offset: usize,
    flags: u64,
    plain_size: u64,
    stored: &'a [u8],
}

impl<'a> Entry<'a> {
    /// The entry's bytes, decompressed. PTX comes without the zeros that end and pad it.
    pub fn contents(&self) -> Result<Cow<'a, [u8]>, Error> {
        let mut bytes = match self.flags & (FLAG_LZ4 | FLAG_ZSTD) {
            0 => Cow::Borrowed(self.stored),
            _ => Cow::Owned(self.decompress().ok_or(Error::Compression(self.offset))?),
        };
        if let (Kind::PTX, Some(end)) = (self.kind, bytes.iter().position(|&byte| byte == 0)) {
            match &mut bytes {
                Cow::Borrowed(bytes) => *bytes = &bytes[..end],
                Cow::Owned(bytes) => bytes.truncate(end),
            }
        }
        Ok(bytes)
    }

    fn decompress(&self) -> Option<Vec<u8>> {
        let size = Some(self.plain_size).filter(|&size| size <= LARGEST_ENTRY)?;
        if self.flags & FLAG_LZ4 != 0 {
            // The whole size is allocated at once, and no byte of LZ4 stands for more than 255.
            let size = (size as usize).min(255 * self.stored.len());
            return lz4_flex::block::decompress(self.stored, size).ok();
        }
        let mut plain = Vec::new();
        let decoder = ruzstd::decoding::StreamingDecoder::new(self.stored).ok()?;
        decoder.take(size + 1).read_to_end(&mut plain).ok()?;
        (plain.len() as u64 <= size).then_some(plain)
    }
}

/// The size of the whole container that starts with `header`, or `None` if none does.
pub fn size(header: &[u8]) -> Option<usize> {
    if number::<4>(header, 0)? != u64::from(MAGIC) {
        return None;
    }
    number::<2>(header, 6)?.checked_add(number::<8>(header, 8)?)?.try_into().ok()
}

/// The entries of the container at the start of `bytes`.
pub fn entries(bytes: &[u8]) -> Result<Vec<Entry<'_>>, Error> {
    let bytes = bytes.get(..size(bytes).ok_or(Error::NotAContainer)?).ok_or(Error::Damaged(bytes.len()))?;
    let mut offset = number::<2>(bytes, 6).ok_or(Error::Damaged(6))? as usize;
    let mut entries = Vec::new();
    while offset < bytes.len() {
        let (entry, size) = entry_at(&bytes[offset..], offset).ok_or(Error::Damaged(offset))?;
        entries.push(entry);
        offset += size;
    }
    Ok(entries)
}

fn entry_at(bytes: &[u8], offset: usize) -> Option<(Entry<'_>, usize)> {
    let (header, rest) = bytes.split_at_checked(number::<4>(bytes, 4)? as usize)?;
    let padded = rest.get(..number::<8>(header, 8)?.try_into().ok()?)?;
    let flags = number::<8>(header, 40)?;
    let compressed = flags & (FLAG_LZ4 | FLAG_ZSTD) != 0;
    let entry = Entry {
        kind: Kind(number::<2>(header, 0)? as u16),
        architecture: number::<4>(header, 28)? as u32,
        offset,
        flags,
        plain_size: if compressed { number::<8>(header, 56)? } else { 0 },
        stored: if compressed { padded.get(..number::<4>(header, 16)? as usize)? } else { padded },
    };
    Some((entry, header.len() + padded.len()))
}

/// The PTX for a device of compute capability `architecture`: the newest that is not newer than the
/// device, or else the oldest, whose kernels may still need nothing new.
pub fn ptx(container: &[u8], architecture: u32) -> Result<Cow<'_, [u8]>, Error> {
    let candidates = entries(container)?.into_iter().filter(|entry| entry.kind == Kind::PTX);
    let distance =
        |entry: &Entry| (entry.architecture > architecture, entry.architecture.abs_diff(architecture));
    candidates.min_by_key(distance).ok_or(Error::NoPtx)?.contents()
}

/// The PTX that our own toolchain has made for a CPU, if it differs from a GPU's.
pub fn rolled_ptx(container: &[u8]) -> Option<Cow<'_, [u8]>> {
    entries(container).ok()?.into_iter().find(|entry| entry.kind == Kind::ROLLED_PTX)?.contents().ok()
}

/// Makes a container. PTX stays plain and ends in a zero byte; all else is compressed.
pub fn write(architecture: u32, entries: &[(Kind, &[u8])]) -> Vec<u8> {
    let mut body = Vec::new();
    for &(kind, plain) in entries {
        let mut header = [0; ENTRY_HEADER_SIZE];
        let mut set = |offset: usize, bytes: &[u8]| header[offset..][..bytes.len()].copy_from_slice(bytes);
        let mut stored = if kind == Kind::PTX {
            set(40, &FLAGS_64_BIT_LINUX.to_le_bytes());
            [plain, &[0]].concat()
        } else {
            let compressed = lz4_flex::block::compress(plain);
            set(16, &(compressed.len() as u32).to_le_bytes());
            set(40, &(FLAGS_64_BIT_LINUX | FLAG_LZ4).to_le_bytes());
            set(56, &(plain.len() as u64).to_le_bytes());
            compressed
        };
        stored.resize(stored.len().next_multiple_of(8), 0);
        set(0, &kind.0.to_le_bytes());
        set(2, &[1, 1]);
        set(4, &(ENTRY_HEADER_SIZE as u32).to_le_bytes());
        set(8, &(stored.len() as u64).to_le_bytes());
        set(28, &architecture.to_le_bytes());
        body.extend(header);
        body.extend(stored);
    }
    [&MAGIC.to_le_bytes()[..], &[1, 0, HEADER_SIZE as u8, 0], &(body.len() as u64).to_le_bytes(), &body]
        .concat()
}

fn number<const BYTES: usize>(bytes: &[u8], offset: usize) -> Option<u64> {
    let mut word = [0; 8];
    word[..BYTES].copy_from_slice(bytes.get(offset..offset + BYTES)?);
    Some(u64::from_le_bytes(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(containers: &[Vec<u8>]) -> Vec<u8> {
        let body: Vec<u8> = containers.iter().flat_map(|bytes| &bytes[HEADER_SIZE..]).copied().collect();
        [&containers[0][..8], &(body.len() as u64).to_le_bytes(), &body].concat()
    }

    #[test]
    fn reads_what_it_writes() {
        let bitcode = b"BC\0\0".repeat(100);
        let container = write(80, &[(Kind::PTX, b".version 8.0"), (Kind::BITCODE, &bitcode)]);
        assert_eq!(size(&container[..HEADER_SIZE]), Some(container.len()));
        assert_eq!(*ptx(&container, 80).unwrap(), *b".version 8.0");
        assert_eq!(entries(&container).unwrap()[1].contents().unwrap(), bitcode);
    }

    #[test]
    fn picks_the_ptx_nearest_below_the_device() {
        let all = joined(&[70, 75, 90].map(|number| write(number, &[(Kind::PTX, &[number as u8])])));
        assert_eq!([52, 75, 80, 100].map(|device| ptx(&all, device).unwrap()[0]), [70, 75, 75, 90]);
        assert_eq!(ptx(&write(80, &[(Kind::ELF, b"\x7fELF")]), 80), Err(Error::NoPtx));
    }

    #[test]
    fn reads_a_zstd_entry() {
        let plain = b"ret;\n".repeat(50);
        let frame =
            ruzstd::encoding::compress_to_vec(&plain[..], ruzstd::encoding::CompressionLevel::Fastest);
        let mut container = write(80, &[(Kind::PTX, &frame)]);
        let header = &mut container[HEADER_SIZE..];
        header[16..20].copy_from_slice(&(frame.len() as u32).to_le_bytes());
        header[40..48].copy_from_slice(&FLAG_ZSTD.to_le_bytes());
        header[56..64].copy_from_slice(&(plain.len() as u64).to_le_bytes());
        assert_eq!(ptx(&container, 80).unwrap(), plain);
    }

    #[test]
    fn damage_is_an_error_and_never_a_panic() {
        let container = write(80, &[(Kind::BITCODE, &[7; 300]), (Kind::PTX, b"ret;")]);
        for end in 0..container.len() {
            assert!(entries(&container[..end]).is_err());
            for byte in [0, 1, 0x80, 0xff] {
                let mut damaged = container.clone();
                damaged[end] = byte;
                entries(&damaged).into_iter().flatten().for_each(|entry| _ = entry.contents());
            }
        }
    }
}
