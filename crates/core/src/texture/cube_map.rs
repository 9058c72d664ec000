//! The short way to make and sample a cube map.

use std::fmt;

use glam::{Vec3, Vec4};

use super::combined::Texture;
use super::descriptor::{Aspect, Dimension, TextureDescriptor};
use super::lookup::Lookup;
use super::sampler::Sampler;
use super::storage::TextureStorage;
use super::view::TextureView;
use crate::lanes::{Floats, Vec3s, Vec4s};
use crate::{Error, Image, Result};

/// Six images around a point, sampled by direction, with no seams. Clones share their texels.
#[derive(Clone)]
pub struct CubeMap(Texture);

impl CubeMap {
    /// Prepares equal, square `faces` in the order +x, -x, +y, -y, +z, -z.
    pub fn new(faces: [Image; 6], sampler: Sampler) -> Result<Self> {
        let side = faces[0].width();
        let odd = faces.iter().position(|face| (face.width(), face.height()) != (side, side));
        if let Some(odd) = odd {
            let name = ["+x", "-x", "+y", "-y", "+z", "-z"][odd];
            let (width, height) = (faces[odd].width(), faces[odd].height());
            let message = format!("the {name} face is {width}x{height}, not {side}x{side}");
            return Err(Error::new(message).help("a cube map's faces are squares of one size"));
        }
        let has_floats = faces.iter().any(Image::is_float);
        let alike = |face: Image| match has_floats {
            true => Image::from_rgba32f(side, side, face.to_rgba32f().into_owned()),
            false => Ok(face),
        };
        let faces = faces
            .into_iter()
            .map(|face| Ok(TextureStorage::from_image(alike(face)?, sampler.srgb)));
        let faces = faces.collect::<Result<Vec<_>>>()?;
        let face = TextureDescriptor::new(faces[0].descriptor().format, side, side);
        let mut storage = TextureStorage::new(face.dimension(Dimension::Cube).layers(6))?;
        for (layer, face) in (0..).zip(faces) {
            storage.write(0, layer, face.bytes(Aspect::Main, 0)?)?;
        }
        Ok(Self(Texture::with_needed_mipmaps(storage, sampler)))
    }

    /// Pairs a view of one or more cubes with a sampler. Any other view is an error.
    pub fn from_view(view: TextureView, sampler: Sampler) -> Result<Self> {
        if view.dimension() != Dimension::Cube {
            return Err(
                Error::new("this is not a view of a cube").help("give it `Dimension::Cube`")
            );
        }
        Ok(Self(Texture::from_view(view, sampler)))
    }

    /// The same as a [`Texture`], whose [`look_up`](Texture::look_up) reaches the cubes of an array,
    /// comparisons and gathers.
    pub fn as_texture(&self) -> &Texture {
        &self.0
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.0.sampler()
    }

    /// The full-size faces of its first cube. Floats are decoded from sRGB.
    pub fn to_faces(&self) -> [Image; 6] {
        std::array::from_fn(|face| {
            self.0.view().to_image(0, face as u32).expect("a cube has six faces")
        })
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.0.takes_derivatives()
    }

    /// The colour in each fragment's direction, which may have any length.
    #[inline(always)]
    pub fn sample(&self, direction: Vec3s) -> Vec4s {
        self.0.look_up(&Lookup::new(&direction))
    }

    /// Like [`sample`](Self::sample), with `bias` added to the level of detail.
    #[inline(always)]
    pub fn sample_bias(&self, direction: Vec3s, bias: impl Into<Floats>) -> Vec4s {
        self.0.look_up(&Lookup::new(&direction).bias(&bias.into()))
    }

    /// The colour at a level of detail, where 0 is the full size. It takes no derivatives.
    #[inline(always)]
    pub fn sample_level(&self, direction: Vec3s, level: impl Into<Floats>) -> Vec4s {
        self.0.look_up(&Lookup::new(&direction).level(&level.into()))
    }

    /// Like [`sample`](Self::sample), as if `direction` changed by `ddx` and `ddy` from pixel to pixel.
    #[inline(always)]
    pub fn sample_gradients(&self, direction: Vec3s, ddx: Vec3s, ddy: Vec3s) -> Vec4s {
        self.0.look_up(&Lookup::new(&direction).gradients(&ddx, &ddy))
    }

    /// The colour of the full-size faces in one direction, for vertex and one-pixel closures.
    pub fn at(&self, direction: Vec3) -> Vec4 {
        self.0.look_up_one(&Lookup::new(&direction))
    }

    /// [`sample_level`](Self::sample_level) in one direction.
    pub fn at_level(&self, direction: Vec3, level: f32) -> Vec4 {
        self.0.look_up_one(&Lookup::new(&direction).level(&level))
    }
}

impl fmt::Debug for CubeMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CubeMap({0}x{0}, {1:?})", self.0.size().x, self.sampler())
    }
}
