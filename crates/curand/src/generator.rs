//! Generators behind their handles.

use std::sync::{Arc, Mutex, PoisonError};

use crate::api::*;
use crate::distributions::{Bits, Distribution, LongBits, Normal, Poisson, Real, Uniform};
use crate::sequence::{Kind, Sequence, Start};
use crate::sobol;

static GENERATORS: Handles<Generator> =
    Handles::new(|| CURAND_STATUS_NOT_INITIALIZED.because("no generator has this handle"));

struct Generator {
    is_on_host: bool,
    stream: CUstream,
    /// Where a new sequence would start. Its offset moves on with what is asked for.
    next: Start,
    /// Where the present sequence will be when its queued work is done.
    position: u64,
    /// A change of settings drops it, and work that is queued keeps it.
    sequence: Option<Arc<Mutex<Sequence>>>,
}

fn require(condition: bool, status: curandStatus, why: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(status.because(why)) }
}

fn is_quasirandom(start: &Start) -> bool {
    matches!(start.kind, Kind::Sobol { .. })
}

pub fn version(version: Out<i32>) -> Result<()> {
    version.write(CURAND_VERSION as i32)
}

pub fn property(which: libraryPropertyType, value: Out<i32>) -> Result<()> {
    which.write([CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH], value)
}

pub fn create<const IS_ON_HOST: bool>(handle: Out<curandGenerator_t>, kind: curandRngType) -> Result<()> {
    let kind = match kind {
        CURAND_RNG_PSEUDO_DEFAULT | CURAND_RNG_PSEUDO_XORWOW => Kind::Xorwow,
        CURAND_RNG_PSEUDO_MRG32K3A => Kind::Mrg32k3a,
        CURAND_RNG_PSEUDO_PHILOX4_32_10 => Kind::Philox,
        CURAND_RNG_QUASI_DEFAULT | CURAND_RNG_QUASI_SOBOL32 => Kind::Sobol { bits: 32, is_scrambled: false },
        CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 => Kind::Sobol { bits: 32, is_scrambled: true },
        CURAND_RNG_QUASI_SOBOL64 => Kind::Sobol { bits: 64, is_scrambled: false },
        CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 => Kind::Sobol { bits: 64, is_scrambled: true },
        _ if kind.name().is_some() => return Err(Error::unsupported(format_args!("{kind:?}"))),
        _ => return Err(CURAND_STATUS_TYPE_ERROR.because(format!("{kind:?} is no type of generator"))),
    };
    let next = Start { kind, seed: 0, offset: 0, is_legacy: false, dimensions: 1 };
    let generator =
        Generator { is_on_host: IS_ON_HOST, stream: CUstream::NULL, next, position: 0, sequence: None };
    handle.required()?.write(curandGenerator_t(GENERATORS.add(generator)))
}

pub fn destroy(handle: curandGenerator_t) -> Result<()> {
    GENERATORS.remove(handle.0)
}

pub fn set_stream(handle: curandGenerator_t, stream: CUstream) -> Result<()> {
    GENERATORS.with(handle.0, |generator| {
        generator.stream = stream;
        Ok(())
    })
}

impl Generator {
    fn restart(&mut self) {
        (self.sequence, self.position) = (None, self.next.offset);
    }
}

/// Starts a new sequence, if a setting does change.
fn change(handle: curandGenerator_t, change: impl FnOnce(&mut Start) -> Result<()>) -> Result<()> {
    GENERATORS.with(handle.0, |generator| {
        let before = generator.next;
        change(&mut generator.next)?;
        if generator.next != before {
            generator.restart();
        }
        Ok(())
    })
}

pub fn restart(handle: curandGenerator_t) -> Result<()> {
    GENERATORS.with(handle.0, |generator| {
        generator.restart();
        Ok(())
    })
}

/// As in NVIDIA's library, the offset stays where it has got to.
pub fn set_seed(handle: curandGenerator_t, seed: u64) -> Result<()> {
    change(handle, |start| {
        require(!is_quasirandom(start), CURAND_STATUS_TYPE_ERROR, "a quasirandom generator has no seed")
            .map(|()| start.seed = seed)
    })
}

pub fn set_offset(handle: curandGenerator_t, offset: u64) -> Result<()> {
    GENERATORS.with(handle.0, |generator| {
        generator.next.offset = offset;
        generator.restart();
        Ok(())
    })
}

