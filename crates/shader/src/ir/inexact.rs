//! Arithmetic as other GPUs, within the rules, do it. A result that a float holds exactly stays so.

use goldraster_core::device::{GpuModel, Rounding};
use goldraster_core::lanes::{Floats, each};

use super::op::Op;
use super::words::{from_half, to_half};

/// Relative errors that Vulkan allows: a few units in the last place, and 4096 for the inverse
/// trigonometric functions. `pow` inherits those of `log2` and `exp2`.
const FUNCTION_ERROR: f32 = 3.0 / (1 << 23) as f32;
const POWER_ERROR: f32 = 4.0 * FUNCTION_ERROR;
const ANGLE_ERROR: f32 = 1.0 / (1 << 12) as f32;

/// A way of rounding, with no branch in it.
#[derive(Clone, Copy)]
struct Rounder {
    is_directed: bool,
    key: u32,
    offset: u32,
}

impl Rounder {
    #[inline(always)]
    fn new(rounding: Rounding) -> Self {
        let (key, offset) = match rounding {
            Rounding::Nearest | Rounding::TowardZero => (0, 0),
            Rounding::AwayFromZero => (0, 1 << 31),
            Rounding::Either(key) => (key, 0),
        };
        Self { is_directed: rounding != Rounding::Nearest, key, offset }
    }

    #[inline(always)]
    fn goes_away(self, nearest: f32) -> bool {
        (nearest.abs().to_bits().wrapping_mul(self.key) ^ self.offset) >> 31 == 1
    }

    /// The bits of the neighbour that it picks, given those of the `nearest`.
    #[inline(always)]
    fn pick(self, bits: u32, nearest: f32, exact: f64) -> u32 {
        let size = f64::from(nearest.abs());
        let goes_away = self.goes_away(nearest);
        let rises = self.is_directed & goes_away & (size < exact.abs());
        let falls = self.is_directed & !goes_away & (size > exact.abs());
        bits.wrapping_add(rises.into()).wrapping_sub(falls.into())
    }

    #[inline(always)]
    fn round(self, exact: f64) -> f32 {
        let nearest = exact as f32;
        f32::from_bits(self.pick(nearest.to_bits(), nearest, exact))
    }
}

/// `value` as a half holds it.
#[inline(always)]
pub(super) fn relax(value: &Floats, gpu: Option<&GpuModel>) -> Floats {
    let rounder = Rounder::new(gpu.map_or(Rounding::Nearest, |gpu| gpu.rounding));
    Floats(each!(i => {
        let half = to_half(value.0[i].to_bits());
        let half = rounder.pick(half, f32::from_bits(from_half(half)), value.0[i].into());
        f32::from_bits(from_half(half))
    }))
}

/// Whether [`arithmetic`] has this operation.
#[inline(always)]
pub(super) fn is_arithmetic(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Subtract | Multiply | Divide | MultiplyAdd | Dot2 | Dot3 | Mix)
        || matches!(op, Sqrt | Length3 | Distance3)
}

/// Each step is done with room to spare, and then rounded in the GPU's way.
#[inline(always)]
pub(super) fn arithmetic(op: Op, operands: [&Floats; 6], gpu: &GpuModel) -> Floats {
    let rounder = Rounder::new(gpu.rounding);
    let reorders = gpu.reorders;
    macro_rules! lanes {
        ($($name:ident)* => $value:expr) => {{
            let [$($name,)* ..] = operands;
            Floats(each!(i => {
                $(let $name = f64::from($name.0[i]);)*
                rounder.round($value)
            }))
        }};
    }
    macro_rules! step {
        ($value:expr) => {
            f64::from(rounder.round($value))
        };
    }
    // The product of two floats is exact in a double, so leaving it unrounded fuses it.
    macro_rules! dot3 {
        ($a:expr, $b:expr, $c:expr) => {
            if reorders {
                $a + step!($b + step!($c))
            } else {
                step!(step!($a) + step!($b)) + step!($c)
            }
        };
    }
    match op {
        Op::Add => lanes!(a b => a + b),
        Op::Subtract => lanes!(a b => a - b),
        Op::Multiply => lanes!(a b => a * b),
        Op::Divide if reorders => lanes!(a b => a * step!(1.0 / b)),
        Op::Divide => lanes!(a b => a / b),
        Op::MultiplyAdd if reorders => lanes!(a b c => a * b + c),
        Op::MultiplyAdd => lanes!(a b c => step!(a * b) + c),
        Op::Dot2 if reorders => lanes!(a b c d => a * b + step!(c * d)),
        Op::Dot2 => lanes!(a b c d => step!(a * b) + step!(c * d)),
        Op::Dot3 => lanes!(a b c d e f => dot3!(a * b, c * d, e * f)),
        Op::Mix if reorders => lanes!(a b c => b * c + step!(a * step!(1.0 - c))),
        Op::Mix => lanes!(a b c => a + step!(step!(b - a) * c)),
        Op::Sqrt => lanes!(a => a.sqrt()),
        Op::Length3 => lanes!(a b c => step!(dot3!(a * a, b * b, c * c)).sqrt()),
        _ => lanes!(a b c d e f => {
            let [x, y, z] = [step!(a - b), step!(c - d), step!(e - f)];
            step!(dot3!(x * x, y * y, z * z)).sqrt()
        }),
    }
}

/// The angle of no direction is undefined, so each seed has an eighth of a turn of its own.
#[inline(always)]
pub(super) fn atan2(y: &Floats, x: &Floats, gpu: Option<&GpuModel>) -> Floats {
    let angles = y.atan2(*x);
    let Some(gpu) = gpu.filter(|gpu| gpu.seed != 0) else { return angles };
    let any = ((gpu.seed >> 29) as f32 - 3.0) * std::f32::consts::FRAC_PI_4;
    Floats(each!(i => if (y.0[i] == 0.0) & (x.0[i] == 0.0) { any } else { angles.0[i] }))
}

/// Adds a GPU's error to the `results` of a long function. None misses 1.
#[inline(always)]
pub(super) fn miss(op: Op, results: &mut Floats, gpu: &GpuModel) {
    let error = match op {
        _ if gpu.rounding == Rounding::Nearest => return,
        Op::Exp | Op::Exp2 | Op::Log | Op::Log2 => FUNCTION_ERROR,
        Op::Pow => POWER_ERROR,
        Op::Asin | Op::Acos | Op::Atan2 => ANGLE_ERROR,
        _ => return,
    };
    let rounder = Rounder::new(gpu.rounding);
    for value in &mut results.0 {
        let factor = if rounder.goes_away(*value) { 1.0 + error } else { 1.0 - error };
        *value *= if *value == 1.0 { 1.0 } else { factor };
    }
}
