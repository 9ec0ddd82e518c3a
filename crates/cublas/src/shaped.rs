//! Matrices of which only a band or a triangle is stored.

use std::cell::Cell;
use std::ops::Range;

use crate::api::*;
use crate::kernels::Owned;
use crate::number::Number;
use crate::operands::{Array, Operation, Place, is_unit, is_upper, size};

/// How the stored elements lie in memory.
#[derive(Clone, Copy)]
pub enum Layout {
    /// Where they would in a whole matrix. With the leading dimension.
    Full(i32),
    /// A diagonal to a row. With the number of diagonals beside the main one, and the leading dimension.
    Band(i32, i32),
    /// A column after another, with nothing between.
    Packed,
}

/// What the elements are that are not stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Rest {
    Zero,
    /// And the diagonal is one.
    ZeroWithUnitDiagonal,
    Mirrored,
    /// And the diagonal is real.
    MirroredConjugate,
}

impl Rest {
    pub fn of_triangle(diag: cublasDiagType_t) -> Result<Self> {
        Ok(if is_unit(diag)? { Self::ZeroWithUnitDiagonal } else { Self::Zero })
    }

    pub fn mirrored(is_hermitian: bool) -> Self {
        if is_hermitian { Self::MirroredConjugate } else { Self::Mirrored }
    }
}

#[derive(Clone, Copy)]
pub struct Shaped {
    pub array: Array,
    layout: Layout,
    pub rest: Rest,
    operation: Operation,
    /// The rest describes the matrix before the operation.
    stored_size: [usize; 2],
    below: usize,
    above: usize,
}

impl Shaped {
    pub fn band(place: Place, stored_size: [usize; 2], [kl, ku]: [i32; 2], lda: i32) -> Result<Self> {
        let (below, above) = (size("kl", kl)?, size("ku", ku)?);
        let array = Array::matrix(place, [below + above + 1, stored_size[1]], ("lda", lda))?;
        let (layout, operation) = (Layout::Band(0, lda), Operation::default());
        Ok(Self { array, layout, rest: Rest::Zero, operation, stored_size, below, above })
    }

    /// A square matrix that is stored on one side of its diagonal. `leading` names its leading dimension.
    pub fn half(
        place: Place, uplo: cublasFillMode_t, n: usize, layout: Layout, leading: &str, rest: Rest,
    ) -> Result<Self> {
        let is_upper = is_upper(uplo)?;
        let (array, beside) = match layout {
            Layout::Full(step) => (Array::matrix(place, [n, n], (leading, step))?, n),
            Layout::Band(k, step) => {
                (Array::matrix(place, [size("k", k)? + 1, n], (leading, step))?, k as usize)
            }
            Layout::Packed => (Array::vector(place, n * (n + 1) / 2, 1), n),
        };
        let (below, above) = if is_upper { (0, beside) } else { (beside, 0) };
        Ok(Self { array, layout, rest, operation: Operation::default(), stored_size: [n, n], below, above })
    }

    pub fn after(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    pub fn size(self) -> [usize; 2] {
        self.operation.size(self.stored_size)
    }

    /// Of a triangle, after the operation.
    pub fn is_upper(self) -> bool {
        (self.below == 0) != self.operation.transposes
    }

    /// The columns in which a row may be other than zero.
    pub fn columns_of(self, row: usize) -> Range<usize> {
        let [left, right] = match self.rest {
            Rest::Mirrored | Rest::MirroredConjugate => [self.below + self.above; 2],
            _ => self.operation.size([self.below, self.above]),
        };
        row.saturating_sub(left)..self.size()[1].min(row + right + 1)
    }

    /// The rows that are stored of a column.
    pub fn stored_rows(self, column: usize) -> Range<usize> {
        column.saturating_sub(self.above)..self.stored_size[0].min(column + self.below + 1)
    }

    /// A stored element, in the view of [`array`](Self::array).
    #[inline]
    pub fn stored<T: Element>(self, view: Matrix<'_, T>, row: usize, column: usize) -> &Cell<T> {
        match self.layout {
            Layout::Full(_) => view.at(row, column),
            Layout::Band(..) => view.at(self.above + row - column, column),
            Layout::Packed if self.below == 0 => view.at(row + column * (column + 1) / 2, 0),
            Layout::Packed => view.at(row + column * (2 * self.stored_size[0] - column - 1) / 2, 0),
        }
    }

    /// Any element, after the operation.
    #[inline]
    pub fn get<T: Number>(self, view: Matrix<T>, row: usize, column: usize) -> T {
        let [row, column] = self.operation.size([row, column]);
        let stored = |row, column| {
            self.stored_rows(column).contains(&row).then(|| self.stored(view, row, column).get())
        };
        let element = match self.rest {
            Rest::ZeroWithUnitDiagonal if row == column => Some(T::one()),
            Rest::MirroredConjugate if row == column => stored(row, row).map(T::real_part),
            Rest::Zero | Rest::ZeroWithUnitDiagonal => stored(row, column),
            Rest::Mirrored => stored(row, column).or_else(|| stored(column, row)),
            Rest::MirroredConjugate => stored(row, column).or_else(|| stored(column, row).map(T::conj)),
        };
        element.unwrap_or_default().conj_if(self.operation.conjugates)
    }

    /// With all its elements.
    pub fn whole<T: Number>(self, threads: Threads, view: Matrix<T>) -> Owned<T> {
        Owned::from_fn(threads, self.size(), |row, column| self.get(view, row, column))
    }
}
