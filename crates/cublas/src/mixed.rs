//! The vector functions whose types are arguments.

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

use crate::api::*;
use crate::level1;
use crate::number::Stored;

/// Evaluates `$body` with `T` as the vectors' type, `W` as what that is computed in, and `R` as its real type.
/// `$types` must then be the codes that `$expected` gives.
macro_rules! with_types {
    ($types:expr, $expected:expr, $body:expr) => {
        with_types!($types, $expected, $body; f16 f16, bf16 bf16, f32 f32, f64 f64, Complex32 f32, Complex64 f64)
    };
    ($types:expr, $expected:expr, $body:expr; $($type:ident $real:ident),*) => {{
        $({
            type T = $type;
            type W = <T as Stored>::Wide;
            #[allow(dead_code)]
            type R = $real;
            if $types == $expected {
                return $body;
            }
        })*
        Err(CUBLAS_STATUS_NOT_SUPPORTED.because(format!("the types {:?} do not go together", $types)))
    }};
}

pub fn dot<const CONJUGATES: bool>(
    handle: cublasHandle_t, n: i32, x: In<c_void>, x_type: cudaDataType, incx: i32, y: In<c_void>,
    y_type: cudaDataType, incy: i32, result: Out<c_void>, result_type: cudaDataType, execution: cudaDataType,
) -> Result<()> {
    with_types!(
        [x_type, y_type, result_type, execution],
        [T::TYPE, T::TYPE, T::TYPE, W::TYPE],
        level1::dot::<T, CONJUGATES>(handle, n, x.cast(), incx, y.cast(), incy, result.cast())
    )
}

pub fn nrm2(
    handle: cublasHandle_t, n: i32, x: In<c_void>, x_type: cudaDataType, incx: i32, result: Out<c_void>,
    result_type: cudaDataType, execution: cudaDataType,
) -> Result<()> {
    with_types!(
        [x_type, result_type, execution],
        [T::TYPE, R::TYPE, if execution == W::TYPE { execution } else { <R as Stored>::Wide::TYPE }],
        level1::nrm2::<T, R>(handle, n, x.cast(), incx, result.cast())
    )
}

pub fn axpy(
    handle: cublasHandle_t, n: i32, alpha: In<c_void>, alpha_type: cudaDataType, x: In<c_void>,
    x_type: cudaDataType, incx: i32, y: Out<c_void>, y_type: cudaDataType, incy: i32,
    execution: cudaDataType,
) -> Result<()> {
    with_types!(
        [alpha_type, x_type, y_type, execution],
        [W::TYPE, T::TYPE, T::TYPE, W::TYPE],
        level1::axpy::<T, W>(handle, n, alpha.cast(), x.cast(), incx, y.cast(), incy)
    )
}

pub fn scal(
    handle: cublasHandle_t, n: i32, alpha: In<c_void>, alpha_type: cudaDataType, x: Out<c_void>,
    x_type: cudaDataType, incx: i32, execution: cudaDataType,
) -> Result<()> {
    with_types!(
        [alpha_type, x_type, execution],
        [W::TYPE, T::TYPE, W::TYPE],
        level1::scal::<T, W>(handle, n, alpha.cast(), x.cast(), incx)
    )
}
