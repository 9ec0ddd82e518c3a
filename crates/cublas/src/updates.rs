//! Adding products of vectors, or of thin matrices, to a matrix.

use crate::api::*;
use crate::kernels::{self, Owned, blend};
use crate::number::Number;
use crate::operands::{Array, Call, Operation, Place, Scalar, size, step};
use crate::shaped::{Layout, Rest, Shaped};

pub fn ger<T: Number, const CONJUGATES: bool>(
    handle: cublasHandle_t, m: i32, n: i32, alpha: In<T>, x: In<T>, incx: i32, y: In<T>, incy: i32,
    a: Out<T>, lda: i32,
) -> Result<()> {
    let (call, m, n) = (Call::new(handle)?, size("m", m)?, size("n", n)?);
    let (x, y) = (Array::vector(x, m, step("incx", incx)?), Array::vector(y, n, step("incy", incy)?));
    let (a, alpha) = (Array::matrix(a, [m, n], ("lda", lda))?, call.scalar::<T, T>("alpha", alpha)?);
    call.run(8.0 * a.count(), move |device| {
        let Some(alpha) = Some(alpha.get(device)?).filter(|alpha| !alpha.is_zero()) else { return Ok(()) };
        let (x, y, a) = (x.read::<T>(device)?, y.read::<T>(device)?, a.write::<T>(device)?);
        let factor = |column| alpha * y.at(column, 0).get().conj_if(CONJUGATES);
        device.threads.share_range(n, 16, &|columns| {
            columns.for_each(|column| kernels::axpy(Threads::ONE, factor(column), x, a.column(column)));
        });
        Ok(())
    })
}

/// `c = alpha a b' + beta c` on a triangle of `c`. The prime conjugates too if `c` is Hermitian.
struct Update<T> {
    alpha: Scalar<T>,
    factors: [Array; 2],
    operation: Operation,
    /// Whether `(alpha a b')'` is added as well.
    adds_mirror: bool,
    beta: Scalar<T>,
    c: Shaped,
}

impl<T: Number> Update<T> {
    fn enqueue(self, call: Call) -> Result<()> {
        let depth = self.operation.size(self.factors[0].size)[1];
        call.run(self.c.array.count() * (depth + 4) as f64, move |device| self.run(device, depth))
    }

    fn run(&self, device: Device, depth: usize) -> Result<()> {
        /// The columns of `c` that make a task.
        const WIDTH: usize = 128;
        let (c, is_hermitian) = (self.c, self.c.rest == Rest::MirroredConjugate);
        let (alpha, beta) = (self.alpha.get(device)?, self.beta.get(device)?);
        let depth = if alpha.is_zero() { 0 } else { depth };
        if depth == 0 && beta.is_one() {
            return Ok(());
        }
        let (n, view, adds_mirror) = (c.size()[0], c.array.write::<T>(device)?, self.adds_mirror);
        let copy = |which: usize, conjugate: bool| {
            let from = if depth == 0 {
                None
            } else {
                Some(self.operation.view(self.factors[which].read::<T>(device)?))
            };
            let conjugate = conjugate != self.operation.conjugates;
            let element =
                |row, column| from.map_or(T::zero(), |it| it.at(row, column).get().conj_if(conjugate));
            Ok::<_, Error>(Owned::from_fn(device.threads, [n, depth], element))
        };
        let mut terms = vec![(alpha, copy(0, false)?, copy(1, is_hermitian)?)];
        if adds_mirror {
            terms.push((alpha.conj_if(is_hermitian), copy(1, false)?, copy(0, is_hermitian)?));
        }
        let terms: Vec<_> =
            terms.iter_mut().map(|(alpha, a, b)| (*alpha, a.view(), b.view().transposed())).collect();
        device.threads.share_range(n, WIDTH, &|columns| {
            let rows = c.stored_rows(columns.start).start..c.stored_rows(columns.end - 1).end;
            let mut sums = Owned::zeros([rows.len(), columns.len()]);
            let sums = sums.view();
            for &(alpha, a, b) in terms.iter().filter(|_| depth > 0) {
                let (a, b) = (a.part_of_rows(rows.clone()), b.part_of_columns(columns.clone()));
                kernels::product(Threads::ONE, alpha, a, b, T::one(), sums);
            }
            for column in columns.clone() {
                for row in c.stored_rows(column) {
                    let (element, sum) =
                        (c.stored(view, row, column), sums.at(row - rows.start, column - columns.start));
                    let value = blend(sum.get(), beta, element.get());
                    element.set(if is_hermitian && row == column { value.real_part() } else { value });
                }
            }
        });
        Ok(())
    }
}

