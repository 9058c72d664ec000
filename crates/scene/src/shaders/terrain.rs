//! `terrain`: one large texture that runs across grey tiles.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use super::{BaseColor, Camera, Mesh, Pass, State, Texture, Vec4s, varyings};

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
            terrain_rect: Vec4::new(0.0, 0.0, 1.0, 1.0),
            terrain_size: None,
            blend_rate: 1.0,
        }
    }
}

varyings! {
    struct TerrainPoint => TerrainPoints { base: BaseColor, place: Vec2 }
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
        let to_clip = camera.to_clip(world);
        let period = self.period();
        let corner = self.terrain_rect.xy();
        let extent = self.terrain_rect.zw() - corner;
        let textures = [self.texture, self.terrain];
        let derivatives = textures.into_iter().flatten().any(Texture::takes_derivatives);
        pass.draw(
            mesh,
            state.front(camera.front).derivatives(derivatives),
            #[inline(always)]
            move |v| {
                let base = BaseColor::new(v, self.color);
                let point = TerrainPoint { base, place: v.position.truncate() };
                (to_clip * v.position.extend(1.0), point)
            },
            #[inline(always)]
            move |f| {
                let mut tile = Vec4s::from(1.0);
                let mut ground = Vec4s::from(1.0);
                f.base.sample_into(self.texture, mesh.is_tiled(), &mut tile);
                if let Some(terrain) = self.terrain {
                    let uv = corner + extent * f.place.modulo(period) / period;
                    terrain.sample_into(&uv, &mut ground);
                }
                f.base.color * (tile.xyz() * ground.xyz() * self.blend_rate).extend(tile.w)
            },
        );
    }

    /// The distance after which the terrain repeats.
    pub fn period(&self) -> f32 {
        let page_width = self.terrain.map_or(1, |terrain| terrain.size().x) as f32;
        self.terrain_size.unwrap_or((self.terrain_rect.z - self.terrain_rect.x).abs() * page_width)
    }
}
