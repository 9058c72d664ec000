//! A model file as a scene. It is put into a description, so that drawing it, changing
//! it with a setting, importing it and placing it in another scene all mean the same by it.

mod camera;
mod home;
mod lights;
mod materials;
mod numbers;
mod survey;

use std::collections::BTreeSet;
use std::path::Path;

use glam::{DAffine3, DMat3, DMat4, DVec3};
use goldraster_base::{Error, Result, limits};
use goldraster_core::Format;

use crate::assets::{Alpha, Model, Piece};
use crate::description::{Description, Mesh, Node, Output, Table, Value};
use crate::geometry::world_matrix;
use camera::Viewpoint;
pub(crate) use home::Home;
pub(super) use lights::STAND_INS;
use numbers::{plain, shorten, tidy};

/// A model file, and the whole scene that shows it: camera, light and all.
pub(crate) fn open_model(path: &Path, home: Home) -> Result<(Model, Description)> {
    let mut model = Model::open(path)?;
    let mut warnings = Vec::new();
    let scene = describe_model(&model, home, &mut warnings);
    model.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(path)));
    Ok((model, scene))
}

fn describe_model(model: &Model, home: Home, warnings: &mut Vec<Error>) -> Description {
    let viewpoints = Viewpoint::all(model);
    let first = &viewpoints[0];
    let mut scene = pieces(model, home, true, Some(first.position));
    let mut comment = String::from("Made from a model. Its colours are in linear light.");
    if model.origin != DVec3::ZERO {
        comment += &format!("\nThe origin is the model's point {}.", model.origin);
    }
    scene.comment = Some(comment);
    scene.output.size = Some(first.size);
    scene.output.target.format = Some(Format::Rgba8Srgb);
    scene.output.target.clear = Some([lights::WORLD; 3].into());
    scene.camera = Some(first.camera());
    scene.lighting = lights::lighting(model);
    scene.nodes.extend(lights::nodes(model, first, warnings));
    if viewpoints.len() > 1 {
        let variants = viewpoints.iter().take(limits::VARIANTS);
        scene.variants = variants.map(|it| (it.name.clone(), variant(it))).collect();
    }
    scene
}

/// Only the pieces of the model in the file `path`.
pub(super) fn describe_pieces(model: &Model, path: &Path, is_linear: bool) -> Description {
    pieces(model, Home::Within(path), is_linear, None)
}

fn variant(viewpoint: &Viewpoint) -> Table {
    let output = Output { size: Some(viewpoint.size), ..Output::default() };
    let changes = Description { output, camera: Some(viewpoint.camera()), ..Default::default() };
    let mut changes = Table::try_from(changes).unwrap_or_default();
    changes.iter_mut().for_each(|(_, value): (_, &mut Value)| shorten(value));
    changes
}

/// The pieces and all that they use. Those that blend come last, the farthest from `eye` first.
fn pieces(model: &Model, home: Home, is_linear: bool, eye: Option<DVec3>) -> Description {
    let mut scene = Description::default();
    let fallback = materials::declare(&mut scene, model, home, is_linear);
    for mesh in model.pieces.iter().map(|piece| piece.mesh).collect::<BTreeSet<_>>() {
        let name = &model.meshes[mesh].0;
        let (file, part) = home.find(name, Home::mesh_file(name));
        scene.meshes.insert(name.clone(), Mesh::Model { file, part });
    }
    let blends =
        |piece: &&Piece| piece.material.is_some_and(|at| model.materials[at].alpha == Alpha::Blend);
    let (mut blended, opaque): (Vec<_>, Vec<_>) = model.pieces.iter().partition(blends);
    let distance = |piece: &Piece| {
        let bounds = model.meshes[piece.mesh].1.bounds();
        let centre = bounds.min.as_dvec3().midpoint(bounds.max.as_dvec3());
        eye.map_or(0.0, |eye| {
            DAffine3::from_mat4(piece.world).transform_point3(centre).distance(eye)
        })
    };
    blended.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    let is_unlit = |piece: &Piece| {
        piece.material.is_some_and(|at| model.materials[at].unlit)
            && model.meshes[piece.mesh].1.topology().has_faces()
    };
    let node = |piece: &Piece| Node {
        lightmap_scale: piece.lightmap_scale.or(is_unlit(piece).then_some(0.0)),
        name: Some(piece.name.clone()),
        mesh: Some(model.meshes[piece.mesh].0.clone()),
        material: Some(piece.material.map_or(&fallback, |at| &model.materials[at].name).clone()),
        ..placed(piece.world)
    };
    scene.nodes = opaque.into_iter().chain(blended).map(node).collect();
    scene
}

/// A node with a position, rotation and scale if those can say it, else with a matrix.
fn placed(world: DMat4) -> Node {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_mat4(world);
    let lengths = DVec3::new(x_axis.length(), y_axis.length(), z_axis.length());
    let [x, y, z] = [x_axis, y_axis, z_axis].map(DVec3::normalize_or_zero);
    let level = x.truncate().length();
    let (about_x, about_z) = match level > 1e-6 {
        true => (libm::atan2(y.z, z.z), libm::atan2(x.y, x.x)),
        false => (libm::atan2(-z.y, y.y), 0.0),
    };
    let angles = DVec3::new(about_x, libm::atan2(-x.z, level), about_z).map(f64::to_degrees);
    let position = plain(world.w_axis.truncate());
    let rotation = tidy(angles, 3e-5);
    let scale = tidy(lengths, lengths.min_element() * 3e-7);
    let rebuilt = world_matrix(position.into(), rotation.into(), scale.into()).as_dmat4();
    let is_close = |axis| rebuilt.col(axis).abs_diff_eq(world.col(axis), lengths[axis] * 2e-6);
    if !(0..3).all(is_close) {
        let matrix = world.as_mat4().to_cols_array().map(|number| number + 0.0);
        return Node { matrix: Some(matrix), ..Node::default() };
    }
    Node {
        position: (position != [0.0; 3]).then_some(position),
        rotation: (rotation != [0.0; 3]).then_some(rotation),
        scale: (scale != [1.0; 3]).then_some(scale),
        ..Node::default()
    }
}
