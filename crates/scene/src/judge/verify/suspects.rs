//! The usual reasons why a program's picture is wrong.

use glam::{Vec2, vec2};

use super::retouch::Retouch;
use super::verification::Verification;
use crate::scene::Mistake;
use crate::{Filter, Image, Scene, Wrap, limits};
use goldraster_core::device::{Bug, GpuModel};

/// A mistake, made in the pipeline, in the scene, or on the finished picture.
#[derive(Default)]
pub(super) struct Suspect {
    pub cause: &'static str,
    pub message: String,
    pub variation: GpuModel,
    pub bug: Option<Bug>,
    /// Whether surfaces are spared the variation's shift of vertices.
    pub moves_only_output: bool,
    pub mistake: Option<Mistake>,
    pub retouches: Vec<Retouch>,
}

/// Of suspects that fit equally well, the earlier one is named.
pub(super) fn all(found: &Verification, scene: Option<&Scene>) -> Vec<Suspect> {
    let mut all = of_pictures();
    all.extend(of_offsets());
    all.extend(of_pipelines());
    all.extend(scene.into_iter().flat_map(|scene| of_scene(scene, found)));
    all.extend(of_brightness(found).into_iter().flatten());
    all
}

fn suspect(cause: &'static str, message: impl Into<String>) -> Suspect {
    Suspect { cause, message: message.into(), ..Suspect::default() }
}

impl Suspect {
    fn retouched(self, retouches: &[Retouch]) -> Self {
        Self { retouches: retouches.into(), ..self }
    }

    fn faulty(self, fault: Bug) -> Self {
        Self { bug: Some(fault), ..self }
    }

    fn mistaken(self, mistake: Mistake) -> Self {
        Self { mistake: Some(mistake), ..self }
    }
}

fn of_pictures() -> Vec<Suspect> {
    use Retouch::*;
    vec![
        suspect("upside_down", "the picture is upside down").retouched(&[FlipRows]),
        suspect("mirrored", "the picture is mirrored left to right").retouched(&[FlipColumns]),
        suspect("red_blue_swapped", "red and blue are swapped").retouched(&[SwapRedAndBlue]),
        suspect("upside_down", "the picture is upside down, and red and blue are swapped")
            .retouched(&[FlipRows, SwapRedAndBlue]),
        suspect("gamma", "gamma: the picture was encoded as sRGB once too often")
            .retouched(&[EncodeSrgb]),
        suspect("gamma", "gamma: the picture lacks an sRGB encoding, or was decoded")
            .retouched(&[DecodeSrgb]),
        suspect("premultiplied_alpha", "the picture was saved with premultiplied alpha")
            .retouched(&[Premultiply]),
        suspect("premultiplied_alpha", "the picture was divided by alpha, as if premultiplied")
            .retouched(&[Unpremultiply]),
        suspect("no_alpha", "the picture is opaque: it was saved without its alpha")
            .retouched(&[DropAlpha]),
    ]
}

fn of_offsets() -> impl Iterator<Item = Suspect> {
    let straight = [Vec2::X, Vec2::Y, Vec2::ONE, vec2(1.0, -1.0)];
    straight.into_iter().flat_map(|way| [way, -way]).flat_map(|way| {
        // Adding 0 turns -0 into 0.
        let by = |shift: Vec2| format!("by ({}, {})", shift.x + 0.0, shift.y + 0.0);
        let (half, none) = (way * 0.5, GpuModel::default());
        let moved = |cause, amount: &str, vertex_shift| Suspect {
            variation: GpuModel { vertex_shift, ..none },
            ..suspect(cause, format!("everything is drawn {amount} off, {}", by(vertex_shift)))
        };
        let texel = Suspect {
            variation: GpuModel { texel_shift: half, ..none },
            ..suspect("half_texel", format!("textures are read half a texel off, {}", by(half)))
        };
        [texel, moved("half_pixel", "half a pixel", half), moved("whole_pixel", "a pixel", way)]
    })
}

fn of_pipelines() -> [Suspect; 13] {
    use Bug::*;
    let filter = |how| suspect("filter", format!("the wrong filter: textures are read {how}"));
    let wrap = |how| suspect("wrap", format!("the wrong wrap: textures {how}"));
    [
        filter("with nearest filtering").faulty(Nearest),
        filter("with linear filtering, not nearest").faulty(Linear),
        filter("without mipmaps").faulty(NoMipmaps),
        wrap("are clamped").faulty(Clamp),
        wrap("repeat").faulty(Repeat),
        wrap("are mirrored").faulty(Mirror),
        suspect("upside_down", "textures are upside down").faulty(TexturesUpsideDown),
        suspect("red_blue_swapped", "red and blue are swapped in shaders' colours")
            .faulty(SwappedColor),
        suspect("red_blue_swapped", "red and blue are swapped in textures").faulty(SwappedTexels),
        suspect("premultiplied_alpha", "textures have premultiplied alpha")
            .faulty(PremultipliedTexels),
        suspect("premultiplied_alpha", "shaders put out premultiplied alpha")
            .faulty(PremultipliedColor),
        suspect("affine", "varyings are affine: interpolated without perspective").faulty(Affine),
        suspect("missing_lines", "lines are missing").faulty(NoLines),
    ]
}

