//! What a CPU device and the engines that run its kernels know of each other.
//!
//! The device describes a [`Launch`], gives each worker an [`Arena`], and asks an [`Engine`] to
//! run a range of blocks. The engine asks the device, as its [`Host`], for what it cannot do alone.

use std::ops::Range;

use warploom_ir::{Location, Service};

/// The sizes of a grid or a block, or an index into one, as `[x, y, z]`.
pub type Dim3 = [u32; 3];

/// The index that comes `linear`th in `shape`, where x counts fastest.
pub fn unflatten(linear: u64, shape: Dim3) -> Dim3 {
    let [x, y, _] = shape.map(u64::from);
    [linear % x, linear / x % y, linear / x / y].map(|index| index as u32)
}

/// One launch of a kernel, the same for all its blocks.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub grid: Dim3,
    pub block: Dim3,
    pub dynamic_shared: u32,
    /// `Kernel::parameter_size` bytes, 16-aligned if the kernel takes their address.
    pub parameters: &'a [u8],
    /// The address of each of the kernel's variables, by index. Read for global and constant ones.
    pub variables: &'a [u64],
    /// What to add to a global or generic address to reach its bytes in this process.
    pub memory_offset: u64,
    /// Whether some allocation spans 4 GiB or more, so that a 32-bit index can wrap inside it.
    pub huge_allocations: bool,
    /// The value of `Special::GridWorkspace`.
    pub workspace: u64,
    pub multiprocessors: u32,
    /// Bytes of local memory for each thread of a recursive kernel.
    pub stack_size: u32,
    pub host: &'a dyn Host,
}

impl Launch<'_> {
    pub fn threads_per_block(&self) -> u32 {
        self.block.iter().product()
    }
}

/// A worker's memory for the block that it is running, as addresses in this process. Both parts
/// are page-aligned and guarded. An engine lays them out as it likes; their generic addresses are
/// these less `Launch::memory_offset`.
#[derive(Clone, Debug)]
pub struct Arena {
    pub shared: Range<usize>,
    /// At least [`Engine::local_bytes`] long.
    pub local: Range<usize>,
}

impl Arena {
    /// So many bytes on each side of `shared` are mapped too. Idle lanes may read them, and write back what they read.
    pub const SHARED_MARGIN: usize = 9 << 10;
}

/// A kernel that is ready to run.
pub trait Engine: Send + Sync {
    /// How much of `Arena::local` one block of this launch needs.
    fn local_bytes(&self, launch: &Launch) -> usize;

    /// Whether all blocks do about the same work, and run faster the more neighbours are given at once.
    fn likes_long_tasks(&self) -> bool {
        false
    }

    /// Runs the blocks with these linear indices to their end, and returns the work counted, in
    /// warp instructions (zero if the engine does not count).
    ///
    /// # Safety
    /// `arena` is mapped and used by no one else. Every address, plus the launch's memory offset,
    /// is device memory, part of `arena`, or faults; and [`Host::mapped`] tells the truth.
    unsafe fn run(&self, launch: &Launch, arena: &Arena, blocks: Range<u64>) -> Result<u64, Fault>;
}

/// The device, as a running kernel sees it.
pub trait Host: Sync {
    /// The run of global addresses around `address` that kernels may touch, if there is one.
    fn mapped(&self, address: u64) -> Option<Range<u64>>;

    /// Does one lane's request. Values are zero-extended, as in `warploom_ir::eval`.
    fn serve(
        &self,
        service: Service,
        caller: &Caller,
        args: &[u64],
        results: &mut [u64],
    ) -> Result<(), FaultKind>;

    /// Does the first `lanes` lanes' fetches from one texture. `args` are those that follow its handle.
    fn fetch(
        &self,
        _service: Service,
        _texture: u64,
        _args: &[Column],
        _lanes: usize,
        _texels: &mut [Column; Fetches::CHANNELS],
    ) -> Result<(), FaultKind> {
        Err(FaultKind::IllegalAddress(None))
    }

    /// Says that the block is polling memory and can get no further by itself. An error means that
    /// the launch has failed elsewhere, and the block should stop.
    fn pause(&self) -> Result<(), FaultKind>;
}

/// A word for each lane of [`Fetches`].
pub type Column = [u32; Fetches::LANES];

/// Room for the arguments and results of [`Host::fetch`].
#[repr(C)]
pub struct Fetches {
    pub args: [Column; Self::MOST_ARGS],
    pub texels: [Column; Self::CHANNELS],
}

impl Fetches {
    pub const LANES: usize = 64;
    /// A layer, three coordinates, two gradients and the offsets.
    pub const MOST_ARGS: usize = 11;
    pub const CHANNELS: usize = 4;
}

/// The thread that asks for a service.
pub struct Caller<'a> {
    pub block: Dim3,
    pub thread: Dim3,
    /// Generic pointers among the arguments may lead here.
    pub arena: &'a Arena,
}

/// Why a launch failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Compiled code does not know.
    pub location: Option<Location>,
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self { kind, location: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FaultKind {
    /// Holds the generic address, or `None` where the processor does not tell it.
    #[error("illegal memory access")]
    IllegalAddress(Option<u64>),
    #[error("misaligned memory access")]
    Misaligned,
    #[error("trap")]
    Trap,
    #[error("failed assertion")]
    Assert,
    #[error("stack overflow")]
    StackOverflow,
    #[error("deadlock: threads wait for others that will never come")]
    Deadlock,
    #[error("stopped because another block failed")]
    Cancelled,
}

/// Why the compiler leaves a kernel to the interpreter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    pub reason: String,
    pub location: Option<Location>,
}
