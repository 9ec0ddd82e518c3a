//! Handles and their settings. Only the stream and the pointer mode change what a call does.

use crate::api::*;

static HANDLES: Handles<Settings> = Handles::new(|| {
    CUBLAS_STATUS_NOT_INITIALIZED.because("the handle is not from cublasCreate, or is destroyed")
});

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub stream: CUstream,
    pub pointer_mode: cublasPointerMode_t,
    atomics_mode: cublasAtomicsMode_t,
    math_mode: cublasMath_t,
    multiprocessors: i32,
}

/// The type of one of the settings.
pub trait Setting: Copy {
    fn within(settings: &mut Settings) -> &mut Self;
    fn is_valid(self) -> bool;
}

macro_rules! settings {
    ($($field:ident: $type:ty, $is_valid:expr;)*) => {$(
        impl Setting for $type {
            fn within(settings: &mut Settings) -> &mut Self {
                &mut settings.$field
            }

            fn is_valid(self) -> bool {
                Some(self).is_some_and($is_valid)
            }
        }
    )*};
}

settings! {
    stream: CUstream, |_| true;
    pointer_mode: cublasPointerMode_t, |mode| mode.name().is_some();
    atomics_mode: cublasAtomicsMode_t, |mode| mode.name().is_some();
    math_mode: cublasMath_t, |mode| cublasMath_t(mode.0 & !CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION.0).name().is_some();
    multiprocessors: i32, |count| count >= 0;
}

pub fn settings(handle: cublasHandle_t) -> Result<Settings> {
    HANDLES.with(handle.0, |settings| Ok(*settings))
}

pub fn create(handle: Out<cublasHandle_t>) -> Result<()> {
    let not_initialised = |error: Error| CUBLAS_STATUS_NOT_INITIALIZED.because(error.to_string());
    driver().and(handle.required()).map_err(not_initialised)?;
    handle.write(cublasHandle_t(HANDLES.add(Settings::default())))
}

/// As NVIDIA's does, it waits for the device.
pub fn destroy(handle: cublasHandle_t) -> Result<()> {
    HANDLES.remove(handle.0)?;
    _ = driver().and_then(DriverTable::cuCtxSynchronize);
    Ok(())
}

pub fn set<T: Setting>(handle: cublasHandle_t, value: T) -> Result<()> {
    HANDLES.with(handle.0, |settings| {
        let value = Some(value).filter(|value| value.is_valid());
        *T::within(settings) =
            value.ok_or_else(|| CUBLAS_STATUS_INVALID_VALUE.because("there is no such mode"))?;
        Ok(())
    })
}

pub fn get<T: Setting>(handle: cublasHandle_t, value: Out<T>) -> Result<()> {
    value.write(*T::within(&mut settings(handle)?))
}

/// We need no workspace.
pub fn set_workspace(handle: cublasHandle_t, workspace: Pointer, _bytes: usize) -> Result<()> {
    settings(handle)?;
    let misaligned = || CUBLAS_STATUS_INVALID_VALUE.because("the workspace is not aligned to 256 bytes");
    workspace.0.is_multiple_of(256).then_some(()).ok_or_else(misaligned)
}

pub fn version(_: cublasHandle_t, version: Out<i32>) -> Result<()> {
    version.write(CUBLAS_VERSION as i32)
}

pub fn property(which: libraryPropertyType, value: Out<i32>) -> Result<()> {
    which.write([CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH], value)
}

pub fn runtime_version() -> Result<usize> {
    Ok(CUDART_VERSION as usize)
}

pub fn status_name(status: cublasStatus_t) -> Result<In<'static, u8>> {
    Ok(status.name().unwrap_or(c"<unknown>").into())
}

/// Programs print these, so they are what NVIDIA's library answers.
pub fn status_text(status: cublasStatus_t) -> Result<In<'static, u8>> {
    Ok(In::from(match status {
        CUBLAS_STATUS_SUCCESS => c"success",
        CUBLAS_STATUS_NOT_INITIALIZED => c"the library was not initialized",
        CUBLAS_STATUS_ALLOC_FAILED => c"the resource allocation failed",
        CUBLAS_STATUS_INVALID_VALUE => c"an unsupported value or parameter was passed to the function",
        CUBLAS_STATUS_ARCH_MISMATCH => {
            c"the function requires an architectural feature absent from the device"
        }
        CUBLAS_STATUS_MAPPING_ERROR => c"an access to GPU memory space failed",
        CUBLAS_STATUS_EXECUTION_FAILED => c"the function failed to launch on the GPU",
        CUBLAS_STATUS_INTERNAL_ERROR => c"an internal operation failed",
        CUBLAS_STATUS_NOT_SUPPORTED => c"the requested functionality is not supported",
        CUBLAS_STATUS_LICENSE_ERROR => c"the license check failed",
        _ => c"<unknown>",
    }))
}
