//! The types that are computed in, and those that are only stored.

use half::{bf16, f16};
use matrixmultiply::CGemmOption::Standard;
use num_complex::{Complex, Complex64, ComplexFloat};
use num_traits::{NumCast, ToPrimitive};

use crate::api::*;

/// A type that memory holds, with the type that it is computed in.
pub trait Stored: Element {
    type Wide: Number;
    const TYPE: cudaDataType;

    fn widen(self) -> Self::Wide;
    fn narrow(wide: Self::Wide) -> Self;
}

/// One of the BLAS's four types.
pub trait Number: Stored<Wide = Self> + ComplexFloat {
    const IS_COMPLEX: bool;

    /// Rounds. A real type drops the imaginary part.
    fn from_exact(value: Complex64) -> Self;

    /// `c = alpha a b + beta c` on this thread. With a zero `beta`, `c` is not read.
    fn product(alpha: Self, a: Matrix<Self>, b: Matrix<Self>, beta: Self, c: Matrix<Self>);

    #[inline]
    fn exact(self) -> Complex64 {
        let exact = |part: Self::Real| part.to_f64().unwrap_or_default();
        Complex::new(exact(self.re()), exact(self.im()))
    }

    #[inline]
    fn conj_if(self, conjugate: bool) -> Self {
        if conjugate { self.conj() } else { self }
    }

    fn real_part(self) -> Self {
        <Self as NumCast>::from(self.re()).unwrap_or_default()
    }
}

/// A value as another type.
#[inline]
pub fn convert<From: Stored, To: Stored>(value: From) -> To {
    To::narrow(To::Wide::from_exact(value.widen().exact()))
}

macro_rules! numbers {
    ($($type:ty, $name:ident, $from_exact:expr, $function:ident($($option:ident)*), $scalar:expr;)*) => {$(
        impl Stored for $type {
            type Wide = Self;
            const TYPE: cudaDataType = $name;

            #[inline]
            fn widen(self) -> Self {
                self
            }

            #[inline]
            fn narrow(wide: Self) -> Self {
                wide
            }
        }

        impl Number for $type {
            const IS_COMPLEX: bool = matches!($name, CUDA_C_32F | CUDA_C_64F);

            #[inline]
            fn from_exact(value: Complex64) -> Self {
                let round: fn(Complex64) -> Self = $from_exact;
                round(value)
            }

            fn product(alpha: Self, a: Matrix<Self>, b: Matrix<Self>, beta: Self, c: Matrix<Self>) {
                let (m, k, n) = (a.rows(), a.columns(), b.columns());
                assert!((b.rows(), c.rows(), c.columns()) == (k, m, n));
                let [(a, [rsa, csa]), (b, [rsb, csb]), (c, [rsc, csc])] = [a, b, c].map(Matrix::raw);
                let [alpha, beta] = [alpha, beta].map($scalar);
                // SAFETY: the sizes are the views' own, and a leading dimension keeps the columns of `c` apart.
                unsafe {
                    matrixmultiply::$function(
                        $($option,)* m, k, n, alpha, a.cast(), rsa, csa, b.cast(), rsb, csb, beta, c.cast(), rsc, csc,
                    );
                }
            }
        }
    )*};
}

numbers! {
    f32, CUDA_R_32F, |it| it.re as f32, sgemm(), |it| it;
    f64, CUDA_R_64F, |it| it.re, dgemm(), |it| it;
    Complex<f32>, CUDA_C_32F, |it| Complex::new(it.re as f32, it.im as f32), cgemm(Standard Standard), |it| [it.re, it.im];
    Complex<f64>, CUDA_C_64F, |it| it, zgemm(Standard Standard), |it| [it.re, it.im];
}

macro_rules! narrow_types {
    ($($type:ty, $name:ident, $wide:ty, $narrow:expr;)*) => {$(
        impl Stored for $type {
            type Wide = $wide;
            const TYPE: cudaDataType = $name;

            #[inline]
            fn widen(self) -> $wide {
                self.into()
            }

            #[inline]
            fn narrow(wide: $wide) -> Self {
                let narrow: fn($wide) -> Self = $narrow;
                narrow(wide)
            }
        }
    )*};
}

narrow_types! {
    f16, CUDA_R_16F, f32, f16::from_f32;
    bf16, CUDA_R_16BF, f32, bf16::from_f32;
    i8, CUDA_R_8I, f32, |wide| wide as i8;
    i32, CUDA_R_32I, f64, |wide| wide as i64 as i32;
}
