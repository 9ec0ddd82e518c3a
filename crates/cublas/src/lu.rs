//! Batches of LU factorisations, and what they solve. Pivots and the row of a zero pivot count from one.

use crate::api::*;
use crate::kernels::{self, Owned};
use crate::level1::magnitude;
use crate::number::Number;
use crate::operands::{Array, Call, Operation, Place, for_each_member, size};

/// A batch of square matrices, with their pivots if they have any.
#[derive(Clone, Copy)]
struct Batch {
    call: Call,
    a: Array,
    pivots: Option<Array>,
    n: usize,
    count: usize,
}

impl Batch {
    fn new(handle: cublasHandle_t, n: i32, a: Place, lda: i32, pivots: In<i32>, count: i32) -> Result<Self> {
        let (call, n) = (Call::new(handle)?, size("n", n)?);
        let a = Array::matrix(a, [n, n], ("lda", lda))?;
        let pivots =
            (!pivots.is_null()).then(|| Array::vector(Place::Strided(pivots.address(), n as i64), n, 1));
        Ok(Self { call, a, pivots, n, count: size("batchSize", count)? })
    }

    fn cost(self, depth: usize) -> f64 {
        self.a.count() * depth as f64 * self.count as f64
    }

    fn open<T: Number>(self, device: Device, index: usize, access: Access) -> Result<Factors<T>> {
        let pivots = self.pivots.map(|pivots| pivots.member(device, index, access)).transpose()?;
        Ok(Factors { a: self.a.member(device, index, access)?, pivots })
    }
}

#[derive(Clone, Copy)]
struct Factors<'a, T> {
    a: Matrix<'a, T>,
    pivots: Option<Matrix<'a, i32>>,
}

fn swap_rows<T: Element>(matrix: Matrix<T>, one: usize, other: usize) {
    (0..matrix.columns()).for_each(|column| matrix.at(one, column).swap(matrix.at(other, column)));
}

impl<T: Number> Factors<'_, T> {
    /// Factors the matrix where it is.
    fn make(self) {
        let (a, n) = (self.a, self.a.rows());
        for step in 0..n {
            if let Some(pivots) = self.pivots {
                let size = |row| magnitude(a.at(row, step).get());
                let best = (step..n).fold(step, |best, row| if size(row) > size(best) { row } else { best });
                pivots.at(step, 0).set(best as i32 + 1);
                swap_rows(a, step, best);
            }
            let (pivot, below) = (a.at(step, step).get(), a.part_of_rows(step + 1..n));
            if !pivot.is_zero() {
                (0..below.rows()).for_each(|row| below.at(row, step).update(|element| element / pivot));
            }
            for column in step + 1..n {
                kernels::axpy(
                    Threads::ONE,
                    -a.at(step, column).get(),
                    below.column(step),
                    below.column(column),
                );
            }
        }
    }

    /// The first zero pivot, or zero.
    fn singularity(self) -> i32 {
        (0..self.a.rows()).position(|row| self.a.at(row, row).get().is_zero()).map_or(0, |row| row as i32 + 1)
    }

    fn solve(self, threads: Threads, operation: Operation, b: Matrix<T>) {
        let (a, n) = (operation.view(self.a), b.rows());
        let swap = |row| {
            let other = self.pivots.and_then(|pivots| (pivots.at(row, 0).get() as usize).checked_sub(1));
            swap_rows(b, row, other.filter(|&other| other < n).unwrap_or(row));
        };
        // The conjugate of the system has the conjugate solution.
        let conjugate =
            || kernels::fill(threads, b, |row, column| b.at(row, column).get().conj_if(operation.conjugates));
        if operation.transposes {
            conjugate();
            kernels::solve(threads, a, false, false, b);
            kernels::solve(threads, a, true, true, b);
            (0..n).rev().for_each(swap);
            conjugate();
        } else {
            (0..n).for_each(swap);
            kernels::solve(threads, a, false, true, b);
            kernels::solve(threads, a, true, false, b);
        }
    }
}

