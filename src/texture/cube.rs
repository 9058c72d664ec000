//! Cube maps. Each face is stored inside a border of its neighbours' texels, so that ordinary
//! bilinear filtering is seamless.

use std::fmt;

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};
use glam::{IVec3, Vec3, Vec4};

use super::address::Axis;
use super::mipmap::{self, Lookup, Mipmaps, QUADS, quad_slopes};
use super::texels::Grid;
use super::{Format, Image, Pixels, Sampler, Wrap};
use crate::lanes::{Colors, STRIP, STRIPS, Vec3s, Vec4s, each, level, math, up_to};
use crate::{Error, Result};

/// Six images around a point, sampled by direction, with no seams. Clones share their texels.
#[derive(Clone)]
pub struct CubeMap {
    mipmaps: Mipmaps,
    side: u32,
}

impl CubeMap {
    /// Prepares equal, square `faces` in the order +x, -x, +y, -y, +z, -z.
    pub fn new(mut faces: [Image; 6], sampler: Sampler) -> Result<Self> {
        let side = faces[0].width();
        let odd = faces.iter().position(|face| (face.width(), face.height()) != (side, side));
        if let Some(odd) = odd {
            let name = ["+x", "-x", "+y", "-y", "+z", "-z"][odd];
            let (width, height) = (faces[odd].width(), faces[odd].height());
            let message = format!("the {name} face is {width}x{height}, not {side}x{side}");
            return Err(Error::new(message).help("a cube map's faces are squares of one size"));
        }
        if faces.iter().any(Image::is_float) {
            let floats = |face: Image| Pixels::Floats(face.to_rgba32f().into_owned());
            faces = faces.map(|face| Image::from_pixels(side, side, floats(face)));
        }
        let chains = faces.map(|face| mipmap::chain(&face, sampler));
        let (count, format) = (chains[0].0.len(), chains[0].1);
        let level = |level: usize| chains.each_ref().map(|(images, _)| images[level].clone());
        let strips: Vec<_> = (0..count).map(|number| bordered(&level(number), format)).collect();
        Ok(Self { mipmaps: Mipmaps::new(&strips, format, sampler), side })
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.mipmaps.sampler
    }

    /// The full-size faces. Floats are already decoded from sRGB.
    #[cfg(feature = "gl")]
    pub(crate) fn to_faces(&self) -> [Image; 6] {
        let corner = |face: usize| glam::uvec2(1, 1 + face as u32 * (self.side + 2));
        std::array::from_fn(|face| self.mipmaps.crop(corner(face), glam::UVec2::splat(self.side)))
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.mipmaps.is_trilinear()
    }

    /// The colour in each fragment's direction, which may have any length.
    #[inline(never)]
    pub fn sample(&self, direction: Vec3s) -> Vec4s {
        let (Vec3s { x, y, z }, mut color) = (&direction, Vec4s::from(0.0));
        let details =
            if self.takes_derivatives() { self.details(&direction) } else { [0.0; QUADS] };
        dispatch!(level(), simd => for strip in 0..STRIPS {
            let first = strip * STRIP;
            let directions = each!(i => Vec3::new(x.0[first + i], y.0[first + i], z.0[first + i]));
            let place = Place::new(simd, &self.mipmaps, &directions);
            color.set_strip(strip, self.mipmaps.filter(simd, &place, details.as_chunks().0[strip]));
        });
        color
    }

    /// The colour of the full-size faces in one direction, for vertex and one-pixel closures.
    pub fn at(&self, direction: Vec3) -> Vec4 {
        dispatch!(level(), simd => {
            let place = Place::new(simd, &self.mipmaps, &[direction; STRIP]);
            self.mipmaps.filter(simd, &place, [0.0; 4]).map(|channel| channel[0]).into()
        })
    }

    /// Each quad's level of detail, measured on the face of its first lane by the quotient rule.
    fn details(&self, Vec3s { x, y, z }: &Vec3s) -> [f32; QUADS] {
        let slopes = [x, y, z].map(quad_slopes);
        each!(quad => {
            let direction = Vec3::new(x.0[4 * quad], y.0[4 * quad], z.0[4 * quad]);
            let face = face_of(direction);
            let at = onto_face(face, direction);
            let [across, down] = [0, 1].map(|axis| {
                let slope = onto_face(face, slopes.each_ref().map(|of| of[axis][quad]).into());
                let on_face = (slope.truncate() - at.truncate() * (slope.z / at.z)) / at.z;
                (on_face * (0.5 * self.side as f32)).length_squared()
            });
            self.mipmaps.detail(math::max(across, down))
        })
    }
}

impl fmt::Debug for CubeMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CubeMap({0}x{0}, {1:?})", self.side, self.mipmaps.sampler)
    }
}

/// The face of the largest axis; ties go to z, then y.
#[inline(always)]
fn face_of(direction: Vec3) -> u32 {
    let (Vec3 { x, y, z }, size) = (direction, direction.abs());
    let (face, along) = if size.y >= size.x { (2, y) } else { (0, x) };
    let (face, along) = if size.z >= along.abs() { (4, z) } else { (face, along) };
    face + u32::from(along < 0.0)
}

