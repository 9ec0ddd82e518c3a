//! A device with one allocation, whose address every kernel gets as its argument.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use warploom_engine::{Arena, Caller, Engine, FaultKind, Host, Launch};
use warploom_interpreter::{Interpreter, Observer};
use warploom_ir::{Kernel, Service};

pub const START: u64 = 0x10_0000;
pub const WORDS: usize = 256;
/// The host sets this word at the first pause, as another block might.
pub const SIGNAL: usize = WORDS - 1;

/// Gives a kernel's first block `v0`, the allocation; `v1`, its thread; `v2`, the address of that
/// thread's word; and the constants `v10` = 0, `v11` = 1, `v12` = 2 and `v13` = all ones.
fn parse(body: &str) -> Kernel {
    let text = format!(
        r#"kernel "k" entry fn0 shared 1024 parameters 8
        file0 = "k.cu"
        fn0 "k" frame 0 align 0 {{
        bb0:
            v10: b32 = const 0
            v11: b32 = const 1
            v12: b32 = const 2
            v13: b32 = const 0xffffffff
            v0: b64 = load.param v10
            v1: b32 = thread_idx.x
            v3: b32 = shl v1, v12
            v4: b64 = zext v3
            v2: b64 = add v0, v4
            {body}
        }}"#
    );
    text.parse().unwrap()
}

pub fn is_well_formed(body: &str) -> bool {
    parse(body).verify().is_ok()
}

pub fn kernel(body: &str) -> Arc<Kernel> {
    let kernel = parse(body);
    kernel.verify().unwrap();
    Arc::new(kernel)
}

#[repr(align(1024))]
struct Words<const N: usize>([AtomicU32; N]);

impl<const N: usize> Words<N> {
    fn new() -> Box<Self> {
        Box::new(Self(std::array::from_fn(|_| AtomicU32::new(0))))
    }

    fn range(&self) -> Range<usize> {
        let start = self.0.as_ptr().expose_provenance();
        start..start + 4 * N
    }
}

struct Device {
    memory: Box<Words<WORDS>>,
    pauses: AtomicU32,
}

impl Host for Device {
    fn mapped(&self, address: u64) -> Option<Range<u64>> {
        Some(START..START + 4 * WORDS as u64).filter(|range| range.contains(&address))
    }

    fn serve(&self, _: Service, _: &Caller, _: &[u64], _: &mut [u64]) -> Result<(), FaultKind> {
        Err(FaultKind::Trap)
    }

    fn pause(&self) -> Result<(), FaultKind> {
        self.memory.0[SIGNAL].store(1, Relaxed);
        if self.pauses.fetch_add(1, Relaxed) < 100 { Ok(()) } else { Err(FaultKind::Cancelled) }
    }
}

#[derive(Debug)]
pub struct Finished {
    /// A word for each thread.
    pub words: Vec<u32>,
    pub pauses: u32,
}

/// Runs one block. A fault comes with its line, or 0.
pub fn run(threads: u32, body: &str) -> Result<Finished, (FaultKind, u32)> {
    run_with(threads, body, None)
}

pub fn run_with(
    threads: u32,
    body: &str,
    observer: Option<&mut dyn Observer>,
) -> Result<Finished, (FaultKind, u32)> {
    let device = Device { memory: Words::new(), pauses: AtomicU32::new(0) };
    let (shared, local) = (Words::<256>::new(), Words::<32768>::new());
    let arena = Arena { shared: shared.range(), local: local.range() };
    let launch = Launch {
        grid: [1; 3],
        block: [threads, 1, 1],
        dynamic_shared: 0,
        parameters: &START.to_le_bytes(),
        variables: &[],
        memory_offset: (device.memory.range().start as u64).wrapping_sub(START),
        huge_allocations: false,
        workspace: 0,
        multiprocessors: 1,
        stack_size: 1024,
        host: &device,
    };
    let interpreter = Interpreter::new(&kernel(body));
    assert!(interpreter.local_bytes(&launch) <= arena.local.len());
    // SAFETY: the arena and the allocation are ours, and `mapped` tells of nothing else.
    let outcome = unsafe {
        match observer {
            Some(observer) => interpreter.run_observed(&launch, &arena, 0..1, observer),
            None => interpreter.run(&launch, &arena, 0..1),
        }
    };
    outcome.map_err(|fault| (fault.kind, fault.location.map_or(0, |location| location.line)))?;
    let words = device.memory.0.iter().take(threads as usize).map(|word| word.load(Relaxed)).collect();
    Ok(Finished { words, pauses: device.pauses.into_inner() })
}
