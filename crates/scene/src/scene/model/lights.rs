//! A model's own lights, or some that show it.

use std::f64::consts::PI;

use glam::Vec3;
use rayon::prelude::*;

use super::camera::{Shot, sphere};
use super::survey::Survey;
use super::tidy;
use crate::assets::{Lamp, Model, Names};
use crate::scene::Writer;

/// The grey of Blender's default world.
pub const WORLD: f32 = 0.05;

/// What Blender's exporter multiplies watts by.
const LUMENS_PER_WATT: f64 = 683.0;

/// A lamp with no range reaches this many times as far as its light typically goes.
const REACH: f64 = 3.0;

/// How a lamp's inverse square is followed by a straight line.
struct Fit {
    radius: f64,
    /// The distance at which the two agree.
    distance: f64,
}

pub fn write_lighting(out: &mut Writer, model: &Model) {
    let sky = if model.lamps.is_empty() { 0.3 } else { WORLD };
    out.table(&["lighting"]).key("ambient", Vec3::splat(0.1)).key("sky", Vec3::splat(sky));
}

pub fn write_nodes(out: &mut Writer, model: &Model, shot: &Shot) {
    if model.lamps.is_empty() {
        return write_stand_ins(out, model, shot);
    }
    let survey = Survey::new(model, sphere(model.bounds()).1);
    let fit = |lamp: &Lamp| (!lamp.is_sun).then(|| Fit::new(lamp, &survey));
    let fits: Vec<_> = model.lamps.par_iter().map(fit).collect();
    let lamps = || model.lamps.iter().zip(&fits);
    let brightest =
        lamps().map(|(lamp, fit)| level(lamp, fit) * f64::from(lamp.color.max_element()));
    let exposure = exposure(brightest.fold(0.0, f64::max), model.from_blender);
    for (lamp, fit) in lamps() {
        let left = fit.as_ref().map_or(1.0, |fit| 1.0 - fit.distance / fit.radius);
        out.node(&lamp.name).key("position", lamp.world.w_axis.truncate().as_vec3());
        out.key_unless("light.color", lamp.color, Vec3::ONE);
        out.key("light.brightness", short(level(lamp, fit) * exposure / left));
        out.key_if("light.radius", fit.as_ref().map(|fit| short(fit.radius)));
        out.key_unless("light.sun", lamp.is_sun, false);
        if lamp.is_sun || lamp.cone.is_some() {
            out.key("light.direction", tidy(-lamp.world.z_axis.truncate().normalize(), 1e-6));
        }
        out.key_if("light.cone", lamp.cone.map(|cone| cone.map(|angle| short(angle.to_degrees()))));
    }
}

impl Fit {
    fn new(lamp: &Lamp, survey: &Survey) -> Self {
        let typical = survey.typical_distance(lamp);
        let radius = lamp.range.unwrap_or(REACH * typical).min(1e18);
        Self { radius, distance: typical.min(radius / 2.0) }
    }
}

/// How bright a white surface that faces the lamp typically is, in the file's units.
fn level(lamp: &Lamp, fit: &Option<Fit>) -> f64 {
    lamp.intensity / PI / fit.as_ref().map_or(1.0, |fit| fit.distance * fit.distance)
}

/// glTF has no exposure. Blender's is known, though its exporter only sometimes converts watts.
/// Other files are dimmed until their `brightest` light just gives white.
fn exposure(brightest: f64, from_blender: bool) -> f64 {
    match from_blender {
        true if brightest > 10.0 => LUMENS_PER_WATT.recip().min(4.0 / brightest),
        true => brightest.recip().min(0.5) * 2.0,
        false => brightest.recip().min(1.0),
    }
}

/// A key and a fill light, and a lamp if the model is a room, which no sun reaches in a bake.
fn write_stand_ins(out: &mut Writer, model: &Model, shot: &Shot) {
    let mut names = Names::default();
    model.pieces.iter().for_each(|piece| _ = names.unique(&piece.name));
    let right = shot.forward.cross(shot.up).normalize();
    let suns = [
        ("key_light", 0.75, shot.forward + right * 0.8 - shot.up * 0.7),
        ("fill_light", 0.15, shot.forward * 0.5 - right + shot.up * 0.3),
    ];
    let (bounds, (centre, radius)) = (model.bounds(), sphere(model.bounds()));
    let (survey, high) =
        (Survey::new(model, radius), centre.with_y(centre.y.midpoint(bounds.max.y.into())));
    let indoors = [high.midpoint(centre), centre, shot.position]
        .into_iter()
        .find(|&place| survey.surrounds(place));
    // Without a bake, the suns shine through the walls and add to the lamp.
    let share = if indoors.is_some() { 0.6 } else { 1.0 };
    for (name, brightness, direction) in suns {
        out.node(&names.unique(name)).key("light.brightness", short(brightness * share));
        out.key("light.sun", true).key("light.direction", tidy(direction.normalize(), 0.005));
    }
    if let Some(place) = indoors {
        out.node(&names.unique("room_light")).key("position", place.as_vec3());
        out.key("light.brightness", 0.5).key("light.radius", short(2.0 * radius));
    }
}

/// To four figures.
fn short(number: f64) -> f32 {
    format!("{number:.3e}").parse().unwrap_or_default()
}
