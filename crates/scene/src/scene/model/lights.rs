//! A model's own lights, or some that show it.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use goldraster_base::Error;
use rayon::prelude::*;

use super::camera::{Viewpoint, sphere};
use super::numbers::{plain, short, tidy};
use super::survey::Survey;
use crate::Falloff;
use crate::assets::{LampUnits, Model, ModelLight, Names};
use crate::description::{Light, Lighting, Node};

/// The grey of Blender's default world.
pub const WORLD: f32 = 0.05;

/// The names of the lights that are made up for a model that has none.
pub const STAND_INS: [&str; 3] = ["key_light", "fill_light", "room_light"];

/// What Blender's exporter multiplies watts by.
const LUMENS_PER_WATT: f64 = 683.0;

/// What a white surface gets from lamps that are too dim to have been meant so.
const DIM: f64 = 0.004;

pub fn lighting(model: &Model) -> Lighting {
    let sky = if model.lamps.is_empty() { 0.3 } else { WORLD };
    let is_blenders = !model.lamps.is_empty() && model.lamp_units != LampUnits::Photometric;
    let ambient = if is_blenders { WORLD } else { 0.1 };
    Lighting {
        ambient: Some([ambient; 3].into()),
        sky: Some([sky; 3].into()),
        ..Lighting::default()
    }
}

pub fn nodes(model: &Model, viewpoint: &Viewpoint, warnings: &mut Vec<Error>) -> Vec<Node> {
    if model.lamps.is_empty() {
        return stand_ins(model, viewpoint);
    }
    let brightest = brightest(model);
    // glTF has no exposure. Blender's is known, and other files are dimmed to just give white.
    let exposure = match model.lamp_units {
        LampUnits::Photometric => brightest.recip().min(1.0),
        LampUnits::BlenderLumens | LampUnits::BlenderWatts => 1.0,
    };
    if model.lamp_units == LampUnits::BlenderLumens && 0.0 < brightest && brightest < DIM {
        warnings.push(Error::new("its lamps give next to no light").help(
            "if they are brighter in Blender, export it again with the lighting mode Standard",
        ));
    }
    let lamp_node = |lamp: &ModelLight| {
        let direction = || tidy(-lamp.world.z_axis.truncate().normalize(), 1e-6);
        let light = Light {
            color: (lamp.color != Vec3::ONE).then(|| lamp.color.into()),
            brightness: Some(short(brightness(lamp, model.lamp_units) * exposure)),
            radius: lamp.range.filter(|_| !lamp.is_sun).map(|it| short(it.clamp(1e-18, 1e18))),
            falloff: (!lamp.is_sun).then_some(Falloff::InverseSquare),
            sun: lamp.is_sun.then_some(true),
            direction: (lamp.is_sun || lamp.cone.is_some()).then(direction),
            cone: lamp.cone.map(|cone| cone.map(|angle| short(angle.to_degrees()))),
            ..Light::default()
        };
        node(lamp.name.clone(), Some(lamp.world.w_axis.truncate()), light)
    };
    model.lamps.iter().map(lamp_node).collect()
}

fn node(name: String, position: Option<DVec3>, light: Light) -> Node {
    Node { name: Some(name), position: position.map(plain), light: Some(light), ..Node::default() }
}

/// How bright a white surface is that faces the lamp from one unit away.
fn brightness(lamp: &ModelLight, units: LampUnits) -> f64 {
    let irradiance = match units {
        LampUnits::BlenderLumens => lamp.intensity / LUMENS_PER_WATT,
        LampUnits::BlenderWatts if !lamp.is_sun => lamp.intensity / (4.0 * PI),
        LampUnits::BlenderWatts | LampUnits::Photometric => lamp.intensity,
    };
    irradiance / PI
}

/// The same for the brightest lamp, at the distance that its light typically goes.
fn brightest(model: &Model) -> f64 {
    let survey = Survey::new(model, sphere(model.bounds()).1);
    let level = |lamp: &ModelLight| {
        let most = lamp.range.map_or(f64::MAX, |range| range / 2.0);
        let distance = if lamp.is_sun { 1.0 } else { survey.typical_distance(lamp).min(most) };
        let color = f64::from(lamp.color.max_element());
        brightness(lamp, model.lamp_units) / (distance * distance) * color
    };
    model.lamps.par_iter().map(level).reduce(|| 0.0, f64::max)
}

/// A key and a fill light, and a lamp if the model is a room, which no sun reaches in a bake.
fn stand_ins(model: &Model, viewpoint: &Viewpoint) -> Vec<Node> {
    let mut names = Names::default();
    model.pieces.iter().for_each(|piece| _ = names.unique(&piece.name));
    let right = viewpoint.forward.cross(viewpoint.up).normalize();
    let [key, fill, room] = STAND_INS;
    let suns = [
        (key, 0.75, viewpoint.forward + right * 0.8 - viewpoint.up * 0.7),
        (fill, 0.15, viewpoint.forward * 0.5 - right + viewpoint.up * 0.3),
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
    nodes.extend(indoors.map(|place| node(names.unique(room), Some(place), lamp)));
    nodes
}
