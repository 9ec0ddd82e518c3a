//! Libraries: code that belongs to no context, and becomes a module in each context that uses it.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::Arc;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{Code, Context};

use super::image::{Image, Logs};
use super::{attributes, module};
use crate::context::{self, named};
use crate::device::{ordinal, platform};
use crate::handles::Registry;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuLibraryLoadData => |library, image, options, values, count, _, _, _| {
            load(library, || Image::at(image), Logs::new(count, options, values)?)
        },
        cuLibraryLoadFromFile => |library, path, options, values, count, _, _, _| {
            load(library, || Image::in_file(path), Logs::new(count, options, values)?)
        },
        cuLibraryUnload => unload,
        cuLibraryGetModule => |module, library| module.write(current_module(library)?),
        cuLibraryGetGlobal => |address, size, library, name| module::global(address, size, current_module(library)?, name),
        cuLibraryGetManaged => managed,
        cuLibraryGetKernel => |handle, library, name| handle.write(kernel(library, &name.string()?.to_string_lossy())?),
        cuLibraryGetKernelCount => |count, library| count.write(get(library)?.code.kernel_names().count() as u32),
        cuLibraryEnumerateKernels => |handles, most, library| {
            let found = get(library)?;
            let mut names = found.code.kernel_names().take(most as usize).enumerate();
            names.try_for_each(|(index, name)| handles.add(index).write(kernel(library, name)?))
        },
        cuKernelGetFunction => |handle, kernel| handle.write(function(kernel, &context::current()?.inner)?),
        cuKernelGetLibrary => |library, kernel| library.write(KERNELS.get(kernel.0)?.library),
        // SAFETY: the name lives as long as the library, and the API promises no more.
        cuKernelGetName => |name, kernel| name.write(unsafe { In::from_raw(KERNELS.get(kernel.0)?.name.as_ptr().cast()) }),
        cuKernelGetParamInfo => |kernel, index, offset, size| {
            let kernel = KERNELS.get(kernel.0)?;
            let parameters = get(kernel.library)?.code.parameters(&kernel.name.to_string_lossy())?;
            attributes::parameter(&parameters, index, offset, size)
        },
        cuKernelGetAttribute => |value, which, kernel, device| {
            attributes::get_attribute(value, which, function(kernel, &context::on_device(device)?.inner)?)
        },
        cuKernelSetAttribute => set_attribute,
        cuKernelSetCacheConfig => |kernel, choice, device| {
            ordinal(device).and(KERNELS.get(kernel.0)).and_then(|_| named((), choice.name()))
        };
        ..rest
    }
}

struct Library {
    code: Arc<Code>,
    /// By the context's id.
    modules: Mutex<HashMap<u64, CUmodule>>,
    kernels: Mutex<HashMap<String, CUkernel>>,
}

struct Kernel {
    library: CUlibrary,
    name: CString,
    /// By the context's id, with its device.
    functions: Mutex<HashMap<u64, (usize, CUfunction)>>,
    /// What has been set for each device, to be set again in its later contexts.
    attributes: Mutex<HashMap<(usize, CUfunction_attribute), i32>>,
}

static LIBRARIES: Registry<Library> = Registry::new("library", CUDA_ERROR_INVALID_HANDLE);
static KERNELS: Registry<Kernel> = Registry::new("kernel", CUDA_ERROR_INVALID_HANDLE);

fn get(handle: CUlibrary) -> Result<Arc<Library>> {
    platform()?;
    LIBRARIES.get(handle.0)
}

fn load(handle: Out<CUlibrary>, image: impl FnOnce() -> Result<Image>, logs: Logs) -> Result<()> {
    platform()?;
    let (handle, code) = (handle.required()?, logs.record(|| module::parse(&image()?))?);
    handle.write(CUlibrary(LIBRARIES.add(Library {
        code,
        modules: Mutex::default(),
        kernels: Mutex::default(),
    })))
}

fn unload(handle: CUlibrary) -> Result<()> {
    platform()?;
    let library = LIBRARIES.remove(handle.0)?;
    library.kernels.lock().values().for_each(|kernel| _ = KERNELS.remove(kernel.0));
    library.modules.lock().values().for_each(|&loaded| _ = module::unload(loaded));
    Ok(())
}

pub fn forget_context(id: u64) {
    LIBRARIES.select(|_| true).iter().for_each(|(_, library)| _ = library.modules.lock().remove(&id));
    KERNELS.select(|_| true).iter().for_each(|(_, kernel)| _ = kernel.functions.lock().remove(&id));
}

fn module_in(library: CUlibrary, context: &Arc<Context>) -> Result<CUmodule> {
    let library = get(library)?;
    let mut modules = library.modules.lock();
    if let Some(&module) = modules.get(&context.id()) {
        return Ok(module);
    }
    let module = module::instantiate(library.code.clone(), context)?;
    modules.insert(context.id(), module);
    Ok(module)
}

fn current_module(library: CUlibrary) -> Result<CUmodule> {
    module_in(library, &context::current()?.inner)
}

fn managed(address: Out<CUdeviceptr>, size: Out<usize>, library: CUlibrary, name: In<u8>) -> Result<()> {
    let found = fetch(|found| module::global(found, size, current_module(library)?, name))?;
    if !platform()?.memory.find(found).is_some_and(|allocation| allocation.kind.is_managed()) {
        return Err(CUDA_ERROR_NOT_FOUND.because("the variable is not managed"));
    }
    address.write_optional(found);
    Ok(())
}

fn kernel(handle: CUlibrary, name: &str) -> Result<CUkernel> {
    let library = get(handle)?;
    library.code.parameters(name)?;
    let create = || {
        let (name, functions, attributes) =
            (CString::new(name).unwrap_or_default(), Mutex::default(), Mutex::default());
        CUkernel(KERNELS.add(Kernel { library: handle, name, functions, attributes }))
    };
    Ok(*library.kernels.lock().entry(name.to_owned()).or_insert_with(create))
}

pub fn is_kernel(handle: usize) -> bool {
    KERNELS.find(handle).is_some()
}

/// The kernel's function in a context, which loads the library there if need be.
pub fn function(kernel: CUkernel, context: &Arc<Context>) -> Result<CUfunction> {
    let kernel = KERNELS.get(kernel.0)?;
    let mut functions = kernel.functions.lock();
    if let Some(&(_, function)) = functions.get(&context.id()) {
        return Ok(function);
    }
    let function = module::function(module_in(kernel.library, context)?, &kernel.name.to_string_lossy())?;
    for (&(_, which), &value) in
        kernel.attributes.lock().iter().filter(|((device, _), _)| *device == context.device())
    {
        attributes::set_attribute(function, which, value)?;
    }
    functions.insert(context.id(), (context.device(), function));
    Ok(function)
}

fn set_attribute(which: CUfunction_attribute, value: i32, handle: CUkernel, device: CUdevice) -> Result<()> {
    let context = context::on_device(device)?;
    function(handle, &context.inner)?;
    let kernel = KERNELS.get(handle.0)?;
    for &(_, function) in kernel.functions.lock().values().filter(|(device, _)| *device == context.device()) {
        attributes::set_attribute(function, which, value)?;
    }
    kernel.attributes.lock().insert((context.device(), which), value);
    Ok(())
}
