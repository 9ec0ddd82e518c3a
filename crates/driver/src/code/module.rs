//! Modules: code and variables loaded into one context.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::Arc;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{self as device, Code, Function};

use super::attributes::Tuning;
use super::image::{Image, Logs};
use crate::context;
use crate::device::platform;
use crate::handles::Registry;
use crate::staged_launch::Staged;
use crate::texture_reference;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuModuleLoad => |module, path| load(module, || Image::in_file(path), Logs::default()),
        cuModuleLoadData => |module, image| load(module, || Image::at(image), Logs::default()),
        cuModuleLoadFatBinary => |module, image| load(module, || Image::at(image), Logs::default()),
        cuModuleLoadDataEx => |module, image, count, options, values| {
            load(module, || Image::at(image), Logs::new(count, options, values)?)
        },
        cuModuleUnload => unload,
        cuModuleGetLoadingMode => |mode| platform().and_then(|_| mode.write(CU_MODULE_LAZY_LOADING)),
        cuModuleGetFunction => |handle, module, name| handle.write(function(module, &name.string()?.to_string_lossy())?),
        cuModuleGetGlobal_v2 => global,
        cuModuleGetFunctionCount => |count, module| count.write(get(module)?.inner.code().kernel_names().count() as u32),
        cuModuleEnumerateFunctions => |handles, most, module| {
            let found = get(module)?;
            let mut names = found.inner.code().kernel_names().take(most as usize).enumerate();
            names.try_for_each(|(index, name)| handles.add(index).write(function(module, name)?))
        };
        ..rest
    }
}

struct Module {
    inner: Arc<device::Module>,
    functions: Mutex<HashMap<String, CUfunction>>,
}

/// What a `CUfunction` stands for.
pub struct Loaded {
    pub function: Arc<Function>,
    pub module: CUmodule,
    pub name: CString,
    pub tuning: Mutex<Tuning>,
    pub staged: Mutex<Staged>,
}

static MODULES: Registry<Module> = Registry::new("module", CUDA_ERROR_INVALID_HANDLE);
pub static FUNCTIONS: Registry<Loaded> = Registry::new("function", CUDA_ERROR_INVALID_HANDLE);

fn get(handle: CUmodule) -> Result<Arc<Module>> {
    platform()?;
    let module = MODULES.get(handle.0)?;
    module.inner.context().check()?;
    Ok(module)
}

/// Text that a person or a program wrote is checked whole, as a GPU's driver does when it compiles it.
pub fn parse(image: &Image) -> Result<Arc<Code>> {
    let code = Code::parse(&image.ptx)?;
    if !image.packed {
        code.check()?;
    }
    Ok(code)
}

fn load(handle: Out<CUmodule>, image: impl FnOnce() -> Result<Image>, logs: Logs) -> Result<()> {
    let (context, handle) = (context::current()?, handle.required()?);
    handle.write(logs.record(|| instantiate(parse(&image()?)?, &context.inner))?)
}

pub fn instantiate(code: Arc<Code>, context: &Arc<device::Context>) -> Result<CUmodule> {
    let inner = device::Module::load(code, context.clone())?;
    Ok(CUmodule(MODULES.add(Module { inner, functions: Mutex::default() })))
}

/// Launches that are under way keep the code and the variables alive.
pub fn unload(handle: CUmodule) -> Result<()> {
    platform()?;
    let module = MODULES.remove(handle.0)?;
    module.functions.lock().values().for_each(|function| _ = FUNCTIONS.remove(function.0));
    texture_reference::forget_module(handle);
    module.inner.context().flush_output();
    module.inner.context().check()
}

pub fn forget_context(id: u64) {
    MODULES.remove_all(|module| module.inner.context().id() == id);
    FUNCTIONS.remove_all(|loaded| loaded.function.context().id() == id);
}

pub fn function(handle: CUmodule, name: &str) -> Result<CUfunction> {
    let module = get(handle)?;
    let mut functions = module.functions.lock();
    if let Some(&function) = functions.get(name) {
        return Ok(function);
    }
    let (function, c_name) = (module.inner.function(name)?, CString::new(name).unwrap_or_default());
    let function = CUfunction(FUNCTIONS.add(Loaded {
        function,
        module: handle,
        name: c_name,
        tuning: Mutex::default(),
        staged: Mutex::default(),
    }));
    functions.insert(name.to_owned(), function);
    Ok(function)
}

pub fn global(address: Out<CUdeviceptr>, size: Out<usize>, module: CUmodule, name: In<u8>) -> Result<()> {
    let variable = get(module)?.inner.variable(&name.string()?.to_string_lossy())?;
    address.write_optional(variable.start);
    size.write_optional((variable.end - variable.start) as usize);
    Ok(())
}
