//! A fragment's inputs and outputs, under the names that its source has for them.

use goldraster_core::Varying;

use crate::ir::Scalar;
use crate::ir::shader::{Component, LocationName};

/// The variables that have a `word`. One that lacks some is named with those that it has, as `uv.x`.
pub fn describe(names: &[LocationName], word: impl Fn(Component) -> Option<f32>) -> Vec<Varying> {
    let describe = |LocationName { name, location, axes, scalar }: &LocationName| {
        let mut letters = String::new();
        let mut value = Vec::new();
        for (axis, letter) in axes.clone().zip("xyzw".chars()) {
            let Some(word) = word(Component { location: *location, axis }) else { continue };
            letters.push(letter);
            value.push(match scalar {
                Scalar::Float => word.into(),
                _ => (word.to_bits() as i32).into(),
            });
        }
        let name =
            if value.len() == axes.len() { name.clone() } else { format!("{name}.{letters}") };
        (!value.is_empty()).then_some(Varying { name, value })
    };
    names.iter().filter_map(describe).collect()
}
