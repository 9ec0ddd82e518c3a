//! How words become the numbers that a program asks for.

use std::f64::consts::{PI, TAU};
use std::marker::PhantomData;

use crate::api::Element;
use crate::sources::Source;

pub trait Distribution: Send + Sync + 'static {
    type Value: Element;
    /// How many values a draw gives: one or two.
    const GROUP: usize = 1;

    fn draw(&self, source: &mut impl Source) -> [Self::Value; 2];
    /// The value at a point of a quasirandom sequence, which keeps the order of the points.
    fn at(&self, point: Point) -> Self::Value;
}

/// A fraction of one.
#[derive(Clone, Copy)]
pub enum Point {
    Short(u32),
    Long(u64),
}

#[inline]
pub fn unit_float(word: u32) -> f32 {
    (word as f32 + 0.5) / (1_u64 << 32) as f32
}

impl Point {
    fn top(self) -> u32 {
        match self {
            Self::Short(word) => word,
            Self::Long(word) => (word >> 32) as u32,
        }
    }

    fn middle(self) -> f64 {
        match self {
            Self::Short(word) => (f64::from(word) + 0.5) / (1_u64 << 32) as f64,
            Self::Long(word) => ((word >> 11) as f64 + 0.5) / (1_u64 << 53) as f64,
        }
    }

    /// The normal number here. Each tail is as precise as the other.
    fn normal(self) -> f64 {
        match self {
            Self::Short(word) if word >> 31 == 1 => -Self::Short(!word).normal(),
            Self::Long(word) if word >> 63 == 1 => -Self::Long(!word).normal(),
            _ => normal_quantile(self.middle()),
        }
    }
}

/// For `p` up to a half: a rough guess (Abramowitz and Stegun, 26.2.23), and two steps of Halley's method.
fn normal_quantile(p: f64) -> f64 {
    let t = (-2.0 * p.ln()).sqrt();
    let guess = (2.515_517 + t * (0.802_853 + t * 0.010_328))
        / (1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308)))
        - t;
    (0..2).fold(guess, |x, _| {
        let error = (0.5 * libm::erfc(-x / 2_f64.sqrt()) - p) * (2.0 * PI).sqrt() * (x * x / 2.0).exp();
        x - error / (1.0 + x * error / 2.0)
    })
}

pub trait Real: Element {
    fn uniform(source: &mut impl Source) -> Self;
    fn uniform_at(point: Point) -> Self;
    /// Box and Muller's pair of normal numbers.
    fn normal_pair(source: &mut impl Source) -> [Self; 2];
    fn normal_at(point: Point) -> Self;
    fn shaped(self, normal: &Normal<Self>) -> Self;
}

macro_rules! real {
    ($type:ident, $uniform:ident, $point:ident => $uniform_at:expr) => {
        impl Real for $type {
            #[inline]
            fn uniform(source: &mut impl Source) -> Self {
                source.$uniform()
            }

            fn uniform_at($point: Point) -> Self {
                $uniform_at
            }

            #[inline]
            fn normal_pair(source: &mut impl Source) -> [Self; 2] {
                let radius = (-2.0 * source.$uniform().ln()).sqrt();
                let (sine, cosine) = (source.$uniform() * TAU as Self).sin_cos();
                [sine * radius, cosine * radius]
            }

            fn normal_at(point: Point) -> Self {
                (if size_of::<Self>() == 4 { Point::Short(point.top()) } else { point }).normal() as Self
            }

            #[inline]
            fn shaped(self, normal: &Normal<Self>) -> Self {
                let value = normal.mean + normal.deviation * self;
                if normal.is_logarithm { value.exp() } else { value }
            }
        }
    };
}

real!(f32, float, point => unit_float(point.top()));
real!(f64, double, point => match point {
    Point::Short(word) => (f64::from(word) + 1.0) / (1_u64 << 32) as f64,
    Point::Long(_) => point.middle(),
});

pub struct Bits;

impl Distribution for Bits {
    type Value = u32;

    fn draw(&self, source: &mut impl Source) -> [u32; 2] {
        [source.word(); 2]
    }

    fn at(&self, point: Point) -> u32 {
        point.top()
    }
}

pub struct LongBits;

impl Distribution for LongBits {
    type Value = u64;

    fn draw(&self, source: &mut impl Source) -> [u64; 2] {
        [u64::from(source.word()) << 32 | u64::from(source.word()); 2]
    }

    fn at(&self, point: Point) -> u64 {
        if let Point::Long(word) = point { word } else { u64::from(point.top()) << 32 }
    }
}

#[derive(Default)]
pub struct Uniform<T>(PhantomData<T>);

impl<T: Real> Distribution for Uniform<T> {
    type Value = T;

    fn draw(&self, source: &mut impl Source) -> [T; 2] {
        [T::uniform(source); 2]
    }

    fn at(&self, point: Point) -> T {
        T::uniform_at(point)
    }
}

pub struct Normal<T> {
    pub mean: T,
    pub deviation: T,
    /// Whether it is the logarithm of the values that is normal.
    pub is_logarithm: bool,
}

impl<T: Real> Distribution for Normal<T> {
    type Value = T;
    const GROUP: usize = 2;

    fn draw(&self, source: &mut impl Source) -> [T; 2] {
        T::normal_pair(source).map(|value| value.shaped(self))
    }

    fn at(&self, point: Point) -> T {
        T::normal_at(point).shaped(self)
    }
}

/// The distribution function, from the least value that has a chance.
pub struct Poisson {
    least: u32,
    sums: Vec<f64>,
}

impl Poisson {
    pub fn new(mean: f64) -> Self {
        let reach = 8.0 * mean.sqrt() + 24.0;
        let (least, most) = ((mean - reach) as u32, (mean + reach) as u32);
        let chance =
            |count: u32| (f64::from(count) * mean.ln() - mean - libm::lgamma(f64::from(count + 1))).exp();
        let add = |sum: &mut f64, count| {
            *sum += chance(count);
            Some(*sum)
        };
        Self { least, sums: (least..most).scan(0.0, add).collect() }
    }
}

impl Distribution for Poisson {
    type Value = u32;

    fn draw(&self, source: &mut impl Source) -> [u32; 2] {
        [self.at(Point::Short(source.word())); 2]
    }

    fn at(&self, point: Point) -> u32 {
        let share = point.middle() * self.sums[self.sums.len() - 1];
        self.least + self.sums.partition_point(|&sum| sum < share) as u32
    }
}
