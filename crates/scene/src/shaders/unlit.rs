//! `unlit`: the base colour, times a lightmap if there is one, plus emission.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{
    BaseColor, Camera, Lightmap, Mesh, Pass, State, Texture, Vec3s, Vec4s, Vertex, varyings,
};

/// Colour with no lights: `base.rgb · lightmap + emission`, where `base` is the vertex colour times
/// `color` times `texture`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Unlit<'a> {
    /// The base texture; white if there is none.
    pub texture: Option<&'a Texture>,
    /// Multiplies the vertex colour.
    pub color: Vec4,
    /// Baked light.
    pub lightmap: Option<Lightmap<'a>>,
    /// Added last.
    pub emission: Vec3,
}

impl Default for Unlit<'_> {
    fn default() -> Self {
        Self { texture: None, color: Vec4::ONE, lightmap: None, emission: Vec3::ZERO }
    }
}

varyings! {
    struct UnlitPoint => UnlitPoints { base: BaseColor, lightmap_uv: Vec2 }
}

impl<'a> Unlit<'a> {
    /// Records `mesh`, placed by `world`. The camera decides which winding is the front.
    pub fn draw(
        self,
        pass: &mut Pass<'a>,
        mesh: &'a Mesh,
        world: Mat4,
        camera: &Camera,
        state: State,
    ) {
        let to_clip = camera.to_clip(world);
        let is_tiled = mesh.is_tiled();
        let textures = [self.texture, self.lightmap.map(|lightmap| lightmap.texture)];
        let derivatives = textures.into_iter().flatten().any(Texture::takes_derivatives);
        let state = state.front(camera.front).derivatives(derivatives);
        let vertex = move |v: &Vertex| {
            let point = UnlitPoint {
                base: BaseColor::new(v, self.color),
                lightmap_uv: self.lightmap.map_or(v.lightmap_uv, |lightmap| lightmap.uv(v)),
            };
            (to_clip * v.position.extend(1.0), point)
        };
        // A branch in so short a closure would double its time, in copies.
        match self.lightmap {
            None => pass.draw(
                mesh,
                state,
                vertex,
                #[inline(always)]
                move |f| self.shade(f, is_tiled, Vec3::ONE.into()),
            ),
            Some(map) => pass.draw(
                mesh,
                state,
                vertex,
                #[inline(always)]
                move |f| self.shade(f, is_tiled, map.sample(f.lightmap_uv)),
            ),
        }
    }

    #[inline(always)]
    fn shade(&self, f: &UnlitPoints, is_tiled: bool, light: Vec3s) -> Vec4s {
        let mut texel = Vec4s::from(1.0);
        f.base.sample_into(self.texture, is_tiled, &mut texel);
        let base = f.base.color * texel;
        (base.xyz() * light + self.emission).extend(base.w)
    }
}
