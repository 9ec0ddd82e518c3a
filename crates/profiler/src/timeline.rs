//! When each copy and launch would run on a GPU, if the host took no time between its calls.
//!
//! An operation starts when its stream, the streams that it waits for, the host and its engine are all ready.
//! Each direction of the link is one engine. Kernels overlap as far as they leave multiprocessors free.

use rustc_hash::FxHashMap;
use warploom_device::{MemoryKind, Span, StreamKind, Work};
use warploom_model::Gpu;

use crate::estimate::link_seconds;

/// What a transfer costs before its first byte.
pub const TRANSFER_SECONDS: f64 = 2e-6;
/// The most bytes a second that pageable memory gives or takes.
const PAGEABLE_RATE: f64 = 10e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Kernel,
    ToDevice,
    ToHost,
    OnDevice,
    Memset,
}

impl Kind {
    pub const TRANSFERS: [Self; 4] = [Self::ToDevice, Self::ToHost, Self::OnDevice, Self::Memset];

    pub fn name(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::ToDevice => "host_to_device",
            Self::ToHost => "device_to_host",
            Self::OnDevice => "device_to_device",
            Self::Memset => "memset",
        }
    }
}

/// What was asked of the device. Streams go by their identifiers, and operations by their positions in them.
pub enum Entry {
    Operation { stream: u64, kind: StreamKind, position: u64, task: Task, ranges: Vec<String> },
    HostWaited { stream: u64, position: u64 },
    HostWaitedForAll,
}

#[derive(Clone, Copy)]
pub enum Task {
    /// The launch with this number.
    Launch(usize),
    Transfer {
        kind: Kind,
        bytes: u64,
        pageable: bool,
    },
    Wait {
        stream: u64,
        position: u64,
    },
}

impl Task {
    /// The task of a copy or memset that involves the device.
    pub fn of_transfer(work: &Work) -> Option<Self> {
        let on_host = |span: &Span| span.kind().is_none_or(MemoryKind::is_host);
        let (kind, to, pageable) = match work {
            Work::Copy(copy) => {
                let kind = match (on_host(copy.from()), on_host(copy.to())) {
                    (true, true) => return None,
                    (true, false) => Kind::ToDevice,
                    (false, true) => Kind::ToHost,
                    (false, false) => Kind::OnDevice,
                };
                (kind, copy.to(), copy.from().kind().is_none() || copy.to().kind().is_none())
            }
            Work::Fill(fill) => (Kind::Memset, fill.to(), false),
            _ => return None,
        };
        Some(Self::Transfer { kind, bytes: to.extent().bytes() as u64, pageable })
    }
}

/// An operation in time.
pub struct Bar {
    pub kind: Kind,
    pub launch: Option<usize>,
    /// The legacy default stream is 0, and the others count from 1 in the order of their first use.
    pub stream: usize,
    pub bytes: u64,
    pub pageable: bool,
    /// The NVTX ranges in which it was asked for, outermost first.
    pub ranges: Vec<String>,
    pub start: f64,
    pub seconds: f64,
}

#[derive(Default)]
pub struct Total {
    pub count: u64,
    pub bytes: u64,
    pub seconds: f64,
}

pub struct Timeline(pub Vec<Bar>);

impl Timeline {
    /// `launch` gives a launch's seconds and its blocks, if it ran.
    pub fn new(entries: &[Entry], gpu: &Gpu, launch: impl Fn(usize) -> Option<(f64, u64)>) -> Self {
        let (mut bars, mut numbers, mut ends) = (Vec::new(), Vec::new(), Ends::default());
        // When each is next free. The engines are the multiprocessors and the link's two directions.
        let (mut host, mut engines, mut legacy, mut blocking, mut all) = (0f64, [0f64; 3], 0f64, 0f64, 0f64);
        for entry in entries {
            let (stream, stream_kind, position, task, ranges) = match *entry {
                Entry::Operation { stream, kind, position, task, ref ranges } => {
                    (stream, kind, position, task, ranges)
                }
                Entry::HostWaited { stream, position } => {
                    host = host.max(ends.at(stream, position));
                    continue;
                }
                Entry::HostWaitedForAll => {
                    host = all;
                    continue;
                }
            };
            let ready = host.max(ends.at(stream, position)).max(match stream_kind {
                StreamKind::Legacy => blocking.max(legacy),
                StreamKind::Blocking => legacy,
                StreamKind::NonBlocking => 0.0,
            });
            let (kind, number, bytes, seconds, share) = match task {
                Task::Wait { stream: other, position: there } => {
                    let end = ready.max(ends.at(other, there));
                    ends.0.entry(stream).or_default().push((position, end));
                    continue;
                }
                Task::Launch(number) => {
                    let Some((seconds, blocks)) = launch(number) else { continue };
                    (
                        Kind::Kernel,
                        Some(number),
                        0,
                        seconds,
                        (blocks as f64 / f64::from(gpu.model.multiprocessors)).min(1.0),
                    )
                }
                Task::Transfer { kind, bytes, pageable } => {
                    (kind, None, bytes, TRANSFER_SECONDS + moving(gpu, kind, bytes, pageable), 1.0)
                }
            };
            let engine =
                &mut engines[usize::from(kind == Kind::ToDevice) + 2 * usize::from(kind == Kind::ToHost)];
            let start = ready.max(*engine);
            let end = start + seconds;
            (*engine, all) = (start + seconds * share, all.max(end));
            ends.0.entry(stream).or_default().push((position, end));
            match stream_kind {
                StreamKind::Legacy => legacy = end,
                StreamKind::Blocking => blocking = blocking.max(end),
                StreamKind::NonBlocking => {}
            }
            if stream_kind != StreamKind::Legacy && !numbers.contains(&stream) {
                numbers.push(stream);
            }
            let stream = numbers.iter().position(|&known| known == stream).map_or(0, |index| index + 1);
            let pageable = matches!(task, Task::Transfer { pageable: true, .. });
            bars.push(Bar {
                kind,
                launch: number,
                stream,
                bytes,
                pageable,
                ranges: ranges.clone(),
                start,
                seconds,
            });
        }
        Self(bars)
    }

    pub fn total(&self, kind: Kind) -> Total {
        self.0.iter().filter(|bar| bar.kind == kind).fold(Total::default(), |sum, bar| Total {
            count: sum.count + 1,
            bytes: sum.bytes + bar.bytes,
            seconds: sum.seconds + bar.seconds,
        })
    }
}

/// For each stream, the positions of its operations and when they end.
#[derive(Default)]
struct Ends(FxHashMap<u64, Vec<(u64, f64)>>);

impl Ends {
    fn at(&self, stream: u64, position: u64) -> f64 {
        let ends = self.0.get(&stream).map_or(&[][..], Vec::as_slice);
        ends[..ends.partition_point(|&(known, _)| known <= position)].last().map_or(0.0, |&(_, end)| end)
    }
}

/// The seconds from a transfer's first byte to its last.
fn moving(gpu: &Gpu, kind: Kind, bytes: u64, pageable: bool) -> f64 {
    match kind {
        Kind::ToDevice | Kind::ToHost if pageable => {
            link_seconds(gpu, bytes).max(bytes as f64 / PAGEABLE_RATE)
        }
        Kind::ToDevice | Kind::ToHost => link_seconds(gpu, bytes),
        Kind::OnDevice => 2.0 * bytes as f64 / gpu.model.bandwidth(),
        Kind::Kernel | Kind::Memset => bytes as f64 / gpu.model.bandwidth(),
    }
}
