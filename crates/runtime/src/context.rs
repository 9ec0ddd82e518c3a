//! The context that a runtime call works in: the driver's current one, or else the primary context of the
//! thread's device.
//!
//! No thread-local in this crate has a destructor, so calls still work in exit handlers.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::OnceLock;

use warploom_api::*;

use crate::ChooseDriver;

pub static CHOOSE_DRIVER: OnceLock<ChooseDriver> = OnceLock::new();

thread_local!(static DEVICE: Cell<CUdevice> = const { Cell::new(0) });

/// The driver, for calls that need no context.
pub fn driver() -> Result<&'static DriverTable> {
    CHOOSE_DRIVER.get().ok_or(cudaErrorInitializationError)?()
}

/// The driver, with a context current on this thread.
#[derive(Clone, Copy)]
pub struct Current {
    driver: &'static DriverTable,
    /// Unlike a context's handle, this is never used again after a reset.
    pub id: u64,
}

/// Stands for the id of a context that has failed.
const FAULTED: u64 = u64::MAX - 1;

pub fn enter() -> Result<Current> {
    let driver = driver()?;
    let current_id = || fetch(|id| driver.cuCtxGetId(CUcontext::NULL, id));
    let id = match current_id() {
        Err(error) if is_absent(&error) => {
            set_device(DEVICE.get())?;
            current_id()
        }
        id => id,
    };
    // After a kernel's fault NVIDIA's driver gives no id. The call goes on, as not all calls repeat that error.
    Ok(Current { driver, id: id.unwrap_or(FAULTED) })
}

fn is_absent(error: &Error) -> bool {
    matches!(error.code(), CUDA_ERROR_INVALID_CONTEXT | CUDA_ERROR_CONTEXT_IS_DESTROYED)
}

impl Current {
    pub fn handle(self) -> Result<CUcontext> {
        fetch(|context| self.cuCtxGetCurrent(context))
    }
}

impl Deref for Current {
    type Target = DriverTable;

    fn deref(&self) -> &DriverTable {
        self.driver
    }
}

impl Enter for Current {
    fn enter() -> Result<&'static DriverTable> {
        Ok(enter()?.driver)
    }
}

/// The driver, if it has such a device.
pub fn driver_of(device: CUdevice) -> Result<&'static DriverTable> {
    let driver = driver()?;
    let count = fetch(|count| driver.cuDeviceGetCount(count))?;
    if !(0..count).contains(&device) {
        return Err(cudaErrorInvalidDevice.because(format!("there is no device {device} among {count}")));
    }
    Ok(driver)
}

/// The runtime never releases a primary context: only a reset ends one.
pub fn primary(device: CUdevice) -> Result<CUcontext> {
    let driver = driver_of(device)?;
    fetch(|context| driver.cuDevicePrimaryCtxRetain(context, device))
}

pub fn set_device(device: CUdevice) -> Result<()> {
    driver()?.cuCtxSetCurrent(primary(device)?)?;
    DEVICE.set(device);
    Ok(())
}

/// The current device. Asking makes no context.
pub fn device() -> Result<CUdevice> {
    let driver = driver()?;
    Ok(fetch(|device| driver.cuCtxGetDevice(device)).unwrap_or(DEVICE.get()))
}
