//! The general matrix product, in all its forms. Narrow types are widened first, and rounded once at the end.

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};
use num_traits::Zero;

use crate::api::*;
use crate::kernels::{self, Owned};
use crate::number::{Number, Stored, convert};
use crate::operands::{Array, Call, Operation, Place, for_each_member, size};

/// A batch of products, before their types are known.
#[derive(Clone, Copy)]
struct Product {
    call: Call,
    factors: [(Array, Operation); 2],
    c: Array,
    count: usize,
}

impl Product {
    fn new(
        handle: cublasHandle_t, [transa, transb]: [cublasOperation_t; 2], [m, n, k, count]: [i32; 4],
        [a, b, c]: [(Place, i32); 3],
    ) -> Result<Self> {
        let call = Call::new(handle)?;
        let (on_a, on_b) = (Operation::new("transa", transa)?, Operation::new("transb", transb)?);
        let (m, n, k) = (size("m", m)?, size("n", n)?, size("k", k)?);
        let a = Array::matrix(a.0, on_a.size([m, k]), ("lda", a.1))?;
        let b = Array::matrix(b.0, on_b.size([k, n]), ("ldb", b.1))?;
        let c = Array::matrix(c.0, [m, n], ("ldc", c.1))?;
        Ok(Self { call, factors: [(a, on_a), (b, on_b)], c, count: size("batchCount", count)? })
    }

    /// With factors of type `A`, a result of type `C`, and scalars of type `S`.
    fn enqueue<A: Stored, C: Stored, S: Stored>(self, alpha: In<S>, beta: In<S>) -> Result<()> {
        let Self { call, factors: [a, b], c, count } = self;
        let (alpha, beta) =
            (call.scalar::<S, C::Wide>("alpha", alpha)?, call.scalar::<S, C::Wide>("beta", beta)?);
        let depth = a.1.size(a.0.size)[1];
        call.run(c.count() * (depth + 1) as f64 * count as f64, move |device| {
            let (alpha, beta) = (alpha.get(device)?, beta.get(device)?);
            let open = |index| {
                let read = |(array, operation): (Array, Operation)| {
                    array
                        .member::<A>(device, index, Access::Read)
                        .map(|view| (operation.view(view), operation.conjugates))
                };
                let factors = if alpha.is_zero() || depth == 0 { None } else { Some([read(a)?, read(b)?]) };
                Ok((factors, c.member::<C>(device, index, Access::Write)?))
            };
            for_each_member(device, count, &open, &|&(factors, c), threads| match factors {
                Some(factors) => multiply(threads, alpha, factors, beta, c),
                None => kernels::scale(threads, beta, c),
            })
        })
    }

    fn enqueue_typed(
        self, [alpha, beta]: [In<c_void>; 2], [a, b, c]: [cudaDataType; 3], compute: cublasComputeType_t,
    ) -> Result<()> {
        let scalars = match compute {
            CUBLAS_COMPUTE_16F | CUBLAS_COMPUTE_16F_PEDANTIC => CUDA_R_16F,
            CUBLAS_COMPUTE_32I | CUBLAS_COMPUTE_32I_PEDANTIC => CUDA_R_32I,
            CUBLAS_COMPUTE_64F | CUBLAS_COMPUTE_64F_PEDANTIC => CUDA_R_64F,
            _ if compute.name().is_some() => CUDA_R_32F,
            _ => return Err(CUBLAS_STATUS_NOT_SUPPORTED.because(format!("{compute:?} is no compute type"))),
        };
        macro_rules! one_of {
            ($($compute:ident: $a:ident $c:ident $scalar:ident,)*) => {$(
                if [scalars, a, b, c] == [$compute, $a::TYPE, $a::TYPE, $c::TYPE] {
                    return self.enqueue::<$a, $c, $scalar>(alpha.cast(), beta.cast());
                }
            )*};
        }
        one_of! {
            CUDA_R_16F: f16 f16 f16,
            CUDA_R_32I: i8 i32 i32,
            CUDA_R_32F: f16 f16 f32,
            CUDA_R_32F: f16 f32 f32,
            CUDA_R_32F: bf16 bf16 f32,
            CUDA_R_32F: bf16 f32 f32,
            CUDA_R_32F: i8 f32 f32,
            CUDA_R_32F: f32 f32 f32,
            CUDA_R_32F: Complex32 Complex32 Complex32,
            CUDA_R_64F: f64 f64 f64,
            CUDA_R_64F: Complex64 Complex64 Complex64,
        }
        Err(Error::unsupported(format_args!("a product of {a:?} and {b:?} into {c:?} with {compute:?}")))
    }
}

/// A matrix as type `W`, conjugated if asked. Where that takes a copy, `room` holds it.
fn widened<'a, T: Stored, W: Number>(
    threads: Threads, (matrix, conjugate): (Matrix<'a, T>, bool), room: &'a mut Option<Owned<W>>,
) -> Matrix<'a, W> {
    if let Some(same) = matrix.as_type().filter(|_| !(conjugate && W::IS_COMPLEX)) {
        return same;
    }
    let element = |row, column| convert::<T, W>(matrix.at(row, column).get()).conj_if(conjugate);
    room.insert(Owned::from_fn(threads, [matrix.rows(), matrix.columns()], element)).view()
}

