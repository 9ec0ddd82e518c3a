//! Views of the operands of running work. As on a GPU, they may overlap, and any thread may write any element.

use std::any::TypeId;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;

use warploom_api::*;
use warploom_routine::{Access, Area};

use crate::stream::Device;

/// What device memory can hold.
///
/// # Safety
/// Any bits are a value.
pub unsafe trait Element: Copy + Default + Send + Sync + 'static {}

macro_rules! elements {
    ($($type:ty),*) => {$(
        // SAFETY: it is a number.
        unsafe impl Element for $type {}
    )*};
}

elements!(i8, u8, i32, u32, u64, f32, f64, half::f16, half::bf16, Pointer);

// SAFETY: it is two elements, with no padding.
unsafe impl<T: Element> Element for num_complex::Complex<T> {}

/// Elements in rows and columns, each evenly spaced. A vector is one column.
#[derive(Clone, Copy)]
pub struct Matrix<'a, T> {
    first: *mut T,
    rows: usize,
    columns: usize,
    /// In elements, from one row to the next and from one column to the next.
    steps: [isize; 2],
    _memory: PhantomData<&'a Cell<T>>,
}

// SAFETY: a library gives its threads different elements to write. Any other race is the program's.
unsafe impl<T: Element> Send for Matrix<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Element> Sync for Matrix<'_, T> {}

impl<'a> Device<'a> {
    /// The matrix at a device address, whose columns start `leading` elements apart.
    pub fn matrix<T: Element>(
        self,
        address: Pointer,
        [rows, columns]: [usize; 2],
        leading: usize,
        access: Access,
    ) -> Result<Matrix<'a, T>> {
        if rows == 0 || columns == 0 {
            return Ok(Matrix::over(&mut [], rows, columns));
        }
        if !address.0.is_multiple_of(align_of::<T>()) {
            return Err(
                CUDA_ERROR_MISALIGNED_ADDRESS.because(format!("is given the misaligned {:#x}", address.0))
            );
        }
        let bytes = |elements: usize| elements.saturating_mul(size_of::<T>());
        let (address, is_dense) = (address.into(), leading <= rows || columns == 1);
        let area = if is_dense {
            let length = leading.saturating_mul(columns - 1).saturating_add(rows);
            Area { address, width: bytes(length), rows: 1, pitch: 0 }
        } else {
            Area { address, width: bytes(rows), rows: columns, pitch: bytes(leading) }
        };
        let found = self.memory.locate(area, access)?;
        let leading = if is_dense { leading } else { found.pitch / size_of::<T>() };
        let steps = [1, leading as isize];
        Ok(Matrix { first: found.address as *mut T, rows, columns, steps, _memory: PhantomData })
    }

    /// The vector at a device address. With a negative `step` its first element lies last.
    pub fn vector<T: Element>(
        self,
        address: Pointer,
        length: usize,
        step: isize,
        access: Access,
    ) -> Result<Matrix<'a, T>> {
        let vector = self.matrix(address, [1, length], step.unsigned_abs(), access)?.transposed();
        Ok(if step < 0 { vector.upside_down() } else { vector })
    }
}

impl<'a, T: Element> Matrix<'a, T> {
    /// A view of the host's elements, a column after another.
    pub fn over(elements: &'a mut [T], rows: usize, columns: usize) -> Self {
        assert!(rows.checked_mul(columns).is_some_and(|count| count <= elements.len()));
        Self { first: elements.as_mut_ptr(), rows, columns, steps: [1, rows as isize], _memory: PhantomData }
    }

    /// A view of the vector that an argument points to, in the host's memory.
    pub fn on_host(vector: Out<'a, T>, length: usize) -> Result<Self> {
        vector.slice(length)?;
        let first = vector.address().0 as *mut T;
        Ok(Self { first, rows: length, columns: 1, steps: [1, 0], _memory: PhantomData })
    }

    pub fn rows(self) -> usize {
        self.rows
    }

    pub fn columns(self) -> usize {
        self.columns
    }

    /// The same view, if `U` is its type.
    pub fn as_type<U: Element>(self) -> Option<Matrix<'a, U>> {
        let Self { first, rows, columns, steps, .. } = self;
        let view = Matrix { first: first.cast(), rows, columns, steps, _memory: PhantomData };
        (TypeId::of::<T>() == TypeId::of::<U>()).then_some(view)
    }

    /// The first element, and the steps from row to row and from column to column.
    pub fn raw(self) -> (*mut T, [isize; 2]) {
        (self.first, self.steps)
    }

    #[inline(always)]
    fn address(self, row: usize, column: usize) -> *mut T {
        let offset = (row as isize).wrapping_mul(self.steps[0]);
        self.first.wrapping_offset(offset.wrapping_add((column as isize).wrapping_mul(self.steps[1])))
    }

    #[inline(always)]
    pub fn at(self, row: usize, column: usize) -> &'a Cell<T> {
        assert!(row < self.rows && column < self.columns);
        // SAFETY: the element is within the view, all of which was located, and is aligned.
        unsafe { &*self.address(row, column).cast() }
    }

    /// A column, if nothing lies between its elements.
    #[inline]
    pub fn dense_column(self, column: usize) -> Option<&'a [Cell<T>]> {
        assert!(column < self.columns);
        match self.rows {
            0 => Some(&[]),
            // SAFETY: as for `at`.
            rows if rows == 1 || self.steps[0] == 1 => unsafe {
                Some(std::slice::from_raw_parts(self.address(0, column).cast(), rows))
            },
            _ => None,
        }
    }

    #[inline]
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.rows && columns.end <= self.columns);
        Self {
            first: self.address(rows.start, columns.start),
            rows: rows.len(),
            columns: columns.len(),
            ..self
        }
    }

    #[inline]
    pub fn part_of_rows(self, rows: Range<usize>) -> Self {
        self.part(rows, 0..self.columns)
    }

    #[inline]
    pub fn part_of_columns(self, columns: Range<usize>) -> Self {
        self.part(0..self.rows, columns)
    }

    #[inline]
    pub fn column(self, column: usize) -> Self {
        self.part_of_columns(column..column + 1)
    }

    #[inline]
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, steps: [self.steps[1], self.steps[0]], ..self }
    }

    /// With its rows in the opposite order.
    pub fn upside_down(self) -> Self {
        let first = self.address(self.rows.saturating_sub(1), 0);
        Self { first, steps: [-self.steps[0], self.steps[1]], ..self }
    }
}