fn of_scene(scene: &Scene, found: &Verification) -> Vec<Suspect> {
    use Mistake::*;
    let srgb = |what: &str| suspect("gamma", format!("gamma: {what}"));
    let mut all = vec![
        srgb("sRGB is ignored in textures and targets").mistaken(Srgb(Some(false), Some(false))),
        srgb("textures and targets are taken as sRGB").mistaken(Srgb(Some(true), Some(true))),
        srgb("textures are not decoded from sRGB").mistaken(Srgb(Some(false), None)),
        srgb("textures are decoded from sRGB").mistaken(Srgb(Some(true), None)),
        srgb("targets are not encoded as sRGB").mistaken(Srgb(None, Some(false))),
        srgb("targets are encoded as sRGB").mistaken(Srgb(None, Some(true))),
        suspect("premultiplied_alpha", "blending takes straight colours for premultiplied alpha")
            .mistaken(PremultipliedBlend),
        suspect("alpha_blend", "alpha is blended with the colour's factors").mistaken(SharedBlend),
        suspect("green_flipped", "the normal map's green is flipped").mistaken(GreenFlipped),
        suspect("culling", "the wrong side is culled").mistaken(OtherSideCulled),
        suspect("depth_test", "the depth test is off").mistaken(NoDepthTest),
    ];
    for whole in of_offsets().filter(|it| it.cause == "half_pixel" && scene.has_surfaces()) {
        let message = whole.message.replace("everything", "the last pass");
        all.push(Suspect { message, moves_only_output: true, ..whole });
    }
    for samples in [1, 2, 4, 8] {
        let message = format!("the output's multisampling has {samples} samples a pixel");
        all.push(suspect("multisampling", message).mistaken(Samples(samples)));
    }
    all.extend(of_textures(scene).into_iter().chain(of_lights(scene)));
    // Nodes on surfaces, or behind glass, are not among those blamed.
    let blamed: Vec<_> = found.nodes.iter().map(|(node, _)| node.index).collect();
    let others = scene.drawn_nodes().filter(|node| !blamed.contains(node));
    for node in blamed.iter().copied().chain(others).take(limits::SUSPECTS) {
        let message = format!("{} is missing", scene.label(node));
        all.push(suspect("missing_node", message).mistaken(NoNode(node)));
    }
    all
}

fn of_textures(scene: &Scene) -> Vec<Suspect> {
    let mut all = Vec::new();
    for (id, name, own, size) in scene.samplers().take(limits::SUSPECTS) {
        for off in [Vec2::splat(0.5), Vec2::splat(-0.5)] {
            let message = format!("{name} is read half a texel off, by ({}, {})", off.x, off.y);
            all.push(suspect("half_texel", message).faulty(Bug::TexelsOff(size, off)));
        }
        let filters = [Filter::Nearest, Filter::Linear, Filter::Trilinear];
        let filters = filters.map(|it| ("filter", format!("{it:?}"), own.filter(it)));
        let wraps = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];
        let wraps = wraps.map(|it| ("wrap", format!("{it:?}"), own.wrap(it)));
        for (key, value, sampler) in filters.into_iter().chain(wraps).filter(|it| it.2 != own) {
            let message = format!("the wrong {key}: {name} has `{}`", value.to_lowercase());
            all.push(suspect(key, message).mistaken(Mistake::Sampler(id, sampler)));
        }
    }
    all
}

fn of_lights(scene: &Scene) -> Vec<Suspect> {
    let mut all = Vec::new();
    for (light, node) in scene.lit_nodes().enumerate().take(limits::SUSPECTS) {
        let message = format!("the light of {} is missing", scene.label(node));
        all.push(suspect("missing_light", message).mistaken(Mistake::NoLight(light)));
    }
    if all.is_empty() {
        return all;
    }
    for factor in [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.1, 1.25, 2.0] {
        let scaled =
            |cause, what| suspect(cause, format!("{what} is multiplied by about {factor}"));
        all.push(scaled("light_radius", "each light's radius").mistaken(Mistake::Radius(factor)));
        all.push(scaled("shininess", "highlights' shininess").mistaken(Mistake::Shininess(factor)));
    }
    all
}

/// Colours scaled by as much as those outside are: on the picture, in the shaders, and in the
/// shaders of two passes in a row.
fn of_brightness(found: &Verification) -> Option<[Suspect; 3]> {
    let [shot, expected] = [&found.shot, &found.expected].map(Image::to_rgba32f);
    let pixels = shot.chunks(4).zip(expected.chunks(4)).zip(&found.excess);
    // What is clamped says nothing of the factor.
    let most = if found.shot.is_float() { f32::MAX } else { 1.0 };
    let channels = pixels.filter(|(_, levels)| **levels > 0).flat_map(|((seen, expected), _)| {
        seen.iter().zip(expected).take(3).filter(|&(a, b)| a.abs() < most && b.abs() < most)
    });
    let (seen, expected) =
        channels.fold((0.0, 0.0), |(a, b), (&c, &d)| (a + f64::from(c), b + f64::from(d)));
    let gain = (expected > 0.0).then(|| (seen / expected) as f32).filter(|gain| *gain >= 0.0)?;
    let scaled = |what: &str, gain: f32| {
        let how = if gain < 1.0 { "dark" } else { "bright" };
        suspect("brightness", format!("{what} too {how}, by a factor of {gain:.2}"))
    };
    let shaded = |gain| scaled("shaders' colours are", gain).faulty(Bug::Gain(gain));
    Some([
        scaled("the picture is", gain).retouched(&[Retouch::Gain(gain)]),
        shaded(gain),
        shaded(gain.sqrt()),
    ])
}
