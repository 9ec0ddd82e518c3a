//! A matrix times a vector, and a triangular system.

use crate::api::*;
use crate::kernels::{self, Owned, blend};
use crate::number::Number;
use crate::operands::{Array, Call, Operation, Place, for_each_member, size, step};
use crate::shaped::{Layout, Rest, Shaped};

/// A vector as it is passed: its place and its step.
type Vector = (Place, i32);

pub fn gemv<T: Number>(
    handle: cublasHandle_t, trans: cublasOperation_t, m: i32, n: i32, alpha: In<T>, a: In<T>, lda: i32,
    x: In<T>, incx: i32, beta: In<T>, y: Out<T>, incy: i32,
) -> Result<()> {
    general(handle, trans, [m, n, 1], [alpha, beta], [(a.into(), lda), (x.into(), incx), (y.into(), incy)])
}

pub fn gemv_batched<T: Number>(
    handle: cublasHandle_t, trans: cublasOperation_t, m: i32, n: i32, alpha: In<T>, a: In<In<T>>, lda: i32,
    x: In<In<T>>, incx: i32, beta: In<T>, y: In<Out<T>>, incy: i32, count: i32,
) -> Result<()> {
    let arrays = [(Place::list(a), lda), (Place::list(x), incx), (Place::list(y), incy)];
    general(handle, trans, [m, n, count], [alpha, beta], arrays)
}

pub fn gemv_strided<T: Number>(
    handle: cublasHandle_t, trans: cublasOperation_t, m: i32, n: i32, alpha: In<T>, a: In<T>, lda: i32,
    stride_a: i64, x: In<T>, incx: i32, stride_x: i64, beta: In<T>, y: Out<T>, incy: i32, stride_y: i64,
    count: i32,
) -> Result<()> {
    let arrays = [(a, stride_a, lda), (x, stride_x, incx), (y.as_in(), stride_y, incy)];
    let arrays = arrays.map(|(first, stride, step)| (Place::Strided(first.address(), stride), step));
    general(handle, trans, [m, n, count], [alpha, beta], arrays)
}

fn general<T: Number>(
    handle: cublasHandle_t, trans: cublasOperation_t, [m, n, count]: [i32; 3], [alpha, beta]: [In<T>; 2],
    [a, x, y]: [Vector; 3],
) -> Result<()> {
    let (call, operation) = (Call::new(handle)?, Operation::new("trans", trans)?);
    // Unlike the BLAS, NVIDIA's library takes a negative size here, and a step of zero.
    let a = Array::matrix(a.0, [m, n].map(|size| size.max(0) as usize), ("lda", a.1))?;
    let [rows, columns] = operation.size(a.size);
    let (x, y) = (Array::vector(x.0, columns, x.1), Array::vector(y.0, rows, step("incy", y.1)?));
    let count = size("batchCount", count)?;
    let (alpha, beta) = (call.scalar::<T, T>("alpha", alpha)?, call.scalar::<T, T>("beta", beta)?);
    call.run(8.0 * a.count() * count as f64, move |device| {
        let (alpha, beta) = (alpha.get(device)?, beta.get(device)?);
        let open = |index| {
            let read = |array: Array| array.member::<T>(device, index, Access::Read);
            let factors = if alpha.is_zero() { None } else { Some((operation.view(read(a)?), read(x)?)) };
            Ok((factors, y.member::<T>(device, index, Access::Write)?))
        };
        for_each_member(device, count, &open, &|&(factors, y), threads| match factors {
            Some((a, x)) => kernels::matrix_vector(threads, alpha, (a, operation.conjugates), x, beta, y),
            None => kernels::scale(threads, beta, y),
        })
    })
}

pub fn gbmv<T: Number>(
    handle: cublasHandle_t, trans: cublasOperation_t, m: i32, n: i32, kl: i32, ku: i32, alpha: In<T>,
    a: In<T>, lda: i32, x: In<T>, incx: i32, beta: In<T>, y: Out<T>, incy: i32,
) -> Result<()> {
    let (call, operation) = (Call::new(handle)?, Operation::new("trans", trans)?);
    let a = Shaped::band(a.into(), [size("m", m)?, size("n", n)?], [kl, ku], lda)?.after(operation);
    shaped(call, [alpha, beta], a, (x.into(), incx), (y.into(), incy))
}

pub fn symv<T: Number, const IS_HERMITIAN: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, alpha: In<T>, a: In<T>, lda: i32, x: In<T>,
    incx: i32, beta: In<T>, y: Out<T>, incy: i32,
) -> Result<()> {
    let call = Call::new(handle)?;
    let a =
        Shaped::half(a.into(), uplo, size("n", n)?, Layout::Full(lda), "lda", Rest::mirrored(IS_HERMITIAN))?;
    shaped(call, [alpha, beta], a, (x.into(), incx), (y.into(), incy))
}

