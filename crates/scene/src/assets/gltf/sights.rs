//! The cameras and lights of a glTF file.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DMat4, Vec3};
use goldraster_base::{Error, Result, limits};

use super::file::{File, item};
use super::schema::sights::{Camera, Kind};
use super::tree::NodeTree;
use crate::assets::model::{LampUnits, ModelCamera, ModelLight, Span};

impl File<'_> {
    pub(super) fn lamps(&self, tree: &NodeTree) -> Result<Vec<ModelLight>> {
        let lights = self.document.extensions.lights.as_ref().map_or(&[][..], |all| &all.lights);
        let mut lamps = Vec::new();
        for &node in &tree.shown {
            let Some(at) = &self.document.nodes[node].extensions.lights else { continue };
            let light = item(lights, at.light, "light")?;
            let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, PI);
            let cone = [light.spot.inner_cone_angle.clamp(0.0, outer), outer];
            lamps.push(ModelLight {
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
            let count = lamps.len();
            let most = limits::LIGHTS;
            return Err(Error::new(format!("it has {count} lights, and the limit is {most}")));
        }
        Ok(lamps)
    }

    /// Blender's exporter has converted watts since its version 3.4.
    pub(super) fn lamp_units(&self) -> LampUnits {
        let Some((_, rest)) = self.document.asset.generator.split_once("Blender") else {
            return LampUnits::Photometric;
        };
        let numbers = rest.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        let version: Vec<u32> = numbers.collect();
        match version[..] {
            [major, minor, ..] if (major, minor) < (3, 4) => LampUnits::BlenderWatts,
            _ => LampUnits::BlenderLumens,
        }
    }

    pub(super) fn views(
        &self,
        tree: &NodeTree,
        warnings: &mut Vec<Error>,
    ) -> Result<Vec<ModelCamera>> {
        let mut views = Vec::new();
        for &node in &tree.all {
            let Some(index) = self.document.nodes[node].camera else { continue };
            let name = self.name_of(node, "camera");
            let world = tree.worlds[node];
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
            let near = frustum.znear;
            let aspect = aspect.filter(|&aspect| aspect > 0.0);
            let far = frustum.zfar.filter(|&far| far > near && (far as f32).is_finite());
            views.push(ModelCamera { name, world, span, aspect, near, far });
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
