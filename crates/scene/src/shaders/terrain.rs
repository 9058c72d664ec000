//! `terrain`: one large texture that runs across grey tiles.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use super::base::{Base, WHOLE, fit, to_clip};
use crate::{Camera, Mesh, Pass, State, Texture, Vec4s};

/// Tiles give the outline and shading, and a texture laid over the whole layer gives the colour, so
/// no grid shows.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Terrain<'a> {
    /// The tile sheet; white if there is none.
    pub texture: Option<&'a Texture>,
    /// Multiplies the vertex colour.
    pub color: Vec4,
    /// The page that holds the terrain's texture; white if there is none.
    pub terrain: Option<&'a Texture>,
    /// The part of the page to use: least u and v, greatest u and v.
    pub terrain_rect: Vec4,
    /// The distance after which the terrain repeats; by default, the rectangle's width in texels.
    pub terrain_size: Option<f32>,
    /// Multiplies red, green and blue, to make up for the tiles' grey.
    pub blend_rate: f32,
}

impl Default for Terrain<'_> {
    fn default() -> Self {
        Self {
            texture: None,
            color: Vec4::ONE,
            terrain: None,
            terrain_rect: WHOLE,
            terrain_size: None,
            blend_rate: 1.0,
        }
    }
}

crate::varyings! {
    struct Ground => Grounds { base: Base, place: Vec2 }
}

impl<'a> Terrain<'a> {
    /// Records `mesh`, placed by `world`. The camera decides which winding is the front.
    pub fn draw(
        self,
        pass: &mut Pass<'a>,
        mesh: &'a Mesh,
        world: Mat4,
        camera: &Camera,
        state: State,
    ) {
        let (to_clip, period) = (to_clip(world, camera), self.period());
        let (corner, extent) =
            (self.terrain_rect.xy(), self.terrain_rect.zw() - self.terrain_rect.xy());
        pass.draw(
            mesh,
            fit(state, camera, [self.texture, self.terrain]),
            #[inline(always)]
            move |v| {
                let ground =
                    Ground { base: Base::new(v, self.color), place: v.position.truncate() };
                (to_clip * v.position.extend(1.0), ground)
            },
            #[inline(always)]
            move |f| {
                let (mut tile, mut ground) = (Vec4s::from(1.0), Vec4s::from(1.0));
                f.base.sample(self.texture, mesh.is_tiled(), &mut tile);
                if let Some(terrain) = self.terrain {
                    let uv = corner + extent * f.place.modulo(period) / period;
                    terrain.sample_into(&uv, &mut ground);
                }
                f.base.color * (tile.xyz() * ground.xyz() * self.blend_rate).extend(tile.w)
            },
        );
    }

    /// The distance after which the terrain repeats.
    pub(crate) fn period(&self) -> f32 {
        let page_width = self.terrain.map_or(1, |terrain| terrain.size().x) as f32;
        self.terrain_size.unwrap_or((self.terrain_rect.z - self.terrain_rect.x).abs() * page_width)
    }
}
