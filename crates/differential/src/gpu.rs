//! A CUDA driver as a rival: whichever `libcuda.so.1` the loader finds. One module holds many kernels.

use std::ffi::{CStr, CString, c_void};
use std::ptr::null_mut;

use warploom_os::Library;

use crate::case::{FIRST_OUTPUT, INPUT, INPUT_BYTES, OUTPUT_BYTES, PRELUDE, difference};
use crate::cpu::{Cpu, STACK_SIZE};
use crate::{Rival, Trial, Verdict};

const CU_LIMIT_STACK_SIZE: usize = 0;
const CU_JIT_ERROR_LOG_BUFFER: u32 = 5;
const CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: u32 = 6;

/// Calls a function of the driver with arguments that are all integers or pointers.
macro_rules! call {
    (@word $argument:expr) => { usize };
    ($driver:expr, $name:literal $(, $argument:expr)*) => {
        match $driver.symbol($name) {
            None => Err(format!("the driver lacks {:?}", $name)),
            Some(symbol) => {
                type Function = extern "C" fn($(call!(@word $argument)),*) -> u32;
                let function = std::mem::transmute::<*mut c_void, Function>(symbol.as_ptr());
                match function($($argument as usize),*) {
                    0 => Ok(()),
                    code => Err(format!("{:?} gives error {code}", $name)),
                }
            }
        }
    };
}

pub struct Gpu {
    driver: Library,
    name: String,
    input: u64,
    output: u64,
}

impl Gpu {
    pub fn open() -> Result<Self, String> {
        // SAFETY: any CUDA program would load this library, and each call has the arguments that the API documents.
        unsafe {
            let driver = Library::open("libcuda.so.1".as_ref()).map_err(|error| error.to_string())?;
            let (mut context, mut input, mut output, mut name) = (0usize, 0u64, 0u64, [0u8; 256]);
            call!(driver, c"cuInit", 0)?;
            call!(driver, c"cuDeviceGetName", name.as_mut_ptr(), name.len(), 0)?;
            call!(driver, c"cuDevicePrimaryCtxRetain", &raw mut context, 0)?;
            call!(driver, c"cuCtxSetCurrent", context)?;
            call!(driver, c"cuCtxSetLimit", CU_LIMIT_STACK_SIZE, STACK_SIZE)?;
            call!(driver, c"cuMemAlloc_v2", &raw mut input, INPUT_BYTES)?;
            call!(driver, c"cuMemAlloc_v2", &raw mut output, OUTPUT_BYTES)?;
            call!(driver, c"cuMemcpyHtoD_v2", input, INPUT.as_ptr(), INPUT_BYTES)?;
            Ok(Self { driver, name: text(&name), input, output })
        }
    }

    fn load(&self, trials: &[Trial]) -> Result<usize, String> {
        let code: String = trials.iter().map(|trial| trial.case.code.as_str()).collect();
        let ptx = CString::new(format!("{PRELUDE}{code}")).map_err(|error| error.to_string())?;
        let (mut module, mut log) = (0usize, [0u8; 2048]);
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr() as usize, log.len()];
        let (count, options, values) = (options.len(), options.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: the call has the arguments that the API documents.
        unsafe {
            call!(self.driver, c"cuModuleLoadDataEx", &raw mut module, ptx.as_ptr(), count, options, values)
        }
        .map(|()| module)
        .map_err(|error| format!("{error}: {}", text(&log)))
    }

    fn run(&self, module: usize, trial: &Trial, found: &mut [u8; OUTPUT_BYTES]) -> Result<(), String> {
        let name = CString::new(trial.case.kernel_name()).map_err(|error| error.to_string())?;
        let (setting, mut function) = (&trial.case.setting, 0usize);
        let ([x, y, z], [width, height, depth], shared) =
            (setting.grid, setting.block, setting.dynamic_shared());
        let pointers = [&self.input, &self.output].map(|it| &raw const *it as usize);
        let words = setting.arguments.each_ref().map(|it| &raw const *it as usize);
        let arguments = [&pointers[..], &words].concat();
        let (driver, arguments, none) = (&self.driver, arguments.as_ptr(), null_mut::<c_void>());
        // SAFETY: each call has the arguments that the API documents, and both copies are of whole arrays.
        unsafe {
            call!(driver, c"cuModuleGetFunction", &raw mut function, module, name.as_ptr())?;
            call!(driver, c"cuMemcpyHtoD_v2", self.output, FIRST_OUTPUT.as_ptr(), OUTPUT_BYTES)?;
            call!(
                driver,
                c"cuLaunchKernel",
                function,
                x,
                y,
                z,
                width,
                height,
                depth,
                shared,
                none,
                arguments,
                none
            )?;
            call!(driver, c"cuMemcpyDtoH_v2", found.as_mut_ptr(), self.output, OUTPUT_BYTES)
        }
    }
}

impl Rival for Gpu {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn judge(&self, _: &mut Cpu, trials: &[Trial]) -> Result<Vec<Verdict>, String> {
        let module = self.load(trials)?;
        let mut found: Box<[u8; OUTPUT_BYTES]> =
            vec![0; OUTPUT_BYTES].try_into().expect("the length is right");
        let judge = |trial| match self.run(module, trial, &mut found) {
            Ok(()) => difference(&trial.expected, &*found).map_or(Verdict::Agrees, Verdict::Differs),
            Err(error) => Verdict::Broken(error),
        };
        let verdicts = trials.iter().map(judge).collect();
        // SAFETY: the module is loaded, and is not used again.
        _ = unsafe { call!(self.driver, c"cuModuleUnload", module) };
        Ok(verdicts)
    }
}

fn text(bytes: &[u8]) -> String {
    CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned()
}
