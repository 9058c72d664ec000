//! What a bake looks at: the triangles of every node in one space, and how they take light.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use goldraster_base::{Error, Image, Pixels, Result, limits};
use goldraster_core::{Cull, Texture};
use goldraster_scene::scene::baking::{Part, Sides};
use goldraster_scene::shaders::LightShape;
use goldraster_scene::{Light, Lighting};

use crate::blending::Blending;
use crate::sky::Sky;

/// Rounding is relative, so every allowance for it is a share of a coordinate. This one is 8 to 16
/// units in the last place.
pub(super) const ROUNDING: f32 = 1.0 / (1 << 20) as f32;

pub(super) struct World {
    /// The point of the scene that is the origin here, so that a level far away keeps its digits.
    pub centre: DVec3,
    pub triangles: Vec<Triangle>,
    pub vertices: Vec<Attributes>,
    /// One for each part of the scene.
    pub instances: Vec<Instance>,
    pub lights: Vec<Light>,
    pub sky: Sky,
}

/// A triangle with an area. Points on it are given by their barycentrics.
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    /// The unit normal of its front.
    pub normal: Vec3,
    /// The least barycentrics of a point that is surely within its edges.
    inset: Vec3,
    /// The least height of a point that is surely above it.
    clearance: f32,
    pub instance: u32,
    pub vertices: [u32; 3],
    /// Its number in its mesh.
    pub primitive: u32,
    pub back: Back,
}

/// What lies behind a triangle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Back {
    /// Nothing that is ever seen.
    Solid,
    /// A space that no light reaches.
    Dark,
    /// Nothing but the sky.
    Sky,
    /// A part of the level.
    Open,
    /// The front of another triangle, which is drawn at the same depth.
    Twin,
}

/// A point on one side of a triangle.
#[derive(Clone, Copy)]
pub(super) struct SurfacePoint {
    pub triangle: u32,
    pub barycentrics: Vec3,
    pub is_back: bool,
}

impl SurfacePoint {
    /// What the triangle's normals are multiplied by.
    #[inline(always)]
    pub fn side(self) -> f32 {
        if self.is_back { -1.0 } else { 1.0 }
    }
}

pub(super) struct Attributes {
    pub normal: Vec3,
    pub uv: Vec2,
    /// The vertex's colour times the material's.
    pub color: Vec4,
}

/// One part of the scene: its triangles, and how they take light.
pub(super) struct Instance {
    pub triangles: Range<usize>,
    pub first_vertex: u32,
    pub texture: Option<Texture>,
    /// The base colour, if it is the same all over.
    plain: Option<Vec4>,
    pub emission: Vec3,
    pub emission_map: Option<Texture>,
    pub alpha_test: Option<f32>,
    /// `None` if it is opaque.
    pub blending: Option<Blending>,
    pub cull: Cull,
    pub sides: Sides,
    /// A decal takes light, but no ray hits it.
    pub is_decal: bool,
}

/// Whether each image has any alpha below 1. Holding it keeps its address from being used again.
pub(crate) type KnownAlphas = HashMap<*const Pixels, (bool, Image)>;

impl World {
    pub fn new(parts: &[Part], lighting: &Lighting) -> Result<Self> {
        let count: usize = parts.iter().map(|part| part.mesh.primitives().len()).sum();
        if count > limits::BAKE_TRIANGLES {
            let most = limits::BAKE_TRIANGLES;
            let message = format!("the bake has {count} triangles, and the limit is {most}");
            return Err(Error::new(message).help("give small props `moving = true`"));
        }
        let centre = centre(parts);
        let lights = lighting.lights.iter().filter(|light| light.baked);
        let mut world = Self {
            centre,
            triangles: Vec::with_capacity(count),
            vertices: Vec::new(),
            instances: Vec::new(),
            lights: lights.map(|light| recentred(*light, centre)).collect(),
            sky: Sky::new(lighting),
        };
        let mut alphas = KnownAlphas::new();
        parts.iter().try_for_each(|part| world.add(part, &mut alphas))?;
        Ok(world)
    }

