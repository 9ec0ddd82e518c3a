//! Gives each instruction the line that its author would look at: the innermost one, among the
//! inlined calls, that is not in a CUDA or system header. Without `.loc` it is the line of the PTX.

use rustc_hash::FxHashMap;
use warploom_ir::{File, Location};
use warploom_ptx::{Function, Module, Position, Statement};

use crate::kernel::{KernelParts, Locate};

/// The name of the file that stands for the PTX text itself.
const PTX_TEXT: &str = "<ptx>";

/// How the paths of CUDA's headers begin, below their `include` folder.
const HEADERS: &str = "warploom/ crt/ cuda/ cub/ thrust/ cccl/ c++/ cooperative_groups __clang_cuda cuda_runtime. \
    cuda_fp cuda_bf16. cuda_pipeline cuda_awbarrier cuda_device_runtime_api. cuComplex. mma. curand_ sm_ \
    device_functions. device_atomic_functions. math_functions. vector_functions. vector_types. texture_ surface_";

fn is_header(path: &str) -> bool {
    let below = path.rsplit_once("include/").map(|(_, below)| below);
    path.contains("/usr/include/")
        || below.is_some_and(|it| HEADERS.split(' ').any(|start| it.starts_with(start)))
}

pub struct Lines<'m> {
    module: &'m Module,
    has_source: bool,
    /// Each file met so far, and whether it is a header.
    files: FxHashMap<u32, Option<(File, bool)>>,
    /// The user's line for places in headers, from their latest `inlined_at`.
    callers: FxHashMap<Position, Location>,
    current: Option<Location>,
    /// Whether `current` is the user's.
    settled: bool,
}

impl<'m> Lines<'m> {
    pub fn new(module: &'m Module, function: &Function) -> Self {
        let has_source = function.body.iter().flatten().any(|it| matches!(it, Statement::Location { .. }));
        let (files, callers) = Default::default();
        Self { module, has_source, files, callers, current: None, settled: false }
    }

    /// A place, and whether it is in a header.
    fn resolve(
        &mut self,
        parts: &mut KernelParts,
        Position { file, line, column }: Position,
    ) -> Option<(Location, bool)> {
        let find = || {
            self.module
                .files
                .iter()
                .find(|it| it.number == file)
                .map(|it| (parts.file(&it.path), is_header(&it.path)))
        };
        let (file, header) = (*self.files.entry(file).or_insert_with(find))?;
        (line != 0).then_some((Location { file, line, column }, header))
    }

    pub fn note(&mut self, parts: &mut KernelParts, at: Position, inlined_at: Option<Position>) {
        let own = self.resolve(parts, at);
        let caller = inlined_at.and_then(|caller| match self.resolve(parts, caller) {
            Some((location, false)) => Some(location),
            _ => self.callers.get(&caller).copied(),
        });
        match (own, caller) {
            (Some((location, false)), _) => (self.current, self.settled) = (Some(location), true),
            (_, Some(location)) => {
                self.callers.insert(at, location);
                (self.current, self.settled) = (Some(location), true);
            }
            // Not every compiler says where it inlined; the user's latest line is then the best guess.
            (Some((location, true)), None) if !self.settled => self.current = Some(location),
            _ => {}
        }
    }

    pub fn locate(&self, parts: &mut KernelParts, ptx_line: u32, opcode: &str) -> Option<Location> {
        if let Locate::Instruction { count } = &mut parts.locate {
            *count += 1;
            Some(Location { line: *count, column: 0, file: parts.file(opcode) })
        } else if self.has_source {
            self.current
        } else {
            Some(Location { file: parts.file(PTX_TEXT), line: ptx_line, column: 0 })
        }
    }

    /// For a message.
    pub fn describe(&self, parts: &KernelParts, ptx_line: u32) -> String {
        match self.current {
            Some(location) => format!("{} (PTX line {ptx_line})", parts.kernel.describe(location)),
            None => format!("PTX line {ptx_line}"),
        }
    }
}
