//! What the built-in shaders share.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use crate::{Camera, Flat, State, Texture, Vec2s, Vec3s, Vec4s, Vertex};

crate::varyings! {
    /// What finds a fragment's base colour.
    pub(super) struct Base => Bases {
        pub uv: Vec2,
        pub color: Vec4,
        pub tile: Flat<Vec4>,
    }
}

impl Base {
    #[inline(always)]
    pub fn new(vertex: &Vertex, material_color: Vec4) -> Self {
        Self { uv: vertex.uv, color: vertex.color * material_color, tile: Flat(vertex.uv_bounds) }
    }
}

impl Bases {
    /// Reads the texture into `texel`, or white without one. On a tile map, it stays in the tile.
    #[inline(always)]
    pub fn sample(&self, texture: Option<&Texture>, is_tiled: bool, texel: &mut Vec4s) {
        match texture {
            Some(texture) if is_tiled => texture.sample_within_into(&self.uv, &self.tile, texel),
            Some(texture) => texture.sample_into(&self.uv, texel),
            None => *texel = Vec4::ONE.into(),
        }
    }
}

/// Baked light, and a node's place in it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lightmap<'a> {
    /// The atlas.
    pub texture: &'a Texture,
    /// What a full texel stands for.
    pub range: f32,
    /// The part of the atlas that lightmap coordinates 0..1 cover: least u and v, greatest u and v.
    pub rect: Vec4,
}

impl<'a> Lightmap<'a> {
    /// The whole of `texture`, with range 1.
    pub fn new(texture: &'a Texture) -> Self {
        Self { texture, range: 1.0, rect: WHOLE }
    }

    #[inline(always)]
    pub(super) fn place(lightmap: Option<Self>, vertex: &Vertex) -> Vec2 {
        let rect = lightmap.map_or(WHOLE, |lightmap| lightmap.rect);
        rect.xy() + (rect.zw() - rect.xy()) * vertex.lightmap_uv
    }

    #[inline(always)]
    pub(super) fn light(&self, place: Vec2s) -> Vec3s {
        self.texture.sample(place).xyz() * self.range
    }
}

/// All of a texture, as a rectangle.
pub const WHOLE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

pub fn to_clip(world: Mat4, camera: &Camera) -> Mat4 {
    (camera.projection.as_dmat4() * camera.view.as_dmat4() * world.as_dmat4()).as_mat4()
}

/// `state` with the camera's front, and derivatives only if one of the textures takes them.
pub(super) fn fit<'t>(
    state: State,
    camera: &Camera,
    textures: impl IntoIterator<Item = Option<&'t Texture>>,
) -> State {
    let derivatives = textures.into_iter().flatten().any(Texture::takes_derivatives);
    state.front(camera.front).derivatives(derivatives)
}
