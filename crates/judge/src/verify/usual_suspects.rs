//! The usual reasons why a program's picture is wrong, whatever its frame is made of.

use goldraster_core::device::Bug;

use super::verification::Verification;
use crate::retouch::Retouch;
use crate::suspect::{Suspect, offsets};

pub(super) fn of_any_frame<'a>() -> Vec<Suspect<'a>> {
    of_pictures().into_iter().chain(of_offsets()).chain(of_pipelines()).collect()
}

fn of_pictures<'a>() -> [Suspect<'a>; 9] {
    use Retouch::*;
    let gamma = |what| Suspect::new("gamma", format!("gamma: the picture {what}"));
    let alpha = |what| Suspect::new("premultiplied_alpha", format!("the picture was {what}"));
    [
        Suspect::new("upside_down", "the picture is upside down").retouch(FlipRows),
        Suspect::new("mirrored", "the picture is mirrored left to right").retouch(FlipColumns),
        Suspect::new("red_blue_swapped", "red and blue are swapped").retouch(SwapRedAndBlue),
        Suspect::new("upside_down", "the picture is upside down, and red and blue are swapped")
            .retouch(FlipRows)
            .retouch(SwapRedAndBlue),
        gamma("was encoded as sRGB once too often").retouch(EncodeSrgb),
        gamma("lacks an sRGB encoding, or was decoded").retouch(DecodeSrgb),
        alpha("saved with premultiplied alpha").retouch(Premultiply),
        alpha("divided by alpha, as if premultiplied").retouch(Unpremultiply),
        Suspect::new("no_alpha", "the picture is opaque: it was saved without its alpha")
            .retouch(DropAlpha),
    ]
}

fn of_offsets<'a>() -> impl Iterator<Item = Suspect<'a>> {
    offsets(0.5).zip(offsets(1.0)).flat_map(|((half, by_half), (whole, by_whole))| {
        [
            Suspect::new("half_texel", format!("textures are read half a texel off, {by_half}"))
                .bug(Bug::TexelsOff(None, half)),
            Suspect::new("half_pixel", format!("everything is drawn half a pixel off, {by_half}"))
                .bug(Bug::VerticesOff(half)),
            Suspect::new("whole_pixel", format!("everything is drawn a pixel off, {by_whole}"))
                .bug(Bug::VerticesOff(whole)),
        ]
    })
}

fn of_pipelines<'a>() -> [Suspect<'a>; 13] {
    use Bug::*;
    let filter = |how| Suspect::new("filter", format!("the wrong filter: textures are read {how}"));
    let wrap = |how| Suspect::new("wrap", format!("the wrong wrap: textures {how}"));
    let swapped =
        |what| Suspect::new("red_blue_swapped", format!("red and blue are swapped in {what}"));
    let alpha = |who| Suspect::new("premultiplied_alpha", format!("{who} premultiplied alpha"));
    [
        filter("with nearest filtering").bug(Nearest),
        filter("with linear filtering, not nearest").bug(Linear),
        filter("without mipmaps").bug(NoMipmaps),
        wrap("are clamped").bug(Clamp),
        wrap("repeat").bug(Repeat),
        wrap("are mirrored").bug(Mirror),
        Suspect::new("upside_down", "textures are upside down").bug(TexturesUpsideDown),
        swapped("shaders' colours").bug(SwappedColor),
        swapped("textures").bug(SwappedTexels),
        alpha("textures have").bug(PremultipliedTexels),
        alpha("shaders put out").bug(PremultipliedColor),
        Suspect::new("affine", "varyings are affine: interpolated without perspective").bug(Affine),
        Suspect::new("missing_lines", "lines are missing").bug(NoLines),
    ]
}

/// Colours scaled by as much as those outside are: on the picture, in the shaders, and in the
/// shaders of two passes in a row.
pub(super) fn of_brightness<'a>(found: &Verification) -> Option<[Suspect<'a>; 3]> {
    let gain = gain(found)?;
    let scaled = |what: &str, gain: f32| {
        let how = if gain < 1.0 { "dark" } else { "bright" };
        Suspect::new("brightness", format!("{what} too {how}, by a factor of {gain:.2}"))
    };
    let shaded = |gain| scaled("shaders' colours are", gain).bug(Bug::Gain(gain));
    let whole = scaled("the picture is", gain).retouch(Retouch::Gain(gain));
    Some([whole, shaded(gain), shaded(gain.sqrt())])
}

/// How many times brighter than expected the pixels outside are.
fn gain(found: &Verification) -> Option<f32> {
    let width = found.shot.width();
    // What is clamped says nothing of the factor.
    let most = if found.shot.is_float() { f32::MAX } else { 1.0 };
    let mut seen_sum = 0.0;
    let mut expected_sum = 0.0;
    for pixel in (0..found.excess.len()).filter(|&pixel| found.excess[pixel] > 0) {
        let [shot, expected] = [&found.shot, &found.expected]
            .map(|it| it.pixel(pixel as u32 % width, pixel as u32 / width).unwrap_or_default());
        for at in 0..3 {
            if shot[at].abs() < most && expected[at].abs() < most {
                seen_sum += f64::from(shot[at]);
                expected_sum += f64::from(expected[at]);
            }
        }
    }
    (expected_sum > 0.0 && seen_sum >= 0.0).then(|| (seen_sum / expected_sum) as f32)
}
