//! `[textures.NAME]`, and the keys that say how a texture or a surface is sampled.

use goldraster_base::{Result, limits};

use super::values::{array, choice, color, flag, string, whole};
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
    Sampler {
        filter: keys.get("filter", choice),
        wrap: keys.get("wrap", choice),
        border: keys.get("border", color),
        anisotropy: keys.get("anisotropy", |at| whole(at, 1..=limits::ANISOTROPY)),
    }
}
