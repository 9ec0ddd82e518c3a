//! Runs a transform as passes, each of which transforms all the lines along one axis.

use std::cell::Cell;
use std::sync::Arc;

use rustfft::num_complex::Complex;
use rustfft::{Fft, FftDirection, FftNum, FftPlanner};

use crate::api::*;
use crate::shape::{Layout, Shape};

/// So many neighbouring lines are gathered together, which uses whole cache lines when a line runs across them.
const GROUP: usize = 8;
/// About so many elements make a task.
const TASK: usize = 1 << 15;

pub trait Real: FftNum + Element {}

impl<T: FftNum + Element> Real for T {}

/// What a plan holds, whichever its precision.
pub trait Run: Send + Sync {
    fn run(&self, device: Device, input: Pointer, output: Pointer, is_inverse: bool) -> Result<()>;
}

pub fn plan(shape: &Shape) -> Result<Arc<dyn Run>> {
    // The tables are a few times as large as the longest line.
    let longest = shape.lengths[1..].iter().max().copied().unwrap_or(0);
    if shape.count() > 2_f64.powi(40) || Vec::<[f64; 8]>::new().try_reserve_exact(longest).is_err() {
        return Err(CUFFT_ALLOC_FAILED.because("there is no memory for so large a transform"));
    }
    Ok(if shape.is_double() {
        Arc::new(Transform::<f64>::new(shape))
    } else {
        Arc::new(Transform::<f32>::new(shape))
    })
}

struct Transform<T> {
    shape: Shape,
    /// Forward and inverse, for each axis after the batch.
    ffts: Vec<[Arc<dyn Fft<T>>; 2]>,
}

/// Elements in memory, as one column of real numbers.
#[derive(Clone, Copy)]
struct Data<'a, T> {
    numbers: Matrix<'a, T>,
    layout: &'a Layout,
}

impl<T: Real> Transform<T> {
    fn new(shape: &Shape) -> Self {
        let mut planner = FftPlanner::new();
        let both =
            |&length| [FftDirection::Forward, FftDirection::Inverse].map(|way| planner.plan_fft(length, way));
        Self { shape: shape.clone(), ffts: shape.lengths[1..].iter().map(both).collect() }
    }
}

impl<T: Real> Run for Transform<T> {
    fn run(&self, device: Device, input: Pointer, output: Pointer, is_inverse: bool) -> Result<()> {
        let [from, to] = &self.shape.layouts(input == output);
        let (last, dense) = (self.ffts.len(), from.dense());
        let mut room;
        let mut from = Data { numbers: device.vector(input, from.reach(), 1, Access::Read)?, layout: from };
        let to = Data { numbers: device.vector(output, to.reach(), 1, Access::Write)?, layout: to };
        let along = |axis: usize, from, to| {
            pass(device.threads, Some(&*self.ffts[axis - 1][usize::from(is_inverse)]), axis, from, to)
        };

        // Real results come last, so the passes before need room. So does an input that results would run over.
        if (to.layout.is_real && last > 1) || (input == output && !from.layout.has_the_rows_of(to.layout)) {
            room = scratch::<T>(dense.reach())?;
            let copy = Data { numbers: Matrix::over(&mut room, dense.reach(), 1), layout: &dense };
            pass(device.threads, None, last, from, copy);
            from = copy;
        }
        if to.layout.is_real {
            (1..last).for_each(|axis| along(axis, from, from));
            along(last, from, to);
        } else {
            along(last, from, to);
            (1..last).for_each(|axis| along(axis, to, to));
        }
        Ok(())
    }
}

/// Without an `fft` it only copies.
fn pass<T: Real>(threads: Threads, fft: Option<&dyn Fft<T>>, axis: usize, from: Data<T>, to: Data<T>) {
    let (given, lines) = (from.layout.lengths[axis], from.layout.lines(axis));
    let length = fft.map_or(given, |fft| fft.len());
    let group = if from.layout.steps[axis] == 1 && to.layout.steps[axis] == 1 { 1 } else { GROUP.min(lines) };
    threads.share_range(lines, (TASK / length).max(1).next_multiple_of(group), &|lines| {
        let mut buffer = vec![Complex::default(); group * length];
        let mut room = vec![Complex::default(); fft.map_or(0, |fft| fft.get_inplace_scratch_len())];
        for first in lines.clone().step_by(group) {
            let buffer = &mut buffer[..group.min(lines.end - first) * length];
            from.visit(axis, first, buffer, length, |value, parts| {
                *value = Complex::new(parts[0].get(), parts.get(1).map_or(T::zero(), Cell::get));
            });
            // The spectrum of real numbers is symmetric, and only half of it is given.
            for line in buffer.chunks_exact_mut(length) {
                (given..length).for_each(|index| line[index] = line[length - index].conj());
            }
            fft.inspect(|fft| fft.process_with_scratch(buffer, &mut room));
            to.visit(axis, first, buffer, length, |value, parts| {
                parts[0].set(value.re);
                parts.get(1).inspect(|part| part.set(value.im));
            });
        }
    });
}

impl<T: Real> Data<'_, T> {
    /// Pairs the values in `buffer`, which has lines of `length`, with the elements of the lines from `first` on.
    #[inline]
    fn visit(
        self, axis: usize, first: usize, buffer: &mut [Complex<T>], length: usize,
        visit: impl Fn(&mut Complex<T>, &[Cell<T>]),
    ) {
        let (layout, numbers) = (self.layout, self.numbers.dense_column(0).expect("its step is one"));
        let (width, step, count) = (layout.width(), layout.steps[axis], layout.lengths[axis]);
        if step == 1 {
            for (line, values) in (first..).zip(buffer.chunks_exact_mut(length)) {
                let numbers = &numbers[layout.start(axis, line) * width..][..count * width];
                match width {
                    1 => values
                        .iter_mut()
                        .zip(numbers.as_chunks::<1>().0)
                        .for_each(|(value, parts)| visit(value, parts)),
                    _ => values
                        .iter_mut()
                        .zip(numbers.as_chunks::<2>().0)
                        .for_each(|(value, parts)| visit(value, parts)),
                }
            }
            return;
        }
        let starts: [usize; GROUP] = std::array::from_fn(|line| layout.start(axis, first + line));
        let starts = &starts[..buffer.len() / length];
        for index in 0..count {
            for (line, start) in starts.iter().enumerate() {
                visit(
                    &mut buffer[line * length + index],
                    &numbers[(start + index * step) * width..][..width],
                );
            }
        }
    }
}
