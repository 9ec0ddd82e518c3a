//! Runs a library's routine for a GPU that has no library of NVIDIA's: on the host, with copies of its operands.

use std::cell::RefCell;
use std::thread;

use warploom_api::*;
use warploom_routine::{Access, Area, Crew, Memory, Routine};

/// Aligned for every type of element.
type Word = u128;

/// The device's area, its copy, and what owns that.
type Staged = (Area, Access, Area, Vec<Word>);

struct Copies {
    driver: &'static DriverTable,
    stream: CUstream,
    made: RefCell<Vec<Staged>>,
}

/// Waits for the stream, so the routine is in order with all that the stream holds and will be given.
pub fn run(driver: &'static DriverTable, stream: CUstream, routine: &Routine) -> Result<()> {
    if fetch(|status| driver.cuStreamIsCapturing(stream, status))? != CU_STREAM_CAPTURE_STATUS_NONE {
        return Err(Error::unsupported("stream capture on a GPU without NVIDIA's library"));
    }
    let (copies, crew) = (Copies { driver, stream, made: RefCell::default() }, Crew::default());
    let threads = if routine.is_large { warploom_os::core_count() } else { 1 };
    let mut result = Ok(());
    thread::scope(|scope| {
        crew.join(threads, |team| {
            for _ in 1..threads {
                _ = thread::Builder::new().spawn_scoped(scope, || crew.join(threads, |_| {}));
            }
            result = (routine.body)(&copies, team);
        });
    });
    result.map_err(Error::aloud)?;
    let made = copies.made.borrow();
    let mut written = made.iter().filter(|(_, access, ..)| *access == Access::Write);
    written.try_for_each(|&(device, _, host, _)| copies.copy(host, device, Access::Write))
}

impl Copies {
    fn copy(&self, from: Area, to: Area, access: Access) -> Result<()> {
        if from.rows == 1 {
            self.driver.cuMemcpyAsync(to.address, from.address, from.width, self.stream)?;
        } else {
            let kind = |is_device| if is_device { CU_MEMORYTYPE_UNIFIED } else { CU_MEMORYTYPE_HOST };
            let copy = CUDA_MEMCPY2D {
                srcMemoryType: kind(access == Access::Read),
                srcDevice: from.address,
                srcHost: from.address.into(),
                srcPitch: from.pitch,
                dstMemoryType: kind(access == Access::Write),
                dstDevice: to.address,
                dstHost: to.address.into(),
                dstPitch: to.pitch,
                WidthInBytes: from.width,
                Height: from.rows,
                ..CUDA_MEMCPY2D::default()
            };
            self.driver.cuMemcpy2DAsync_v2(In::from(&copy), self.stream)?;
        }
        self.driver.cuStreamSynchronize(self.stream)
    }
}

// SAFETY: each copy is kept until the routine has returned.
#[allow(unsafe_code)]
unsafe impl Memory for Copies {
    fn locate(&self, area: Area, access: Access) -> Result<Area> {
        let (words, mut storage) =
            (area.width.saturating_mul(area.rows).div_ceil(size_of::<Word>()), Vec::new());
        let no_room = |_| CUDA_ERROR_OUT_OF_MEMORY.because("the host has no memory for a copy of an operand");
        storage.try_reserve_exact(words).map_err(no_room)?;
        let host = Area { address: storage.as_mut_ptr() as u64, pitch: area.width, ..area };
        self.copy(area, host, Access::Read)?;
        self.made.borrow_mut().push((area, access, host, storage));
        Ok(host)
    }
}
