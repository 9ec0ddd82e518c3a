//! The instruction sets that code is generated for, and the setting that picks a narrower one.

use std::sync::LazyLock;

use warploom_vectoriser::Target;

pub struct Isa {
    pub name: &'static str,
    pub target: Target,
    /// Names the features, and never the machine, so that equal text means equal code.
    pub flags: &'static [&'static str],
    pub is_present: fn() -> bool,
}

/// Widest first.
#[cfg(target_arch = "x86_64")]
pub const ISAS: &[Isa] = {
    use std::arch::is_x86_feature_detected as has;
    &[
        Isa {
            name: "avx512",
            target: Target { lanes: 16, registers: 32, wide_masks: false },
            flags: &["-march=x86-64-v4", "-mprefer-vector-width=512"],
            is_present: || has!("avx512bw") && has!("avx512cd") && has!("avx512dq") && has!("avx512vl"),
        },
        Isa {
            name: "avx2",
            target: Target { lanes: 8, registers: 16, wide_masks: true },

            flags: &["-march=x86-64-v3"],
            is_present: || {
                has!("avx2") && has!("fma") && has!("f16c") && has!("bmi2") && has!("lzcnt") && has!("movbe")
            },
        },
        Isa {
            name: "sse4",
            target: Target { lanes: 4, registers: 16, wide_masks: true },
            flags: &["-march=x86-64-v2"],
            is_present: || has!("sse4.2") && has!("popcnt"),
        },
    ]
};

#[cfg(not(target_arch = "x86_64"))]
pub const ISAS: &[Isa] = &[Isa {
    name: "neon",
    target: Target { lanes: 4, registers: 32, wide_masks: false },
    flags: &[],
    is_present: || true,
}];

/// The one that `WARPLOOM_ISA` names, or else the widest that this processor has.
pub fn chosen() -> Result<&'static Isa, String> {
    static CHOSEN: LazyLock<Result<&Isa, String>> =
        LazyLock::new(|| choose(&std::env::var("WARPLOOM_ISA").unwrap_or_default()));
    CHOSEN.clone()
}

fn choose(setting: &str) -> Result<&'static Isa, String> {
    let mut present = ISAS.iter().filter(|isa| (isa.is_present)());
    let names: Vec<&str> = present.clone().map(|isa| isa.name).collect();
    match setting {
        "" | "auto" => present
            .next()
            .ok_or("this processor has none of the vector instructions that code is made for".into()),
        _ => present.find(|isa| isa.name == setting).ok_or(format!(
            "WARPLOOM_ISA is `{setting}`, but on this processor it can be: auto, {}",
            names.join(", ")
        )),
    }
}
