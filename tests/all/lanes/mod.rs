//! The lane types against plain numbers, and what a user's closure is promised.

mod copies;
mod floats;
mod glam_features;
mod ints;
mod parts;
mod vectors;

use goldraster::{Floats, LANES};

/// A different number in most lanes, with the awkward ones among them.
fn numbers(offset: usize) -> Floats {
    const AWKWARD: [f32; 13] = {
        let infinity = f32::INFINITY;
        [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 1.0, 1e-41, -3e9, infinity, -infinity, f32::NAN]
    };
    Floats::from_fn(|lane| match (lane + offset) % LANES {
        at if at < AWKWARD.len() => AWKWARD[at],
        at => (at * at % 37) as f32 * 0.31 - 5.0,
    })
}

/// Holds each lane to the bits of `expected(lane)`. One NaN is as good as another.
#[track_caller]
fn assert_lanes(found: Floats, expected: impl Fn(usize) -> f32) {
    for lane in 0..LANES {
        let found = found.lane(lane);
        let expected = expected(lane);
        let is_same = found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan();
        assert!(is_same, "lane {lane} holds {found:?}, not {expected:?}");
    }
}
