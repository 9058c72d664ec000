//! Lights, and how much of one arrives at a point.

use std::hint::select_unpredictable as select;
use std::ops::RangeInclusive;

use glam::{Mat3, Vec3};
use goldraster_core::{Floats, Image, LANES, Vec3s, math};

use super::probes::Probes;

/// The square of the distance within which the inverse square grows no more, so that it is finite.
const NEAREST_SQUARED: f32 = 1e-8;

/// The light in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// What every surface without a lightmap receives.
    pub ambient: Vec3,
    /// The strength of the fake bounce, which lets each light reach round to unlit sides.
    pub bounce: f32,
    /// The lights that are on.
    pub lights: Vec<Light>,
    /// What a bake's views see where they meet nothing.
    pub sky: Vec3,
    /// A picture of all directions, which multiplies that.
    pub sky_map: Option<SkyMap>,
    /// The baked light for a scene's moving nodes.
    pub probes: Probes,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            ambient: Vec3::new(0.31, 0.36, 0.37),
            bounce: 0.0,
            lights: Vec::new(),
            sky: Vec3::ZERO,
            sky_map: None,
            probes: Probes::default(),
        }
    }
}

/// An equirectangular panorama.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkyMap {
    /// Its top is +y, its middle +x, and +z is to the right of that. Bytes are sRGB.
    pub image: Image,
    /// From those directions to the world's.
    pub turn: Mat3,
}

/// A point light, a flashlight or a sun.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its colour times its brightness.
    pub color: Vec3,
    /// Whether lightmaps hold its light already, so that it adds only its highlight to them.
    pub baked: bool,
    /// Where it shines.
    pub shape: LightShape,
    /// What softens its shadows in a bake: a lamp's radius, or a sun's at a distance of 1.
    pub size: f32,
    /// Which of a shadow mask's four channels says how much of it reaches a surface.
    pub shadow_channel: u8,
}

/// Where a [`Light`] shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightShape {
    /// From a point.
    Lamp {
        /// Where it is in the world.
        position: Vec3,
        /// The distance at which it has faded to nothing. It may be infinite.
        radius: f32,
        /// How it fades on the way there.
        falloff: Falloff,
        /// A flashlight's beam.
        cone: Option<Cone>,
    },
    /// Equally everywhere.
    Sun {
        /// The unit vector that it shines along.
        direction: Vec3,
    },
}

/// How a lamp fades with the distance `d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Falloff {
    /// `1 - d / radius`.
    #[default]
    Linear,
    /// `(1 - (d / radius)⁴) / d²`, as a real lamp and glTF's do.
    InverseSquare,
}

names!(Falloff, "falloff": Linear = "linear", InverseSquare = "inverse_square");

#[inline(always)]
fn inverse_square(squared: f32, radius: f32) -> f32 {
    let share = squared * (radius * radius).recip();
    math::max(1.0 - share * share, 0.0) / math::max(squared, NEAREST_SQUARED)
}

/// A flashlight's beam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// The unit vector that it shines along.
    pub direction: Vec3,
    /// The cosine of the angle within which it is full.
    pub inner: f32,
    /// The cosine of the angle beyond which it is gone.
    pub outer: f32,
}

impl Cone {
    #[inline(always)]
    fn attenuation(&self, to_light: Vec3) -> f32 {
        math::smoothstep(self.outer, self.inner, to_light.dot(-self.direction))
    }
}

/// A light as one point sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Incidence {
    /// The unit vector towards the light.
    pub direction: Vec3,
    /// How far the light is; `f32::MAX` for a sun.
    pub distance: f32,
    /// What its colour is multiplied by as it arrives.
    pub attenuation: f32,
}

/// A light as a batch of points sees it.
#[derive(Clone, Copy, Debug)]
pub struct Incidences {
    /// The unit vector towards the light.
    pub direction: Vec3s,
    /// What its colour is multiplied by as it arrives.
    pub attenuation: Floats,
}

impl Light {
    fn new(color: Vec3, shape: LightShape) -> Self {
        Self { color, baked: true, shape, size: 0.0, shadow_channel: 0 }
    }

    /// Shines everywhere, fading evenly to nothing at `radius`.
    pub fn point(position: Vec3, radius: f32, color: Vec3) -> Self {
        let shape = LightShape::Lamp { position, radius, falloff: Falloff::Linear, cone: None };
        Self::new(color, shape)
    }

