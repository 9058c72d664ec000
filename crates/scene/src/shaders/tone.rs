//! Exposure, and a curve that fits bright light into a picture.

use glam::Vec3;
use goldraster_core::{Vec3s, Vec4s, math};

/// What light that is brighter than white becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneCurve {
    /// It is left as it is, for the target to clip.
    #[default]
    None,
    /// `c / (1 + c)`.
    Reinhard,
    /// Khronos's PBR Neutral, which keeps colours true up to 0.8.
    Neutral,
}

names!(ToneCurve, "tone curve": None = "none", Reinhard = "reinhard", Neutral = "neutral");

/// The last step of a shader.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tone {
    /// Multiplies the colour.
    pub gain: f32,
    /// Comes after that.
    pub curve: ToneCurve,
}

impl Tone {
    /// Changes nothing.
    pub const NONE: Self = Self { gain: 1.0, curve: ToneCurve::None };

    /// Each stop of `exposure` doubles the light.
    pub fn new(exposure: f32, curve: ToneCurve) -> Self {
        Self { gain: math::exp2(exposure), curve }
    }

    /// Alpha stays as it is.
    #[inline(never)]
    pub fn apply(self, color: &mut Vec4s) {
        let rgb = Vec3s::from_fn(|i| {
            let rgb = color.lane(i).truncate() * self.gain;
            match self.curve {
                ToneCurve::None => rgb,
                ToneCurve::Reinhard => rgb / (1.0 + rgb.abs()),
                ToneCurve::Neutral => neutral(rgb),
            }
        });
        *color = rgb.extend(color.w);
    }
}

fn neutral(rgb: Vec3) -> Vec3 {
    let least = math::min(math::min(rgb.x, rgb.y), rgb.z);
    let rgb = rgb - if least < 0.08 { least - 6.25 * least * least } else { 0.04 };
    let peak = math::max(math::max(rgb.x, rgb.y), rgb.z);
    if peak < 0.76 {
        return rgb;
    }
    let fitted = 1.0 - 0.0576 / (peak - 0.52);
    let paleness = 1.0 - 1.0 / (0.15 * (peak - fitted) + 1.0);
    rgb * (fitted / peak * (1.0 - paleness)) + fitted * paleness
}
