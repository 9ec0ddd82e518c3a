//! All that cannot be done in safe Rust: reaching a kernel's memory, and calling code that was
//! built for the processor's wider vectors.

use std::marker::PhantomData;
use std::mem::transmute_copy;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use warploom_engine::{Arena, FaultKind, Launch};

use crate::machine::Machine;
use crate::program::Step;

#[cfg(target_arch = "x86_64")]
type Quadword = std::arch::x86_64::__m128i;
#[cfg(not(target_arch = "x86_64"))]
type Quadword = u128;

/// A type that has no padding, and for which any bits are a value.
///
/// # Safety
/// That must be so.
pub unsafe trait Plain: Copy {}
// SAFETY: an integer.
unsafe impl Plain for u8 {}
// SAFETY: an integer.
unsafe impl Plain for u16 {}
// SAFETY: an integer.
unsafe impl Plain for u32 {}
// SAFETY: an integer.
unsafe impl Plain for u64 {}
// SAFETY: an array adds no padding.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// Where a running block gets its [`Window`]s.
#[derive(Clone, Copy)]
pub struct Windows<'a> {
    launch: &'a Launch<'a>,
    arena: &'a Arena,
}

impl<'a> Windows<'a> {
    /// # Safety
    /// What [`warploom_engine::Engine::run`] asks for holds throughout `'a`.
    pub unsafe fn new(launch: &'a Launch<'a>, arena: &'a Arena) -> Self {
        Self { launch, arena }
    }

    pub fn launch(self) -> &'a Launch<'a> {
        self.launch
    }

    pub fn arena(self) -> &'a Arena {
        self.arena
    }

    pub fn shared(self) -> Window<'a> {
        self.window(self.arena.shared.start, self.arena.shared.len(), Sharing::Block)
    }

    pub fn local(self) -> Window<'a> {
        self.window(self.arena.local.start, self.arena.local.len(), Sharing::Block)
    }

    pub fn parameters(self) -> Window<'a> {
        let bytes = self.launch.parameters;
        self.window(bytes.as_ptr().expose_provenance(), bytes.len(), Sharing::ReadOnly)
    }

    /// The global memory around `address`.
    pub fn global(self, address: u64) -> Option<Window<'a>> {
        let range = self.launch.host.mapped(address)?;
        let first = range.start.wrapping_add(self.launch.memory_offset) as usize;
        Some(self.window(first, (range.end - range.start) as usize, Sharing::Device))
    }

    fn window(self, first: usize, len: usize, sharing: Sharing) -> Window<'a> {
        let start = (first as u64).wrapping_sub(self.launch.memory_offset);
        Window { start, len: len as u64, first, sharing, memory: PhantomData }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sharing {
    #[default]
    ReadOnly,
    /// No other worker comes here.
    Block,
    Device,
}

/// A run of addresses whose bytes are mapped. Every method answers `None` for any other address.
///
/// Kernels may race, so the bytes are never lent out, and what is read is trusted for nothing.
#[derive(Clone, Copy, Default)]
pub struct Window<'a> {
    start: u64,
    len: u64,
    /// Where the byte at `start` is in this process.
    first: usize,
    sharing: Sharing,
    memory: PhantomData<&'a ()>,
}

/// Evaluates `$body` with `$word` as the type that the processor moves at once, if `$ty` has one.
macro_rules! as_word {
    ($ty:ty, $word:ident => $body:expr) => {
        as_word!($ty, $word => $body; u8, u16, u32, u64, Quadword)
    };
    ($ty:ty, $word:ident => $body:expr; $($each:ty),*) => {
        $(if size_of::<$ty>() == size_of::<$each>() {
            type $word = $each;
            Some($body)
        } else)* { None }
    };
}

