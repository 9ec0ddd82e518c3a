//! What `warploom devices` says about a device. One table gives the listing, the comparison and the JSON.

use serde_json::{Value, json};
use warploom_api::*;
use warploom_model::{GPUS, Gpu};

pub struct Device {
    kind: &'static str,
    model: Option<&'static Gpu>,
    name: String,
    uuid: String,
    /// The bytes of memory, and then each attribute at its own number.
    figures: Vec<i64>,
}

/// The JSON field, the label, the unit of the JSON value, and that value. A null is left out.
type Property = (&'static str, &'static str, &'static str, fn(&Device) -> Value);

#[rustfmt::skip]
const PROPERTIES: &[Property] = &[
    ("model", "model", "", |d| json!(d.model.map(|gpu| gpu.name))),
    ("architecture", "architecture", "", |d| json!(d.family().map(|gpu| gpu.architecture))),
    ("year", "year", "", |d| json!(d.model.map(|gpu| gpu.year))),
    ("compute_capability", "compute capability", "", |d| json!(format!("{}.{}", d.capability().0, d.capability().1))),
    ("multiprocessors", "multiprocessors", "", |d| json!(d.get(cudaDevAttrMultiProcessorCount))),
    ("cores_per_multiprocessor", "cores in each", "", |d| json!(d.family().map(|gpu| gpu.rates.single))),
    ("clock_khz", "clock", "kHz", |d| json!(d.get(cudaDevAttrClockRate))),
    ("single_gflops", "single precision", "GFLOP/s", |d| json!(d.family().map(|gpu| d.gigaflops(gpu.rates.single)))),
    ("double_gflops", "double precision", "GFLOP/s", |d| json!(d.family().map(|gpu| d.gigaflops(gpu.rates.double)))),
    ("global_memory_bytes", "global memory", "B", |d| json!(d.figures[0])),
    ("memory_clock_khz", "memory clock", "kHz", |d| json!(d.of_card(d.get(cudaDevAttrMemoryClockRate)))),
    ("memory_bus_bits", "memory bus", "bits", |d| json!(d.of_card(d.get(cudaDevAttrGlobalMemoryBusWidth)))),
    ("bandwidth_gb_per_second", "memory bandwidth", "GB/s", |d| json!(d.of_card(d.gigabytes_a_second()))),
    ("l2_cache_bytes", "last-level cache", "B", |d| json!(d.get(cudaDevAttrL2CacheSize))),
    ("constant_memory_bytes", "constant memory", "B", |d| json!(d.get(cudaDevAttrTotalConstantMemory))),
    ("warp_size", "threads in a warp", "", |d| json!(d.get(cudaDevAttrWarpSize))),
    ("threads_per_block", "threads in a block", "", |d| json!(d.get(cudaDevAttrMaxThreadsPerBlock))),
    ("registers_per_block", "registers in a block", "", |d| json!(d.get(cudaDevAttrMaxRegistersPerBlock))),
    ("shared_bytes_per_block", "shared memory in a block", "B", |d| json!(d.get(cudaDevAttrMaxSharedMemoryPerBlock))),
    ("shared_bytes_per_block_opt_in", "  on request", "B", |d| json!(d.get(cudaDevAttrMaxSharedMemoryPerBlockOptin))),
    ("shared_memory_banks", "shared memory banks", "", |d| json!(d.family().map(|gpu| gpu.banks))),
    ("threads_per_multiprocessor", "threads on a multiprocessor", "", |d| json!(d.get(cudaDevAttrMaxThreadsPerMultiProcessor))),
    ("blocks_per_multiprocessor", "  blocks", "", |d| json!(d.get(cudaDevAttrMaxBlocksPerMultiprocessor))),
    ("registers_per_multiprocessor", "  registers", "", |d| json!(d.get(cudaDevAttrMaxRegistersPerMultiprocessor))),
    ("shared_bytes_per_multiprocessor", "  shared memory", "B", |d| json!(d.get(cudaDevAttrMaxSharedMemoryPerMultiprocessor))),
    ("largest_block", "largest block", "", |d| d.axes(cudaDevAttrMaxBlockDimX, 3)),
    ("largest_grid", "largest grid", "", |d| d.axes(cudaDevAttrMaxGridDimX, 3)),
    ("largest_texture_1d", "largest 1-D texture", "", |d| d.axes(cudaDevAttrMaxTexture1DWidth, 1)),
    ("largest_texture_2d", "largest 2-D texture", "", |d| d.axes(cudaDevAttrMaxTexture2DWidth, 2)),
    ("largest_texture_3d", "largest 3-D texture", "", |d| d.axes(cudaDevAttrMaxTexture3DWidth, 3)),
    ("copy_engines", "copy engines", "", |d| json!(d.get(cudaDevAttrAsyncEngineCount))),
    ("concurrent_kernels", "concurrent kernels", "", |d| json!(d.get(cudaDevAttrConcurrentKernels) != 0)),
    ("managed_memory", "managed memory", "", |d| json!(d.get(cudaDevAttrManagedMemory) != 0)),
    ("cooperative_launch", "cooperative launch", "", |d| json!(d.get(cudaDevAttrCooperativeLaunch) != 0)),
    ("sources", "sources", "", |d| json!(d.model.map(|gpu| format!("the CUDA C Programming Guide; {}", gpu.sources)))),
];

/// A model has these as the CPU device does, so they say nothing of its card.
const FEATURES: [&str; 4] = ["copy_engines", "concurrent_kernels", "managed_memory", "cooperative_launch"];

/// The columns of the comparison: a property's field, and a heading.
const COLUMNS: &[(&str, &str)] = &[
    ("model", "name"),
    ("architecture", "family"),
    ("year", "year"),
    ("compute_capability", "cc"),
    ("multiprocessors", "SMs"),
    ("cores_per_multiprocessor", "cores/SM"),
    ("threads_per_multiprocessor", "threads/SM"),
    ("shared_bytes_per_multiprocessor", "shared/SM"),
    ("global_memory_bytes", "memory"),
    ("bandwidth_gb_per_second", "bandwidth"),
    ("single_gflops", "single precision"),
];

impl Device {
    /// Reads a line of the toolkit's `devices` program.
    pub fn parse(kind: &'static str, model: Option<&'static Gpu>, line: &str) -> Option<Self> {
        let (names, figures) = line.rsplit_once('\t')?;
        let (name, uuid) = names.rsplit_once('\t')?;
        let figures = figures.split(' ').map(|figure| figure.parse().ok()).collect::<Option<_>>()?;
        Some(Self {
            kind: if model.is_some() { "model" } else { kind },
            model,
            name: name.to_owned(),
            uuid: uuid.to_owned(),
            figures,
        })
    }

    pub fn json(&self) -> Value {
        let fields = PROPERTIES.iter().map(|&(field, .., value)| (field, value(self)));
        let own = [("kind", json!(self.kind)), ("name", json!(self.name))];
        own.into_iter().chain(fields).filter(|(_, value)| !value.is_null()).collect()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn uuid(&self) -> &str {
        &self.uuid
    }

    pub fn memory_bytes(&self) -> i64 {
        self.figures[0]
    }

    pub fn clock_khz(&self) -> i64 {
        self.get(cudaDevAttrClockRate)
    }

    pub fn bus(&self) -> i64 {
        self.get(cudaDevAttrPciBusId)
    }

    fn get(&self, attribute: cudaDeviceAttr) -> i64 {
        self.figures.get(attribute.0 as usize).copied().unwrap_or(0)
    }

    fn axes(&self, first: cudaDeviceAttr, count: usize) -> Value {
        self.figures.iter().skip(first.0 as usize).take(count).copied().collect()
    }

    /// A figure that the CPU device only makes up, for programs that ask.
    fn of_card<T>(&self, figure: T) -> Option<T> {
        (self.kind != "cpu").then_some(figure)
    }

    pub fn capability(&self) -> (u32, u32) {
        (
            self.get(cudaDevAttrComputeCapabilityMajor) as u32,
            self.get(cudaDevAttrComputeCapabilityMinor) as u32,
        )
    }

    /// A model with the same multiprocessors, for what no attribute tells.
    fn family(&self) -> Option<&'static Gpu> {
        self.of_card(GPUS.iter().find(|gpu| gpu.model.capability == self.capability())?)
    }

    fn gigaflops(&self, lanes: u32) -> i64 {
        2 * i64::from(lanes) * self.get(cudaDevAttrMultiProcessorCount) * self.get(cudaDevAttrClockRate)
            / 1_000_000
    }

    fn gigabytes_a_second(&self) -> i64 {
        self.get(cudaDevAttrMemoryClockRate) * self.get(cudaDevAttrGlobalMemoryBusWidth) / 4_000_000
    }

    fn text(&self, &(.., unit, value): &Property) -> Option<String> {
        let value = value(self);
        Some(match (&value, value.as_i64(), unit) {
            (Value::Null, ..) => return None,
            (Value::String(text), ..) => text.clone(),
            (Value::Bool(truth), ..) => if *truth { "yes" } else { "no" }.to_owned(),
            (Value::Array(axes), ..) => axes.iter().map(Value::to_string).collect::<Vec<_>>().join(" x "),
            (_, Some(kilohertz), "kHz") => format!("{} MHz", kilohertz / 1000),
            (_, Some(bytes @ 4_000_000..), "B") => format!("{} MiB", bytes >> 20),
            (_, Some(bytes), "B") => format!("{} KiB", bytes >> 10),
            _ => format!("{value} {unit}").trim_end().to_owned(),
        })
    }
}

/// Every property of each device.
pub fn listing(devices: &[Device]) -> String {
    let mut text = String::new();
    for (number, device) in devices.iter().enumerate() {
        text += &format!("device {number}: {}\n", device.name);
        let row = |property: &Property| Some(format!("  {:<30} {}\n", property.1, device.text(property)?));
        let is_own = |property: &&Property| device.model.is_none() || !FEATURES.contains(&property.0);
        text.extend(PROPERTIES.iter().filter(is_own).filter_map(row));
    }
    text
}

/// A row for each device.
pub fn comparison(devices: &[Device]) -> String {
    let mut rows = vec![String::new(); devices.len() + 1];
    for (field, heading) in COLUMNS {
        let property = PROPERTIES.iter().find(|property| property.0 == *field);
        let cells = devices.iter().map(|device| property.and_then(|it| device.text(it)).unwrap_or_default());
        let cells: Vec<_> = [heading.to_string()].into_iter().chain(cells).collect();
        let width = cells.iter().map(String::len).max().unwrap_or(0);
        rows.iter_mut().zip(cells).for_each(|(row, cell)| *row += &format!("  {cell:>width$}"));
    }
    rows.join("\n") + "\n`warploom devices --model NAME` shows one in full.\n"
}
