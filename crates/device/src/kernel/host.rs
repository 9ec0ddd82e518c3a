//! The device as a running kernel sees it: output, the heap, clocks, and launches of further kernels.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{LazyLock, Once};
use std::time::{Duration, Instant};

use warploom_api::{CUDA_ERROR_INVALID_VALUE, cudaErrorInvalidConfiguration};
use warploom_engine::{self as engine, Caller, Column, Dim3, FaultKind, Fetches};
use warploom_ir::Service;

use super::run::Setting;
use super::{Arguments, Launch, Run, Shape};
use crate::context::Context;
use crate::error::{Result, say};
use crate::image::{ImageObject, UsedImages};
use crate::memory::Buffer;
use crate::operation::{Operation, Work};
use crate::scheduler::{Grain, Turn};
use crate::sync::Mutex;

/// `cudaStreamTailLaunch`: the child runs after all others.
const TAIL_STREAM: u64 = 3;
/// `nanosleep` may be as short as nothing, and is never longer than a millisecond.
const SLEEPS: Range<u64> = 20_000..1_000_000;

/// One thread's view of the device, for one run.
pub(super) struct Host<'a, 't> {
    setting: &'a Setting,
    context: &'a Context,
    /// Absent while the launch is only being prepared.
    turn: Mutex<Option<&'a mut Turn<'t>>>,
    images: UsedImages,
}

/// What a kernel leaves for its end.
#[derive(Default)]
pub(super) struct Leavings {
    /// Printed text, under the number by which it is sorted.
    output: Vec<(u64, Vec<u8>)>,
    output_bytes: usize,
    /// Room for children's arguments, by address.
    argument_buffers: HashMap<u64, Buffer>,
    /// With whether each is a tail launch.
    children: Vec<(bool, Run)>,
    /// The threads that have a last error, by block and thread.
    errors: HashMap<[Dim3; 2], u32>,
}

impl Leavings {
    pub fn hand_over_output(&mut self, context: &Context) {
        self.output.sort_by_key(|piece| piece.0);
        self.output.drain(..).for_each(|(_, text)| context.add_output(&text));
        self.output_bytes = 0;
    }

    /// Children run one after another, once their parent has ended. CUDA promises no more than that.
    pub fn hand_over(mut self, context: &Context) -> Vec<Operation> {
        self.hand_over_output(context);
        self.children.sort_by_key(|child| child.0);
        self.children.into_iter().map(|(_, run)| Work::Kernel(run).into()).collect()
    }
}

impl<'a, 't> Host<'a, 't> {
    pub fn new(setting: &'a Setting, turn: Option<&'a mut Turn<'t>>) -> Self {
        Self {
            setting,
            context: setting.launch.function().context(),
            turn: Mutex::new(turn),
            images: UsedImages::default(),
        }
    }

    pub fn next_task(&self, grain: Grain) -> Option<Range<u64>> {
        self.turn.lock().as_mut()?.next_task(grain)
    }

    fn with_leavings<T>(&self, act: impl FnOnce(&mut Leavings) -> T) -> T {
        act(self.setting.leavings.lock().get_or_insert_default())
    }

    /// Reads at a generic address, if the calling thread could.
    fn read(&self, caller: &Caller, address: u64, into: &mut [u8]) -> Result<(), FaultKind> {
        let start =
            address.wrapping_add(self.context.platform().memory.offset(self.context.device())) as usize;
        let arguments = self.setting.launch.arguments().as_ptr_range();
        let own = [
            caller.arena.shared.clone(),
            caller.arena.local.clone(),
            arguments.start as usize..arguments.end as usize,
        ];
        let is_own = own.iter().any(|range| range.contains(&start) && into.len() <= range.end - start);
        let is_global = || {
            engine::Host::mapped(self, address).is_some_and(|range| into.len() as u64 <= range.end - address)
        };
        if !is_own && !is_global() {
            return Err(FaultKind::IllegalAddress(Some(address)));
        }
        // SAFETY: the bytes were just found to be mapped.
        unsafe { std::ptr::copy(start as *const u8, into.as_mut_ptr(), into.len()) };
        Ok(())
    }

    fn linear_block(&self, caller: &Caller) -> u64 {
        let ([x, y, z], [width, height, _]) =
            (caller.block.map(u64::from), self.setting.launch.shape().grid.map(u64::from));
        (z * height + y) * width + x
    }

    /// Output comes in the order of blocks, and so is the same on every run, unless blocks could have agreed on
    /// another order. Where a GPU's buffer would overflow and lose text, ours is printed early.
    fn print(&self, caller: &Caller, format: u64, arguments: u64) -> Result<i32, FaultKind> {
        let mut text = Vec::new();
        let count = warploom_services::printf(
            &|address, into| self.read(caller, address, into),
            format,
            arguments,
            &mut text,
        )?;
        let place =
            if self.setting.launch.function().tiers.communicates { 0 } else { self.linear_block(caller) };
        self.with_leavings(|leavings| {
            leavings.output_bytes += text.len();
            match leavings.output.last_mut() {
                Some((last, earlier)) if *last == place => earlier.extend(text),
                _ => leavings.output.push((place, text)),
            }
            if self.context.output_overflows(leavings.output_bytes) {
                leavings.hand_over_output(self.context);
                self.context.flush_output();
            }
        });
        Ok(count)
    }

    fn argument_buffer(&self, size: u64) -> u64 {
        let Ok(buffer) = Buffer::new(&self.context.platform().memory, self.context.device(), size) else {
            return 0;
        };
        let address = buffer.range().start;
        self.with_leavings(|leavings| leavings.argument_buffers.insert(address, buffer));
        address
    }

