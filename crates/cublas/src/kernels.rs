//! The loops that take the time. None gives another answer for another number of threads.

use std::cell::Cell;
use std::iter::zip;
use std::ops::Range;
use std::sync::OnceLock;

use num_complex::Complex64;

use crate::api::*;
use crate::number::{Number, Stored};

/// The elements of a vector that make one task.
const PIECE: usize = 1 << 14;

/// A matrix of our own.
pub struct Owned<T>(Vec<T>, [usize; 2]);

impl<T: Element> Owned<T> {
    pub fn zeros([rows, columns]: [usize; 2]) -> Self {
        Self(vec![T::default(); rows * columns], [rows, columns])
    }

    pub fn from_fn(threads: Threads, size: [usize; 2], element: impl Fn(usize, usize) -> T + Sync) -> Self {
        let mut owned = Self::zeros(size);
        fill(threads, owned.view(), element);
        owned
    }

    pub fn view(&mut self) -> Matrix<'_, T> {
        Matrix::over(&mut self.0, self.1[0], self.1[1])
    }
}

/// Sets each element, in tiles, because `element` may read a matrix that lies the other way.
pub fn fill<T: Element>(threads: Threads, matrix: Matrix<T>, element: impl Fn(usize, usize) -> T + Sync) {
    const TILE: usize = 32;
    threads.share_range(matrix.columns(), TILE, &|columns| {
        for first in (0..matrix.rows()).step_by(TILE) {
            for column in columns.clone() {
                (first..matrix.rows().min(first + TILE))
                    .for_each(|row| matrix.at(row, column).set(element(row, column)));
            }
        }
    });
}

/// Visits the elements of two vectors of one length together.
#[inline]
fn pairs<T: Element>(x: Matrix<T>, y: Matrix<T>, visit: impl Fn(&Cell<T>, &Cell<T>)) {
    match (x.dense_column(0), y.dense_column(0)) {
        (Some(x), Some(y)) => zip(x, y).for_each(|(x, y)| visit(x, y)),
        _ => (0..x.rows()).for_each(|row| visit(x.at(row, 0), y.at(row, 0))),
    }
}

/// Like [`pairs`], on all threads.
pub fn share_pairs<T: Element>(
    threads: Threads, x: Matrix<T>, y: Matrix<T>, visit: impl Fn(&Cell<T>, &Cell<T>) + Sync,
) {
    let stands_still = y.raw().1[0] == 0;
    let piece = if stands_still { y.rows() } else { PIECE };
    threads.share_range(x.rows(), piece, &|rows| {
        pairs(x.part_of_rows(rows.clone()), y.part_of_rows(rows), &visit)
    });
}

