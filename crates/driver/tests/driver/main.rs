//! What the conformance programs cannot show, because one GPU has no answer for it: how the pool makes progress,
//! what several devices see of each other, and what an observer hears. Each test has a context of its own.

mod devices;
mod observer;
mod progress;

use std::ffi::{CStr, CString};
use std::sync::Once;

use warploom_api::*;
use warploom_driver::TABLE as CU;

struct Fixture {
    context: CUcontext,
    library: CUlibrary,
}

impl Fixture {
    fn on(device: CUdevice) -> Self {
        static SETTINGS: Once = Once::new();
        // SAFETY: every test comes through here before anything reads the environment.
        SETTINGS.call_once(|| unsafe {
            std::env::set_var("WARPLOOM_CPU_DEVICES", "2");
            std::env::set_var("WARPLOOM_ENGINE", "interpreter");
            std::env::remove_var("CUDA_VISIBLE_DEVICES");
            std::env::remove_var("CUDA_LAUNCH_BLOCKING");
        });
        CU.cuInit(0).unwrap();
        let ptx = CString::new(include_str!("kernels.ptx")).unwrap();
        let ptx = In::from(&*ptx).cast();
        let library =
            fetch(|out| CU.cuLibraryLoadData(out, ptx, Out::NULL, Out::NULL, 0, Out::NULL, Out::NULL, 0));
        Self { context: fetch(|out| CU.cuCtxCreate_v2(out, 0, device)).unwrap(), library: library.unwrap() }
    }

    fn launch(&self, name: &CStr, blocks: u32, stream: CUstream, mut words: CUdeviceptr) -> Result<()> {
        let kernel = fetch(|out| CU.cuLibraryGetKernel(out, self.library, name.into()))?;
        let mut argument = Pointer(&raw mut words as usize);
        CU.cuLaunchKernel(
            CUfunction(kernel.0),
            blocks,
            1,
            1,
            1,
            1,
            1,
            0,
            stream,
            Out::from(&mut argument).cast(),
            Out::NULL,
        )
    }
}

fn new_stream() -> CUstream {
    fetch(|out| CU.cuStreamCreate(out, CU_STREAM_NON_BLOCKING.0)).unwrap()
}

/// Device memory that holds `values`.
fn words(values: &[u32]) -> CUdeviceptr {
    let address = fetch(|out| CU.cuMemAlloc_v2(out, size_of_val(values))).unwrap();
    CU.cuMemcpyHtoD_v2(address, In::from(values).address(), size_of_val(values)).unwrap();
    address
}

fn read(address: CUdeviceptr) -> Result<u32> {
    fetch(|out: Out<u32>| CU.cuMemcpyDtoH_v2(out.address(), address, 4))
}

fn code<T>(result: Result<T>) -> CUresult {
    result.map_or_else(|error| error.code(), |_| CUDA_SUCCESS)
}
