//! The boundary with generated code: loads it, calls it, and answers when it calls back.

use std::cell::Cell;
use std::ffi::{CString, c_void};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use warploom_engine::{Arena, Caller, Engine, Fault, FaultKind, Fetches, Launch};
use warploom_ir::{Op, Service, eval};
use warploom_os::{Library, catch_fault, without_catching};
use warploom_vectoriser::abi::{Field, REQUEST_WORDS, Request, Status};
use warploom_vectoriser::{Note, Vectorised};

type Entry = unsafe extern "C" fn(*const u64, usize, usize, usize, usize, u64, u64) -> u32;
type Words = [u64; REQUEST_WORDS];

/// A kernel in machine code, for the launches that meet its [`Assumptions`](crate::Assumptions).
pub struct Code {
    entry: Entry,
    vectorised: Vectorised,
    /// Keeps `entry` valid.
    _library: Library,
}

impl Code {
    /// Opens the function called `name`.
    ///
    /// # Safety
    /// The file must be trusted, and that function built from `vectorised`.
    pub unsafe fn load(path: &Path, name: &str, vectorised: Vectorised) -> Result<Self, String> {
        // SAFETY: the caller vouches for the file.
        let library = unsafe { Library::open(path) }.map_err(|error| error.to_string())?;
        let symbol = library
            .symbol(&CString::new(name).map_err(|error| error.to_string())?)
            .ok_or("the code has no entry")?;
        // SAFETY: the vectoriser defines the symbol as a function of this type.
        let entry = unsafe { std::mem::transmute::<*mut c_void, Entry>(symbol.as_ptr()) };
        Ok(Self { entry, vectorised: Vectorised { llvm: String::new(), ..vectorised }, _library: library })
    }

    /// The places that keep the kernel from full speed.
    pub fn notes(&self) -> &[Note] {
        &self.vectorised.notes
    }
}

impl Engine for Code {
    fn local_bytes(&self, _: &Launch) -> usize {
        self.vectorised.local_bytes as usize
    }

    fn likes_long_tasks(&self) -> bool {
        self.vectorised.sweeps
    }

    unsafe fn run(&self, launch: &Launch, arena: &Arena, blocks: Range<u64>) -> Result<u64, Fault> {
        if blocks.is_empty() {
            return Ok(0);
        }
        let server = Server { requests: &self.vectorised.requests, launch, arena, fault: Cell::new(None) };
        let mut context = [0; Field::COUNT];
        for (field, word) in [
            (Field::GridX, launch.grid[0].into()),
            (Field::GridY, launch.grid[1].into()),
            (Field::GridZ, launch.grid[2].into()),
            (Field::DynamicShared, launch.dynamic_shared.into()),
            (Field::Multiprocessors, launch.multiprocessors.into()),
            (Field::Workspace, launch.workspace),
            (Field::Parameters, launch.parameters.as_ptr() as u64),
            (Field::Variables, launch.variables.as_ptr() as u64),
            (Field::Serve, serve as *const () as u64),
            (Field::Fetch, fetch as *const () as u64),
            (Field::Server, &raw const server as u64),
        ] {
            context[field as usize] = word;
        }
        let (memory, shared, local) = (launch.memory_offset as usize, arena.shared.start, arena.local.start);
        let saved = local + self.vectorised.saved_offset as usize;
        // SAFETY: the context outlives the call; our caller vouches for all else that the code can
        // reach; and a fault discards only the code's own frames and this closure's, which own nothing.
        let status = unsafe {
            catch_fault(|| {
                (self.entry)(context.as_ptr(), memory, shared, local, saved, blocks.start, blocks.end)
            })
        };
        match (status, server.fault.take()) {
            (_, Some(fault)) => Err(fault),
            (Err(fault), _) => {
                Err(FaultKind::IllegalAddress(fault.address.map(|at| at.wrapping_sub(memory) as u64)).into())
            }
            (Ok(status), _) if status == Status::Misaligned as u32 => Err(FaultKind::Misaligned.into()),
            (Ok(_), _) => Ok(0),
        }
    }
}

/// What the requests of one call need.
struct Server<'a> {
    requests: &'a [Request],
    launch: &'a Launch<'a>,
    arena: &'a Arena,
    fault: Cell<Option<Fault>>,
}

extern "C" fn serve(server: &Server, request: u32, words: &mut Words) -> u32 {
    server.guarded(request, |request| server.answer(request, words))
}

extern "C" fn fetch(server: &Server, request: u32, texture: u64, lanes: u32, fetches: &mut Fetches) -> u32 {
    server.guarded(request, |request| {
        let Op::Service(service) = request.op else { return Err(FaultKind::Trap) };
        let count = request.args - Request::INDICES - 1;
        server.launch.host.fetch(
            service,
            texture,
            &fetches.args[..count],
            lanes as usize,
            &mut fetches.texels,
        )
    })
}

impl Server<'_> {
    /// Turns a failure or a panic into a status.
    #[inline(always)]
    fn guarded(&self, request: u32, answer: impl FnOnce(&Request) -> Result<(), FaultKind>) -> u32 {
        let request = &self.requests[request as usize];
        let answer = without_catching(|| catch_unwind(AssertUnwindSafe(|| answer(request))));
        let Err(kind) = answer.unwrap_or(Err(FaultKind::Trap)) else { return Status::Done as u32 };
        self.fault.set(Some(Fault { kind, location: request.location }));
        Status::RequestFailed as u32
    }

    fn answer(&self, request: &Request, words: &mut Words) -> Result<(), FaultKind> {
        let given = *words;
        match (request.op, given[..request.args].split_last_chunk()) {
            (Op::Service(service), Some((args, indices))) => {
                let [x, y, z, block_x, block_y, block_z] = indices.map(|index: u64| index as u32);
                let caller =
                    Caller { thread: [x, y, z], block: [block_x, block_y, block_z], arena: self.arena };
                self.launch.host.serve(service, &caller, args, &mut words[..request.results.len()])?;
                if service == Service::Sleep {
                    self.launch.host.pause()?;
                }
            }
            (op, _) => {
                let ty = request.results[0];
                words[0] = eval::pure(op, ty, ty, &given[..request.args]).ok_or(FaultKind::Trap)?;
            }
        }
        Ok(())
    }
}
