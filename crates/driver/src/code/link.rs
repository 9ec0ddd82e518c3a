//! Linking. The "cubin" that it makes is its inputs' PTX, one module after another, which loading resolves.

use std::sync::Arc;

use warploom_api::*;
use warploom_device::sync::Mutex;

use super::image::{Image, Logs, read_file};
use super::module;
use crate::context;
use crate::handles::Registry;
use crate::launch::Pointers;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuLinkCreate_v2 => create,
        cuLinkAddData_v2 => |link, kind, data, size, _, _, _, _| add(link, kind, data.cast().slice(size)?),
        cuLinkAddFile_v2 => |link, kind, path, _, _, _| add(link, kind, &read_file(path)?),
        cuLinkComplete => complete,
        cuLinkDestroy => |link| LINKS.remove(link.0).map(drop);
        ..rest
    }
}

const EMPTY_ARCHIVE: &[u8] = b"!<arch>\n";

struct Link {
    logs: Logs<'static>,
    /// Ends in a zero byte once the link is complete, and then stays where it is.
    text: Mutex<String>,
}

static LINKS: Registry<Link> = Registry::new("link", CUDA_ERROR_INVALID_HANDLE);

fn get(handle: CUlinkState) -> Result<Arc<Link>> {
    context::current()?;
    LINKS.get(handle.0)
}

fn create(count: u32, options: Out<CUjit_option>, values: Pointers, handle: Out<CUlinkState>) -> Result<()> {
    context::current()?;
    // SAFETY: the API requires the options' values to stay valid for as long as the link does.
    let values = unsafe { Out::from_raw(values.address().0 as *mut _) };
    let (handle, logs) = (handle.required()?, Logs::new(count, options, values)?);
    handle.write(CUlinkState(LINKS.add(Link { logs, text: Mutex::default() })))
}

fn add(handle: CUlinkState, kind: CUjitInputType, bytes: &[u8]) -> Result<()> {
    let link = get(handle)?;
    match kind {
        CU_JIT_INPUT_PTX | CU_JIT_INPUT_CUBIN | CU_JIT_INPUT_FATBINARY => {}
        // Our `libcudadevrt.a`, whose functions every module has.
        CU_JIT_INPUT_LIBRARY if bytes == EMPTY_ARCHIVE => return Ok(()),
        _ => return Err(Error::unsupported(format_args!("linking {kind:?}"))),
    }
    let image = link.logs.record(|| Image::of(bytes))?;
    let mut text = link.text.lock();
    if text.ends_with('\0') {
        return Err(CUDA_ERROR_ILLEGAL_STATE.because("the link is complete"));
    }
    text.push_str(&image.ptx);
    text.push('\n');
    Ok(())
}

fn complete(handle: CUlinkState, image: Out<Pointer>, size: Out<usize>) -> Result<()> {
    let link = get(handle)?;
    let mut text = link.text.lock();
    if !text.ends_with('\0') {
        link.logs.record(|| module::parse(&Image { ptx: text.clone(), packed: false }))?;
        text.push('\0');
    }
    size.write_optional(text.len());
    image.write(Pointer(text.as_ptr() as usize))
}
