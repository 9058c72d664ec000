//! A model's numbers as people would write them.

use glam::DVec3;

use crate::description::Value;

/// Without negative zeros.
pub fn plain(numbers: DVec3) -> [f32; 3] {
    (numbers.as_vec3() + 0.0).into()
}

/// Takes a number that is within `slack` of a hundredth to be that hundredth.
pub fn tidy(numbers: DVec3, slack: f64) -> [f32; 3] {
    let rounded = (numbers * 100.0).round() / 100.0;
    plain(DVec3::select((rounded - numbers).abs().cmple(DVec3::splat(slack)), rounded, numbers))
}

/// To four figures.
pub fn short(number: f64) -> f32 {
    format!("{number:.3e}").parse().unwrap_or_default()
}

/// Gives each `f32` that has been widened only the digits that it needs.
pub fn shorten(value: &mut Value) {
    match value {
        Value::Float(number) => *number = (*number as f32).to_string().parse().unwrap_or(*number),
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| shorten(value)),
        _ => {}
    }
}
