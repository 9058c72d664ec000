//! Light probes: baked light for things that move.

use std::f32::consts::PI;

use glam::Vec3;

use crate::Vec3s;

/// What makes each of the nine polynomials of [`Harmonics`] a harmonic of unit size.
const SCALES: [f32; 9] = {
    let [first, second, third] = [0.282_094_8, 0.488_602_5, 1.092_548_5];
    [first, second, second, second, third, third, 0.315_391_57, third, third / 2.0]
};

/// How much of each harmonic of the light is left when a matt surface has taken it in.
const TAKEN: [f32; 9] = {
    let [second, third] = [2.0 * PI / 3.0, PI / 4.0];
    [PI, second, second, second, third, third, third, third, third]
};

/// How many probes light one place.
const NEAREST: usize = 8;

/// What a lightmap would hold at one point, for every normal, as spherical harmonics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Harmonics {
    /// The colours that multiply 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y² of the unit normal.
    pub terms: [Vec3; 9],
}

macro_rules! polynomials {
    ($normal:expr) => {{
        let (x, y, z) = ($normal.x, $normal.y, $normal.z);
        [y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y]
    }};
}

impl Harmonics {
    /// The light on a surface with this unit normal. It is never negative.
    pub fn light(&self, normal: Vec3) -> Vec3 {
        let terms = self.terms[1..].iter().zip(polynomials!(normal));
        terms.fold(self.terms[0], |sum, (term, share)| sum + term * share).max(Vec3::ZERO)
    }

    /// [`light`](Self::light) for each fragment.
    #[inline(never)]
    pub(super) fn lights(&self, normal: &Vec3s) -> Vec3s {
        let terms = self.terms[1..].iter().zip(polynomials!(normal));
        terms.fold(Vec3s::from(self.terms[0]), |sum, (&term, share)| sum + term * share).max(0.0)
    }

    /// Adds light from one direction, which gives `strength` on a surface that faces it.
    pub fn add_beam(&mut self, towards: Vec3, strength: Vec3) {
        let shares = [1.0].into_iter().chain(polynomials!(towards));
        for (at, share) in shares.enumerate() {
            self.terms[at] += strength * (share * (TAKEN[at] * SCALES[at] * SCALES[at]));
        }
    }

    pub fn add_even(&mut self, light: Vec3) {
        self.terms[0] += light;
    }

    pub fn add_scaled(&mut self, other: &Self, scale: f32) {
        self.terms.iter_mut().zip(other.terms).for_each(|(term, other)| *term += other * scale);
    }
}

/// The light at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// Where it is in the world.
    pub position: Vec3,
    /// `None` if it is invalid: in a wall, or behind one.
    pub light: Option<Harmonics>,
}

impl Probe {
    /// A probe from its fields.
    pub fn new(position: Vec3, light: Option<Harmonics>) -> Self {
        Self { position, light }
    }
}

/// The probes of a level. Collect them from an iterator, or get them from a
/// [`Prober`](crate::Prober).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probes(Vec<Probe>);

impl Probes {
    /// All of them, in the order that they were placed.
    pub fn all(&self) -> &[Probe] {
        &self.0
    }

    /// The light at a place, from the eight nearest valid probes; `None` if none is valid.
    ///
    /// A probe's share fades to nothing at the distance of the ninth, so the light does not jump
    /// as the place moves.
    pub fn at(&self, place: Vec3) -> Option<Harmonics> {
        let mut near: Vec<(f64, &Harmonics)> = Vec::with_capacity(NEAREST + 2);
        for Probe { position, light } in &self.0 {
            let distance = position.as_dvec3().distance(place.as_dvec3()).max(1e-30);
            if let (Some(light), at @ 0..=NEAREST) =
                (light, near.partition_point(|it| it.0 <= distance))
            {
                near.insert(at, (distance, light));
                near.truncate(NEAREST + 1);
            }
        }
        // A little beyond, or probes that are all equally far would have no share at all.
        let reach = near.get(NEAREST).map_or(f64::INFINITY, |ninth| ninth.0 * 1.001);
        let share = |distance: f64| (1.0 / distance - 1.0 / reach) * (1.0 / distance - 1.0 / reach);
        let (total, mut sum) =
            (near.iter().map(|it| share(it.0)).sum::<f64>(), Harmonics::default());
        near.iter()
            .for_each(|&(distance, light)| sum.add_scaled(light, (share(distance) / total) as f32));
        (total > 0.0).then_some(sum)
    }
}

impl FromIterator<Probe> for Probes {
    fn from_iter<T: IntoIterator<Item = Probe>>(probes: T) -> Self {
        Self(probes.into_iter().collect())
    }
}
