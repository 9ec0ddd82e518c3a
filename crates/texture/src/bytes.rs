//! The way to an image's bytes in this process.

use std::ops::Range;

use warploom_engine::{Column, FaultKind, Fetches};
use warploom_ir::Service;

use crate::{Surface, Texture};

/// A run of device addresses that is mapped. Kernels may race, so its bytes are only ever copied.
#[derive(Clone, Copy)]
pub struct Bytes {
    start: u64,
    len: u64,
    memory_offset: u64,
}

/// Stands for the promise that the images of the object being served are mapped at this offset.
#[derive(Clone, Copy)]
pub struct Access(u64);

impl Access {
    /// `addresses` are those of one of the object's images.
    #[inline(always)]
    pub fn to(self, addresses: &Range<u64>) -> Bytes {
        Bytes { start: addresses.start, len: addresses.end - addresses.start, memory_offset: self.0 }
    }
}

impl Bytes {
    #[inline(always)]
    fn place<const N: usize>(self, address: u64) -> *mut [u8; N] {
        let offset = address.wrapping_sub(self.start);
        assert!(offset < self.len.saturating_sub(N as u64 - 1), "a texel lies outside its image");
        std::ptr::with_exposed_provenance_mut(address.wrapping_add(self.memory_offset) as usize)
    }

    #[inline(always)]
    pub fn read<const N: usize>(self, address: u64) -> [u8; N] {
        // SAFETY: the place is mapped.
        unsafe { self.place::<N>(address).read() }
    }

    #[inline(always)]
    pub fn write<const N: usize>(self, address: u64, bytes: [u8; N]) {
        // SAFETY: the place is mapped.
        unsafe { self.place::<N>(address).write(bytes) }
    }
}

impl Texture {
    /// Does one lane's fetch or gather.
    ///
    /// # Safety
    /// [`Self::addresses`], plus `memory_offset`, are mapped.
    #[inline]
    pub unsafe fn serve(
        &self,
        memory_offset: u64,
        service: Service,
        args: &[u64],
        results: &mut [u64],
    ) -> Result<(), FaultKind> {
        let texel =
            self.fetch(Access(memory_offset), service, &args[1..]).ok_or(FaultKind::IllegalAddress(None))?;
        results.iter_mut().zip(texel).for_each(|(result, channel)| *result = channel.into());
        Ok(())
    }

    /// Does the same for the first `lanes` lanes. `args` are those that follow the handle.
    ///
    /// # Safety
    /// As for [`Self::serve`].
    pub unsafe fn serve_all(
        &self,
        memory_offset: u64,
        service: Service,
        args: &[Column],
        lanes: usize,
        texels: &mut [Column; Fetches::CHANNELS],
    ) -> Result<(), FaultKind> {
        self.fetch_all(Access(memory_offset), service, args, lanes, texels)
            .ok_or(FaultKind::IllegalAddress(None))
    }
}

impl Surface {
    /// Does one lane's request of a surface.
    ///
    /// # Safety
    /// [`Self::addresses`], plus `memory_offset`, are mapped.
    #[inline]
    pub unsafe fn serve(
        &self,
        memory_offset: u64,
        service: Service,
        args: &[u64],
        results: &mut [u64],
    ) -> Result<(), FaultKind> {
        self.access(Access(memory_offset).to(&self.addresses()), service, &args[1..], results)
    }
}
