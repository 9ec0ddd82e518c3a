//! The text of each error code. Programs print it and scripts match it, so it is what a GPU answers.

use std::ffi::CStr;

use crate::*;

/// Codes that a program can meet. The text of any other is its name.
#[rustfmt::skip]
const MESSAGES: &[(cudaError, &CStr)] = &[
    (cudaSuccess, c"no error"),
    (cudaErrorInvalidValue, c"invalid argument"),
    (cudaErrorMemoryAllocation, c"out of memory"),
    (cudaErrorInitializationError, c"initialization error"),
    (cudaErrorCudartUnloading, c"driver shutting down"),
    (cudaErrorInvalidConfiguration, c"invalid configuration argument"),
    (cudaErrorInvalidPitchValue, c"invalid pitch argument"),
    (cudaErrorInvalidSymbol, c"invalid device symbol"),
    (cudaErrorInvalidDevicePointer, c"invalid device pointer"),
    (cudaErrorInvalidTexture, c"invalid texture reference"),
    (cudaErrorInvalidChannelDescriptor, c"invalid channel descriptor"),
    (cudaErrorInvalidMemcpyDirection, c"invalid copy direction for memcpy"),
    (cudaErrorInvalidFilterSetting, c"linear filtering not supported for non-float type"),
    (cudaErrorInvalidNormSetting, c"read as normalized float not supported for data type"),
    (cudaErrorInsufficientDriver, c"CUDA driver version is insufficient for CUDA runtime version"),
    (cudaErrorDevicesUnavailable, c"CUDA-capable device(s) is/are busy or unavailable"),
    (cudaErrorMissingConfiguration, c"__global__ function call is not configured"),
    (cudaErrorInvalidDeviceFunction, c"invalid device function"),
    (cudaErrorNoDevice, c"no CUDA-capable device is detected"),
    (cudaErrorInvalidDevice, c"invalid device ordinal"),
    (cudaErrorInvalidKernelImage, c"device kernel image is invalid"),
    (cudaErrorDeviceUninitialized, c"invalid device context"),
    (cudaErrorNoKernelImageForDevice, c"no kernel image is available for execution on the device"),
    (cudaErrorUnsupportedLimit, c"limit is not supported on this architecture"),
    (cudaErrorPeerAccessUnsupported, c"peer access is not supported between these two devices"),
    (cudaErrorInvalidPtx, c"a PTX JIT compilation failed"),
    (cudaErrorUnsupportedPtxVersion, c"the provided PTX was compiled with an unsupported toolchain."),
    (cudaErrorInvalidSource, c"device kernel image is invalid"),
    (cudaErrorFileNotFound, c"file not found"),
    (cudaErrorInvalidResourceHandle, c"invalid resource handle"),
    (cudaErrorIllegalState, c"the operation cannot be performed in the present state"),
    (cudaErrorSymbolNotFound, c"named symbol not found"),
    (cudaErrorNotReady, c"device not ready"),
    (cudaErrorIllegalAddress, c"an illegal memory access was encountered"),
    (cudaErrorLaunchOutOfResources, c"too many resources requested for launch"),
    (cudaErrorLaunchTimeout, c"the launch timed out and was terminated"),
    (cudaErrorPeerAccessAlreadyEnabled, c"peer access is already enabled"),
    (cudaErrorPeerAccessNotEnabled, c"peer access has not been enabled"),
    (cudaErrorSetOnActiveProcess, c"cannot set while device is active in this process"),
    (cudaErrorContextIsDestroyed, c"context is destroyed"),
    (cudaErrorAssert, c"device-side assert triggered"),
    (cudaErrorHostMemoryAlreadyRegistered, c"part or all of the requested memory range is already mapped"),
    (cudaErrorHostMemoryNotRegistered, c"pointer does not correspond to a registered memory region"),
    (cudaErrorHardwareStackError, c"hardware stack error"),
    (cudaErrorIllegalInstruction, c"an illegal instruction was encountered"),
    (cudaErrorMisalignedAddress, c"misaligned address"),
    (cudaErrorInvalidAddressSpace, c"operation not supported on global/shared address space"),
    (cudaErrorInvalidPc, c"invalid program counter"),
    (cudaErrorLaunchFailure, c"unspecified launch failure"),
    (cudaErrorCooperativeLaunchTooLarge, c"too many blocks in cooperative launch"),
    (cudaErrorNotPermitted, c"operation not permitted"),
    (cudaErrorNotSupported, c"operation not supported"),
    (cudaErrorStreamCaptureUnsupported, c"operation not permitted when stream is capturing"),
    (cudaErrorStreamCaptureInvalidated, c"operation failed due to a previous error during capture"),
    (cudaErrorStreamCaptureMerge, c"operation would result in a merge of separate capture sequences"),
    (cudaErrorStreamCaptureUnmatched, c"capture was not ended in the same stream as it began"),
    (cudaErrorStreamCaptureUnjoined, c"capturing stream has unjoined work"),
    (cudaErrorStreamCaptureIsolation, c"dependency created on uncaptured work in another stream"),
    (cudaErrorStreamCaptureImplicit, c"operation would make the legacy stream depend on a capturing blocking stream"),
    (cudaErrorCapturedEvent, c"operation not permitted on an event last recorded in a capturing stream"),
    (cudaErrorStreamCaptureWrongThread, c"attempt to terminate a thread-local capture sequence from another thread"),
    (cudaErrorTimeout, c"wait operation timed out"),
    (cudaErrorUnknown, c"unknown error"),
];

impl cudaError {
    pub fn message(self) -> Option<&'static CStr> {
        MESSAGES.iter().find(|row| row.0 == self).map(|row| row.1).or(self.name())
    }
}

impl CUresult {
    pub fn message(self) -> Option<&'static CStr> {
        let name = self.name()?;
        Some(MESSAGES.iter().find(|row| row.0.0 == self.0).map_or(name, |row| row.1))
    }
}
