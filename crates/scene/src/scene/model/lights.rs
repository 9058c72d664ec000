//! A model's own lights, or some that show it.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::camera::{Viewpoint, sphere};
use super::numbers::{plain, short, tidy};
use super::survey::Survey;
use crate::assets::{Model, ModelLight, Names};
use crate::description::{Light, Lighting, Node};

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

pub fn lighting(model: &Model) -> Lighting {
    let sky = if model.lamps.is_empty() { 0.3 } else { WORLD };
    Lighting { ambient: Some([0.1; 3].into()), sky: Some([sky; 3].into()), ..Lighting::default() }
}

pub fn nodes(model: &Model, viewpoint: &Viewpoint) -> Vec<Node> {
    if model.lamps.is_empty() {
        return stand_ins(model, viewpoint);
    }
    let survey = Survey::new(model, sphere(model.bounds()).1);
    let fit = |lamp: &ModelLight| (!lamp.is_sun).then(|| Fit::new(lamp, &survey));
    let fits: Vec<_> = model.lamps.par_iter().map(fit).collect();
    let lamps = || model.lamps.iter().zip(&fits);
    let brightest =
        lamps().map(|(lamp, fit)| level(lamp, fit) * f64::from(lamp.color.max_element()));
    let exposure = exposure(brightest.fold(0.0, f64::max), model.from_blender);
    let lamp_node = |(lamp, fit): (&ModelLight, &Option<Fit>)| {
        let left = fit.as_ref().map_or(1.0, |fit| 1.0 - fit.distance / fit.radius);
        let direction = || tidy(-lamp.world.z_axis.truncate().normalize(), 1e-6);
        let light = Light {
            color: (lamp.color != Vec3::ONE).then(|| lamp.color.into()),
            brightness: Some(short(level(lamp, fit) * exposure / left)),
            radius: fit.as_ref().map(|fit| short(fit.radius)),
            sun: lamp.is_sun.then_some(true),
            direction: (lamp.is_sun || lamp.cone.is_some()).then(direction),
            cone: lamp.cone.map(|cone| cone.map(|angle| short(angle.to_degrees()))),
            ..Light::default()
        };
        node(lamp.name.clone(), Some(lamp.world.w_axis.truncate()), light)
    };
    lamps().map(lamp_node).collect()
}

fn node(name: String, position: Option<DVec3>, light: Light) -> Node {
    Node { name: Some(name), position: position.map(plain), light: Some(light), ..Node::default() }
}

impl Fit {
    fn new(lamp: &ModelLight, survey: &Survey) -> Self {
        let typical = survey.typical_distance(lamp);
        let radius = lamp.range.unwrap_or(REACH * typical).min(1e18);
        Self { radius, distance: typical.min(radius / 2.0) }
    }
}

/// How bright a white surface that faces the lamp typically is, in the file's units.
fn level(lamp: &ModelLight, fit: &Option<Fit>) -> f64 {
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
fn stand_ins(model: &Model, viewpoint: &Viewpoint) -> Vec<Node> {
    let mut names = Names::default();
    model.pieces.iter().for_each(|piece| _ = names.unique(&piece.name));
    let right = viewpoint.forward.cross(viewpoint.up).normalize();
    let suns = [
        ("key_light", 0.75, viewpoint.forward + right * 0.8 - viewpoint.up * 0.7),
        ("fill_light", 0.15, viewpoint.forward * 0.5 - right + viewpoint.up * 0.3),
    ];
    let bounds = model.bounds();
    let (centre, radius) = sphere(bounds);
    let survey = Survey::new(model, radius);
    let high = centre.with_y(centre.y.midpoint(bounds.max.y.into()));
    let indoors = [high.midpoint(centre), centre, viewpoint.position]
        .into_iter()
        .find(|&place| survey.surrounds(place));
    // Without a bake, the suns shine through the walls and add to the lamp.
    let share = if indoors.is_some() { 0.6 } else { 1.0 };
    let mut nodes = Vec::new();
    for (name, brightness, direction) in suns {
        let sun = Light {
            brightness: Some(short(brightness * share)),
            sun: Some(true),
            direction: Some(tidy(direction.normalize(), 0.005)),
            ..Light::default()
        };
        nodes.push(node(names.unique(name), None, sun));
    }
    let lamp =
        Light { brightness: Some(0.5), radius: Some(short(2.0 * radius)), ..Light::default() };
    nodes.extend(indoors.map(|place| node(names.unique("room_light"), Some(place), lamp)));
    nodes
}
