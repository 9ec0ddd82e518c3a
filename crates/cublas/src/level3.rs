//! Functions of two matrices, beside the general product.

use crate::api::*;
use crate::complaints::invalid;
use crate::kernels::{self, Owned};
use crate::number::Number;
use crate::operands::{Array, Call, Operation, Place, Scalar, for_each_member, is_right, size};
use crate::shaped::{Layout, Rest, Shaped};

type Triangle = (cublasFillMode_t, cublasOperation_t, cublasDiagType_t);

/// A square matrix that stands on one side of another.
#[derive(Clone, Copy)]
struct Sided {
    a: Shaped,
    b: Array,
    is_right: bool,
}

impl Sided {
    fn new(
        side: cublasSideMode_t, (uplo, trans): (cublasFillMode_t, cublasOperation_t), rest: Rest,
        [m, n]: [i32; 2], [a, b]: [(Place, i32); 2],
    ) -> Result<Self> {
        let (is_right, operation) = (is_right(side)?, Operation::new("trans", trans)?);
        let size = [size("m", m)?, size("n", n)?];
        let a = Shaped::half(a.0, uplo, size[usize::from(is_right)], Layout::Full(a.1), "lda", rest)?;
        Ok(Self { a: a.after(operation), b: Array::matrix(b.0, size, ("ldb", b.1))?, is_right })
    }

    fn cost(self) -> f64 {
        self.b.count() * self.a.size()[0] as f64
    }

    /// Transposing everything brings a matrix from the right to the left.
    fn leftwards<T: Element>(self, matrix: Matrix<T>) -> Matrix<T> {
        if self.is_right { matrix.transposed() } else { matrix }
    }

    /// `c = alpha a b + beta c`, or with `a` on the right. `c` may be `b`.
    fn multiply<T: Number>(
        self, call: Call, alpha: In<T>, beta: Scalar<T>, c: Out<T>, ldc: i32,
    ) -> Result<()> {
        let (c, alpha) = (Array::matrix(c, self.b.size, ("ldc", ldc))?, call.scalar::<T, T>("alpha", alpha)?);
        call.run(self.cost(), move |device| {
            let (alpha, beta, c, threads) =
                (alpha.get(device)?, beta.get(device)?, c.write::<T>(device)?, device.threads);
            if alpha.is_zero() {
                kernels::scale(threads, beta, c);
                return Ok(());
            }
            let (mut a, b) = (self.a.whole(threads, self.a.array.read(device)?), self.b.read::<T>(device)?);
            let mut b = Owned::from_fn(threads, self.b.size, |row, column| b.at(row, column).get());
            let [a, b, c] = [a.view(), b.view(), c].map(|matrix| self.leftwards(matrix));
            kernels::product(threads, alpha, a, b, beta, c);
            Ok(())
        })
    }
}

pub fn symm<T: Number, const IS_HERMITIAN: bool>(
    handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t, m: i32, n: i32, alpha: In<T>,
    a: In<T>, lda: i32, b: In<T>, ldb: i32, beta: In<T>, c: Out<T>, ldc: i32,
) -> Result<()> {
    let (call, rest) = (Call::new(handle)?, Rest::mirrored(IS_HERMITIAN));
    let sided = Sided::new(side, (uplo, CUBLAS_OP_N), rest, [m, n], [(a.into(), lda), (b.into(), ldb)])?;
    sided.multiply(call, alpha, call.scalar("beta", beta)?, c, ldc)
}

pub fn trmm<T: Number>(
    handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t, trans: cublasOperation_t,
    diag: cublasDiagType_t, m: i32, n: i32, alpha: In<T>, a: In<T>, lda: i32, b: In<T>, ldb: i32, c: Out<T>,
    ldc: i32,
) -> Result<()> {
    let (call, rest) = (Call::new(handle)?, Rest::of_triangle(diag)?);
    let sided = Sided::new(side, (uplo, trans), rest, [m, n], [(a.into(), lda), (b.into(), ldb)])?;
    sided.multiply(call, alpha, Scalar::Known(T::zero()), c, ldc)
}

pub fn trsm<T: Number>(
    handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t, trans: cublasOperation_t,
    diag: cublasDiagType_t, m: i32, n: i32, alpha: In<T>, a: In<T>, lda: i32, b: Out<T>, ldb: i32,
) -> Result<()> {
    solve(handle, side, (uplo, trans, diag), [m, n, 1], alpha, [(a.into(), lda), (b.into(), ldb)])
}

