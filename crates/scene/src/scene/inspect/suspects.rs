//! The mistakes that `verify` tries on a scene, beside those that it tries on any frame.

use std::borrow::Borrow;

use glam::{UVec2, Vec2};
use goldraster_base::{Image, Result, limits, printable};
use goldraster_core::device::Bug;
use goldraster_core::{Device, DeviceOptions, Filter, Rect, Sampler, Wrap};
use goldraster_judge::{Redraw, Suspect, offsets};

use super::mistake::Mistake;
use super::windows::confine;
use crate::scene::render_target::OUTPUT;
use crate::scene::texture_id::TextureId;
use crate::scene::{Content, Targets, frame};

/// Draws a scene, or only some windows of its picture, again and again in the same memory.
pub fn redraw<'a>(
    content: impl Borrow<Content> + Send + 'a,
    windows: Option<&[Rect]>,
) -> Redraw<'a> {
    let windows = windows.map(<[_]>::to_vec);
    let mut targets = Targets::new();
    Box::new(move |device| draw(content.borrow(), [device; 2], windows.as_deref(), &mut targets))
}

/// Draws the earlier passes whole on one device, and the last pass on another.
fn draw(
    content: &Content,
    [earlier, last]: [&Device; 2],
    windows: Option<&[Rect]>,
    targets: &mut Targets,
) -> Result<Image> {
    let mut stage = earlier.run(|| frame::stage(content, targets))?;
    windows.into_iter().for_each(|windows| confine(&mut stage.list, windows));
    last.run(|| stage.picture(targets, !content.keeps_alpha()))
}

/// The mistake of leaving a node out.
pub fn missing_node(content: &Content, node: usize) -> Suspect<'_> {
    let message = format!("{} is missing", content.label(node));
    making(Suspect::new("missing_node", message), Mistake::NoNode(node), content)
}

fn making<'a>(suspect: Suspect<'a>, mistake: Mistake, content: &'a Content) -> Suspect<'a> {
    suspect.frame_in_windows(move |windows| redraw(mistake.made_in(content), windows))
}

/// Of suspects that fit equally well, the earlier one is named.
pub fn all<'a>(content: &'a Content, blamed: &[usize]) -> Vec<Suspect<'a>> {
    let mut lineup = Lineup { content, suspects: Vec::new() };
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
    content: &'a Content,
    suspects: Vec<Suspect<'a>>,
}

impl Lineup<'_> {
    fn add(&mut self, cause: &'static str, message: impl Into<String>, mistake: Mistake) {
        self.suspects.push(making(Suspect::new(cause, message), mistake, self.content));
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
        let content = self.content;
        let has_surfaces = content.render_targets.len() > 1;
        for (shift, by) in offsets(0.5).filter(|_| has_surfaces) {
            let message = format!("the last pass is drawn half a pixel off, {by}");
            let suspect = Suspect::new("half_pixel", message).bug(Bug::VerticesOff(shift));
            self.suspects.push(suspect.frame_in_windows(|it| with_sound_surfaces(content, it)));
        }
    }

    fn add_textures(&mut self) {
        let content = self.content;
        for NamedTexture { id, name, sampler: own, size } in
            textures(content).take(limits::SUSPECTS)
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
        let content = self.content;
        let nodes = content.level.nodes().iter().enumerate();
        let shining = nodes.filter(|(_, node)| node.shining().is_some());
        for (light, (node, _)) in shining.enumerate().take(limits::SUSPECTS) {
            let message = format!("the light of {} is missing", content.label(node));
            self.add("missing_light", message, Mistake::NoLight(light));
        }
        if content.lighting.lights.is_empty() {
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
        let content = self.content;
        let is_drawn =
            |&node: &usize| content.nodes[node].visible && content.nodes[node].mesh.is_some();
        let others =
            (0..content.nodes.len()).filter(is_drawn).filter(|node| !blamed.contains(node));
        for node in blamed.iter().copied().chain(others).take(limits::SUSPECTS) {
            self.suspects.push(missing_node(content, node));
        }
    }
}

/// Draws a scene, and leaves the device's bug to its last pass.
fn with_sound_surfaces<'a>(content: &'a Content, windows: Option<&[Rect]>) -> Redraw<'a> {
    let windows = windows.map(<[_]>::to_vec);
    Box::new(move |device| {
        let sound = Device::new(DeviceOptions { bug: None, ..device.options() })?;
        draw(content, [&sound, device], windows.as_deref(), &mut Targets::new())
    })
}

/// A surface or a texture.
struct NamedTexture {
    id: TextureId,
    /// Words that tell the user which it is.
    name: String,
    sampler: Sampler,
    size: UVec2,
}

fn textures(content: &Content) -> impl Iterator<Item = NamedTexture> {
    let render_targets = content.render_targets.iter().enumerate().skip(OUTPUT + 1);
    let surfaces = render_targets.map(|(index, render_target)| NamedTexture {
        id: TextureId::Surface(index),
        name: format!("surface `{}`", printable(&render_target.name)),
        sampler: render_target.sampler,
        size: render_target.size(content.output_size),
    });
    surfaces.chain(content.assets.textures.iter().enumerate().map(|(index, texture)| {
        let size = texture.size();
        let name =
            use_of(content, index).unwrap_or_else(|| format!("a {}x{} texture", size.x, size.y));
        NamedTexture { id: TextureId::Image(index), name, sampler: texture.sampler(), size }
    }))
}

/// What the first named material that has a texture uses it for.
fn use_of(content: &Content, texture: usize) -> Option<String> {
    let is_it = |id| matches!(id, Some(TextureId::Image(other)) if other == texture);
    content.materials.iter().find_map(|material| {
        let keys = [("texture", material.texture), ("normal map", material.maps.normal)];
        let (key, _) = keys.into_iter().find(|&(_, id)| is_it(id))?;
        Some(format!("the {key} of material `{}`", printable(material.name.as_ref()?)))
    })
}