pub fn set_ordering(handle: curandGenerator_t, ordering: curandOrdering) -> Result<()> {
    let is_on_host = GENERATORS.with(handle.0, |generator| Ok(generator.is_on_host))?;
    change(handle, |start| {
        let suits = match ordering {
            CURAND_ORDERING_QUASI_DEFAULT => is_quasirandom(start),
            CURAND_ORDERING_PSEUDO_SEEDED => start.kind == Kind::Xorwow,
            CURAND_ORDERING_PSEUDO_DYNAMIC if is_on_host => false,
            _ => ordering.name().is_some() && !is_quasirandom(start),
        };
        require(suits, CURAND_STATUS_OUT_OF_RANGE, "the generator has no such ordering")?;
        start.is_legacy = ordering == CURAND_ORDERING_PSEUDO_LEGACY;
        Ok(())
    })
}

pub fn set_dimensions(handle: curandGenerator_t, count: u32) -> Result<()> {
    change(handle, |start| {
        require(
            is_quasirandom(start),
            CURAND_STATUS_TYPE_ERROR,
            "only a quasirandom generator has dimensions",
        )?;
        let is_in_range = (1..=sobol::DIMENSIONS).contains(&(count as usize));
        require(is_in_range, CURAND_STATUS_OUT_OF_RANGE, "there are 1 to 20000 dimensions")
            .map(|()| start.dimensions = count as usize)
    })
}

fn generate<D: Distribution>(
    handle: curandGenerator_t,
    output: Out<D::Value>,
    count: usize,
    distribution: D,
) -> Result<()> {
    GENERATORS.with(handle.0, |Generator { is_on_host, stream, next, position, sequence }| {
        let multiple = next.multiple::<D>();
        let why = "the length is not a multiple of the dimensions, or is odd for normal numbers";
        require(count.is_multiple_of(multiple), CURAND_STATUS_LENGTH_NOT_MULTIPLE, why)?;
        if count == 0 {
            return Ok(());
        }
        let sequence = sequence.get_or_insert_with(|| Arc::new(Mutex::new(Sequence::new(*next)))).clone();
        // NVIDIA's Philox moves its offset by blocks of four, which shows when it is seeded again.
        let (taken, unit) = ((count / multiple) as u64, if next.kind == Kind::Philox { 4 } else { 1 });
        next.offset = next.offset.wrapping_add((*position % unit).wrapping_add(taken) / unit);
        *position = position.wrapping_add(taken);
        let fill = move |threads: Threads, output: Matrix<D::Value>| {
            sequence.lock().unwrap_or_else(PoisonError::into_inner).fill(threads, &distribution, output);
        };
        if *is_on_host {
            return Matrix::on_host(output, count).map(|output| fill(Threads::ONE, output));
        }
        let output = output.address();
        enqueue(*stream, 16.0 * count as f64, move |device| {
            device.vector(output, count, 1, Access::Write).map(|output| fill(device.threads, output))
        })
    })
}

fn require_word_size(handle: curandGenerator_t, is_long: bool) -> Result<()> {
    let has_long_words =
        GENERATORS.with(handle.0, |it| Ok(matches!(it.next.kind, Kind::Sobol { bits: 64, .. })))?;
    require(has_long_words == is_long, CURAND_STATUS_TYPE_ERROR, "the generator's words have another size")
}

pub fn bits(handle: curandGenerator_t, output: Out<u32>, count: usize) -> Result<()> {
    require_word_size(handle, false).and_then(|()| generate(handle, output, count, Bits))
}

pub fn long_bits(handle: curandGenerator_t, output: Out<u64>, count: usize) -> Result<()> {
    require_word_size(handle, true).and_then(|()| generate(handle, output, count, LongBits))
}

pub fn uniform<T: Real>(handle: curandGenerator_t, output: Out<T>, count: usize) -> Result<()> {
    generate(handle, output, count, Uniform::<T>::default())
}

pub fn normal<T: Real, const IS_LOGARITHM: bool>(
    handle: curandGenerator_t,
    output: Out<T>,
    count: usize,
    mean: T,
    deviation: T,
) -> Result<()> {
    generate(handle, output, count, Normal { mean, deviation, is_logarithm: IS_LOGARITHM })
}

pub fn poisson(handle: curandGenerator_t, output: Out<u32>, count: usize, mean: f64) -> Result<()> {
    require(
        mean > 0.0 && mean <= 400_000.0,
        CURAND_STATUS_OUT_OF_RANGE,
        "lambda must be above 0, and at most 400000",
    )?;
    generate(handle, output, count, Poisson::new(mean))
}
