//! The address space of the devices.
//!
//! ```text
//!   device addresses        device 0's view           device 1's view
//!   [ faults on the host ]  [ the bytes ]             [ the bytes ]
//!   └────── offset of device 0 ──▶┘
//!   └────── offset of device 1 ─────────────────────────────▶┘
//! ```
//!
//! A kernel adds its device's offset to every address. So the host faults on a device pointer, and a kernel
//! faults on a host pointer, on null, and on the memory of a device that is not its peer. Pages that several
//! parties may touch are mapped once for each.

use std::io;
use std::ops::Range;

use warploom_os::{HUGE_PAGE, Reservation, SharedPages};

/// Clear of programs, heaps, libraries and the sanitizers' shadows in a 47-bit address space.
const PREFERRED_START: usize = 0x2000_0000_0000;
/// Takes null and each of those host regions to addresses where nothing is mapped.
const PREFERRED_OFFSET: usize = 0x1100_0000_0000;
const PREFERRED_SIZE: usize = 1 << 40;
const SMALLEST_SIZE: usize = 16 << 20;

/// A set of devices, by ordinal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DeviceSet(u32);

impl DeviceSet {
    /// Every device.
    pub const ALL: Self = Self(u32::MAX);

    /// Whether `device` is a member.
    pub fn contains(self, device: usize) -> bool {
        self.0 >> device & 1 != 0
    }

    /// The set with `device` in it or out of it.
    pub fn with(self, device: usize, member: bool) -> Self {
        Self(self.0 & !(1 << device) | u32::from(member) << device)
    }
}

#[derive(Debug)]
pub(super) struct AddressSpace {
    host: Reservation,
    views: Vec<Reservation>,
}

impl AddressSpace {
    pub fn new(devices: usize) -> io::Result<Self> {
        let view = |device| {
            Reservation::at(PREFERRED_START + PREFERRED_OFFSET + device * PREFERRED_SIZE, PREFERRED_SIZE)
        };
        let preferred = Reservation::at(PREFERRED_START, PREFERRED_SIZE)
            .and_then(|host| Ok(Self { host, views: (0..devices).map(view).collect::<io::Result<_>>()? }));
        preferred.or_else(|_| Self::anywhere(devices))
    }

    /// For a smaller or limited address space. Takes at most half of what is left of it.
    fn anywhere(devices: usize) -> io::Result<Self> {
        let mut size = PREFERRED_SIZE;
        while size > SMALLEST_SIZE && Reservation::new(2 * size * (devices + 1), 1).is_err() {
            size /= 2;
        }
        let reserve = |_| Reservation::new(size, HUGE_PAGE);
        Ok(Self { host: reserve(0)?, views: (0..devices).map(reserve).collect::<io::Result<_>>()? })
    }

    /// Every address that a device allocation can have.
    pub fn addresses(&self) -> Range<u64> {
        self.host.range().start as u64..self.host.range().end as u64
    }

    pub fn device_count(&self) -> usize {
        self.views.len()
    }

    /// What `device` adds, wrapping, to an address to find the byte.
    pub fn offset(&self, device: usize) -> u64 {
        self.views[device].range().start.wrapping_sub(self.host.range().start) as u64
    }

    /// Backs `pages` for the only device there is, with huge pages over `dense`.
    pub fn back_privately(&self, pages: &Range<u64>, dense: &Range<u64>) -> io::Result<()> {
        self.views[0].commit(self.in_view(0, pages))?;
        self.views[0].prefer_huge_pages(self.in_view(0, dense));
        Ok(())
    }

    /// Backs `pages` in every view, and for the host too if it is to see them.
    pub fn back_shared(
        &self,
        pages: &Range<u64>,
        source: &SharedPages,
        offset: u64,
        host: bool,
    ) -> io::Result<()> {
        for (device, view) in self.views.iter().enumerate() {
            view.map(self.in_view(device, pages), source, offset as usize)?;
            view.prefer_huge_pages(self.in_view(device, pages));
        }
        if host {
            self.host.map(pages.start as usize..pages.end as usize, source, offset as usize)
        } else {
            Ok(())
        }
    }

    /// Sets which devices may touch `pages`.
    pub fn permit(&self, pages: &Range<u64>, devices: DeviceSet) -> io::Result<()> {
        self.views.iter().enumerate().try_for_each(|(device, view)| {
            view.protect(self.in_view(device, pages), devices.contains(device), devices.contains(device))
        })
    }

    /// Takes `pages` away from everyone.
    pub fn release(&self, pages: &Range<u64>) -> io::Result<()> {
        self.host.release(pages.start as usize..pages.end as usize)?;
        self.views.iter().enumerate().try_for_each(|(device, view)| view.release(self.in_view(device, pages)))
    }

    fn in_view(&self, device: usize, pages: &Range<u64>) -> Range<usize> {
        let offset = self.offset(device);
        pages.start.wrapping_add(offset) as usize..pages.end.wrapping_add(offset) as usize
    }
}