    fn add(&mut self, part: &Part, alphas: &mut KnownAlphas) -> Result<()> {
        let matrix = DAffine3::from_mat4(part.world.as_dmat4());
        let vertices = part.mesh.vertices();
        let place = |at: Vec3| (matrix.transform_point3(at.as_dvec3()) - self.centre).as_vec3();
        let places: Vec<Vec3> = vertices.iter().map(|vertex| place(vertex.position)).collect();
        if !places.iter().all(|place| place.abs().max_element() <= limits::BAKE_REACH) {
            let node = &part.label;
            let most = limits::BAKE_REACH;
            let message = format!("{node} reaches more than {most:e} from the middle of the level");
            return Err(Error::new(message).help("scale it down, or give it `baked = false`"));
        }
        let first_vertex = self.vertices.len() as u32;
        let first_triangle = self.triangles.len();
        let turn = goldraster_scene::cofactors(matrix.matrix3);
        self.vertices.extend(vertices.iter().map(|vertex| Attributes {
            normal: (turn * vertex.normal.as_dvec3()).normalize_or_zero().as_vec3(),
            uv: vertex.uv,
            color: vertex.color * part.color,
        }));
        for (primitive, indices) in (0..).zip(part.mesh.primitives()) {
            let corners = indices.map(|at| places[at as usize]);
            let vertices = indices.map(|at| first_vertex + at);
            let side = vertices.iter().map(|&at| self.vertices[at as usize].normal).sum();
            let instance = self.instances.len() as u32;
            let triangle = Triangle::new(corners, side);
            self.triangles.extend(triangle.map(|it| Triangle {
                instance,
                vertices,
                primitive,
                ..it
            }));
        }
        let mut colors = self.vertices[first_vertex as usize..].iter().map(|vertex| vertex.color);
        let plain = colors.next().filter(|&first| colors.all(|color| color == first));
        let has_alpha = || has_alpha(part, alphas);
        let blending = Blending::of(&part.material.state, has_alpha).filter(|_| !part.is_decal);
        self.instances.push(Instance {
            triangles: first_triangle..self.triangles.len(),
            first_vertex,
            texture: part.texture.clone(),
            plain: plain.filter(|_| part.texture.is_none()),
            emission: part.emission,
            emission_map: part.emission_map.clone(),
            alpha_test: part.material.state.alpha_test,
            blending,
            cull: part.material.state.cull,
            sides: part.sides,
            is_decal: part.is_decal,
        });
        Ok(())
    }

    #[inline(always)]
    pub fn instance(&self, triangle: &Triangle) -> &Instance {
        &self.instances[triangle.instance as usize]
    }

    #[inline(always)]
    pub fn attributes(&self, triangle: &Triangle) -> [&Attributes; 3] {
        let [a, b, c] = triangle.vertices;
        [&self.vertices[a as usize], &self.vertices[b as usize], &self.vertices[c as usize]]
    }

    /// The vertex colour times the material's colour and texture.
    #[inline(always)]
    pub fn base(&self, triangle: &Triangle, barycentrics: Vec3) -> Vec4 {
        let instance = self.instance(triangle);
        instance.plain.unwrap_or_else(|| {
            let [a, b, c] = self.attributes(triangle);
            let color = interpolate([a.color, b.color, c.color], barycentrics);
            let texel =
                |texture: &Texture| texture.at(interpolate([a.uv, b.uv, c.uv], barycentrics));
            color * instance.texture.as_ref().map_or(Vec4::ONE, texel)
        })
    }

    #[inline(always)]
    pub fn emission(&self, triangle: &Triangle, barycentrics: Vec3) -> Vec3 {
        let instance = self.instance(triangle);
        let texel = |map: &Texture| {
            map.at(interpolate(self.attributes(triangle).map(|at| at.uv), barycentrics))
        };
        let share =
            instance.blending.map_or(1.0, |it| it.glow(self.base(triangle, barycentrics).w));
        instance.emission
            * instance.emission_map.as_ref().map_or(Vec4::ONE, texel).truncate()
            * share
    }

    /// The share of the light that it stops.
    pub fn opacity(&self, triangle: &Triangle, barycentrics: Vec3) -> f32 {
        let blending = self.instance(triangle).blending;
        blending.map_or(1.0, |it| it.opacity(self.base(triangle, barycentrics).w))
    }

    /// Whether its back is the inside of something.
    #[inline(always)]
    pub fn has_inside(&self, triangle: &Triangle) -> bool {
        let instance = self.instance(triangle);
        matches!(triangle.back, Back::Solid | Back::Dark)
            && instance.sides != Sides::Leaf
            && instance.blending.is_none()
    }

    /// Where a ray from a point starts, and the normal of that side of its triangle.
    #[inline(always)]
    pub fn above(&self, point: SurfacePoint) -> (Vec3, Vec3) {
        let triangle = &self.triangles[point.triangle as usize];
        let normal = triangle.normal * point.side();
        (triangle.ray_origin(point.barycentrics, normal), normal)
    }