impl Window<'_> {
    pub fn start(self) -> u64 {
        self.start
    }

    /// The same bytes, with addresses that count from zero.
    pub fn counted_from_zero(self) -> Self {
        Self { start: 0, ..self }
    }

    #[inline(always)]
    pub fn contains(self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.len
    }

    #[inline(always)]
    fn place<T>(self, address: u64, align: usize) -> Option<*mut T> {
        let offset = address.wrapping_sub(self.start);
        let place = self.first.wrapping_add(offset as usize);
        let inside = offset < self.len.saturating_sub(size_of::<T>() as u64 - 1);
        (inside && place.is_multiple_of(align)).then(|| std::ptr::with_exposed_provenance_mut(place))
    }

    #[inline(always)]
    fn writable_place<T>(self, address: u64, align: usize) -> Option<*mut T> {
        self.place(address, align).filter(|_| self.sharing != Sharing::ReadOnly)
    }

    /// Reads up to 16 aligned bytes in one access, as a GPU does: programs pass a flag and its
    /// value between blocks in one vector.
    #[inline(always)]
    pub fn read<T: Plain>(self, address: u64) -> Option<T> {
        let place = self.place::<T>(address, size_of::<T>())?;
        // SAFETY: the place is mapped and aligned to its size, which is also the word's.
        as_word!(T, Word => unsafe { transmute_copy(&place.cast::<Word>().read_volatile()) })
    }

    /// Writes up to 16 aligned bytes in one access.
    #[inline(always)]
    pub fn write<T: Plain>(self, address: u64, value: T) -> Option<()> {
        let place = self.writable_place::<T>(address, size_of::<T>())?;
        // SAFETY: the place is writable and aligned to its size, which is also the word's.
        as_word!(T, Word => unsafe { place.cast::<Word>().write_volatile(transmute_copy(&value)) })
    }

    /// Reads neighbouring aligned elements.
    #[inline(always)]
    pub fn read_run<T: Plain, const N: usize>(self, address: u64) -> Option<[T; N]> {
        let place = self.place::<[T; N]>(address, size_of::<T>())?;
        // The next warp will want what follows, but may start only after a whole loop.
        if self.sharing == Sharing::Device {
            prefetch(place.wrapping_add(2).cast());
        }
        // SAFETY: the place is mapped, and aligned as its elements are.
        Some(unsafe { place.read() })
    }

    /// Writes neighbouring aligned elements.
    #[inline(always)]
    pub fn write_run<T: Plain, const N: usize>(self, address: u64, run: [T; N]) -> Option<()> {
        // SAFETY: the place is writable, and aligned as its elements are.
        self.writable_place::<[T; N]>(address, size_of::<T>()).map(|place| unsafe { place.write(run) })
    }

    /// Writes `new` if the memory still holds `old`, which was read from it, and says whether it did.
    #[inline(always)]
    pub fn replace<T: Plain>(self, address: u64, old: T, new: T) -> Option<bool> {
        if self.sharing != Sharing::Device {
            return self.write(address, new).map(|()| true);
        }
        let place = self.writable_place::<T>(address, size_of::<T>())?;
        as_word!(T, Word => {
            // SAFETY: the place is writable and aligned to its size, which is also the word's.
            let (word, old, new) = unsafe {
                (Word::from_ptr(place.cast()), transmute_copy(&old), transmute_copy(&new))
            };
            word.compare_exchange(old, new, SeqCst, SeqCst).is_ok()
        }; AtomicU8, AtomicU16, AtomicU32, AtomicU64)
    }
}

#[inline(always)]
fn prefetch(_place: *const i8) {
    // SAFETY: a prefetch never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(_place, std::arch::x86_64::_MM_HINT_T1)
    };
}

/// What a kind of step does. Mark `run` `#[inline(always)]`, so that it is built for each processor.
pub trait Operation {
    fn run(machine: &mut Machine, step: &Step) -> Result<(), FaultKind>;
}

/// An [`Operation`], built for the processor that is present.
#[derive(Clone, Copy)]
pub struct Handler(unsafe fn(&mut Machine, &Step) -> Result<(), FaultKind>);

impl Handler {
    /// For an operation that gains from wide vectors.
    pub fn vectorised<O: Operation>() -> Self {
        #[cfg(target_arch = "x86_64")]
        if avx2::is_present() {
            return Self(avx2::run::<O>);
        }
        Self(O::run)
    }

    pub fn plain(run: fn(&mut Machine, &Step) -> Result<(), FaultKind>) -> Self {
        Self(run)
    }

    #[inline(always)]
    pub fn call(self, machine: &mut Machine, step: &Step) -> Result<(), FaultKind> {
        // SAFETY: the function asks only for instructions that the processor was found to have.
        unsafe { self.0(machine, step) }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::is_x86_feature_detected as has;

    use super::{FaultKind, Machine, Operation, Step};

    pub fn is_present() -> bool {
        has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
    }

    #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
    pub fn run<O: Operation>(machine: &mut Machine, step: &Step) -> Result<(), FaultKind> {
        O::run(machine, step)
    }
}
