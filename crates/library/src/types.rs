//! What `library_types.h` declares.

#![allow(non_camel_case_types)]

use warploom_api::*;

enumeration!(cudaDataType:
    CUDA_R_32F = 0, CUDA_R_64F = 1, CUDA_R_16F = 2, CUDA_R_8I = 3, CUDA_C_32F = 4, CUDA_C_64F = 5, CUDA_C_16F = 6,
    CUDA_C_8I = 7, CUDA_R_32I = 10, CUDA_R_16BF = 14,
);
enumeration!(libraryPropertyType: MAJOR_VERSION = 0, MINOR_VERSION = 1, PATCH_LEVEL = 2,);

impl libraryPropertyType {
    /// Writes this part of a version.
    pub fn write(self, version: [u32; 3], value: Out<i32>) -> Result<()> {
        let part = version.get(self.0 as usize);
        value
            .write(*part.ok_or_else(|| CUDA_ERROR_INVALID_VALUE.because("there is no such property"))? as i32)
    }
}