pub fn trsm_batched<T: Number>(
    handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t, trans: cublasOperation_t,
    diag: cublasDiagType_t, m: i32, n: i32, alpha: In<T>, a: In<In<T>>, lda: i32, b: In<Out<T>>, ldb: i32,
    count: i32,
) -> Result<()> {
    solve(
        handle,
        side,
        (uplo, trans, diag),
        [m, n, count],
        alpha,
        [(Place::list(a), lda), (Place::list(b), ldb)],
    )
}

fn solve<T: Number>(
    handle: cublasHandle_t, side: cublasSideMode_t, (uplo, trans, diag): Triangle, [m, n, count]: [i32; 3],
    alpha: In<T>, matrices: [(Place, i32); 2],
) -> Result<()> {
    let (call, rest) = (Call::new(handle)?, Rest::of_triangle(diag)?);
    let sided @ Sided { a, b, is_right } = Sided::new(side, (uplo, trans), rest, [m, n], matrices)?;
    let (count, alpha) = (size("batchCount", count)?, call.scalar::<T, T>("alpha", alpha)?);
    call.run(sided.cost() * count as f64, move |device| {
        let alpha = alpha.get(device)?;
        let open = |index| {
            let a = (!alpha.is_zero()).then(|| a.array.member::<T>(device, index, Access::Read));
            Ok((a.transpose()?, b.member::<T>(device, index, Access::Write)?))
        };
        for_each_member(device, count, &open, &|&(view, b), threads| {
            kernels::scale(threads, alpha, b);
            if let Some(mut whole) = view.map(|view| a.whole(threads, view)) {
                let [whole, b] = [whole.view(), b].map(|matrix| sided.leftwards(matrix));
                kernels::solve(threads, whole, a.is_upper() != is_right, false, b);
            }
        })
    })
}

/// `c = alpha a + beta b`. A matrix whose factor is zero need not exist.
pub fn geam<T: Number>(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32,
    alpha: In<T>, a: In<T>, lda: i32, beta: In<T>, b: In<T>, ldb: i32, c: Out<T>, ldc: i32,
) -> Result<()> {
    let call = Call::new(handle)?;
    let operations = [Operation::new("transa", transa)?, Operation::new("transb", transb)?];
    let size = [size("m", m)?, size("n", n)?];
    let term = |operation: Operation, factor: (&str, In<T>), matrix: In<T>, leading: (&str, i32)| {
        if matrix.address() == c.address() && !c.is_null() && (operation.transposes || leading.1 != ldc) {
            return Err(invalid("C", "is also an operand, which then must be laid out as it is"));
        }
        Ok((
            operation,
            Array::matrix(matrix, operation.size(size), leading)?,
            call.scalar::<T, T>(factor.0, factor.1)?,
        ))
    };
    let terms = [
        term(operations[0], ("alpha", alpha), a, ("lda", lda))?,
        term(operations[1], ("beta", beta), b, ("ldb", ldb))?,
    ];
    let c = Array::matrix(c, size, ("ldc", ldc))?;
    call.run(8.0 * c.count(), move |device| {
        let [a, b] = terms.map(|(operation, array, factor)| {
            let factor = factor.get(device)?;
            let view = (!factor.is_zero())
                .then(|| array.read::<T>(device))
                .transpose()?
                .map(|it| operation.view(it));
            Ok::<_, Error>(move |row, column| {
                view.map(|it| factor * it.at(row, column).get().conj_if(operation.conjugates))
            })
        });
        let (a, b) = (a?, b?);
        kernels::fill(device.threads, c.write(device)?, |row, column| {
            match (a(row, column), b(row, column)) {
                (Some(a), Some(b)) => a + b,
                (a, b) => a.or(b).unwrap_or_default(),
            }
        });
        Ok(())
    })
}

/// Scales each row, or each column, by an element of `x`.
pub fn dgmm<T: Number>(
    handle: cublasHandle_t, side: cublasSideMode_t, m: i32, n: i32, a: In<T>, lda: i32, x: In<T>, incx: i32,
    c: Out<T>, ldc: i32,
) -> Result<()> {
    let (call, along) = (Call::new(handle)?, usize::from(is_right(side)?));
    let size = [size("m", m)?, size("n", n)?];
    let (a, c) = (Array::matrix(a, size, ("lda", lda))?, Array::matrix(c, size, ("ldc", ldc))?);
    let x = Array::vector(x, size[along], incx);
    call.run(8.0 * c.count(), move |device| {
        let (a, x) = (a.read::<T>(device)?, x.read::<T>(device)?);
        let element = |row, column| a.at(row, column).get() * x.at([row, column][along], 0).get();
        kernels::fill(device.threads, c.write(device)?, element);
        Ok(())
    })
}
