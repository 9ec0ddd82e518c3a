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

/// What follows a [`Wrapper`] of version 2: a list of fat binaries that ends in null.
#[repr(C)]
#[derive(Clone, Copy)]
struct LinkedWrapper {
    wrapper: Wrapper,
    units: In<'static, In<'static, c_void>>,
}

/// The fat binaries from which nvcc's device link made `image`. Only these still hold PTX.
pub fn linked_units(image: In<c_void>) -> Vec<&'static [u8]> {
    let is_linked = |wrapper: Wrapper| (wrapper.magic, wrapper.version) == (fatbin::WRAPPER_MAGIC, 2);
    let linked = image.cast().read_optional().filter(|&wrapper| is_linked(wrapper));
    let list = linked.and_then(|_| image.cast::<LinkedWrapper>().read_optional()).map(|linked| linked.units);
    let list = list.filter(|list| !list.is_null());
    (0..).map_while(|index| container_at(list?.add(index).read_optional()?)).collect()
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

/// The code that `cuLinkComplete` gave.
pub fn linked(code: &Pointer) -> In<'_, c_void> {
    // SAFETY: the driver keeps it until the link is destroyed.
    unsafe { In::from_raw(code.0 as *const c_void) }
}

/// The variable in which nvcc's host code expects the address of a `__managed__` variable.
pub fn managed_slot(slot: Pointer) -> Out<'static, Pointer> {
    // SAFETY: `slot` came from `__cudaRegisterManagedVar`, and lives as long as the image that registered it.
    unsafe { Out::from_raw(slot.0 as *mut Pointer) }
}
