//! Finds the window that an address lies in.

use warploom_engine::FaultKind;

use crate::boundary::{Window, Windows};

/// How many runs of global memory are remembered, so that the device is seldom asked.
const REMEMBERED: usize = 12;

pub struct Memory<'a> {
    windows: Windows<'a>,
    /// With the addresses of the shared space.
    pub shared: Window<'a>,
    /// With generic addresses, in the order of their first use.
    recent: [Window<'a>; REMEMBERED],
    lookups: usize,
}

impl<'a> Memory<'a> {
    pub fn new(windows: Windows<'a>) -> Self {
        let shared = windows.shared().counted_from_zero();
        Self { windows, shared, recent: [Window::default(); REMEMBERED], lookups: 0 }
    }

    /// The window around a generic address, or an empty one.
    #[inline(always)]
    pub fn around(&mut self, address: u64) -> Window<'a> {
        match self.recent.iter().find(|window| window.contains(address)) {
            Some(window) => *window,
            None => self.look_up(address),
        }
    }

    #[cold]
    fn look_up(&mut self, address: u64) -> Window<'a> {
        let own = [self.windows.shared(), self.windows.local(), self.windows.parameters()];
        let own = own.into_iter().find(|window| window.contains(address));
        let window = own.or_else(|| self.windows.global(address)).unwrap_or_default();
        self.recent[self.lookups % REMEMBERED] = window;
        self.lookups += 1;
        window
    }

    /// Why `window` refused an access of `size` bytes.
    #[cold]
    pub fn fault(&self, window: Window, address: u64, size: usize, shared: bool) -> FaultKind {
        if window.contains(address) && !address.is_multiple_of(size as u64) {
            return FaultKind::Misaligned;
        }
        let base = if shared { self.windows.shared().start() } else { 0 };
        FaultKind::IllegalAddress(Some(base.wrapping_add(address)))
    }
}
