//! Seeded choices, and the text of the scene that they make.

use super::random::Driver;

#[derive(Default)]
pub struct Dice {
    pub state: u64,
    pub text: String,
    pub size: [f64; 2],
    pub driver: Driver,
    pub is_multisampled: bool,
}

/// Adds a line to the scene. Its arguments may throw the dice.
macro_rules! say {
    ($dice:ident, $($words:tt)+) => {{
        let line = format!($($words)+);
        writeln!($dice.text, "{line}").unwrap()
    }};
}

pub(super) use say;

impl Dice {
    /// SplitMix64.
    pub fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn number(&mut self, low: f64, high: f64) -> f64 {
        (low * 1000.0 + self.below(((high - low) * 1000.0) as usize) as f64).round() / 1000.0
    }

    pub fn numbers<const N: usize>(&mut self, low: f64, high: f64) -> [f64; N] {
        [(); N].map(|()| self.number(low, high))
    }

    pub fn list<T>(&mut self, count: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| item(self)).collect()
    }
}
