//! Finds a kernel or a variable by the host address that stands for it.
//!
//! Before `main`, each translation unit registers its image and pairs of a host address and a device name.
//! An image becomes a library of the driver when something in it is first needed. Each thread keeps what it
//! has looked up in a small table of its own, so that a launch takes no lock.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use warploom_api::*;

use crate::context::{Current, enter};
use crate::image;

struct Registry {
    /// By the address of the wrapper, which is also the image's handle.
    images: BTreeMap<usize, Image>,
    /// By host address.
    entries: BTreeMap<usize, Entry>,
    /// The host address of each `__managed__` variable, by the address of its storage. Host code has only
    /// the storage's address to name it by.
    managed: BTreeMap<usize, Pointer>,
    /// The stub of each function that has been looked up.
    stubs: BTreeMap<usize, Pointer>,
}

struct Image {
    container: Option<&'static [u8]>,
    /// What a device link made it from.
    units: Vec<&'static [u8]>,
    /// Null until it is loaded.
    library: CUlibrary,
}

#[derive(Clone)]
struct Entry {
    kind: Kind,
    image: usize,
    name: CString,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Kernel,
    Variable,
    /// A `__managed__` variable of nvcc's, whose host address is that of a pointer for us to fill.
    ManagedSlot,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    images: BTreeMap::new(),
    entries: BTreeMap::new(),
    managed: BTreeMap::new(),
    stubs: BTreeMap::new(),
});

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn register_image(wrapper: In<c_void>) -> Result<Pointer> {
    let (container, units) = (image::container_at(image::registered(wrapper)), image::linked_units(wrapper));
    let image = Image { container, units, library: CUlibrary::NULL };
    registry().images.insert(wrapper.address().0, image);
    Ok(wrapper.address())
}

pub fn register(kind: Kind, image: Pointer, host: Pointer, name: In<u8>) -> Result<()> {
    let entry = Entry { kind, image: image.0, name: name.string()?.to_owned() };
    // The linker merges the stubs of a template kernel, and any of its images will do.
    registry().entries.entry(host.0).or_insert(entry);
    Ok(())
}

/// The image's library stays loaded: its kernels may still be running, and at exit the driver may be gone.
pub fn unregister_image(image: Pointer) -> Result<()> {
    let mut registry = registry();
    registry.images.remove(&image.0);
    registry.entries.retain(|_, entry| entry.image != image.0);
    GENERATION.fetch_add(1, Ordering::Release);
    Ok(())
}

/// A reset may move managed variables, and ends the functions of its context.
pub fn forget_addresses() {
    registry().managed.clear();
    GENERATION.fetch_add(1, Ordering::Release);
}

/// Shows `inspect` the fat binaries that the program has registered so far.
pub fn with_containers<T>(inspect: impl FnOnce(&[&[u8]]) -> T) -> T {
    inspect(&registry().images.values().filter_map(|image| image.container).collect::<Vec<_>>())
}

/// A registered kernel or variable, whose image is loaded.
struct Located {
    container: &'static [u8],
    library: CUlibrary,
    name: CString,
}

impl Registry {
    fn locate(&mut self, driver: &DriverTable, host: Pointer, kernel: bool) -> Result<Option<Located>> {
        let entry = self.entries.get(&host.0).filter(|entry| (entry.kind == Kind::Kernel) == kernel);
        let Some(Entry { image, name, .. }) = entry.cloned() else { return Ok(None) };
        let Some(Image { container: Some(container), units, library }) = self.images.get_mut(&image) else {
            return Err(cudaErrorInvalidKernelImage.because("the device code is not a fat binary").aloud());
        };
        if library.is_null() {
            let loaded = load(driver, In::from(*container).cast()).or_else(|error| match error.code() {
                CUDA_ERROR_NO_BINARY_FOR_GPU if !units.is_empty() => link_and_load(driver, units),
                _ => Err(error),
            });
            *library = loaded.map_err(|error| explain(driver, container, error))?;
        }
        Ok(Some(Located { container, library: *library, name }))
    }
}

