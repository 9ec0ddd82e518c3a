//! The digits of `%f`, `%e`, `%g` and `%a`. Rust rounds the exact value to even, as C does.

/// `value` is not negative, and `style` is the conversion in lower case.
pub fn digits(value: f64, style: u8, precision: Option<usize>, alternate: bool) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "nan" } else { "inf" }.to_owned();
    }
    let places = precision.unwrap_or(6);
    let (mut mantissa, exponent) = match style {
        b'f' => (format!("{value:.places$}"), String::new()),
        b'e' => with_exponent(scientific(value, places)),
        b'g' => {
            let places = places.max(1) - 1;
            let (mantissa, exponent) = scientific(value, places);
            match usize::try_from(places as i32 - exponent) {
                Ok(places) if exponent >= -4 => (format!("{value:.places$}"), String::new()),
                _ => with_exponent((mantissa, exponent)),
            }
        }
        _ => hexadecimal(value, precision),
    };
    let trims = (style == b'g' && !alternate) || (style == b'a' && precision.is_none());
    if trims && mantissa.contains('.') {
        mantissa.truncate(mantissa.trim_end_matches('0').trim_end_matches('.').len());
    }
    if alternate && !mantissa.contains('.') {
        mantissa.push('.');
    }
    mantissa + &exponent
}

fn scientific(value: f64, places: usize) -> (String, i32) {
    let text = format!("{value:.places$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.to_owned(), exponent.parse().unwrap_or(0))
}

fn with_exponent((mantissa, exponent): (String, i32)) -> (String, String) {
    (mantissa, format!("e{exponent:+03}"))
}

fn hexadecimal(value: f64, precision: Option<usize>) -> (String, String) {
    const PLACES: usize = 13;
    let (field, fraction) = ((value.to_bits() >> 52) as i32, value.to_bits() & ((1 << 52) - 1));
    let exponent = if value == 0.0 { 0 } else { field.max(1) - 1023 };
    let exact = u64::from(field != 0) << 52 | fraction;
    let places = precision.unwrap_or(PLACES);
    let (kept, dropped) = (places.min(PLACES), 4 * PLACES.saturating_sub(places));
    let to_even = if dropped == 0 { 0 } else { (1 << (dropped - 1)) - 1 + (exact >> dropped & 1) };
    let digits = format!("{:0length$x}", (exact + to_even) >> dropped, length = kept + 1);
    let point = if places == 0 { "" } else { "." };
    (format!("{}{point}{:0<places$}", &digits[..1], &digits[1..]), format!("p{exponent:+}"))
}
