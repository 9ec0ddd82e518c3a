//! Givens rotations.

use num_complex::Complex64;

use crate::api::*;
use crate::kernels::share_pairs;
use crate::level1::vector;
use crate::number::Number;
use crate::operands::{Array, Call};

/// Multiplies each pair by a matrix, which is given by rows.
fn apply<T: Number>(device: Device, [x, y]: [Array; 2], [[a, b], [c, d]]: [[T; 2]; 2]) -> Result<()> {
    share_pairs::<T>(device.threads, x.write(device)?, y.write(device)?, move |x, y| {
        let (old_x, old_y) = (x.get(), y.get());
        x.set(a * old_x + b * old_y);
        y.set(c * old_x + d * old_y);
    });
    Ok(())
}

pub fn rot<T: Number, R: Number, S: Number>(
    handle: cublasHandle_t, n: i32, x: Out<T>, incx: i32, y: Out<T>, incy: i32, c: In<R>, s: In<S>,
) -> Result<()> {
    let (call, x, y) = (Call::new(handle)?, vector(x, n, incx), vector(y, n, incy));
    let (c, s) = (call.scalar::<R, T>("c", c)?, call.scalar::<S, T>("s", s)?);
    call.run(8.0 * x.count(), move |device| {
        let (c, s) = (c.get(device)?, s.get(device)?);
        apply(device, [x, y], [[c, s], [-s.conj(), c]])
    })
}

/// The first parameter says which of the other four, a matrix by columns, are given.
pub fn rotm<T: Number>(
    handle: cublasHandle_t, n: i32, x: Out<T>, incx: i32, y: Out<T>, incy: i32, parameters: In<T>,
) -> Result<()> {
    let (call, x, y) = (Call::new(handle)?, vector(x, n, incx), vector(y, n, incy));
    let scalars = (0..5)
        .map(|index| call.scalar::<T, T>("param", parameters.add(index)))
        .collect::<Result<Vec<_>>>()?;
    call.run(8.0 * x.count(), move |device| {
        let (h, one) = (scalars.iter().map(|it| it.get(device)).collect::<Result<Vec<T>>>()?, T::one());
        match h[0].exact().re {
            -2.0 => Ok(()),
            ..0.0 => apply(device, [x, y], [[h[1], h[3]], [h[2], h[4]]]),
            0.0 => apply(device, [x, y], [[one, h[3]], [h[2], one]]),
            _ => apply(device, [x, y], [[h[1], one], [-one, h[4]]]),
        }
    })
}

pub fn rotg<T: Number, R: Number>(
    handle: cublasHandle_t, a: Out<T>, b: Out<T>, c: Out<R>, s: Out<T>,
) -> Result<()> {
    let call = Call::new(handle)?;
    if call.scalars_are_on_host() {
        let [r, z, cosine, sine] = rotation(a.read()?, b.read()?);
        return a.write(r).and(b.write(z)).and(c.write(R::from_exact(cosine.exact()))).and(s.write(sine));
    }
    let ([a, b, s], c) = ([a, b, s].map(|it| vector(it, 1, 1)), vector(c, 1, 1));
    call.run(1.0, move |device| {
        let (a, b) = (a.write::<T>(device)?.at(0, 0), b.write::<T>(device)?.at(0, 0));
        let [r, z, cosine, sine] = rotation(a.get(), b.get());
        a.set(r);
        b.set(z);
        c.write(device)?.at(0, 0).set(R::from_exact(cosine.exact()));
        s.write(device).map(|s| s.at(0, 0).set(sine))
    })
}

/// The rotation that takes `(a, b)` to `(r, 0)`: `r`, the number that encodes a real rotation, the cosine and the sine.
fn rotation<T: Number>(a: T, b: T) -> [T; 4] {
    let (a, b, real) = (a.exact(), b.exact(), |value: f64| Complex64::from(value));
    let length = a.norm().hypot(b.norm());
    let parts = if T::IS_COMPLEX && a.norm() == 0.0 {
        [b, b, real(0.0), real(1.0)]
    } else if T::IS_COMPLEX {
        let phase = a / a.norm();
        [phase * length, b, real(a.norm() / length), phase * b.conj() / length]
    } else if length == 0.0 {
        [0.0, 0.0, 1.0, 0.0].map(real)
    } else {
        let a_leads = a.norm() > b.norm();
        let r = length.copysign(if a_leads { a.re } else { b.re });
        let (cosine, sine) = (a.re / r, b.re / r);
        let z = if a_leads {
            sine
        } else if cosine == 0.0 {
            1.0
        } else {
            1.0 / cosine
        };
        [r, z, cosine, sine].map(real)
    };
    parts.map(T::from_exact)
}
