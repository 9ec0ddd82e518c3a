//! NVRTC's options, of which most are also nvcc's.

use warploom_toolchain::Options;

/// What a list of options asks for.
pub struct Request {
    pub flags: Options,
    /// Whether the architecture is a real one.
    pub wants_cubin: bool,
    pub device_by_default: bool,
}

#[derive(Clone, Copy)]
enum Meaning {
    /// nvcc's flag of the same name.
    Same,
    /// The same, for one whose value may hold commas.
    Whole,
    Flag(&'static str),
    Architecture,
    DeviceByDefault,
    /// It tunes NVIDIA's compiler or its messages, or asks for what we always do.
    NoEffect,
    Unsupported,
}

/// Names, without dashes; whether they take a value; and what they mean.
#[rustfmt::skip]
const OPTIONS: &[(&str, bool, Meaning)] = &[
    ("arch gpu-architecture", true, Meaning::Architecture),
    ("D define-macro U undefine-macro I include-path include pre-include", true, Meaning::Whole),
    ("rdc relocatable-device-code std ftz prec-div prec-sqrt fmad", true, Meaning::Same),
    ("G device-debug use_fast_math w disable-warnings", false, Meaning::Same),
    ("dc device-c", false, Meaning::Flag("-rdc=true")),
    ("dw device-w", false, Meaning::Flag("-rdc=false")),
    ("default-device device-as-default-execution-space", false, Meaning::DeviceByDefault),
    ("lineinfo generate-line-info ewp extensible-whole-program extra-device-vectorization restrict device-int128 \
      device-float128 no-source-include minimal no-cache pch err-no display-error-number no-err-no \
      no-display-error-number fdevice-syntax-only gen-opt-lto Wno-deprecated-gpu-targets", false, Meaning::NoEffect),
    ("dopt Ofc Ofast-compile Xptxas ptxas-options maxrregcount modify-stack-limit jtd jump-table-density \
      device-stack-protector frandom-seed builtin-move-forward builtin-initializer-list create-pch use-pch pch-dir \
      pch-verbose pch-messages instantiate-templates-in-pch Werror warning-as-error opt-info optimization-info \
      diag-error diag-suppress diag-warn brief-diag brief-diagnostics time split-compile fdevice-time-trace",
     true, Meaning::NoEffect),
    ("dlto dlink-time-opt optix-ir", false, Meaning::Unsupported),
];

/// The error is a line for the log.
pub fn parse(given: &[String]) -> Result<Request, String> {
    let (mut words, mut wants_cubin, mut device_by_default) = (Vec::new(), false, false);
    let mut rest = given.iter().map(|option| option.trim()).filter(|option| !option.is_empty());
    while let Some(option) = rest.next() {
        let (name, attached, takes_value, meaning) =
            find(option).ok_or(format!("unrecognized option {option}"))?;
        let value = match takes_value {
            true => attached.or_else(|| rest.next()).ok_or(format!("{option} needs a value"))?,
            false => attached.map_or(Ok(""), |_| Err(format!("{option} takes no value")))?,
        };
        let flag = |value: &str| if takes_value { format!("--{name}={value}") } else { format!("--{name}") };
        match meaning {
            Meaning::Same => words.push(flag(value)),
            Meaning::Whole => words.push(flag(&value.replace(',', "\\,"))),
            Meaning::Flag(other) => words.push(other.into()),
            Meaning::Architecture => {
                wants_cubin = value.starts_with("sm_");
                words.push(flag(value));
            }
            Meaning::DeviceByDefault => device_by_default = true,
            Meaning::NoEffect => {}
            Meaning::Unsupported => {
                return Err(format!("{option} is not supported: warploom makes only PTX"));
            }
        }
    }
    let flags = Options::parse_alone(words).map_err(|error| error.to_string())?;
    Ok(Request { flags, wants_cubin, device_by_default })
}

/// A value follows an equals sign, a space, or a name of one letter.
fn find(option: &str) -> Option<(&str, Option<&str>, bool, Meaning)> {
    let text = option.strip_prefix('-')?.trim_start_matches('-');
    let separated =
        text.split_once(['=', ' ']).map_or((text, None), |(name, value)| (name, Some(value.trim())));
    let run_together = text.split_at_checked(1).filter(|(letter, _)| "DUI".contains(letter));
    [separated].into_iter().chain(run_together.map(|(letter, value)| (letter, Some(value)))).find_map(
        |(name, value)| {
            let &(_, takes_value, meaning) =
                OPTIONS.iter().find(|row| row.0.split_whitespace().any(|it| it == name))?;
            Some((name, value, takes_value, meaning))
        },
    )
}
