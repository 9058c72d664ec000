//! The mistakes that `verify` tries on a scene, beside those that it tries on any frame.

use std::borrow::Borrow;

use glam::{UVec2, Vec2};
use goldraster_base::{Image, Result, limits, printable};
use goldraster_core::device::Bug;
use goldraster_core::{Device, DeviceOptions, Filter, Sampler, Wrap};
use goldraster_judge::{Redraw, Suspect, offsets};

use super::mistake::Mistake;
use crate::scene::canvas::OUTPUT;
use crate::scene::material::TextureId;
use crate::scene::{Scene, Targets};

/// Draws a scene again and again in the same memory.
pub fn redraw<'a>(scene: impl Borrow<Scene> + Send + 'a) -> Redraw<'a> {
    let mut targets = Targets::new();
    Box::new(move |device| {
        let scene = scene.borrow();
        device.run(|| scene.render_on(&mut targets))
    })
}

/// Of suspects that fit equally well, the earlier one is named.
pub fn all<'a>(scene: &'a Scene, blamed: &[usize]) -> Vec<Suspect<'a>> {
    let mut lineup = Lineup { scene, suspects: Vec::new() };
    lineup.add_states();
    lineup.add_last_pass_offsets();
    for samples in [1, 2, 4, 8] {
        let message = format!("the output's multisampling has {samples} samples a pixel");
        lineup.add("multisampling", message, Mistake::Samples(samples));
    }
    lineup.add_textures();
    lineup.add_lights();
    lineup.add_nodes(blamed);
    lineup.suspects
}

struct Lineup<'a> {
    scene: &'a Scene,
    suspects: Vec<Suspect<'a>>,
}

impl Lineup<'_> {
    fn add(&mut self, cause: &'static str, message: impl Into<String>, mistake: Mistake) {
        let scene = self.scene;
        self.suspects
            .push(Suspect::new(cause, message).frame(move || redraw(mistake.made_in(scene))));
    }

    fn add_states(&mut self) {
        for (what, textures, targets) in [
            ("sRGB is ignored in textures and targets", Some(false), Some(false)),
            ("textures and targets are taken as sRGB", Some(true), Some(true)),
            ("textures are not decoded from sRGB", Some(false), None),
            ("textures are decoded from sRGB", Some(true), None),
            ("targets are not encoded as sRGB", None, Some(false)),
            ("targets are encoded as sRGB", None, Some(true)),
        ] {
            self.add("gamma", format!("gamma: {what}"), Mistake::Srgb { textures, targets });
        }
        let premultiplied = "blending takes straight colours for premultiplied alpha";
        self.add("premultiplied_alpha", premultiplied, Mistake::PremultipliedBlend);
        self.add("alpha_blend", "alpha is blended with the colour's factors", Mistake::SharedBlend);
        self.add("green_flipped", "the normal map's green is flipped", Mistake::GreenFlipped);
        self.add("culling", "the wrong side is culled", Mistake::OtherSideCulled);
        self.add("depth_test", "the depth test is off", Mistake::NoDepthTest);
    }

    fn add_last_pass_offsets(&mut self) {
        let scene = self.scene;
        let has_surfaces = scene.canvases.len() > 1;
        for (shift, by) in offsets(0.5).filter(|_| has_surfaces) {
            let message = format!("the last pass is drawn half a pixel off, {by}");
            let suspect = Suspect::new("half_pixel", message).bug(Bug::VerticesOff(shift));
            self.suspects
                .push(suspect.frame(|| Box::new(|device| with_sound_surfaces(scene, device))));
        }
    }

    fn add_textures(&mut self) {
        let scene = self.scene;
        for NamedTexture { id, name, sampler: own, size } in textures(scene).take(limits::SUSPECTS)
        {
            for off in [Vec2::splat(0.5), Vec2::splat(-0.5)] {
                let message = format!("{name} is read half a texel off, by ({}, {})", off.x, off.y);
                self.suspects
                    .push(Suspect::new("half_texel", message).bug(Bug::TexelsOff(Some(size), off)));
            }
            let filters = [Filter::Nearest, Filter::Linear, Filter::Trilinear];
            let filters = filters.map(|it| ("filter", format!("{it:?}"), own.filter(it)));
            let wraps = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];
            let wraps = wraps.map(|it| ("wrap", format!("{it:?}"), own.wrap(it)));
            for (key, value, sampler) in filters.into_iter().chain(wraps) {
                if sampler != own {
                    let message = format!("the wrong {key}: {name} has `{}`", value.to_lowercase());
                    self.add(key, message, Mistake::Sampler(id, sampler));
                }
            }
        }
    }

    fn add_lights(&mut self) {
        let scene = self.scene;
        let nodes = scene.level.nodes().iter().enumerate();
        let shining = nodes.filter(|(_, node)| node.shining().is_some());
        for (light, (node, _)) in shining.enumerate().take(limits::SUSPECTS) {
            let message = format!("the light of {} is missing", scene.label(node));
            self.add("missing_light", message, Mistake::NoLight(light));
        }
        if scene.lighting.lights.is_empty() {
            return;
        }
        for factor in [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.1, 1.25, 2.0] {
            let scaled = |what| format!("{what} is multiplied by about {factor}");
            self.add("light_radius", scaled("each light's radius"), Mistake::Radius(factor));
            self.add("shininess", scaled("highlights' shininess"), Mistake::Shininess(factor));
        }
    }

    /// Nodes on surfaces, or behind glass, are not among those `blamed`.
    fn add_nodes(&mut self, blamed: &[usize]) {
        let scene = self.scene;
        let is_drawn =
            |&node: &usize| scene.nodes[node].visible && scene.nodes[node].mesh.is_some();
        let others = (0..scene.nodes.len()).filter(is_drawn).filter(|node| !blamed.contains(node));
        for node in blamed.iter().copied().chain(others).take(limits::SUSPECTS) {
            self.add(
                "missing_node",
                format!("{} is missing", scene.label(node)),
                Mistake::NoNode(node),
            );
        }
    }
}

