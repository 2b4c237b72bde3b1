//! Long arrays of numbers, as text that a page unpacks quickly.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

/// In eight bytes each.
pub fn exactly(numbers: impl IntoIterator<Item = f64>) -> Value {
    json!({"doubles": STANDARD.encode(numbers.into_iter().flat_map(f64::to_le_bytes).collect::<Vec<u8>>())})
}

/// In four bytes each, which is seven digits of their distance from the one nearest to zero. One that is not finite is NaN.
pub fn roughly(numbers: &[f64]) -> Value {
    let finite = || numbers.iter().copied().filter(|number| number.is_finite());
    let (least, greatest) = (finite().reduce(f64::min).unwrap_or(0.0), finite().reduce(f64::max).unwrap_or(0.0));
    let offset = 0f64.clamp(least, greatest);
    // A power of two scales without rounding, so whole numbers stay whole.
    let reach = (greatest - offset).max(offset - least).max(f64::MIN_POSITIVE);
    let scale = f64::from_bits(reach.to_bits() & f64::INFINITY.to_bits());
    let single = |&number: &f64| if number.is_finite() { ((number - offset) / scale) as f32 } else { f32::NAN };
    match numbers {
        [only] => json!(only),
        _ if finite().any(|number| (number - offset).abs() > 1.0 && !single(&number).is_normal()) => {
            json!({"tops": STANDARD.encode(numbers.iter().flat_map(|&number| top(number)).collect::<Vec<u8>>())})
        }
        _ => {
            let bytes: Vec<u8> = numbers.iter().map(single).flat_map(f32::to_le_bytes).collect();
            json!({"offset": offset, "scale": scale, "singles": STANDARD.encode(bytes)})
        }
    }
}

/// The upper half of a double has six digits, but all its range, which a run that blows up needs.
fn top(number: f64) -> [u8; 4] {
    let bits = if number.is_finite() { number.to_bits() } else { f64::NAN.to_bits() };
    ((bits >> 32) as u32).to_le_bytes()
}