fn load(driver: &DriverTable, code: In<c_void>) -> Result<CUlibrary> {
    fetch(|library| driver.cuLibraryLoadData(library, code, Out::NULL, Out::NULL, 0, Out::NULL, Out::NULL, 0))
}

fn link_and_load(driver: &DriverTable, units: &[&[u8]]) -> Result<CUlibrary> {
    let link = fetch(|link| driver.cuLinkCreate_v2(0, Out::NULL, Out::NULL, link))?;
    let added = units.iter().try_for_each(|unit| {
        let mut bytes = unit.to_vec();
        let (kind, code) = (CU_JIT_INPUT_FATBINARY, Out::from(bytes.as_mut_slice()).cast());
        driver.cuLinkAddData_v2(link, kind, code, unit.len(), In::NULL, 0, Out::NULL, Out::NULL)
    });
    let linked = added.and_then(|()| fetch(|code| driver.cuLinkComplete(link, code, Out::from(&mut 0))));
    let library = linked.and_then(|code| load(driver, image::linked(&code)));
    driver.cuLinkDestroy(link).and(library)
}

/// Has a fault of the device code printed. NVIDIA's driver gives a reason only when it loads a module.
fn explain(driver: &DriverTable, container: &[u8], error: Error) -> Error {
    match error.code() {
        CUDA_ERROR_INVALID_PTX | CUDA_ERROR_INVALID_IMAGE if error.reason().is_empty() => {
            fetch(|module| driver.cuModuleLoadData(module, In::from(container).cast()))
                .err()
                .unwrap_or(error)
                .aloud()
        }
        CUDA_ERROR_INVALID_PTX
        | CUDA_ERROR_INVALID_IMAGE
        | CUDA_ERROR_UNSUPPORTED_PTX_VERSION
        | CUDA_ERROR_NO_BINARY_FOR_GPU
        | CUDA_ERROR_NOT_SUPPORTED => error.aloud(),
        _ => error,
    }
}

impl Located {
    fn kernel(&self, driver: &DriverTable) -> Result<CUkernel> {
        let kernel =
            fetch(|kernel| driver.cuLibraryGetKernel(kernel, self.library, self.name.as_c_str().into()));
        kernel.map_err(|error| match error.code() {
            CUDA_ERROR_NOT_FOUND => cudaErrorInvalidDeviceFunction
                .because(format!("the device code has no kernel {:?}", self.name))
                .aloud(),
            _ => explain(driver, self.container, error),
        })
    }
}

/// The kernel that a host stub stands for, in every context.
pub fn kernel(stub: Pointer) -> Result<CUkernel> {
    let current = enter()?;
    let located = registry().locate(&current, stub, true)?;
    located
        .ok_or_else(|| cudaErrorInvalidDeviceFunction.because("the function is not a kernel"))?
        .kernel(&current)
}

/// The function in the current context that a host stub, or a kernel's handle, stands for.
#[inline]
pub fn function(current: Current, stub: Pointer) -> Result<CUfunction> {
    remembered(stub, current.id, || find_function(current, stub)).map(CUfunction)
}

#[cold]
fn find_function(current: Current, stub: Pointer) -> Result<Found> {
    if stub.is_null() {
        return Err(cudaErrorInvalidDeviceFunction.because("the kernel is null"));
    }
    let function_of = |kernel| fetch(|function| current.cuKernelGetFunction(function, kernel));
    let Some(located) = registry().locate(&current, stub, true)? else {
        let not_a_kernel = |_| cudaErrorInvalidResourceHandle.because("the function is not a kernel");
        return Ok(Found::ForNow(function_of(CUkernel(stub.0)).map_err(not_a_kernel)?.0));
    };
    let function = function_of(located.kernel(&current)?)
        .map_err(|error| explain(&current, located.container, error))?;
    registry().stubs.insert(function.0, stub);
    Ok(Found::ForGood(function.0))
}

