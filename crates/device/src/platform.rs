//! The CPU devices of this process, and what they share.

use std::sync::OnceLock;

use warploom_api::CUDA_ERROR_NO_DEVICE;
use warploom_model::{Gpu, Model};

use crate::error::{Result, say};
use crate::memory::Memory;
use crate::scheduler::scheduler;
use crate::settings::{Settings, uuid};

static PLATFORM: OnceLock<Result<Platform>> = OnceLock::new();

/// All CPU devices. They are alike, and share the machine's cores and memory.
#[derive(Debug)]
pub struct Platform {
    /// Their limits and figures.
    pub model: Model,
    /// Their memory.
    pub memory: Memory,
    pub(crate) settings: Settings,
}

impl Platform {
    /// Sets the devices up from the environment, the first time that it is called.
    pub fn start() -> Result<&'static Self> {
        PLATFORM.get_or_init(Self::new).as_ref().map_err(Clone::clone)
    }

    /// The platform, if it has been started.
    #[inline]
    pub fn started() -> Option<&'static Self> {
        PLATFORM.get()?.as_ref().ok()
    }

    fn new() -> Result<Self> {
        let settings = Settings::from_environment().inspect_err(|error| say(error))?;
        if settings.visible_devices.is_empty() {
            return Err(CUDA_ERROR_NO_DEVICE.because("CUDA_VISIBLE_DEVICES names no device"));
        }
        let capacity = settings.gpu.map(|gpu| gpu.memory_bytes);
        let memory = Memory::new(settings.visible_devices.len(), capacity).inspect_err(|error| say(error))?;
        warploom_os::on_uncaught_fault(crate::report::host_fault);
        if let Some(limit) = settings.time_limit {
            scheduler().start_watchdog(limit);
        }
        Ok(Self { model: settings.gpu.map_or_else(this_machine, |gpu| gpu.model), memory, settings })
    }

    /// The GPU that the devices stand for, if one was chosen.
    pub fn gpu(&self) -> Option<&'static Gpu> {
        self.settings.gpu
    }

    /// How many devices the program sees. Their ordinals count from zero.
    pub fn device_count(&self) -> usize {
        self.settings.visible_devices.len()
    }

    /// A device's number among all devices, whatever `CUDA_VISIBLE_DEVICES` hides or reorders.
    pub fn device_number(&self, ordinal: usize) -> usize {
        self.settings.visible_devices[ordinal]
    }

    /// A device's identifier.
    pub fn device_uuid(&self, ordinal: usize) -> [u8; 16] {
        uuid(self.device_number(ordinal))
    }

    /// What the devices are called.
    pub fn device_name(&self) -> String {
        if let Some(gpu) = self.gpu() {
            return gpu.product.to_owned();
        }
        let processor = warploom_os::processor_name().unwrap_or_else(|| std::env::consts::ARCH.to_owned());
        format!("warploom CPU ({processor})")
    }

    /// Whether a launch should wait for its kernel, as `CUDA_LAUNCH_BLOCKING` asks.
    pub fn launches_block(&self) -> bool {
        self.settings.launch_blocking
    }

    /// Waits for all that any stream of any device holds now.
    pub fn wait_until_idle(&self) {
        scheduler().wait_for_all(|_| true);
    }
}

fn this_machine() -> Model {
    let cache_bytes = warploom_os::cache_size().unwrap_or(1 << 20).min(1 << 30) as u32;
    Model::of_cpu(scheduler().cores() as u32, warploom_os::clock_rate_khz().unwrap_or(1_000_000), cache_bytes)
}