/// A vector in a face's own axes: s, t and outwards.
#[inline(always)]
fn onto_face(face: u32, Vec3 { x, y, z }: Vec3) -> Vec3 {
    let sign = if face % 2 == 0 { 1.0 } else { -1.0 };
    let (on_x, on_y) = (face < 2, face / 2 == 1);
    let s = if on_y { x } else { sign * if on_x { -z } else { x } };
    let t = if on_y { sign * z } else { -y };
    let outwards = if on_y {
        y
    } else if on_x {
        x
    } else {
        z
    };
    Vec3::new(s, t, sign * outwards)
}

/// Where a strip looks: on which face, and where on it from 0 to 1.
struct Place<'a, S: Simd> {
    mipmaps: &'a Mipmaps,
    face: i32x16<S>,
    s: f32x16<S>,
    t: f32x16<S>,
}

impl<'a, S: Simd> Place<'a, S> {
    #[inline(always)]
    fn new(simd: S, mipmaps: &'a Mipmaps, directions: &[Vec3; STRIP]) -> Self {
        let faces: [u32; STRIP] = each!(i => face_of(directions[i]));
        let at: [Vec3; STRIP] = each!(i => onto_face(faces[i], directions[i]));
        let outwards = f32x16::load_array(simd, each!(i => at[i].z));
        let s = f32x16::load_array(simd, each!(i => at[i].x)) / outwards * 0.5 + 0.5;
        let t = f32x16::load_array(simd, each!(i => at[i].y)) / outwards * 0.5 + 0.5;
        let face = i32x16::load_array(simd, bytemuck::cast(faces));
        Self { mipmaps, face, s: up_to(s, 1.0), t: up_to(t, 1.0) }
    }

    #[inline(always)]
    fn face_in(&self, all: Grid<S>) -> Grid<S> {
        Grid { start: all.start + self.face * all.width * all.width, height: all.width, ..all }
    }
}

impl<S: Simd> Lookup<S> for Place<'_, S> {
    #[inline(always)]
    fn nearest(&self, grid: Grid<S>) -> Colors<S> {
        let inside = Axis::new(grid.width - 2, Wrap::Clamp);
        let (x, y) = (inside.nearest(self.s) + 1, inside.nearest(self.t) + 1);
        self.mipmaps.texels.nearest(self.face_in(grid), x, y)
    }

    #[inline(always)]
    fn linear(&self, grid: Grid<S>) -> Colors<S> {
        let (axis, side) =
            (Axis::new(grid.width, Wrap::Clamp), (grid.width - 2).to_float::<f32x16<S>>());
        let (x, y) = (axis.linear_at(self.s * side + 1.0), axis.linear_at(self.t * side + 1.0));
        self.mipmaps.texels.bilinear(self.face_in(grid), x, y)
    }
}

/// The faces one above another, each inside its border. A corner, where only three texels meet,
/// is their mean.
fn bordered(faces: &[Image; 6], format: Format) -> Image {
    let (side, pixels) = (faces[0].width() as i32, Pixels::join(faces));
    let texel = |face, x, y| pixels.words(texel_number(face, x, y, side));
    let mut words = Vec::with_capacity(6 * (side as usize + 2).pow(2) * format.words());
    for (face, y) in (0..6).flat_map(|face| (-1..=side).map(move |y| (face, y))) {
        for x in -1..=side {
            let (inner_x, inner_y) = (x.clamp(0, side - 1), y.clamp(0, side - 1));
            let stored = if x == inner_x || y == inner_y {
                texel(face, x, y)
            } else {
                let [own, beside, beyond] = [(inner_x, inner_y), (x, inner_y), (inner_x, y)]
                    .map(|(x, y)| format.decode_one(texel(face, x, y)));
                format.encode_one(own + ((beside - own) + (beyond - own)) / 3.0)
            };
            words.extend(&stored[..format.words()]);
        }
    }
    Image::from_words(side as u32 + 2, 6 * (side as u32 + 2), format, &words)
}

/// The number among all six faces' texels of one on a face, or one step past its edge.
fn texel_number(face: u32, x: i32, y: i32, side: i32) -> u32 {
    let number = |face: u32, x: i32, y: i32| ((face as i32 * side + y) * side + x) as u32;
    if (0..side).contains(&x) && (0..side).contains(&y) {
        return number(face, x, y);
    }
    // In half texels from the cube's centre, a step past the edge is the largest component.
    let on_face = IVec3::new(2 * x + 1 - side, 2 * y + 1 - side, side).as_vec3();
    let direction = Vec3::from_array(Vec3::AXES.map(|axis| onto_face(face, axis).dot(on_face)));
    let neighbour = face_of(direction);
    let at = onto_face(neighbour, direction).as_ivec3();
    let texel = |half_texels: i32| ((half_texels + side) / 2).clamp(0, side - 1);
    number(neighbour, texel(at.x), texel(at.y))
}
