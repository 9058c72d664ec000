//! `[textures.NAME]`, and the keys that say how a texture or a surface is sampled.

use goldraster_base::{Result, limits};

use super::values::{
    array, choice, color, flag, not_negative, number_if, one_or_each, string, whole,
};
use crate::description::{Images, Sampler, Texture};
use crate::scene::file::{Keys, Place};

pub fn texture(at: Place) -> Result<Texture> {
    Keys::read(at, "a texture", |keys| Texture {
        images: images(keys),
        srgb: keys.get("srgb", flag),
        sampler: sampler(keys),
    })
}

fn images(keys: &mut Keys) -> Images {
    if keys.one_of(&["file", "faces"]) == "file" {
        return Images::Flat { file: keys.need("file", string), part: keys.get("part", string) };
    }
    keys.forbid(&["part"], "only applies to a texture that has a `file`");
    let wanted = "six images, in the order +x, -x, +y, -y, +z, -z";
    Images::Cube { faces: keys.need("faces", |at| array(at, wanted, string)) }
}

pub fn sampler(keys: &mut Keys) -> Sampler {
    let most = limits::LOD_BIAS;
    let bias = |at| {
        number_if(at, |it| it.abs() <= most as f32, &format!("a number from -{most} to {most}"))
    };
    let sampler = Sampler {
        filter: keys.get("filter", choice),
        minify: keys.get("minify", choice),
        magnify: keys.get("magnify", choice),
        mip: keys.get("mip", choice),
        wrap: keys
            .get("wrap", |at| one_or_each(at, "one wrap, or one for u and one for v", choice)),
        border: keys.get("border", color),
        anisotropy: keys.get("anisotropy", |at| whole(at, 1..=limits::ANISOTROPY)),
        lod_bias: keys.get("lod_bias", bias),
        min_lod: keys.get("min_lod", not_negative),
        max_lod: keys.get("max_lod", not_negative),
    };
    let is_crossed = sampler.min_lod.zip(sampler.max_lod).is_some_and(|(min, max)| min > max);
    keys.refuse(is_crossed, &["min_lod", "max_lod"], "are the wrong way round");
    sampler
}