/// The stub for which [`function`] gave this.
pub fn stub_of(function: CUfunction) -> Option<Pointer> {
    registry().stubs.get(&function.0).copied()
}

/// The address and size of the variable that `symbol` stands for.
pub fn variable(current: Current, symbol: Pointer) -> Result<(Pointer, usize)> {
    let host = registry().managed.get(&symbol.0).copied().unwrap_or(symbol);
    let unknown =
        || cudaErrorInvalidSymbol.because("the symbol is not a `__device__` or `__constant__` variable");
    let Located { container, library, name } =
        registry().locate(&current, host, false)?.ok_or_else(unknown)?;
    let (mut address, mut size) = (0, 0);
    let (address_out, size_out, name) =
        (Out::from(&mut address), Out::from(&mut size), name.as_c_str().into());
    let found = current.cuLibraryGetManaged(address_out, size_out, library, name);
    match found.or_else(|_| current.cuLibraryGetGlobal(address_out, size_out, library, name)) {
        Ok(()) => Ok((address.into(), size)),
        Err(error) if error.code() == CUDA_ERROR_NOT_FOUND => Err(unknown()),
        Err(error) => Err(explain(&current, container, error)),
    }
}

/// The storage of a `__managed__` variable. Without a device it is the shadow, so that the program lives
/// to see its next call fail.
pub fn managed_address(shadow: Pointer) -> Result<Pointer> {
    const EVERY_CONTEXT: u64 = u64::MAX;
    let storage = remembered(shadow, EVERY_CONTEXT, || {
        // A host function must not call the driver, so storage that is known is not asked for again.
        if let Some((&storage, _)) = registry().managed.iter().find(|(_, host)| **host == shadow) {
            return Ok(Found::ForGood(storage));
        }
        let (storage, _) = variable(enter()?, shadow)?;
        registry().managed.insert(storage.0, shadow);
        Ok(Found::ForGood(storage.0))
    });
    Ok(storage.map_or(shadow, Pointer))
}

/// nvcc's host code calls this before it first uses a `__managed__` variable.
pub fn fill_managed_slots(image: Pointer) -> Result<u8> {
    let is_slot = |entry: &Entry| entry.image == image.0 && entry.kind == Kind::ManagedSlot;
    let slots: Vec<usize> =
        registry().entries.iter().filter(|row| is_slot(row.1)).map(|row| *row.0).collect();
    for slot in slots.into_iter().map(Pointer) {
        let (storage, _) = variable(enter()?, slot)?;
        registry().managed.insert(storage.0, slot);
        image::managed_slot(slot).write(storage)?;
    }
    Ok(1)
}

/// Counts the changes that outdate what threads remember.
static GENERATION: AtomicU64 = AtomicU64::new(1);

enum Found {
    ForGood(usize),
    /// Its owner may end it without telling the runtime.
    ForNow(usize),
}

#[inline]
fn remembered(host: Pointer, context: u64, find: impl FnOnce() -> Result<Found>) -> Result<usize> {
    const SLOTS: usize = 61;
    type Key = (Pointer, u64, u64);
    thread_local! {
        static RECENT: [Cell<(Key, usize)>; SLOTS] = const { [const { Cell::new(((Pointer::NULL, 0, 0), 0)) }; SLOTS] };
    }
    let key = (host, context, GENERATION.load(Ordering::Acquire));
    let slot = host.0.wrapping_add(context as usize) % SLOTS;
    let (recent_key, recent) = RECENT.with(|recent| recent[slot].get());
    if recent_key == key {
        return Ok(recent);
    }
    Ok(match find()? {
        Found::ForNow(value) => value,
        Found::ForGood(value) => {
            RECENT.with(|recent| recent[slot].set((key, value)));
            value
        }
    })
}
