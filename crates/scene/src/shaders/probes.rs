//! Light probes: baked light for things that move.

use std::f32::consts::PI;

use glam::{Vec3, Vec4};
use goldraster_core::Vec3s;

/// What makes each of the nine polynomials of [`Harmonics`] a harmonic of unit size.
const SCALES: [f32; 9] = {
    let linear = 0.488_602_5;
    let quadratic = 1.092_548_5;
    let zonal = 0.315_391_57;
    [0.282_094_8, linear, linear, linear, quadratic, quadratic, zonal, quadratic, quadratic / 2.0]
};

/// The cosine lobe: how much of each harmonic of the light a matt surface takes in.
const COSINE_LOBE: [f32; 9] = {
    let linear = 2.0 * PI / 3.0;
    let quadratic = PI / 4.0;
    [PI, linear, linear, linear, quadratic, quadratic, quadratic, quadratic, quadratic]
};

/// How many probes light one place.
const NEAREST: usize = 8;

/// What a lightmap would hold at one point, for every normal, as spherical harmonics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Harmonics {
    /// The colours that multiply 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y² of the unit normal.
    pub terms: [Vec3; 9],
}

/// What the terms after the first multiply, for a `Vec3` or a `Vec3s`.
macro_rules! basis {
    ($normal:expr) => {{
        let [x, y, z] = $normal.to_array();
        [y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y]
    }};
}

impl Harmonics {
    /// The light on a surface with this unit normal. It is never negative.
    pub fn light(&self, normal: Vec3) -> Vec3 {
        let terms = self.terms[1..].iter().zip(basis!(normal));
        terms.fold(self.terms[0], |sum, (term, basis)| sum + term * basis).max(Vec3::ZERO)
    }

    /// [`light`](Self::light) for each fragment of a batch.
    #[inline(never)]
    pub fn sample(&self, normal: &Vec3s) -> Vec3s {
        let terms = self.terms[1..].iter().zip(basis!(normal));
        terms.fold(Vec3s::from(self.terms[0]), |sum, (&term, basis)| sum + term * basis).max(0.0)
    }

    /// Adds light from one direction, which gives `strength` on a surface that faces it.
    pub fn add_beam(&mut self, towards: Vec3, strength: Vec3) {
        for (at, basis) in [1.0].into_iter().chain(basis!(towards)).enumerate() {
            self.terms[at] += strength * (basis * (COSINE_LOBE[at] * SCALES[at] * SCALES[at]));
        }
    }

    /// Adds light that is the same for every normal.
    pub fn add_even(&mut self, light: Vec3) {
        self.terms[0] += light;
    }

    /// Adds `other` times `scale`.
    pub fn add_scaled(&mut self, other: &Self, scale: f32) {
        for (term, other) in self.terms.iter_mut().zip(other.terms) {
            *term += other * scale;
        }
    }
}

/// A wall that a probe sees, as a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occluder {
    /// From the probe.
    pub centre: Vec3,
    /// A unit vector towards the probe's side.
    pub normal: Vec3,
    /// It hides all within this distance of its centre, and fades out over half as much again.
    pub radius: f32,
}

impl Occluder {
    /// An occluder from its fields.
    pub fn new(centre: Vec3, normal: Vec3, radius: f32) -> Self {
        Self { centre, normal, radius }
    }

    /// How much of a place that is `offset` from the probe it leaves in view.
    fn openness(&self, offset: Vec3) -> f32 {
        let crossing = self.centre.dot(self.normal) / offset.dot(self.normal);
        if !(0.0..1.0).contains(&crossing) {
            return 1.0;
        }
        // A place that is on the wall, or a hair within it, still counts.
        let within = (crossing - 0.98) * 100.0;
        let beside = 2.0 * ((offset * crossing).distance(self.centre) / self.radius - 1.0);
        within.max(beside).clamp(0.0, 1.0)
    }
}

/// The light at one place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// Where it is in the world.
    pub position: Vec3,
    /// `None` if it is invalid: in a wall, or behind one.
    pub light: Option<Harmonics>,
    /// In each [channel](crate::Light::shadow_channel), the share of its lights that arrives.
    pub shadow_mask: Vec4,
    /// It lights nothing behind these.
    pub occluders: Vec<Occluder>,
}

impl Probe {
    /// A probe that sees no walls and no shadows.
    pub fn new(position: Vec3, light: Option<Harmonics>) -> Self {
        Self { position, light, shadow_mask: Vec4::ONE, occluders: Vec::new() }
    }
}

/// The probes of a level. Collect them from an iterator, or get them from a `Prober`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probes(Vec<Probe>);

impl Probes {
    /// All of them, in the order that they were placed.
    pub fn all(&self) -> &[Probe] {
        &self.0
    }

    /// The light at a place, from the eight nearest valid probes that no wall hides; `None` if none
    /// is valid. If all are hidden, walls are ignored.
    ///
    /// A probe's weight fades to nothing at the distance of the ninth, so the light does not jump
    /// as the place moves.
    pub fn at(&self, place: Vec3) -> Option<Harmonics> {
        self.with_shadows_at(place).map(|(light, _)| light)
    }

    /// Like [`at`](Self::at), with their [shadow masks](Probe::shadow_mask) blended too.
    pub fn with_shadows_at(&self, place: Vec3) -> Option<(Harmonics, Vec4)> {
        let in_view = Some(self.nearest(place, true)).filter(|near| !near.is_empty());
        let near = in_view.unwrap_or_else(|| self.nearest(place, false));
        // A little beyond, or probes that are all equally far would have no weight at all.
        let reach = near.get(NEAREST).map_or(f64::INFINITY, |ninth| ninth.distance * 1.001);
        let weight = |neighbour: &Neighbour| {
            let nearness = 1.0 / neighbour.distance - 1.0 / reach;
            nearness * nearness
        };
        let total: f64 = near.iter().map(weight).sum();
        let mut sum = Harmonics::default();
        let mut shadowed = Vec4::ZERO;
        for neighbour in &near {
            let share = (weight(neighbour) / total) as f32;
            sum.add_scaled(neighbour.light, share);
            shadowed += (1.0 - neighbour.shadow_mask) * share;
        }
        (total > 0.0).then_some((sum, 1.0 - shadowed))
    }

    /// One more valid probe than is needed, nearest first. One that is partly hidden counts as
    /// farther.
    fn nearest(&self, place: Vec3, minds_walls: bool) -> Vec<Neighbour<'_>> {
        let mut near: Vec<Neighbour> = Vec::with_capacity(NEAREST + 2);
        for Probe { position, light, shadow_mask, occluders } in &self.0 {
            let Some(light) = light else { continue };
            let distance = position.as_dvec3().distance(place.as_dvec3()).max(1e-30);
            if near.get(NEAREST).is_some_and(|last| last.distance <= distance) {
                continue;
            }
            let walls = occluders.iter().filter(|_| minds_walls);
            let openness = walls.map(|it| it.openness(place - position)).fold(1.0, f32::min);
            if openness > 0.0 {
                let distance = distance / f64::from(openness);
                let rank = near.partition_point(|other| other.distance <= distance);
                near.insert(rank, Neighbour { distance, light, shadow_mask: *shadow_mask });
                near.truncate(NEAREST + 1);
            }
        }
        near
    }
}

struct Neighbour<'a> {
    distance: f64,
    light: &'a Harmonics,
    shadow_mask: Vec4,
}

impl FromIterator<Probe> for Probes {
    fn from_iter<T: IntoIterator<Item = Probe>>(probes: T) -> Self {
        Self(probes.into_iter().collect())
    }
}