fn of_vectors<T: Number, S: Number>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, alpha: In<S>, (x, incx): (In<T>, i32),
    y: Option<(In<T>, i32)>, (a, layout): (Place, Layout), rest: Rest,
) -> Result<()> {
    let (call, n) = (Call::new(handle)?, size("n", n)?);
    let x = Array::vector(x, n, step("incx", incx)?);
    let factors = [x, y.map_or(Ok(x), |(y, incy)| step("incy", incy).map(|incy| Array::vector(y, n, incy)))?];
    let (c, alpha) = (Shaped::half(a, uplo, n, layout, "lda", rest)?, call.scalar("alpha", alpha)?);
    let (operation, beta) = (Operation::default(), Scalar::Known(T::one()));
    Update { alpha, factors, operation, adds_mirror: y.is_some(), beta, c }.enqueue(call)
}

pub fn syr<T: Number, S: Number, const IS_HERMITIAN: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, alpha: In<S>, x: In<T>, incx: i32, a: Out<T>,
    lda: i32,
) -> Result<()> {
    of_vectors(
        handle,
        uplo,
        n,
        alpha,
        (x, incx),
        None,
        (a.into(), Layout::Full(lda)),
        Rest::mirrored(IS_HERMITIAN),
    )
}

pub fn syr2<T: Number, const IS_HERMITIAN: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, alpha: In<T>, x: In<T>, incx: i32, y: In<T>,
    incy: i32, a: Out<T>, lda: i32,
) -> Result<()> {
    let a = (a.into(), Layout::Full(lda));
    of_vectors(handle, uplo, n, alpha, (x, incx), Some((y, incy)), a, Rest::mirrored(IS_HERMITIAN))
}

pub fn hpr<T: Number, S: Number>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, alpha: In<S>, x: In<T>, incx: i32, a: Out<T>,
) -> Result<()> {
    of_vectors(handle, uplo, n, alpha, (x, incx), None, (a.into(), Layout::Packed), Rest::MirroredConjugate)
}

pub fn hpr2<T: Number>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, n: i32, alpha: In<T>, x: In<T>, incx: i32, y: In<T>,
    incy: i32, a: Out<T>,
) -> Result<()> {
    of_vectors(
        handle,
        uplo,
        n,
        alpha,
        (x, incx),
        Some((y, incy)),
        (a.into(), Layout::Packed),
        Rest::MirroredConjugate,
    )
}

fn of_matrices<T: Number, A: Number, B: Number>(
    handle: cublasHandle_t, (uplo, trans): (cublasFillMode_t, cublasOperation_t), [n, k]: [i32; 2],
    (alpha, beta): (In<A>, In<B>), [a, b, c]: [(In<T>, i32); 3], is_hermitian: bool, adds_mirror: bool,
) -> Result<()> {
    let (call, operation) = (Call::new(handle)?, Operation::new("trans", trans)?);
    // NVIDIA's library takes either way to transpose for the one that suits.
    let operation = Operation { conjugates: operation.transposes && is_hermitian, ..operation };
    let (n, k) = (size("n", n)?, size("k", k)?);
    let factor = |(first, step), name| {
        Array::matrix(Place::from(first as In<T>), operation.size([n, k]), (name, step))
    };
    let factors = [factor(a, "lda")?, factor(b, "ldb")?];
    let c = Shaped::half(c.0.into(), uplo, n, Layout::Full(c.1), "ldc", Rest::mirrored(is_hermitian))?;
    let (alpha, beta) = (call.scalar::<A, T>("alpha", alpha)?, call.scalar("beta", beta)?);
    Update { alpha, factors, operation, adds_mirror, beta, c }.enqueue(call)
}

pub fn syrk<T: Number, S: Number, const IS_HERMITIAN: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: i32, k: i32, alpha: In<S>,
    a: In<T>, lda: i32, beta: In<S>, c: Out<T>, ldc: i32,
) -> Result<()> {
    of_matrices(
        handle,
        (uplo, trans),
        [n, k],
        (alpha, beta),
        [(a, lda), (a, lda), (c.as_in(), ldc)],
        IS_HERMITIAN,
        false,
    )
}

pub fn syr2k<T: Number, S: Number, const IS_HERMITIAN: bool, const ADDS_MIRROR: bool>(
    handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: i32, k: i32, alpha: In<T>,
    a: In<T>, lda: i32, b: In<T>, ldb: i32, beta: In<S>, c: Out<T>, ldc: i32,
) -> Result<()> {
    let matrices = [(a, lda), (b, ldb), (c.as_in(), ldc)];
    of_matrices(handle, (uplo, trans), [n, k], (alpha, beta), matrices, IS_HERMITIAN, ADDS_MIRROR)
}