pub fn getrf<T: Number>(
    handle: cublasHandle_t, n: i32, a: In<Out<T>>, lda: i32, pivots: Out<i32>, info: Out<i32>, count: i32,
) -> Result<()> {
    let batch = Batch::new(handle, n, Place::list(a), lda, pivots.as_in(), count)?;
    let info = (!info.is_null()).then(|| Array::vector(info, batch.count, 1));
    batch.call.run(batch.cost(batch.n), move |device| {
        let info = info.map(|info| info.write(device)).transpose()?;
        let open = |index| Ok((index, batch.open::<T>(device, index, Access::Write)?));
        for_each_member(device, batch.count, &open, &|&(index, factors), _| {
            factors.make();
            info.inspect(|info| info.at(index, 0).set(factors.singularity()));
        })
    })
}

/// Unlike the others' `info`, this one is on the host, and tells only of arguments.
pub fn getrs<T: Number>(
    handle: cublasHandle_t, trans: cublasOperation_t, n: i32, columns: i32, a: In<In<T>>, lda: i32,
    pivots: In<i32>, b: In<Out<T>>, ldb: i32, info: Out<i32>, count: i32,
) -> Result<()> {
    let faults = [(1, trans.0 > 2), (2, n < 0), (3, columns < 0), (5, lda < n.max(1)), (8, ldb < n.max(1))];
    info.write_optional(faults.iter().find(|fault| fault.1).map_or(0, |fault| -fault.0));
    let batch = Batch::new(handle, n, Place::list(a), lda, pivots, count)?;
    let operation = Operation::new("trans", trans)?;
    let b = Array::matrix(Place::list(b), [batch.n, size("nrhs", columns)?], ("ldb", ldb))?;
    batch.call.run(batch.cost(b.size[1]), move |device| {
        let open = |index| {
            Ok((batch.open::<T>(device, index, Access::Read)?, b.member(device, index, Access::Write)?))
        };
        for_each_member(device, batch.count, &open, &|&(factors, b), threads| {
            factors.solve(threads, operation, b)
        })
    })
}

pub fn getri<T: Number>(
    handle: cublasHandle_t, n: i32, a: In<In<T>>, lda: i32, pivots: In<i32>, c: In<Out<T>>, ldc: i32,
    info: Out<i32>, count: i32,
) -> Result<()> {
    invert(Batch::new(handle, n, Place::list(a), lda, pivots, count)?, true, c, ldc, info)
}

pub fn matinv<T: Number>(
    handle: cublasHandle_t, n: i32, a: In<In<T>>, lda: i32, c: In<Out<T>>, ldc: i32, info: Out<i32>,
    count: i32,
) -> Result<()> {
    let batch = Batch::new(handle, n, Place::list(a), lda, In::NULL, count)?;
    if n > 32 {
        return Err(CUBLAS_STATUS_INVALID_VALUE.because("`n` is above 32"));
    }
    invert(batch, false, c, ldc, info)
}

fn invert<T: Number>(batch: Batch, is_factored: bool, c: In<Out<T>>, ldc: i32, info: Out<i32>) -> Result<()> {
    let Batch { call, n, count, .. } = batch;
    let (c, info) = (Array::matrix(Place::list(c), [n, n], ("ldc", ldc))?, Array::vector(info, count, 1));
    call.run(batch.cost(n), move |device| {
        let info = info.write(device)?;
        let open = |index| {
            Ok((
                index,
                batch.open::<T>(device, index, Access::Read)?,
                c.member(device, index, Access::Write)?,
            ))
        };
        for_each_member(device, count, &open, &|&(index, given, c), threads| {
            let mut a = Owned::from_fn(threads, [n, n], |row, column| given.a.at(row, column).get());
            let mut pivots = Owned::zeros([n, 1]);
            let factors =
                Factors { a: a.view(), pivots: if is_factored { given.pivots } else { Some(pivots.view()) } };
            if !is_factored {
                factors.make();
            }
            info.at(index, 0).set(factors.singularity());
            kernels::fill(threads, c, |row, column| if row == column { T::one() } else { T::zero() });
            factors.solve(threads, Operation::default(), c);
        })
    })
}
