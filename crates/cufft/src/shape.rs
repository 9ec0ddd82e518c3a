//! What a plan transforms, and where the elements of its input and output lie.

use crate::api::*;

/// The batch is an axis like the others, and comes first. The last axis is the one that a real transform halves.
#[derive(Clone)]
pub struct Shape {
    pub kind: cufftType,
    pub lengths: Vec<usize>,
    /// The input's and the output's steps along each axis, in elements, if the program has chosen them.
    advanced: Option<[Vec<usize>; 2]>,
}

/// The input or the output of a transform.
#[derive(Clone)]
pub struct Layout {
    pub is_real: bool,
    pub lengths: Vec<usize>,
    pub steps: Vec<usize>,
}

fn invalid(why: &'static str) -> Error {
    CUFFT_INVALID_VALUE.because(why)
}

fn positive(value: impl Into<i64>) -> Result<usize> {
    usize::try_from(value.into())
        .ok()
        .filter(|&value| value > 0)
        .ok_or_else(|| CUFFT_INVALID_SIZE.because("a size is not positive"))
}

/// The steps through an array of these lengths, whose neighbours are `stride` apart.
fn steps_within(lengths: &[usize], stride: usize) -> Vec<usize> {
    let inner =
        |axis: usize| lengths[axis + 1..].iter().fold(stride, |step, &length| step.saturating_mul(length));
    (0..lengths.len()).map(inner).collect()
}

impl Shape {
    pub fn basic<I: Copy + Into<i64>>(lengths: &[I], kind: cufftType, batch: I) -> Result<Self> {
        let lengths =
            [batch].iter().chain(lengths).map(|&length| positive(length)).collect::<Result<Vec<_>>>()?;
        if kind.name().is_none() {
            return Err(CUFFT_INVALID_TYPE.because(format!("{kind:?} is no type of transform")));
        }
        Ok(Self { kind, lengths, advanced: None })
    }

    /// Each side has the lengths of the array that holds it, a stride, and a distance between transforms.
    pub fn many<I: Copy + Into<i64>>(
        rank: i32, lengths: Out<I>, sides: [(Out<I>, I, I); 2], kind: cufftType, batch: I,
    ) -> Result<Self> {
        if !(1..=3).contains(&rank) {
            return Err(invalid("the rank is not 1, 2 or 3"));
        }
        let shape = Self::basic(lengths.slice(rank as usize)?, kind, batch)?;
        let are_dense = sides.iter().all(|&(_, stride, _)| stride.into() == 1);
        match sides.map(|(array, ..)| array.is_null()) {
            [false, false] => {}
            [input, output] if input == output || are_dense => return Ok(shape),
            _ => return Err(invalid("with a stride, both sides need an embedding")),
        }
        let [input, output] = sides.map(|(array, stride, distance)| {
            // The outermost length says nothing about where an element is.
            let inner = array.slice(rank as usize)?[1..].iter().map(|&length| positive(length));
            let lengths = [Ok(1)].into_iter().chain(inner).collect::<Result<Vec<_>>>()?;
            let step = |step| positive(step).map_err(|_| invalid("a stride or a distance is not positive"));
            Ok::<_, Error>([vec![step(distance)?], steps_within(&lengths, step(stride)?)].concat())
        });
        Ok(Self { advanced: Some([input?, output?]), ..shape })
    }

    pub fn is_double(&self) -> bool {
        matches!(self.kind, CUFFT_D2Z | CUFFT_Z2D | CUFFT_Z2Z)
    }

    pub fn count(&self) -> f64 {
        self.lengths.iter().map(|&length| length as f64).product()
    }

    /// Of the input and the output. In place, each row of real numbers is padded to the size of its spectrum.
    pub fn layouts(&self, is_in_place: bool) -> [Layout; 2] {
        let are_real =
            [matches!(self.kind, CUFFT_R2C | CUFFT_D2Z), matches!(self.kind, CUFFT_C2R | CUFFT_Z2D)];
        let last = self.lengths.len() - 1;
        let spectrum = if are_real.contains(&true) { self.lengths[last] / 2 + 1 } else { self.lengths[last] };
        let with_row = |row: usize| [&self.lengths[..last], &[row]].concat();
        [0, 1].map(|side| {
            let is_real = are_real[side];
            let lengths = if is_real { self.lengths.clone() } else { with_row(spectrum) };
            let steps = match &self.advanced {
                Some(steps) => steps[side].clone(),
                None if is_real && is_in_place => steps_within(&with_row(2 * spectrum), 1),
                None => steps_within(&lengths, 1),
            };
            Layout { is_real, lengths, steps }
        })
    }
}

impl Layout {
    /// The same elements with nothing between them.
    pub fn dense(&self) -> Self {
        Self { steps: steps_within(&self.lengths, 1), ..self.clone() }
    }

    /// The real numbers in an element.
    pub fn width(&self) -> usize {
        if self.is_real { 1 } else { 2 }
    }

    /// The real numbers from its start to its end.
    pub fn reach(&self) -> usize {
        let along =
            self.lengths.iter().zip(&self.steps).map(|(length, step)| (length - 1).saturating_mul(*step));
        along.fold(1, usize::saturating_add).saturating_mul(self.width())
    }

    /// How many lines run along an axis.
    pub fn lines(&self, axis: usize) -> usize {
        self.lengths.iter().product::<usize>() / self.lengths[axis]
    }

    /// The element at which one of them starts. Lines with consecutive numbers are neighbours.
    pub fn start(&self, axis: usize, mut line: usize) -> usize {
        let mut start = 0;
        for other in (0..self.lengths.len()).rev().filter(|&other| other != axis) {
            start += line % self.lengths[other] * self.steps[other];
            line /= self.lengths[other];
        }
        start
    }

    /// Whether, from one address, each row of either lies on that row of the other, and on no other row.
    pub fn has_the_rows_of(&self, other: &Self) -> bool {
        let last = self.steps.len() - 1;
        let agree = |axis: usize| {
            self.steps[axis].checked_mul(self.width()) == other.steps[axis].checked_mul(other.width())
        };
        (0..last).all(agree)
            && self.steps[last] == other.steps[last]
            && (self.is_real == other.is_real || self.steps[last] == 1)
    }
}
