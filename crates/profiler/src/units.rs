//! Figures for people.

/// `1,234,567`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 block`, `2 blocks`.
pub fn several(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

/// About three digits, without zeros at the end of a fraction.
pub fn figure(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    let text = format!("{number:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

pub fn percent(share: f64) -> String {
    format!("{}%", (100.0 * share).round())
}

pub fn bytes(number: u64) -> String {
    scaled(number as f64, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"])
}

pub fn time(seconds: f64) -> String {
    scaled(seconds * 1e6, 1000.0, &["µs", "ms", "s"])
}

pub fn flops(a_second: f64) -> String {
    scaled(a_second / 1e6, 1000.0, &["MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s"])
}

/// `32x8`, without the axes at the end that are 1.
pub fn shape(axes: [u32; 3]) -> String {
    let used = axes.iter().rposition(|&size| size != 1).unwrap_or(0);
    axes[..=used].iter().map(u32::to_string).collect::<Vec<_>>().join("x")
}

fn scaled(number: f64, step: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if number >= step && !larger.is_empty() => scaled(number / step, step, larger),
        _ => format!("{} {}", figure(number), units[0]),
    }
}
