//! `nvidia-smi`, as far as scripts use it to learn what devices there are. Where programs would run on a GPU,
//! NVIDIA's own answers.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use warploom_toolchain::Error;

use crate::devices::{self, Device};
use crate::{Result, print, run, settings, toolkit};

const CUDA_VERSION: &str = "13.0";
/// The first of NVIDIA's drivers for that version of CUDA, since scripts compare this number.
const DRIVER_VERSION: &str = "580.65.06";
const UNKNOWN: &str = "[N/A]";

struct Subject<'a> {
    index: usize,
    count: usize,
    device: &'a Device,
}

/// A field's names, of which the first is its heading, its unit, and its value.
type Field = (&'static str, &'static str, fn(&Subject) -> String);

/// Each process has CPU devices of its own, so another process finds them idle and empty.
const FIELDS: &[Field] = &[
    ("index", "", |it| it.index.to_string()),
    ("count", "", |it| it.count.to_string()),
    ("name gpu_name", "", |it| it.device.name().into()),
    ("uuid gpu_uuid", "", |it| it.device.uuid().into()),
    ("pci.bus_id gpu_bus_id", "", |it| format!("00000000:{:02X}:00.0", it.device.bus())),
    ("compute_cap", "", |it| format!("{}.{}", it.device.capability().0, it.device.capability().1)),
    ("driver_version", "", |_| DRIVER_VERSION.into()),
    ("compute_mode", "", |_| "Default".into()),
    ("memory.total", "MiB", mebibytes),
    ("memory.free", "MiB", mebibytes),
    ("memory.used", "MiB", |_| "0".into()),
    ("memory.reserved", "MiB", |_| "0".into()),
    ("utilization.gpu", "%", |_| "0".into()),
    ("utilization.memory", "%", |_| "0".into()),
    ("clocks.max.sm clocks.max.graphics", "MHz", |it| (it.device.clock_khz() / 1000).to_string()),
];

/// The starts of the fields that only a card has.
const OF_A_CARD: &str =
    "temperature. power. fan. clocks pcie. pci. ecc. mig. pstate serial gpu_serial vbios persistence display";

pub fn main(arguments: &[String]) -> Result {
    if let Some(mut nvidias) = nvidias_own().map(Command::new) {
        nvidias.args(arguments);
        return run::become_program(nvidias);
    }
    let (mut list, mut fields, mut format, mut chosen) = (false, None, "csv", None);
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let mut value = || {
            attached.or_else(|| words.next()).ok_or_else(|| Error::Usage(format!("`{word}` needs a value")))
        };
        match name {
            "-L" | "--list-gpus" => list = true,
            "--query-gpu" => fields = Some(value()?),
            "--format" => format = value()?,
            "-i" | "--id" => chosen = Some(value()?),
            "--version" => {
                return print(&format!(
                    "DRIVER version : {DRIVER_VERSION}\nCUDA Version   : {CUDA_VERSION}\n"
                ));
            }
            _ => {
                let known = "it takes -L, -i, --query-gpu, --format and --version";
                return Err(Error::Usage(format!("this nvidia-smi has no `{word}`: {known}")));
            }
        }
    }
    let model = env::var(settings::MODEL).unwrap_or_default();
    let devices = devices::devices(&toolkit::unpacked()?, "cpu", &model).map_err(Error::Program)?;
    let all =
        devices.iter().enumerate().map(|(index, device)| Subject { index, count: devices.len(), device });
    let names = |it: &Subject, id: &str| id == it.index.to_string() || id == it.device.uuid();
    let subjects: Vec<_> =
        all.filter(|it| chosen.is_none_or(|ids| ids.split(',').any(|id| names(it, id)))).collect();
    if subjects.is_empty() {
        return Err(Error::Usage(format!("there is no device {}", chosen.unwrap_or_default())));
    }
    let line =
        |it: &Subject| format!("GPU {}: {} (UUID: {})\n", it.index, it.device.name(), it.device.uuid());
    print(&match fields {
        Some(fields) => table(&subjects, fields, format)?,
        None if list => subjects.iter().map(line).collect(),
        None => summary(&subjects),
    })
}

/// The `nvidia-smi` on `PATH` that is no toolkit's of ours, if programs would use a GPU.
fn nvidias_own() -> Option<PathBuf> {
    let setting = |name| env::var(name).ok().filter(|value| !["", "auto"].contains(&&**value));
    let needs_cpu = [settings::MODEL, settings::ENGINE].into_iter().any(|name| setting(name).is_some());
    if needs_cpu || setting(settings::DEVICE).is_some_and(|device| device == "cpu") {
        return None;
    }
    devices::gpu_architecture(&toolkit::unpacked().ok()?)?;
    let this = env::current_exe().ok();
    let found =
        env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join("nvidia-smi")).collect::<Vec<_>>();
    let mut programs = found.iter().filter_map(|path| path.canonicalize().ok());
    programs.find(|path| Some(path) != this.as_ref() && toolkit::around(path).is_none())
}

fn mebibytes(subject: &Subject) -> String {
    (subject.device.memory_bytes() >> 20).to_string()
}

fn table(subjects: &[Subject], names: &str, format: &str) -> Result<String> {
    let has = |option: &str| format.split(',').any(|given| given.trim() == option);
    let field = |name: &str| -> Result<Field> {
        let known = FIELDS.iter().find(|(names, ..)| names.split(' ').any(|known| known == name));
        let of_a_card = OF_A_CARD.split(' ').any(|start| name.starts_with(start));
        (known.copied().or(of_a_card.then_some(("", "", |_| UNKNOWN.into()))))
            .ok_or_else(|| Error::Usage(format!("this nvidia-smi has no field `{name}`")))
    };
    let mut rows = vec![Vec::new(); subjects.len() + 1];
    for name in names.split(',').map(str::trim) {
        let (known_as, unit, value) = field(name)?;
        let name = known_as.split_whitespace().next().unwrap_or(name);
        rows[0].push(if unit.is_empty() { name.to_owned() } else { format!("{name} [{unit}]") });
        for (row, subject) in rows[1..].iter_mut().zip(subjects) {
            let unit = if has("nounits") { "" } else { unit };
            row.push(format!("{} {unit}", value(subject)).trim_end().to_owned());
        }
    }
    Ok(rows.iter().skip(has("noheader").into()).map(|row| row.join(", ") + "\n").collect())
}

fn summary(subjects: &[Subject]) -> String {
    let row = |it: &Subject| format!("{:>3}  {}  0MiB / {}MiB\n", it.index, it.device.name(), mebibytes(it));
    format!(
        "warploom {}, on the CPU    Driver Version: {DRIVER_VERSION}    CUDA Version: {CUDA_VERSION}\n{}",
        env!("CARGO_PKG_VERSION"),
        subjects.iter().map(row).collect::<String>()
    )
}
