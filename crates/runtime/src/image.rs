//! Turns the raw addresses that compiled host code registers into checked types.

use warploom_api::*;
use warploom_fatbin as fatbin;

/// What compilers pass to `__cudaRegisterFatBinary`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Wrapper {
    magic: u32,
    version: u32,
    container: In<'static, u8>,
}

/// The fat binary that `image` points at, directly or through a wrapper. Anything else, such as PTX text or
/// an ELF file, gives `None`.
pub fn container_at<'a>(image: In<'a, c_void>) -> Option<&'a [u8]> {
    let mut start: In<'a, u8> = image.cast();
    if starts_with(start, fatbin::WRAPPER_MAGIC) {
        start = image.cast::<Wrapper>().read_optional()?.container;
    }
    let header = starts_with(start, fatbin::MAGIC).then(|| start.slice(fatbin::HEADER_SIZE))?.ok()?;
    start.slice(fatbin::size(header)?).ok()
}

/// Reads no further than the first difference, since a text may be shorter than a word.
fn starts_with(bytes: In<u8>, magic: u32) -> bool {
    magic.to_le_bytes().into_iter().enumerate().all(|(at, byte)| bytes.add(at).read_optional() == Some(byte))
}

/// The argument of `__cudaRegisterFatBinary`, which the registry keeps.
pub fn registered(wrapper: In<c_void>) -> In<'static, c_void> {
    // SAFETY: it is a constant of the program, which unregisters it before unloading it.
    unsafe { In::from_raw(wrapper.address().0 as *const c_void) }
}

/// The variable in which nvcc's host code expects the address of a `__managed__` variable.
pub fn managed_slot(slot: Pointer) -> Out<'static, Pointer> {
    // SAFETY: `slot` came from `__cudaRegisterManagedVar`, and lives as long as the image that registered it.
    unsafe { Out::from_raw(slot.0 as *mut Pointer) }
}
