//! Finds a kernel or a variable by the host address that stands for it.
//!
//! Before `main`, each translation unit registers its image and pairs of a host address and a device name.
//! An image becomes a module of a context when that context first needs something from it. Each thread keeps
//! what it has looked up in a small table of its own, so that a launch takes no lock.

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
}

struct Image {
    container: Option<&'static [u8]>,
    /// By context id.
    modules: BTreeMap<u64, CUmodule>,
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

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { images: BTreeMap::new(), entries: BTreeMap::new(), managed: BTreeMap::new() });

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn register_image(wrapper: In<c_void>) -> Result<Pointer> {
    let image =
        Image { container: image::container_at(image::registered(wrapper)), modules: BTreeMap::new() };
    registry().images.insert(wrapper.address().0, image);
    Ok(wrapper.address())
}

pub fn register(kind: Kind, image: Pointer, host: Pointer, name: In<u8>) -> Result<()> {
    let entry = Entry { kind, image: image.0, name: name.string()?.to_owned() };
    // The linker merges the stubs of a template kernel, and any of its images will do.
    registry().entries.entry(host.0).or_insert(entry);
    Ok(())
}

/// The image's modules stay loaded: their kernels may still be running, and at exit the driver may be gone.
pub fn unregister_image(image: Pointer) -> Result<()> {
    let mut registry = registry();
    registry.images.remove(&image.0);
    registry.entries.retain(|_, entry| entry.image != image.0);
    GENERATION.fetch_add(1, Ordering::Release);
    Ok(())
}

/// Forgets the modules of a context that is being reset.
pub fn forget_context(id: u64) {
    let mut registry = registry();
    registry.images.values_mut().for_each(|image| _ = image.modules.remove(&id));
    registry.managed.clear();
    GENERATION.fetch_add(1, Ordering::Release);
}

/// Shows `inspect` the fat binaries that the program has registered so far.
pub fn with_containers<T>(inspect: impl FnOnce(&[&[u8]]) -> T) -> T {
    inspect(&registry().images.values().filter_map(|image| image.container).collect::<Vec<_>>())
}

fn load(current: Current, image: &Image) -> Result<CUmodule> {
    let container = image.container.ok_or_else(|| {
        cudaErrorInvalidKernelImage.because("the program's device code is not a fat binary")
    })?;
    fetch(|module| current.cuModuleLoadData(module, In::from(container).cast()))
}

impl Registry {
    /// The module and the device name of what `host` stands for.
    fn locate(
        &mut self,
        current: Current,
        host: Pointer,
        kernel: bool,
    ) -> Result<Option<(CUmodule, CString)>> {
        let entry = self.entries.get(&host.0).filter(|entry| (entry.kind == Kind::Kernel) == kernel);
        let Some(Entry { image, name, .. }) = entry.cloned() else { return Ok(None) };
        let image = self.images.get_mut(&image).ok_or(cudaErrorInvalidKernelImage)?;
        let module = match image.modules.get(&current.id) {
            Some(&module) => module,
            None => load(current, image).map_err(Error::aloud)?,
        };
        image.modules.insert(current.id, module);
        Ok(Some((module, name)))
    }
}

/// The kernel that a host stub, or a kernel handle of a library, stands for.
#[inline]
pub fn function(current: Current, stub: Pointer) -> Result<CUfunction> {
    remembered(stub, current.id, || find_function(current, stub)).map(CUfunction)
}

#[cold]
fn find_function(current: Current, stub: Pointer) -> Result<Found> {
    if stub.is_null() {
        return Err(cudaErrorInvalidDeviceFunction.because("the kernel is null"));
    }
    let Some((module, name)) = registry().locate(current, stub, true)? else {
        let function = fetch(|function| current.cuKernelGetFunction(function, CUkernel(stub.0)));
        let not_a_kernel = |_| cudaErrorInvalidResourceHandle.because("the function is not a kernel");
        return Ok(Found::ForNow(function.map_err(not_a_kernel)?.0));
    };
    let function = fetch(|function| current.cuModuleGetFunction(function, module, name.as_c_str().into()));
    Ok(Found::ForGood(function.map_err(Error::aloud)?.0))
}

/// The stub of a kernel that [`function`] gave.
pub fn stub_of(current: Current, function: CUfunction) -> Option<Pointer> {
    let registry = registry();
    let is_function = |entry: &Entry| {
        let module = *registry.images.get(&entry.image)?.modules.get(&current.id)?;
        let found = fetch(|found| current.cuModuleGetFunction(found, module, entry.name.as_c_str().into()));
        Some(found.ok()? == function)
    };
    let mut kernels = registry.entries.iter().filter(|(_, entry)| entry.kind == Kind::Kernel);
    kernels.find(|(_, entry)| is_function(entry) == Some(true)).map(|(&stub, _)| Pointer(stub))
}

/// The address and size of the variable that `symbol` stands for.
pub fn variable(current: Current, symbol: Pointer) -> Result<(Pointer, usize)> {
    let mut registry = registry();
    let host = registry.managed.get(&symbol.0).copied().unwrap_or(symbol);
    let (module, name) = registry.locate(current, host, false)?.ok_or_else(|| {
        cudaErrorInvalidSymbol.because("the symbol is not a `__device__` or `__constant__` variable")
    })?;
    let (mut address, mut size) = (0, 0);
    match current.cuModuleGetGlobal_v2(
        (&mut address).into(),
        (&mut size).into(),
        module,
        name.as_c_str().into(),
    ) {
        Err(error) if error.code() == CUDA_ERROR_NOT_FOUND => {
            Err(cudaErrorInvalidSymbol.because(error.to_string()))
        }
        result => result.map(|()| (address.into(), size)),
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