/// Draws a scene, and leaves the device's bug to its last pass.
fn with_sound_surfaces(scene: &Scene, device: &Device) -> Result<Image> {
    let sound = Device::new(DeviceOptions { bug: None, ..device.options() })?;
    let mut targets = Targets::new();
    let stage = sound.run(|| scene.stage(&mut targets))?;
    device.run(|| stage.picture(&mut targets, !scene.keeps_alpha()))
}

/// A surface or a texture.
struct NamedTexture {
    id: TextureId,
    /// Words that tell the user which it is.
    name: String,
    sampler: Sampler,
    size: UVec2,
}

fn textures(scene: &Scene) -> impl Iterator<Item = NamedTexture> {
    let canvases = scene.canvases.iter().enumerate().skip(OUTPUT + 1);
    let surfaces = canvases.map(|(index, canvas)| NamedTexture {
        id: TextureId::Surface(index),
        name: format!("surface `{}`", printable(&canvas.name)),
        sampler: canvas.sampler,
        size: canvas.size(scene.output_size),
    });
    surfaces.chain(scene.assets.textures.iter().enumerate().map(|(index, texture)| {
        let size = texture.size();
        let name =
            use_of(scene, index).unwrap_or_else(|| format!("a {}x{} texture", size.x, size.y));
        NamedTexture { id: TextureId::Image(index), name, sampler: texture.sampler(), size }
    }))
}

/// What the first named material that has a texture uses it for.
fn use_of(scene: &Scene, texture: usize) -> Option<String> {
    let is_it = |id| matches!(id, Some(TextureId::Image(other)) if other == texture);
    scene.materials.iter().find_map(|material| {
        let keys = [("texture", material.texture), ("normal map", material.maps.normal)];
        let (key, _) = keys.into_iter().find(|&(_, id)| is_it(id))?;
        Some(format!("the {key} of material `{}`", printable(material.name.as_ref()?)))
    })
}