/// What `work` gives for each piece of a vector, in order.
pub fn pieces<R: Send + Sync>(
    threads: Threads, length: usize, work: &(dyn Fn(Range<usize>) -> R + Sync),
) -> Vec<R> {
    let results: Vec<_> = (0..length.div_ceil(PIECE)).map(|_| OnceLock::new()).collect();
    threads.share_range(length, PIECE, &|range| _ = results[range.start / PIECE].set(work(range)));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// The sum of `term` over two vectors. Like a GPU's tree of sums, it stays accurate however long they are.
pub fn sum<T: Element, S: Number>(
    threads: Threads, x: Matrix<T>, y: Matrix<T>, term: impl Fn(T, T) -> S + Sync,
) -> Complex64 {
    const LANES: usize = 32;
    let piece = |rows: Range<usize>| {
        let (x, y, mut lanes) = (x.part_of_rows(rows.clone()), y.part_of_rows(rows), [S::zero(); LANES]);
        let mut done = 0;
        if let (Some(x), Some(y)) = (x.dense_column(0), y.dense_column(0)) {
            for (x, y) in zip(x.as_chunks::<LANES>().0, y.as_chunks::<LANES>().0) {
                (0..LANES).for_each(|lane| lanes[lane] = lanes[lane] + term(x[lane].get(), y[lane].get()));
                done += LANES;
            }
        }
        for row in done..x.rows() {
            lanes[row % LANES] = lanes[row % LANES] + term(x.at(row, 0).get(), y.at(row, 0).get());
        }
        lanes.into_iter().take(x.rows()).map(S::exact).sum::<Complex64>()
    };
    if x.rows() <= PIECE { piece(0..x.rows()) } else { pieces(threads, x.rows(), &piece).into_iter().sum() }
}

/// `x . y`, perhaps with `x` conjugated.
pub fn dot<T: Stored>(threads: Threads, x: Matrix<T>, y: Matrix<T>, conjugate: bool) -> T::Wide {
    let conjugate = conjugate && T::Wide::IS_COMPLEX;
    T::Wide::from_exact(sum(threads, x, y, |x, y| x.widen().conj_if(conjugate) * y.widen()))
}

/// `y += alpha x`.
pub fn axpy<T: Stored>(threads: Threads, alpha: T::Wide, x: Matrix<T>, y: Matrix<T>) {
    share_pairs(threads, x, y, move |x, y| y.set(T::narrow(alpha * x.get().widen() + y.get().widen())));
}

/// `value + beta old`, in which a zero `beta` hides even a NaN.
#[inline]
pub fn blend<T: Number>(value: T, beta: T, old: T) -> T {
    if beta.is_zero() { value } else { value + beta * old }
}

/// `c *= beta`.
pub fn scale<T: Stored>(threads: Threads, beta: T::Wide, c: Matrix<T>) {
    if beta != num_traits::one() {
        fill(threads, c, |row, column| {
            T::narrow(blend(num_traits::zero(), beta, c.at(row, column).get().widen()))
        });
    }
}

/// `y = alpha a x + beta y`, perhaps with `a` conjugated. It goes through `a` in the order of memory.
pub fn matrix_vector<T: Number>(
    threads: Threads, alpha: T, (a, conjugate): (Matrix<T>, bool), x: Matrix<T>, beta: T, y: Matrix<T>,
) {
    let finish = |row: usize, sum: T| y.at(row, 0).set(blend(alpha * sum, beta, y.at(row, 0).get()));
    if a.raw().1[0] != 1 || a.rows() == 1 || conjugate {
        return threads.share_range(a.rows(), PIECE / a.columns().max(1), &|rows| {
            rows.for_each(|row| finish(row, dot(Threads::ONE, a.transposed().column(row), x, conjugate)));
        });
    }
    threads.share_range(a.rows(), a.rows().div_ceil(threads.count()).clamp(64, 2048), &|rows| {
        let (a, mut sums) = (a.part_of_rows(rows.clone()), Owned::zeros([rows.len(), 1]));
        let sums = sums.view();
        (0..a.columns()).for_each(|column| axpy(Threads::ONE, x.at(column, 0).get(), a.column(column), sums));
        rows.enumerate().for_each(|(index, row)| finish(row, sums.at(index, 0).get()));
    });
}

/// `c = alpha a b + beta c`. Each thread gets a tile of `c` that is as square as can be.
pub fn product<T: Number>(threads: Threads, alpha: T, a: Matrix<T>, b: Matrix<T>, beta: T, c: Matrix<T>) {
    let (m, n) = (c.rows(), c.columns());
    if n == 1 {
        return matrix_vector(threads, alpha, (a, false), b, beta, c);
    } else if m == 1 {
        return matrix_vector(threads, alpha, (b.transposed(), false), a.transposed(), beta, c.transposed());
    }
    let tile = |down: usize| {
        [m.div_ceil(down), n.div_ceil(threads.count() / down)].map(|side| side.max(1).next_multiple_of(16))
    };
    let ways = (1..=threads.count()).filter(|&down| threads.count().is_multiple_of(down));
    let [height, width] = ways.map(tile).min_by_key(|[height, width]| height + width).unwrap_or([m, n]);
    let down = m.div_ceil(height);
    threads.share(down * n.div_ceil(width), &|index| {
        let (row, column) = (index % down * height, index / down * width);
        let (rows, columns) = (row..m.min(row + height), column..n.min(column + width));
        T::product(
            alpha,
            a.part_of_rows(rows.clone()),
            b.part_of_columns(columns.clone()),
            beta,
            c.part(rows, columns),
        );
    });
}

/// Replaces `b` by the solution of `a x = b`, for a triangular `a`. A unit diagonal is not read.
pub fn solve<T: Number>(threads: Threads, a: Matrix<T>, is_upper: bool, is_unit: bool, b: Matrix<T>) {
    let (a, b) = if is_upper {
        (a.upside_down().transposed().upside_down().transposed(), b.upside_down())
    } else {
        (a, b)
    };
    threads.share_range(b.columns(), b.columns().div_ceil(threads.count()), &|columns| {
        solve_lower(a, is_unit, b.part_of_columns(columns));
    });
}

/// Halves the problem until it is small, so that most of the work is products.
fn solve_lower<T: Number>(a: Matrix<T>, is_unit: bool, b: Matrix<T>) {
    let n = a.rows();
    if n > 16 {
        let (top, bottom) = (0..n / 2, n / 2..n);
        let (solved, rest) = (b.part_of_rows(top.clone()), b.part_of_rows(bottom.clone()));
        solve_lower(a.part(top.clone(), top.clone()), is_unit, solved);
        product(Threads::ONE, -T::one(), a.part(bottom.clone(), top), solved, T::one(), rest);
        return solve_lower(a.part(bottom.clone(), bottom), is_unit, rest);
    }
    for (column, row) in (0..b.columns()).flat_map(|column| (0..n).map(move |row| (column, row))) {
        let less = |rest: T, at: usize| rest - a.at(row, at).get() * b.at(at, column).get();
        let rest = (0..row).fold(b.at(row, column).get(), less);
        b.at(row, column).set(if is_unit { rest } else { rest / a.at(row, row).get() });
    }
}