    /// Returns the runtime's error code to the kernel.
    fn launch_child(&self, caller: &Caller, args: &[u64]) -> Result<u32, FaultKind> {
        let (kernel, buffer, stream) = (args[0], args[1], args[9]);
        let axes = |first: usize| [0, 1, 2].map(|axis| args[first + axis] as u32);
        let shape =
            Shape { grid: axes(2), block: axes(5), dynamic_shared: args[8] as u32, cooperative: false };
        let _buffer = self.with_leavings(|leavings| leavings.argument_buffers.remove(&buffer));
        let function = match self.setting.launch.function().module().function_at(kernel) {
            Ok(function) => function,
            Err(error) => {
                self.context.fail(error.code().because(format!("a kernel cannot launch its child: {error}")));
                return Err(FaultKind::Cancelled);
            }
        };
        let mut arguments = Arguments::zeroed(function.parameter_bytes());
        if function.parameter_bytes() > 0 {
            self.read(caller, buffer, arguments.bytes_mut())?;
        }
        match Launch::new(function, shape, arguments).and_then(Launch::prepare) {
            Ok(run) => self.with_leavings(|leavings| leavings.children.push((stream == TAIL_STREAM, run))),
            Err(error) if error.code() == CUDA_ERROR_INVALID_VALUE => {
                static TOLD: Once = Once::new();
                TOLD.call_once(|| say(format_args!("a kernel's child does not run: {error}")));
                self.swap_last_error(caller, cudaErrorInvalidConfiguration.0);
                return Ok(cudaErrorInvalidConfiguration.0);
            }
            Err(error) => {
                self.context.fail(error);
                return Err(FaultKind::Cancelled);
            }
        }
        Ok(0)
    }

    fn swap_last_error(&self, caller: &Caller, error: u32) -> u32 {
        let thread = [caller.block, caller.thread];
        let swap = |Leavings { errors, .. }: &mut Leavings| match error {
            0 => errors.remove(&thread),
            _ => errors.insert(thread, error),
        };
        self.with_leavings(swap).unwrap_or(0)
    }

    /// A GPU's threads sleep side by side, so only the grid's first thread takes the time.
    fn sleep(&self, caller: &Caller, nanoseconds: u64) -> Result<(), FaultKind> {
        if nanoseconds >= SLEEPS.start && caller.thread == [0; 3] && caller.block == [0; 3] {
            std::thread::sleep(Duration::from_nanos(nanoseconds.min(SLEEPS.end)));
        }
        engine::Host::pause(self)
    }
}

fn nanoseconds() -> u64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos() as u64
}

impl engine::Host for Host<'_, '_> {
    fn mapped(&self, address: u64) -> Option<Range<u64>> {
        self.context.platform().memory.accessible(self.context.device(), address)
    }

    fn serve(
        &self,
        service: Service,
        caller: &Caller,
        args: &[u64],
        results: &mut [u64],
    ) -> Result<(), FaultKind> {
        let model = &self.context.platform().model;
        results[0] = match service {
            Service::Printf => (self.print(caller, args[0], args[1])? as u32).into(),
            Service::Malloc => {
                self.context.with_heap(|heap| heap.allocate(args[0])).ok().flatten().unwrap_or(0)
            }
            Service::Free => return self.context.with_heap(|heap| heap.free(args[0])).unwrap_or(Ok(())),
            Service::AssertFailed => {
                let read = |address, into: &mut [u8]| self.read(caller, address, into);
                warploom_os::write_stderr(&warploom_services::assert_message(&read, caller, args)?);
                return Err(FaultKind::Assert);
            }
            Service::Trap => return Err(FaultKind::Trap),
            Service::StackOverflow => return Err(FaultKind::StackOverflow),
            Service::Sleep => return self.sleep(caller, args[0]),
            Service::Clock => (u128::from(nanoseconds()) * u128::from(model.clock_khz) / 1_000_000) as u64,
            Service::Timer => nanoseconds(),
            Service::MultiprocessorId => self.linear_block(caller) % u64::from(model.multiprocessors),
            Service::ParameterBuffer => self.argument_buffer(args[1]),
            Service::Launch => self.launch_child(caller, args)?.into(),
            Service::SwapLastError => self.swap_last_error(caller, args[0] as u32).into(),
            Service::Texture { .. }
            | Service::TextureGather { .. }
            | Service::SurfaceLoad { .. }
            | Service::SurfaceStore { .. }
            | Service::SurfaceStoreTexel { .. }
            | Service::SurfaceAddress { .. }
            | Service::SurfaceIsSigned => {
                return self.images.serve(self.context, service, args, results);
            }
        };
        Ok(())
    }

    fn fetch(
        &self,
        service: Service,
        texture: u64,
        args: &[Column],
        lanes: usize,
        texels: &mut [Column; Fetches::CHANNELS],
    ) -> Result<(), FaultKind> {
        self.images.with(self.context, texture, |object, offset| match object {
            // SAFETY: the object's memory is mapped at that offset.
            ImageObject::Texture(texture) => unsafe {
                texture.serve_all(offset, service, args, lanes, texels)
            },
            ImageObject::Surface(_) => Err(FaultKind::IllegalAddress(None)),
        })
    }

    fn pause(&self) -> Result<(), FaultKind> {
        if self.context.has_failed() {
            return Err(FaultKind::Cancelled);
        }
        let launch = &self.setting.launch;
        if let Some(turn) = self.turn.lock().as_mut().filter(|_| launch.may_poll()) {
            turn.pause(launch.resident_blocks() as usize, launch.shape().cooperative);
        }
        Ok(())
    }
}
