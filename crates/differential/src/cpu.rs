//! Just enough of a device to run a case in either engine, with guard pages around each array.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use warploom_engine::{Arena, Caller, Engine, FaultKind, Host, Launch};
use warploom_interpreter::Interpreter;
use warploom_ir::{Kernel, Service};
use warploom_lower::Program;
use warploom_os::{GuardedArena, Reservation, page_size};

use crate::case::{Case, FIRST_OUTPUT, INPUT, INPUT_BYTES, OUTPUT_BYTES, Setting};

pub const STACK_SIZE: u32 = 2048;

/// Where things are among the device's addresses. The rest of them fault.
const INPUT_AT: u64 = 1 << 32;
const INPUT_END_AT: u64 = INPUT_AT + (4 << 32) - INPUT_BYTES as u64;
const OUTPUT_AT: u64 = 6 << 32;
const CONSTANTS_AT: u64 = 7 << 32;
const ARRAYS: [(u64, usize); 4] = [
    (INPUT_AT, INPUT_BYTES),
    (INPUT_END_AT, INPUT_BYTES),
    (OUTPUT_AT, OUTPUT_BYTES),
    (CONSTANTS_AT, 1 << 16),
];

/// A case in the IR.
pub struct Lowered {
    pub kernel: Arc<Kernel>,
    pub setting: Setting,
    /// The first value of its one constant array.
    constants: Vec<u8>,
}

impl Lowered {
    pub fn new(case: &Case) -> Result<Self, String> {
        let program = Program::parse(&case.to_string()).map_err(|error| error.message)?;
        let kernel = program.kernel(case.kernel_name()).map_err(|error| error.message)?;
        let constants = program.globals().first().map(|global| global.bytes.clone()).unwrap_or_default();
        Ok(Self { kernel: Arc::new(kernel), setting: case.setting.clone(), constants })
    }
}

pub struct Cpu {
    memory: Reservation,
    shared: GuardedArena,
    local: GuardedArena,
}

impl Cpu {
    pub fn new() -> io::Result<Self> {
        let memory = Reservation::new(8 << 32, 1 << 16)?;
        for (address, bytes) in ARRAYS {
            let start = memory.range().start + address as usize;
            memory.commit(start..start + bytes)?;
        }
        let mut cpu = Self { memory, shared: GuardedArena::new(1)?, local: GuardedArena::new(1)? };
        cpu.array(INPUT_AT).copy_from_slice(&INPUT);
        cpu.array(INPUT_END_AT).copy_from_slice(&FIRST_OUTPUT[INPUT_BYTES..][..INPUT_BYTES]);
        Ok(cpu)
    }

    fn array(&mut self, address: u64) -> &mut [u8] {
        let (_, bytes) = ARRAYS.into_iter().find(|array| array.0 == address).expect("an array starts there");
        // SAFETY: `new` has committed these bytes, and kernels run only while `self` is borrowed.
        unsafe {
            std::slice::from_raw_parts_mut((self.memory.range().start + address as usize) as *mut u8, bytes)
        }
    }

    /// The right output.
    pub fn interpret(&mut self, case: &Lowered) -> Result<Vec<u8>, String> {
        self.run(case, &Interpreter::new(&case.kernel)).map(<[u8]>::to_vec)
    }

    /// Runs the grid in two parts, as two workers would, and gives the output.
    pub fn run(&mut self, case: &Lowered, engine: &dyn Engine) -> Result<&[u8], String> {
        self.array(OUTPUT_AT).copy_from_slice(&FIRST_OUTPUT);
        self.array(CONSTANTS_AT)[..case.constants.len()].copy_from_slice(&case.constants);
        let Setting { grid, block, arguments, huge, .. } = case.setting;
        let pointers = [INPUT_AT, OUTPUT_AT].into_iter().flat_map(u64::to_le_bytes);
        let launch = Launch {
            grid,
            block,
            dynamic_shared: case.setting.dynamic_shared(),
            parameters: &pointers.chain(arguments.into_iter().flat_map(u32::to_le_bytes)).collect::<Vec<_>>(),
            variables: &vec![CONSTANTS_AT; case.kernel.variables.len()],
            memory_offset: self.memory.range().start as u64,
            huge_allocations: huge,
            workspace: 0,
            multiprocessors: 1,
            stack_size: STACK_SIZE,
            host: &Arrays,
        };
        let shared = (case.kernel.shared_size + launch.dynamic_shared) as usize;
        let shared = end_of(&mut self.shared, shared + 2 * Arena::SHARED_MARGIN)?;
        let arena = Arena {
            shared: shared.start + Arena::SHARED_MARGIN..shared.end - Arena::SHARED_MARGIN,
            local: end_of(&mut self.local, engine.local_bytes(&launch))?,
        };
        let blocks = u64::from(grid.iter().product::<u32>());
        for part in [0..blocks / 3, blocks / 3..blocks] {
            // SAFETY: the arena is ours alone. A case's addresses are within 4 GiB of its arrays, and so reserved.
            unsafe { engine.run(&launch, &arena, part) }.map_err(|fault| format!("{fault:x?}"))?;
        }
        Ok(self.array(OUTPUT_AT))
    }
}

/// The last pages of an arena, so that an overrun faults.
fn end_of(arena: &mut GuardedArena, bytes: usize) -> Result<Range<usize>, String> {
    let bytes = bytes.max(1).next_multiple_of(page_size());
    arena.grow_to(bytes).map_err(|error| error.to_string())?;
    let end = arena.base() as usize + arena.size();
    Ok(end - bytes..end)
}

struct Arrays;

impl Host for Arrays {
    fn mapped(&self, address: u64) -> Option<Range<u64>> {
        ARRAYS.into_iter().map(|(start, bytes)| start..start + bytes as u64).find(|it| it.contains(&address))
    }

    fn serve(&self, service: Service, _: &Caller, _: &[u64], _: &mut [u64]) -> Result<(), FaultKind> {
        match service {
            Service::Sleep => Ok(()),
            Service::StackOverflow => Err(FaultKind::StackOverflow),
            _ => Err(FaultKind::Trap),
        }
    }

    fn pause(&self) -> Result<(), FaultKind> {
        Ok(())
    }
}
