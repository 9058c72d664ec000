//! Lights, and how much of one arrives at a point.

use std::hint::select_unpredictable as select;

use glam::Vec3;

use crate::lanes::LANES;
use crate::{Floats, Probes, Vec3s, math};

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
    /// The baked light for a scene's moving nodes.
    pub probes: Probes,
}

impl Default for Lighting {
    fn default() -> Self {
        let (ambient, probes) = (Vec3::new(0.31, 0.36, 0.37), Probes::default());
        Self { ambient, bounce: 0.0, lights: Vec::new(), sky: Vec3::ZERO, probes }
    }
}

/// A point light, a flashlight or a sun.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its colour times its brightness.
    pub color: Vec3,
    /// Whether lightmaps hold its light already, so that it adds only its highlight to them.
    pub baked: bool,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Lamp { position: Vec3, radius: f32, cone: Option<Cone> },
    Sun { direction: Vec3 },
}

/// A unit direction, and the cosines of the angles from it at which the light is full and gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    pub direction: Vec3,
    pub inner: f32,
    pub outer: f32,
}

/// A light as a batch of points sees it.
pub(super) struct Arrival {
    /// The unit vector towards the light.
    pub towards: Vec3s,
    /// The share of its colour that arrives.
    pub share: Floats,
}

impl Light {
    /// Shines everywhere, fading evenly to nothing at `radius`.
    pub fn point(position: Vec3, radius: f32, color: Vec3) -> Self {
        Self { color, baked: true, shape: Shape::Lamp { position, radius, cone: None } }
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
        Self { color, baked: true, shape: Shape::Lamp { position, radius, cone } }
    }

    /// Shines along `direction`, equally everywhere.
    pub fn sun(direction: Vec3, color: Vec3) -> Self {
        Self { color, baked: true, shape: Shape::Sun { direction: unit(direction) } }
    }

    /// False only if the light adds nothing anywhere in the box from `least` to `most`.
    #[inline(always)]
    pub(super) fn may_reach(&self, [least, most]: [Vec3; 2]) -> bool {
        let Shape::Lamp { position, radius, .. } = self.shape else { return true };
        // Rounding keeps the order of distances, so no point of the box comes out nearer.
        (position - position.max(least).min(most)).length_squared() < radius * radius
    }

    #[inline(always)]
    pub(super) fn arrive(&self, points: &Vec3s, Arrival { towards, share }: &mut Arrival) {
        let (position, radius, cone) = match self.shape {
            Shape::Lamp { position, radius, cone } => (position, radius, cone),
            Shape::Sun { direction } => {
                return (*towards, *share) = ((-direction).into(), Floats::splat(1.0));
            }
        };
        for i in 0..LANES {
            let offset = position - points.lane(i);
            let squared = offset.length_squared();
            // The floor keeps a point that is on the light from becoming NaN.
            let distance = math::max(squared, f32::MIN_POSITIVE).sqrt();
            towards.set_lane(i, offset * distance.recip());
            let left = math::max(1.0 - distance * radius.recip(), 0.0);
            share.0[i] = select(squared < radius * radius, left, 0.0);
        }
        if let Some(Cone { direction, inner, outer }) = cone {
            for i in 0..LANES {
                share.0[i] *= math::smoothstep(outer, inner, towards.lane(i).dot(-direction));
            }
        }
    }

    /// [`arrive`](Self::arrive) for one point: the way to the light, how far it is, and the share.
    #[inline(always)]
    pub fn arrive_at(&self, point: Vec3) -> Option<(Vec3, f32, f32)> {
        match self.shape {
            Shape::Sun { direction } => Some((-direction, f32::MAX, 1.0)),
            Shape::Lamp { position, radius, cone } => {
                let squared = position.distance_squared(point);
                let distance =
                    (0.0 < squared && squared < radius * radius).then(|| squared.sqrt())?;
                let (towards, mut share) = ((position - point) / distance, 1.0 - distance / radius);
                if let Some(Cone { direction, inner, outer }) = cone {
                    share *= math::smoothstep(outer, inner, towards.dot(-direction));
                }
                (share > 0.0).then_some((towards, distance, share))
            }
        }
    }
}

fn unit(direction: Vec3) -> Vec3 {
    direction.as_dvec3().normalize_or_zero().as_vec3()
}
