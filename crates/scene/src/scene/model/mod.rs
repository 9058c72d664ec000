//! A model file as a scene. It is put into the words of a scene file, so that drawing it, changing
//! it with a setting, importing it and placing it in another scene all mean the same by it.

mod camera;
mod lights;
mod materials;
mod placed;
mod survey;

use std::collections::BTreeSet;
use std::path::Path;

use glam::{DAffine3, DMat3, DMat4, DVec3, Vec3};

use super::Writer;
use crate::assets::{Alpha, Model, Piece};
use crate::{limits, world_matrix};
use camera::Shot;
pub(super) use placed::{BakedPart, Placed};

/// Where a model's scene finds its meshes and images.
#[derive(Clone, Copy)]
pub(crate) enum Home<'a> {
    /// In the model's file.
    Within(&'a Path),
    /// In files of their own.
    Apart,
}

impl Home<'_> {
    /// Where an imported mesh is, from the scene.
    pub fn mesh_file(name: &str) -> String {
        format!("meshes/{name}.glb")
    }

    /// Where an imported image is, from the scene.
    pub fn image_file(name: &str, is_float: bool) -> String {
        format!("textures/{name}.{}", if is_float { "exr" } else { "png" })
    }

    fn write(self, out: &mut Writer, part: &str, file: &str) {
        match self {
            Self::Within(path) => {
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                out.key("file", &*file).key("part", part)
            }
            Self::Apart => out.key("file", file),
        };
    }
}

/// The whole scene: camera, light and all.
pub(crate) fn scene_of_model(model: &Model, home: Home) -> String {
    let mut out = Writer::new("Made from a model. Its colours are in linear light.");
    let shots = Shot::all(model);
    out.table(&["output"]).key("size", shots[0].size).key("format", "rgba8_srgb");
    out.key("clear", Vec3::splat(lights::WORLD));
    shots[0].write(out.table(&["camera"]));
    lights::write_lighting(&mut out, model);
    write_pieces(&mut out, model, home, true, Some(shots[0].position));
    lights::write_nodes(&mut out, model, &shots[0]);
    for shot in shots.iter().filter(|_| shots.len() > 1).take(limits::VARIANTS) {
        shot.write(out.table(&["variants", &shot.name, "camera"]));
        out.table(&["variants", &shot.name, "output"]).key("size", shot.size);
    }
    out.finish()
}

/// The pieces and all that they use. Those that blend come last, the farthest from `eye` first.
fn write_pieces(out: &mut Writer, model: &Model, home: Home, is_linear: bool, eye: Option<DVec3>) {
    let fallback = materials::write(out, model, home, is_linear);
    for mesh in model.pieces.iter().map(|piece| piece.mesh).collect::<BTreeSet<_>>() {
        let name = &model.meshes[mesh].0;
        home.write(out.table(&["meshes", name]), name, &Home::mesh_file(name));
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
    for piece in opaque.into_iter().chain(blended) {
        out.node(&piece.name).key("mesh", &model.meshes[piece.mesh].0);
        out.key("material", piece.material.map_or(&fallback, |at| &model.materials[at].name));
        write_place(out, piece.world);
    }
}

/// As a position, rotation and scale if those can say it, else as a matrix.
fn write_place(out: &mut Writer, world: DMat4) {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_mat4(world);
    let lengths = DVec3::new(x_axis.length(), y_axis.length(), z_axis.length());
    let [x, y, z] = [x_axis, y_axis, z_axis].map(DVec3::normalize_or_zero);
    let level = x.truncate().length();
    let (about_x, about_z) = match level > 1e-6 {
        true => (libm::atan2(y.z, z.z), libm::atan2(x.y, x.x)),
        false => (libm::atan2(-z.y, y.y), 0.0),
    };
    let angles = DVec3::new(about_x, libm::atan2(-x.z, level), about_z).map(f64::to_degrees);
    let (position, rotation, scale) = (
        world.w_axis.truncate().as_vec3(),
        tidy(angles, 3e-5),
        tidy(lengths, lengths.min_element() * 3e-7),
    );
    let rebuilt = world_matrix(position, rotation, scale).as_dmat4();
    let is_close = |axis| rebuilt.col(axis).abs_diff_eq(world.col(axis), lengths[axis] * 2e-6);
    if (0..3).all(is_close) {
        out.key_unless("position", position, Vec3::ZERO);
        out.key_unless("rotation", rotation, Vec3::ZERO).key_unless("scale", scale, Vec3::ONE);
    } else {
        out.key("matrix", world.as_mat4().to_cols_array());
    }
}

/// Takes a number that is within `slack` of a hundredth to be that hundredth.
fn tidy(numbers: DVec3, slack: f64) -> Vec3 {
    let rounded = (numbers * 100.0).round() / 100.0;
    DVec3::select((rounded - numbers).abs().cmple(DVec3::splat(slack)), rounded, numbers).as_vec3()
}
