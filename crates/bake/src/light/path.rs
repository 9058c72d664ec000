//! What one view sees: each further view carries on from the last, and views that are aimed at
//! lights and emitters are their shadow tests.

use glam::Vec3;

use super::emitters::Emitters;
use crate::BakeOptions;
use crate::dice::Dice;
use crate::spread::Lobe;
use crate::views::{Eye, View};
use crate::world::World;
use crate::{Light, limits};
use goldraster_scene::scene::Sides;

/// A path surely goes on while it carries this share of the light, and then ever less often.
const WORTH_FOLLOWING: f32 = 0.4;

/// Only surfaces that give back more than they get can make a path carry this much.
const MOST_CARRIED: f32 = 1e6;

/// No sample counts for more, so that every mean stays finite.
const BRIGHTEST: f32 = 1e30;

pub(crate) struct Gatherer<'a> {
    pub(super) world: &'a World,
    pub(super) emitters: &'a Emitters,
    pub(super) options: &'a BakeOptions,
    pub eye: Eye<'a>,
}

pub(super) struct Seen {
    pub light: Vec3,
    /// Whether the first view showed the back of a triangle.
    pub is_back: bool,
    pub reached_sky: bool,
    pub bounces: u32,
}

impl Gatherer<'_> {
    /// The light in a view whose direction was picked with `density`. Of an emitter that it shows,
    /// it holds only the share that [`Self::emitted`] leaves.
    pub(super) fn follow(&mut self, mut view: View, mut density: f32, dice: &mut Dice) -> Seen {
        // One throw settles the path's whole length, so that lengths are stratified too.
        let (luck, mut survival) = (dice.throw().x, 1.0_f32);
        let (mut light, mut carried, mut is_back, mut bounces) = (Vec3::ZERO, Vec3::ONE, false, 0);
        while bounces < limits::BAKE_BOUNCES {
            let Some(sight) = self.eye.see(&view) else {
                light += carried / survival * self.world.sky;
                return Seen { light, is_back, reached_sky: true, bounces };
            };
            let triangle = &self.world.triangles[sight.triangle as usize];
            let (surface, slant) =
                (self.world.surface(triangle), triangle.normal.dot(view.direction));
            if slant > 0.0 && surface.sides != Sides::Leaf {
                is_back |= bounces == 0;
                if surface.sides == Sides::One {
                    break;
                }
            }
            bounces += 1;
            let normal = if slant > 0.0 { -triangle.normal } else { triangle.normal };
            let (origin, lobe) =
                (triangle.stand(sight.weights, normal), Lobe { normal, scatter: 1.0 });
            if surface.emission != Vec3::ZERO {
                let aimed =
                    self.emitters.density(surface, origin.distance(view.origin), slant.abs());
                let odds = aimed / density;
                light += carried * self.world.emission(triangle, sight.weights)
                    / (survival * (1.0 + odds * odds));
            }
            carried *= self.world.base(triangle, sight.weights).truncate();
            let strongest = carried.abs().max_element();
            if strongest == 0.0 || strongest > MOST_CARRIED {
                break;
            }
            let (_, emitted) = self.emitted(origin, |direction| lobe.density(direction), dice);
            light += carried * survival.recip() * (emitted + self.one_lamp(origin, normal, dice));
            survival = survival.min(strongest / WORTH_FOLLOWING);
            if survival <= luck {
                break;
            }
            let direction;
            (direction, density) = lobe.pick(dice.throw());
            view = View::along(origin, direction);
        }
        Seen { light, is_back, reached_sky: false, bounces }
    }

    /// Aims a view at an emitter, and gives its direction and its light. The light is weighted by
    /// the power heuristic against views that are picked with `density`.
    #[inline(always)]
    pub(super) fn emitted(
        &mut self,
        origin: Vec3,
        density: impl Fn(Vec3) -> f32,
        dice: &mut Dice,
    ) -> (Vec3, Vec3) {
        if self.emitters.is_empty() {
            return (Vec3::Z, Vec3::ZERO);
        }
        let (number, weights) = self.emitters.pick(dice.throw());
        let triangle = &self.world.triangles[number as usize];
        let surface = self.world.surface(triangle);
        let turns =
            surface.sides != Sides::One && triangle.normal.dot(origin - triangle.corners[0]) < 0.0;
        let normal = if turns { -triangle.normal } else { triangle.normal };
        let view = View::between(origin, triangle.stand(weights, normal));
        let (cosine, density) = (-normal.dot(view.direction), density(view.direction));
        let is_seen = (cosine > 0.0) & (density > 0.0)
            && !(surface.alpha_test.is_some() && self.world.is_cut_out(number, weights))
            && self.eye.is_clear(&view);
        if !is_seen {
            return (view.direction, Vec3::ZERO);
        }
        let odds = self.emitters.density(surface, view.reach, cosine) / density;
        (view.direction, self.world.emission(triangle, weights) * (odds + odds.recip()).recip())
    }

    /// The light of all lamps from one shadow test, for a lamp that is picked by what it would add.
    #[inline(always)]
    fn one_lamp(&mut self, origin: Vec3, normal: Vec3, dice: &mut Dice) -> Vec3 {
        if self.world.lights.is_empty() {
            return Vec3::ZERO;
        }
        let (mut throw, mut total, mut picked) = (dice.throw().x, 0.0, None);
        for (view, light) in
            self.world.lights.iter().filter_map(|lamp| facing(lamp, origin, normal))
        {
            let strength = light.abs().element_sum();
            total += strength;
            let chance = strength / total;
            if throw <= chance {
                (throw, picked) = (throw / chance, Some((view, light / strength)));
            } else {
                throw = (throw - chance) / (1.0 - chance);
            }
        }
        picked
            .filter(|(view, _)| self.eye.is_clear(view))
            .map_or(Vec3::ZERO, |(_, hue)| hue * total)
    }
}

/// The view from a point to a lamp that reaches it, and the lamp's strength there.
#[inline(always)]
pub(super) fn arriving(lamp: &Light, origin: Vec3) -> Option<(View, Vec3)> {
    let crate::Incidence { direction, distance, attenuation } = lamp.incidence(origin)?;
    Some((View { origin, direction, reach: distance * 0.9999 }, lamp.color * attenuation))
}

/// Like [`arriving`], with the light that a surface would get.
#[inline(always)]
pub(super) fn facing(lamp: &Light, origin: Vec3, normal: Vec3) -> Option<(View, Vec3)> {
    let (view, strength) = arriving(lamp, origin)?;
    let light = strength * view.direction.dot(normal).max(0.0);
    (light != Vec3::ZERO).then_some((view, light))
}

/// Absurd colours can overflow. NaN becomes black.
#[inline(always)]
pub(super) fn finite(light: Vec3) -> Vec3 {
    if light.is_nan() {
        Vec3::ZERO
    } else {
        light.clamp(Vec3::splat(-BRIGHTEST), Vec3::splat(BRIGHTEST))
    }
}
