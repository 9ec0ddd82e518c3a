//! `cublasSetMatrix` and its like. The pointers say which way a copy goes.

use crate::api::*;

pub fn vector(n: i32, size: i32, from: Pointer, incx: i32, to: Pointer, incy: i32) -> Result<()> {
    copy([1, n, size], (from, incx), (to, incy), None)
}

pub fn vector_in_stream(
    n: i32, size: i32, from: Pointer, incx: i32, to: Pointer, incy: i32, stream: CUstream,
) -> Result<()> {
    copy([1, n, size], (from, incx), (to, incy), Some(stream))
}

pub fn matrix(
    rows: i32, columns: i32, size: i32, from: Pointer, lda: i32, to: Pointer, ldb: i32,
) -> Result<()> {
    copy([rows, columns, size], (from, lda), (to, ldb), None)
}

pub fn matrix_in_stream(
    rows: i32, columns: i32, size: i32, from: Pointer, lda: i32, to: Pointer, ldb: i32, stream: CUstream,
) -> Result<()> {
    copy([rows, columns, size], (from, lda), (to, ldb), Some(stream))
}

fn copy(
    [rows, columns, size]: [i32; 3], from: (Pointer, i32), to: (Pointer, i32), stream: Option<CUstream>,
) -> Result<()> {
    if rows < 0 || columns < 0 || size <= 0 || from.1 <= 0 || to.1 <= 0 {
        return Err(CUBLAS_STATUS_INVALID_VALUE.because("a size is negative, or a step is not positive"));
    }
    if rows == 0 || columns == 0 {
        return Ok(());
    }
    let (driver, bytes) = (driver()?, |elements: i32| elements as usize * size as usize);
    let copied = if columns == 1 || (from.1, to.1) == (rows, rows) {
        let (to, from, length) = (to.0.into(), from.0.into(), bytes(rows).saturating_mul(columns as usize));
        match stream {
            Some(stream) => driver.cuMemcpyAsync(to, from, length, stream),
            None => driver.cuMemcpy(to, from, length),
        }
    } else {
        let copy = CUDA_MEMCPY2D {
            srcMemoryType: CU_MEMORYTYPE_UNIFIED,
            srcDevice: from.0.into(),
            srcPitch: bytes(from.1),
            dstMemoryType: CU_MEMORYTYPE_UNIFIED,
            dstDevice: to.0.into(),
            dstPitch: bytes(to.1),
            WidthInBytes: bytes(rows),
            Height: columns as usize,
            ..CUDA_MEMCPY2D::default()
        };
        match stream {
            Some(stream) => driver.cuMemcpy2DAsync_v2(In::from(&copy), stream),
            None => driver.cuMemcpy2DUnaligned_v2(In::from(&copy)),
        }
    };
    copied.map_err(|error| CUBLAS_STATUS_MAPPING_ERROR.because(error.to_string()))
}
