//! Pointer arguments of C functions, checked for null.
//!
//! An [`In`] or [`Out`] comes from a Rust reference or from a C caller, who promises that it is null or
//! reaches as many elements as the function's other arguments say. Every access here rests on that promise.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::{ptr, slice};

use crate::{CUDA_ERROR_INVALID_VALUE, CUdeviceptr, Error, Result};

/// A `void *` that is only an address: of memory on either side, or of a program's own data.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pointer(pub usize);

impl Pointer {
    pub const NULL: Self = Self(0);

    pub fn is_null(self) -> bool {
        self.0 == 0
    }
}

impl From<Pointer> for CUdeviceptr {
    fn from(pointer: Pointer) -> Self {
        pointer.0 as Self
    }
}

impl From<CUdeviceptr> for Pointer {
    fn from(address: CUdeviceptr) -> Self {
        Self(address as usize)
    }
}

/// A `const T *`.
#[repr(transparent)]
pub struct In<'a, T>(*const T, PhantomData<&'a T>);

/// A `T *`.
#[repr(transparent)]
pub struct Out<'a, T>(*mut T, PhantomData<&'a mut T>);

fn null_pointer() -> Error {
    CUDA_ERROR_INVALID_VALUE.because("a pointer argument is null")
}

macro_rules! pointer_methods {
    ($name:ident, $raw:ty) => {
        impl<T> Clone for $name<'_, T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $name<'_, T> {}

        impl<T> Default for $name<'_, T> {
            fn default() -> Self {
                Self::NULL
            }
        }

        // SAFETY: the C API lets any thread use an argument while its caller keeps it alive.
        unsafe impl<T> Send for $name<'_, T> {}
        // SAFETY: as for `Send`.
        unsafe impl<T> Sync for $name<'_, T> {}

        impl<'a, T> $name<'a, T> {
            pub const NULL: Self = Self(ptr::null_mut(), PhantomData);

            /// # Safety
            /// `raw` is null, or stays valid for every use of the result.
            pub unsafe fn from_raw(raw: $raw) -> Self {
                Self(raw, PhantomData)
            }

            pub fn is_null(self) -> bool {
                self.0.is_null()
            }

            pub fn address(self) -> Pointer {
                Pointer(self.0 as usize)
            }

            /// The same argument as the type that the function's other arguments give it.
            pub fn cast<U>(self) -> $name<'a, U> {
                $name(self.0.cast(), PhantomData)
            }

            /// Element `index` of an array argument. Null stays null.
            #[allow(clippy::should_implement_trait)]
            pub fn add(self, index: usize) -> Self {
                if self.is_null() { self } else { Self(self.0.wrapping_add(index), PhantomData) }
            }

            pub fn read(self) -> Result<T>
            where
                T: Copy,
            {
                self.read_optional().ok_or_else(null_pointer)
            }

            pub fn read_optional(self) -> Option<T>
            where
                T: Copy,
            {
                // SAFETY: the pointer is not null, so the caller's promise makes it readable.
                (!self.is_null()).then(|| unsafe { self.0.read_unaligned() })
            }

            /// The first `length` elements. An empty array may be null.
            pub fn slice(self, length: usize) -> Result<&'a [T]> {
                if length == 0 {
                    return Ok(&[]);
                }
                if self.is_null() {
                    return Err(null_pointer());
                }
                if !self.0.is_aligned() || length > isize::MAX as usize / size_of::<T>().max(1) {
                    return Err(CUDA_ERROR_INVALID_VALUE.because("an array is misaligned or impossibly long"));
                }
                // SAFETY: checked above, and the caller's promise covers `length` elements.
                Ok(unsafe { slice::from_raw_parts(self.0, length) })
            }
        }

        impl<'a> $name<'a, u8> {
            /// The text up to its zero byte.
            pub fn string(self) -> Result<&'a CStr> {
                if self.is_null() {
                    return Err(null_pointer());
                }
                // SAFETY: the caller's promise for a text argument is that a zero byte ends it.
                Ok(unsafe { CStr::from_ptr(self.0.cast()) })
            }
        }
    };
}

pointer_methods!(In, *const T);
pointer_methods!(Out, *mut T);

impl<'a, T> Out<'a, T> {
    pub fn write(self, value: T) -> Result<()> {
        self.required()?.write_optional(value);
        Ok(())
    }

    /// For a result that the caller may decline by passing null.
    pub fn write_optional(self, value: T) {
        if !self.is_null() {
            // SAFETY: the pointer is not null, so the caller's promise makes it writable.
            unsafe { self.0.write_unaligned(value) };
        }
    }

    pub fn write_slice(self, values: &[T]) -> Result<()>
    where
        T: Copy,
    {
        values.iter().enumerate().try_for_each(|(index, &value)| self.add(index).write(value))
    }

    /// Fails on null, for use before work that would have to be undone.
    pub fn required(self) -> Result<Self> {
        if self.is_null() { Err(null_pointer()) } else { Ok(self) }
    }

    pub fn as_in(self) -> In<'a, T> {
        In(self.0, PhantomData)
    }
}

impl<'a, T> From<&'a T> for In<'a, T> {
    fn from(value: &'a T) -> Self {
        Self(value, PhantomData)
    }
}

impl<'a, T> From<&'a [T]> for In<'a, T> {
    fn from(values: &'a [T]) -> Self {
        Self(values.as_ptr(), PhantomData)
    }
}

impl<'a> From<&'a CStr> for In<'a, u8> {
    fn from(text: &'a CStr) -> Self {
        text.to_bytes_with_nul().into()
    }
}

impl<'a, T> From<&'a mut T> for Out<'a, T> {
    fn from(value: &'a mut T) -> Self {
        Self(value, PhantomData)
    }
}

impl<'a, T> From<&'a mut [T]> for Out<'a, T> {
    fn from(values: &'a mut [T]) -> Self {
        Self(values.as_mut_ptr(), PhantomData)
    }
}

impl<'a> From<Out<'a, Pointer>> for Out<'a, CUdeviceptr> {
    fn from(result: Out<'a, Pointer>) -> Self {
        result.cast()
    }
}

/// What a function writes to its one result argument: `fetch(|count| driver.cuDeviceGetCount(count))`.
pub fn fetch<T: Default>(call: impl FnOnce(Out<T>) -> Result<()>) -> Result<T> {
    let mut value = T::default();
    call(Out::from(&mut value))?;
    Ok(value)
}