    /// A point light that shines along `direction`. `cone` is the half-angles, in degrees, within
    /// which it is full and beyond which it is gone.
    pub fn flashlight(
        position: Vec3,
        radius: f32,
        color: Vec3,
        direction: Vec3,
        cone: [f32; 2],
    ) -> Self {
        let [inner, outer] = cone.map(|degrees| math::cos(degrees.to_radians()));
        let cone = Some(Cone { direction: unit(direction), inner, outer });
        let shape = LightShape::Lamp { position, radius, falloff: Falloff::Linear, cone };
        Self::new(color, shape)
    }

    /// Shines along `direction`, equally everywhere.
    pub fn sun(direction: Vec3, color: Vec3) -> Self {
        Self::new(color, LightShape::Sun { direction: unit(direction) })
    }

    /// The same lamp, fading in another way. A sun does not fade.
    #[must_use]
    pub fn with_falloff(mut self, new: Falloff) -> Self {
        if let LightShape::Lamp { falloff, .. } = &mut self.shape {
            *falloff = new;
        }
        self
    }

    /// False only if the light adds nothing anywhere in `bounds`, such as a [`Vec3s::range`].
    #[inline(always)]
    pub fn may_reach(&self, bounds: &RangeInclusive<Vec3>) -> bool {
        let LightShape::Lamp { position, radius, .. } = self.shape else { return true };
        // Rounding keeps the order of distances, so no point of the box comes out nearer.
        let nearest = position.max(*bounds.start()).min(*bounds.end());
        position.distance_squared(nearest) < radius * radius
    }

    /// How the light reaches each of `points`.
    #[inline(always)]
    pub fn incidences(&self, points: &Vec3s) -> Incidences {
        let mut incidences = Incidences { direction: 1.0.into(), attenuation: 1.0.into() };
        self.incidences_into(points, &mut incidences);
        incidences
    }

    /// [`incidences`](Self::incidences) into ones that you keep, which is faster for many lights.
    #[inline(always)]
    pub fn incidences_into(&self, points: &Vec3s, incidences: &mut Incidences) {
        let Incidences { direction: to_light, attenuation } = incidences;
        match self.shape {
            LightShape::Sun { direction } => {
                *to_light = (-direction).into();
                *attenuation = Floats::splat(1.0);
            }
            LightShape::Lamp { position, radius, falloff, cone } => {
                for i in 0..LANES {
                    let offset = position - points.lane(i);
                    let squared = offset.length_squared();
                    // The floor keeps a point that is on the light from becoming NaN.
                    let distance = math::max(squared, f32::MIN_POSITIVE).sqrt();
                    to_light.set_lane(i, offset * distance.recip());
                    let left = math::max(1.0 - distance * radius.recip(), 0.0);
                    attenuation.set_lane(i, select(squared < radius * radius, left, 0.0));
                }
                if falloff == Falloff::InverseSquare {
                    for i in 0..LANES {
                        let squared = position.distance_squared(points.lane(i));
                        let left = inverse_square(squared, radius);
                        attenuation.set_lane(i, select(squared < radius * radius, left, 0.0));
                    }
                }
                let Some(cone) = cone else { return };
                for i in 0..LANES {
                    attenuation
                        .set_lane(i, attenuation.lane(i) * cone.attenuation(to_light.lane(i)));
                }
            }
        }
    }

    /// How the light reaches one point; `None` if none of it does.
    #[inline(always)]
    pub fn incidence(&self, point: Vec3) -> Option<Incidence> {
        match self.shape {
            LightShape::Sun { direction } => {
                Some(Incidence { direction: -direction, distance: f32::MAX, attenuation: 1.0 })
            }
            LightShape::Lamp { position, radius, falloff, cone } => {
                let squared = position.distance_squared(point);
                let is_in_reach = 0.0 < squared && squared < radius * radius;
                let distance = is_in_reach.then(|| squared.sqrt())?;
                let direction = (position - point) / distance;
                let beam = cone.map_or(1.0, |cone| cone.attenuation(direction));
                let left = match falloff {
                    Falloff::Linear => 1.0 - distance / radius,
                    Falloff::InverseSquare => inverse_square(squared, radius),
                };
                let attenuation = left * beam;
                (attenuation > 0.0).then_some(Incidence { direction, distance, attenuation })
            }
        }
    }
}

fn unit(direction: Vec3) -> Vec3 {
    direction.as_dvec3().normalize_or_zero().as_vec3()
}