    /// Whether the alpha test leaves a hole here.
    #[inline(always)]
    pub fn is_cut_out(&self, triangle: u32, barycentrics: Vec3) -> bool {
        let triangle = &self.triangles[triangle as usize];
        let least = self.instance(triangle).alpha_test;
        least.is_some_and(|least| self.base(triangle, barycentrics).w <= least)
    }

    /// The interpolated normal.
    pub fn normal(&self, point: SurfacePoint) -> Vec3 {
        let triangle = &self.triangles[point.triangle as usize];
        let normals = self.attributes(triangle).map(|vertex| vertex.normal);
        interpolate(normals, point.barycentrics).normalize_or(triangle.normal) * point.side()
    }
}

impl Triangle {
    /// `None` if it has no area. Its front is the one that `side` points to.
    fn new(corners: [Vec3; 3], side: Vec3) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let across = (b - a).cross(c - a);
        let normal = across.try_normalize()?.as_vec3();
        let heights = across.length() / DVec3::new(b.distance(c), c.distance(a), a.distance(b));
        let rounding = a.abs().max(b.abs()).max(c.abs()).as_vec3() * ROUNDING;
        Some(Self {
            corners,
            normal: if normal.dot(side) < 0.0 { -normal } else { normal },
            inset: (4.0 * rounding.max_element() / heights.as_vec3()).min(Vec3::splat(0.25)),
            clearance: 2.0 * rounding.dot(normal.abs()) + 0.5 * rounding.max_element(),
            instance: 0,
            vertices: [0; 3],
            primitive: 0,
            back: Back::Solid,
        })
    }

    /// Where a ray can start, on the side that `normal` points to: so far above the triangle and
    /// within its edges that rounding cannot put it behind this wall or the next.
    #[inline(always)]
    pub fn ray_origin(&self, barycentrics: Vec3, normal: Vec3) -> Vec3 {
        let barycentrics = barycentrics.max(self.inset);
        interpolate(self.corners, barycentrics * barycentrics.element_sum().recip())
            + normal * self.clearance
    }

    /// Where a ray in this direction can go on from, once it has passed through.
    pub fn beyond(&self, barycentrics: Vec3, direction: Vec3) -> Vec3 {
        self.ray_origin(barycentrics, self.normal * self.normal.dot(direction).signum())
    }

    pub fn area(&self) -> f64 {
        area(self.corners)
    }
}

pub(super) fn area(corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length() / 2.0
}

/// Whether a part's alpha is below 1 anywhere.
pub(crate) fn has_alpha(part: &Part, known: &mut KnownAlphas) -> bool {
    part.mesh.vertices().iter().any(|vertex| vertex.color.w * part.color.w < 1.0)
        || part.texture.as_ref().is_some_and(|texture| texture_has_alpha(texture, known))
}

fn texture_has_alpha(texture: &Texture, known: &mut KnownAlphas) -> bool {
    let image = texture.to_image();
    let look = || match image.pixels() {
        Pixels::Bytes(bytes) => bytes.chunks(4).any(|texel| texel[3] < u8::MAX),
        Pixels::Floats(floats) => floats.chunks(4).any(|texel| texel[3] < 1.0),
    };
    known.entry(std::ptr::from_ref(image.pixels())).or_insert_with(|| (look(), image.clone())).0
}

/// The corners' values, each by its barycentric.
#[inline(always)]
pub(super) fn interpolate<T>([a, b, c]: [T; 3], barycentrics: Vec3) -> T
where
    T: std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    a * barycentrics.x + b * barycentrics.y + c * barycentrics.z
}

/// The median of the parts' middles, which a distant backdrop cannot drag away from the level.
fn centre(parts: &[Part]) -> DVec3 {
    let middle = |part: &Part| {
        let bounds = part.mesh.bounds();
        DAffine3::from_mat4(part.world.as_dmat4())
            .transform_point3(bounds.min.as_dvec3().midpoint(bounds.max.as_dvec3()))
    };
    let mut middles: Vec<DVec3> = parts.iter().map(middle).collect();
    DVec3::from_array([0, 1, 2].map(|axis| {
        middles.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        middles.get(middles.len() / 2).map_or(0.0, |median| median[axis])
    }))
}

fn recentred(mut light: Light, centre: DVec3) -> Light {
    if let LightShape::Lamp { position, .. } = &mut light.shape {
        *position = (position.as_dvec3() - centre).as_vec3();
    }
    light
}