pub fn hbmv<T: Number>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, k: i32, alpha: In<T>, a: In<T>, lda: i32,
    x: In<T>, incx: i32, beta: In<T>, y: Out<T>, incy: i32,
) -> Result<()> {
    let call = Call::new(handle)?;
    let a =
        Shaped::half(a.into(), uplo, size("n", n)?, Layout::Band(k, lda), "lda", Rest::MirroredConjugate)?;
    shaped(call, [alpha, beta], a, (x.into(), incx), (y.into(), incy))
}

pub fn hpmv<T: Number>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, alpha: In<T>, a: In<T>, x: In<T>, incx: i32,
    beta: In<T>, y: Out<T>, incy: i32,
) -> Result<()> {
    let call = Call::new(handle)?;
    let a = Shaped::half(a.into(), uplo, size("n", n)?, Layout::Packed, "", Rest::MirroredConjugate)?;
    shaped(call, [alpha, beta], a, (x.into(), incx), (y.into(), incy))
}

fn shaped<T: Number>(call: Call, [alpha, beta]: [In<T>; 2], a: Shaped, x: Vector, y: Vector) -> Result<()> {
    let [rows, columns] = a.size();
    let (x, y) =
        (Array::vector(x.0, columns, step("incx", x.1)?), Array::vector(y.0, rows, step("incy", y.1)?));
    let (alpha, beta) = (call.scalar::<T, T>("alpha", alpha)?, call.scalar::<T, T>("beta", beta)?);
    call.run(if a.size().contains(&0) { 0.0 } else { 16.0 * a.array.count() }, move |device| {
        let (alpha, beta, y) = (alpha.get(device)?, beta.get(device)?, y.write::<T>(device)?);
        if alpha.is_zero() {
            kernels::scale(device.threads, beta, y);
        } else {
            multiply(device.threads, alpha, (a, a.array.read(device)?), x.read(device)?, beta, y);
        }
        Ok(())
    })
}

fn multiply<T: Number>(
    threads: Threads, alpha: T, (a, view): (Shaped, Matrix<T>), x: Matrix<T>, beta: T, y: Matrix<T>,
) {
    threads.share_range(y.rows(), 64, &|rows| {
        for row in rows {
            let add = |sum: T, column| sum + a.get(view, row, column) * x.at(column, 0).get();
            let sum = a.columns_of(row).fold(T::zero(), add);
            y.at(row, 0).set(blend(alpha * sum, beta, y.at(row, 0).get()));
        }
    });
}

pub fn tr<T: Number, const SOLVES: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, diag: cublasDiagType_t, n: i32,
    a: In<T>, lda: i32, x: Out<T>, incx: i32,
) -> Result<()> {
    triangular(handle, (uplo, trans, diag), n, (a, Layout::Full(lda)), (x.into(), incx), SOLVES)
}

pub fn tb<T: Number, const SOLVES: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, diag: cublasDiagType_t, n: i32,
    k: i32, a: In<T>, lda: i32, x: Out<T>, incx: i32,
) -> Result<()> {
    triangular(handle, (uplo, trans, diag), n, (a, Layout::Band(k, lda)), (x.into(), incx), SOLVES)
}

pub fn tp<T: Number, const SOLVES: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, diag: cublasDiagType_t, n: i32,
    a: In<T>, x: Out<T>, incx: i32,
) -> Result<()> {
    triangular(handle, (uplo, trans, diag), n, (a, Layout::Packed), (x.into(), incx), SOLVES)
}

fn triangular<T: Number>(
    handle: cublasHandle_t, (uplo, trans, diag): (cublasFillMode_t, cublasOperation_t, cublasDiagType_t),
    n: i32, (a, layout): (In<T>, Layout), x: Vector, solves: bool,
) -> Result<()> {
    let (call, operation) = (Call::new(handle)?, Operation::new("trans", trans)?);
    let (rest, n) = (Rest::of_triangle(diag)?, size("n", n)?);
    let a = Shaped::half(a.into(), uplo, n, layout, "lda", rest)?.after(operation);
    let x = Array::vector(x.0, n, step("incx", x.1)?);
    call.run(a.array.count(), move |device| {
        let (view, x) = (a.array.read::<T>(device)?, x.write::<T>(device)?);
        if !solves {
            let mut old = Owned::from_fn(Threads::ONE, [n, 1], |row, _| x.at(row, 0).get());
            multiply(device.threads, T::one(), (a, view), old.view(), T::zero(), x);
            return Ok(());
        }
        for row in (0..n).map(|index| if a.is_upper() { n - 1 - index } else { index }) {
            let less = |rest: T, column| rest - a.get(view, row, column) * x.at(column, 0).get();
            let rest = a.columns_of(row).filter(|&column| column != row).fold(x.at(row, 0).get(), less);
            x.at(row, 0).set(rest / a.get(view, row, row));
        }
        Ok(())
    })
}
