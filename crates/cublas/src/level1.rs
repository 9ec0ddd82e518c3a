//! Vectors. A length that is not positive is no error here, nor for one vector is such a step: there is nothing to do.

use num_complex::Complex64;

use crate::api::*;
use crate::kernels;
use crate::number::{Number, Stored, convert};
use crate::operands::{Array, Call, Place};

/// An element's cost. These functions wait for memory, and not for arithmetic.
const COST: f64 = 8.0;

pub fn vector(x: impl Into<Place>, n: i32, step: i32) -> Array {
    Array::vector(x, n.max(0) as usize, step)
}

fn lone_vector(x: impl Into<Place>, n: i32, step: i32) -> Array {
    vector(x, if step > 0 { n } else { 0 }, step)
}

pub fn axpy<T: Stored, S: Stored>(
    handle: cublasHandle_t, n: i32, alpha: In<S>, x: In<T>, incx: i32, y: Out<T>, incy: i32,
) -> Result<()> {
    let (call, x, y) = (Call::new(handle)?, vector(x, n, incx), vector(y, n, incy));
    let alpha = call.scalar::<S, T::Wide>("alpha", alpha)?;
    call.run(COST * x.count(), move |device| {
        let alpha = alpha.get(device)?;
        if alpha != num_traits::zero() {
            kernels::axpy::<T>(device.threads, alpha, x.read(device)?, y.write(device)?);
        }
        Ok(())
    })
}

pub fn scal<T: Stored, S: Stored>(
    handle: cublasHandle_t, n: i32, alpha: In<S>, x: Out<T>, incx: i32,
) -> Result<()> {
    let (call, x) = (Call::new(handle)?, lone_vector(x, n, incx));
    let alpha = call.scalar::<S, T::Wide>("alpha", alpha)?;
    call.run(COST * x.count(), move |device| {
        let (alpha, x) = (alpha.get(device)?, x.write::<T>(device)?);
        kernels::share_pairs(device.threads, x, x, move |x, _| x.set(T::narrow(alpha * x.get().widen())));
        Ok(())
    })
}

pub fn copy<T: Number>(
    handle: cublasHandle_t, n: i32, x: In<T>, incx: i32, y: Out<T>, incy: i32,
) -> Result<()> {
    let (x, y) = (vector(x, n, incx), vector(y, n, incy));
    Call::new(handle)?.run(COST * x.count(), move |device| {
        kernels::share_pairs::<T>(device.threads, x.read(device)?, y.write(device)?, |x, y| y.set(x.get()));
        Ok(())
    })
}

pub fn swap<T: Number>(
    handle: cublasHandle_t, n: i32, x: Out<T>, incx: i32, y: Out<T>, incy: i32,
) -> Result<()> {
    let (x, y) = (vector(x, n, incx), vector(y, n, incy));
    Call::new(handle)?.run(COST * x.count(), move |device| {
        kernels::share_pairs::<T>(device.threads, x.write(device)?, y.write(device)?, |x, y| {
            x.set(y.replace(x.get()))
        });
        Ok(())
    })
}

pub fn dot<T: Stored, const CONJUGATES: bool>(
    handle: cublasHandle_t, n: i32, x: In<T>, incx: i32, y: In<T>, incy: i32, result: Out<T>,
) -> Result<()> {
    let (x, y) = (vector(x, n, incx), vector(y, n, incy));
    Call::new(handle)?.answer(result, COST * x.count(), move |device| {
        Ok(T::narrow(kernels::dot::<T>(device.threads, x.read(device)?, y.read(device)?, CONJUGATES)))
    })
}

/// The magnitude by which the BLAS compares and sums: `|re| + |im|`.
#[inline]
pub fn magnitude<T: Number>(value: T) -> f64 {
    value.exact().l1_norm()
}

pub fn asum<T: Number, R: Number>(
    handle: cublasHandle_t, n: i32, x: In<T>, incx: i32, result: Out<R>,
) -> Result<()> {
    let x = lone_vector(x, n, incx);
    Call::new(handle)?.answer(result, COST * x.count(), move |device| {
        let x = x.read::<T>(device)?;
        Ok(R::from_exact(kernels::sum(device.threads, x, x, |x, _| magnitude(x))))
    })
}

pub fn nrm2<T: Stored, R: Stored>(
    handle: cublasHandle_t, n: i32, x: In<T>, incx: i32, result: Out<R>,
) -> Result<()> {
    let x = lone_vector(x, n, incx);
    Call::new(handle)?.answer(result, COST * x.count(), move |device| {
        let x = x.read::<T>(device)?;
        let norm = |scale: f64| {
            let square = |x: T, _| (convert::<T, Complex64>(x) * scale).norm_sqr();
            kernels::sum(device.threads, x, x, square).re.sqrt() / scale
        };
        // Where squares overflow or vanish, a power of two brings them into range.
        Ok(convert(match norm(1.0) {
            f64::INFINITY => norm(2_f64.powi(-600)),
            ..1e-140 => norm(2_f64.powi(600)),
            plain => plain,
        }))
    })
}

pub fn amax<T: Number>(handle: cublasHandle_t, n: i32, x: In<T>, incx: i32, result: Out<i32>) -> Result<()> {
    first_greatest::<T>(Call::new(handle)?, lone_vector(x, n, incx), 1.0, result)
}

pub fn amin<T: Number>(handle: cublasHandle_t, n: i32, x: In<T>, incx: i32, result: Out<i32>) -> Result<()> {
    first_greatest::<T>(Call::new(handle)?, lone_vector(x, n, incx), -1.0, result)
}

/// Counts from one, and gives zero for an empty vector.
fn first_greatest<T: Number>(call: Call, x: Array, sign: f64, result: Out<i32>) -> Result<()> {
    call.answer(result, COST * x.count(), move |device| {
        let x = x.read::<T>(device)?;
        let better = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
        let entry = |row| (row + 1, sign * magnitude(x.at(row, 0).get()));
        let none = (x.rows().min(1), f64::NEG_INFINITY);
        let bests = kernels::pieces(device.threads, x.rows(), &|rows| rows.map(entry).fold(none, better));
        Ok(bests.into_iter().fold(none, better).0 as i32)
    })
}
