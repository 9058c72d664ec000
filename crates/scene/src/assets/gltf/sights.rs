//! The cameras and lights of a glTF file.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DMat4, Vec3};
use serde::Deserialize;

use super::tree::Tree;
use super::{File, item};
use crate::assets::model::{Lamp, Span, View};
use crate::{Error, Result, limits};

#[derive(Deserialize)]
pub struct Camera {
    perspective: Option<Frustum>,
    orthographic: Option<Frustum>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Frustum {
    aspect_ratio: Option<f64>,
    yfov: f64,
    xmag: f64,
    ymag: f64,
    znear: f64,
    zfar: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    lights: Vec<Light>,
}

#[derive(Default, Deserialize)]
pub struct LightAt {
    light: usize,
}

#[derive(Deserialize)]
struct Light {
    #[serde(rename = "type")]
    kind: Kind,
    color: Option<[f32; 3]>,
    intensity: Option<f64>,
    range: Option<f64>,
    #[serde(default)]
    spot: Spot,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Point,
    Spot,
    Directional,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spot {
    inner_cone_angle: f64,
    outer_cone_angle: Option<f64>,
}

impl File<'_> {
    pub(super) fn lamps(&self, tree: &Tree) -> Result<Vec<Lamp>> {
        let lights = self.document.extensions.lights.as_ref().map_or(&[][..], |all| &all.lights);
        let mut lamps = Vec::new();
        for &node in &tree.shown {
            let Some(at) = &self.document.nodes[node].extensions.lights else { continue };
            let light = item(lights, at.light, "light")?;
            let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, PI);
            let cone = [light.spot.inner_cone_angle.clamp(0.0, outer), outer];
            lamps.push(Lamp {
                name: self.name_of(node, "light"),
                world: tree.worlds[node],
                color: light.color.map_or(Vec3::ONE, Vec3::from),
                intensity: light.intensity.unwrap_or(1.0),
                is_sun: light.kind == Kind::Directional,
                range: light.range.filter(|&range| range > 0.0),
                cone: (light.kind == Kind::Spot).then_some(cone),
            });
        }
        lamps.retain(|lamp| can_aim(lamp.world));
        if lamps.len() > limits::LIGHTS {
            let (count, most) = (lamps.len(), limits::LIGHTS);
            return Err(Error::new(format!("it has {count} lights, and the limit is {most}")));
        }
        Ok(lamps)
    }

    pub(super) fn views(&self, tree: &Tree, warnings: &mut Vec<Error>) -> Result<Vec<View>> {
        let mut views = Vec::new();
        for &node in &tree.shown {
            let Some(index) = self.document.nodes[node].camera else { continue };
            let (name, world) = (self.name_of(node, "camera"), tree.worlds[node]);
            let (span, aspect, frustum) = match item(&self.document.cameras, index, "camera")? {
                Camera { perspective: Some(f), .. }
                    if can_aim(world) && (1e-4..179.9).contains(&f.yfov.to_degrees()) =>
                {
                    (Span::Radians(f.yfov), f.aspect_ratio, f)
                }
                Camera { orthographic: Some(f), .. }
                    if can_aim(world) && (f.ymag as f32).is_normal() =>
                {
                    (Span::Height(2.0 * f.ymag), Some((f.xmag / f.ymag).abs()), f)
                }
                _ => {
                    warnings.push(Error::new(format!(
                        "the camera `{name}` sees nothing, and is left out"
                    )));
                    continue;
                }
            };
            let (near, aspect) = (frustum.znear, aspect.filter(|&aspect| aspect > 0.0));
            let far = frustum.zfar.filter(|&far| far > near && (far as f32).is_finite());
            views.push(View { name, world, span, aspect, near, far });
        }
        Ok(views)
    }

    /// Blender hangs a camera or light on a child of its object, to turn it.
    fn name_of(&self, node: usize, default: &str) -> String {
        self.document.nodes[node]
            .name
            .as_deref()
            .unwrap_or(default)
            .trim_end_matches("_Orientation")
            .into()
    }
}

/// A node that is scaled to nothing has no direction. That is how files switch things off.
fn can_aim(world: DMat4) -> bool {
    world.as_mat4().is_finite() && world.determinant().is_normal()
}