fn multiply<A: Stored, C: Stored>(
    threads: Threads, alpha: C::Wide, [a, b]: [(Matrix<A>, bool); 2], beta: C::Wide, c: Matrix<C>,
) {
    let [room_a, room_b, room_c] = &mut [None, None, None];
    let wide = widened(threads, (c, false), room_c);
    kernels::product(threads, alpha, widened(threads, a, room_a), widened(threads, b, room_b), beta, wide);
    if c.as_type::<C::Wide>().is_none() {
        kernels::fill(threads, c, |row, column| C::narrow(wide.at(row, column).get()));
    }
}

fn strided_places(matrices: [(Pointer, i32, i64); 3]) -> [(Place, i32); 3] {
    matrices.map(|(first, leading, stride)| (Place::Strided(first, stride), leading))
}

pub fn single<T: Stored>(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32, k: i32,
    alpha: In<T>, a: In<T>, lda: i32, b: In<T>, ldb: i32, beta: In<T>, c: Out<T>, ldc: i32,
) -> Result<()> {
    strided(handle, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1)
}

pub fn strided<T: Stored>(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32, k: i32,
    alpha: In<T>, a: In<T>, lda: i32, stride_a: i64, b: In<T>, ldb: i32, stride_b: i64, beta: In<T>,
    c: Out<T>, ldc: i32, stride_c: i64, count: i32,
) -> Result<()> {
    let places = strided_places([
        (a.address(), lda, stride_a),
        (b.address(), ldb, stride_b),
        (c.address(), ldc, stride_c),
    ]);
    Product::new(handle, [transa, transb], [m, n, k, count], places)?.enqueue::<T, T, T>(alpha, beta)
}

pub fn batched<T: Stored>(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32, k: i32,
    alpha: In<T>, a: In<In<T>>, lda: i32, b: In<In<T>>, ldb: i32, beta: In<T>, c: In<Out<T>>, ldc: i32,
    count: i32,
) -> Result<()> {
    let places = [(Place::list(a), lda), (Place::list(b), ldb), (Place::list(c), ldc)];
    Product::new(handle, [transa, transb], [m, n, k, count], places)?.enqueue::<T, T, T>(alpha, beta)
}

pub fn single_precision_ex<T: Number>(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32, k: i32,
    alpha: In<T>, a: Pointer, a_type: cudaDataType, lda: i32, b: Pointer, b_type: cudaDataType, ldb: i32,
    beta: In<T>, c: Pointer, c_type: cudaDataType, ldc: i32,
) -> Result<()> {
    let product = Product::new(
        handle,
        [transa, transb],
        [m, n, k, 1],
        strided_places([(a, lda, 0), (b, ldb, 0), (c, ldc, 0)]),
    )?;
    if T::IS_COMPLEX != (c_type == CUDA_C_32F) {
        return Err(Error::unsupported(format_args!("a result of type {c_type:?}")));
    }
    product.enqueue_typed([alpha.cast(), beta.cast()], [a_type, b_type, c_type], CUBLAS_COMPUTE_32F)
}

pub fn single_ex(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32, k: i32,
    alpha: In<c_void>, a: Pointer, a_type: cudaDataType, lda: i32, b: Pointer, b_type: cudaDataType,
    ldb: i32, beta: In<c_void>, c: Pointer, c_type: cudaDataType, ldc: i32, compute: cublasComputeType_t,
    _: cublasGemmAlgo_t,
) -> Result<()> {
    let product = Product::new(
        handle,
        [transa, transb],
        [m, n, k, 1],
        strided_places([(a, lda, 0), (b, ldb, 0), (c, ldc, 0)]),
    )?;
    product.enqueue_typed([alpha, beta], [a_type, b_type, c_type], compute)
}

pub fn strided_ex(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32, k: i32,
    alpha: In<c_void>, a: Pointer, a_type: cudaDataType, lda: i32, stride_a: i64, b: Pointer,
    b_type: cudaDataType, ldb: i32, stride_b: i64, beta: In<c_void>, c: Pointer, c_type: cudaDataType,
    ldc: i32, stride_c: i64, count: i32, compute: cublasComputeType_t, _: cublasGemmAlgo_t,
) -> Result<()> {
    let places = strided_places([(a, lda, stride_a), (b, ldb, stride_b), (c, ldc, stride_c)]);
    let product = Product::new(handle, [transa, transb], [m, n, k, count], places)?;
    product.enqueue_typed([alpha, beta], [a_type, b_type, c_type], compute)
}

pub fn batched_ex(
    handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: i32, n: i32, k: i32,
    alpha: In<c_void>, a: In<Pointer>, a_type: cudaDataType, lda: i32, b: In<Pointer>, b_type: cudaDataType,
    ldb: i32, beta: In<c_void>, c: In<Pointer>, c_type: cudaDataType, ldc: i32, count: i32,
    compute: cublasComputeType_t, _: cublasGemmAlgo_t,
) -> Result<()> {
    let places = [(Place::list(a), lda), (Place::list(b), ldb), (Place::list(c), ldc)];
    let product = Product::new(handle, [transa, transb], [m, n, k, count], places)?;
    product.enqueue_typed([alpha, beta], [a_type, b_type, c_type], compute)
}
