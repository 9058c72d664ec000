//! Cube maps. Each face is stored inside a border of its neighbours' texels, so that ordinary
//! bilinear filtering is seamless.

use std::fmt;

use glam::{IVec3, Vec3, Vec4};

use super::address::{Axis, hold};
use super::mipmap::{self, Levels, Lookup, Mipmaps, quad_slopes};
use super::texels::{Channels, Rows, Texels};
use super::{Filter, Format, Image, Pixels, Sampler, Wrap};
use crate::lanes::{Vec3s, Vec4s, each, math, vectorize};
use crate::{Error, Result};

/// Six images around a point, sampled by direction, with no seams. Clones share their texels.
#[derive(Clone)]
pub struct CubeMap {
    mipmaps: Mipmaps,
    side: u32,
    filter: Filter,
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
        let chains = faces.map(|face| mipmap::chain(face, sampler));
        let (count, srgb) = (chains[0].0.len(), chains[0].1);
        let level = |level: usize| chains.each_ref().map(|(images, _)| images[level].clone());
        let strips: Vec<_> = (0..count).map(|number| bordered(&level(number), srgb)).collect();
        Ok(Self { mipmaps: Mipmaps::new(&strips, srgb), side, filter: sampler.filter })
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.filter == Filter::Trilinear
    }

    /// The colour in each fragment's direction, which may have any length.
    #[inline(never)]
    pub fn sample(&self, direction: Vec3s) -> Vec4s {
        let Vec3s { x, y, z } = &direction;
        vectorize(
            #[inline(always)]
            || {
                Vec4s::from_channels(self.look(
                    [&x.0, &y.0, &z.0],
                    #[inline(always)]
                    || [quad_slopes(&x.0), quad_slopes(&y.0), quad_slopes(&z.0)],
                ))
            },
        )
    }

    /// The colour of the full-size faces in one direction, for vertex and one-pixel closures.
    pub fn at(&self, direction: Vec3) -> Vec4 {
        let [x, y, z] = direction.to_array().map(|component| [component]);
        Vec4::from_array(self.look([&x, &y, &z], || [[[0.0]; 2]; 3]).map(|[value]| value))
    }

    #[inline(always)]
    fn look<const N: usize>(
        &self,
        direction: [&[f32; N]; 3],
        slopes: impl Fn() -> [[[f32; N]; 2]; 3],
    ) -> Channels<N> {
        let mut place =
            Place { cube: self, direction, slopes, face: [0; N], s: [0.0; N], t: [0.0; N] };
        for i in 0..N {
            let direction = place.direction(i);
            place.face[i] = face_of(direction);
            let on_face = onto_face(place.face[i], direction);
            place.s[i] = math::saturate(0.5 * (on_face.x / on_face.z) + 0.5);
            place.t[i] = math::saturate(0.5 * (on_face.y / on_face.z) + 0.5);
        }
        self.mipmaps.filter(self.filter, &place)
    }
}

impl fmt::Debug for CubeMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CubeMap({0}x{0}, {1:?})", self.side, self.filter)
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

/// Where `N` lanes look. `slopes` gives the derivatives of each component, along x and y.
struct Place<'a, const N: usize, Slopes> {
    cube: &'a CubeMap,
    direction: [&'a [f32; N]; 3],
    slopes: Slopes,
    face: [u32; N],
    s: [f32; N],
    t: [f32; N],
}

impl<const N: usize, Slopes> Place<'_, N, Slopes> {
    #[inline(always)]
    fn direction(&self, lane: usize) -> Vec3 {
        Vec3::new(self.direction[0][lane], self.direction[1][lane], self.direction[2][lane])
    }

    #[inline(always)]
    fn face_rows(&self, Rows { start, width }: &Rows<N>) -> Rows<N> {
        let side: [u32; N] = each!(i => math::to_int(width[i]) as u32);
        Rows { start: each!(i => start[i] + self.face[i] * side[i] * side[i]), width: *width }
    }
}

impl<const N: usize, Slopes: Fn() -> [[[f32; N]; 2]; 3]> Lookup<N> for Place<'_, N, Slopes> {
    #[inline(always)]
    fn nearest(&self, levels: &Levels<N>) -> Channels<N> {
        let side = self.cube.side as f32;
        let texel = |s: f32| math::to_int(hold((s * side).floor(), 0.0, side - 1.0)) as u32 + 1;
        let (x, y) = (each!(i => texel(self.s[i])), each!(i => texel(self.t[i])));
        self.cube.mipmaps.texels.nearest(&self.face_rows(&levels.rows), &x, &y)
    }

    #[inline(always)]
    fn linear(&self, levels: &Levels<N>) -> Channels<N> {
        let (width, axis) = (&levels.rows.width, Axis::new(levels.rows.width, Wrap::Clamp));
        let x = axis.linear_at(&each!(i => self.s[i] * (width[i] - 2.0) + 1.0));
        let y = axis.linear_at(&each!(i => self.t[i] * (width[i] - 2.0) + 1.0));
        self.cube.mipmaps.texels.bilinear(&self.face_rows(&levels.rows), &x, &y)
    }

    /// Each quad is measured on the face of its first lane, by the quotient rule.
    #[inline(always)]
    fn span_squared(&self) -> [f32; N] {
        let ([x, y, z], mut spans) = ((self.slopes)(), [0.0; N]);
        for quad in (0..N).step_by(4) {
            let at = onto_face(self.face[quad], self.direction(quad));
            let [across, down] = [0, 1].map(|axis| {
                let slope = Vec3::new(x[axis][quad], y[axis][quad], z[axis][quad]);
                let slope = onto_face(self.face[quad], slope);
                let on_face = (slope.truncate() - at.truncate() * (slope.z / at.z)) / at.z;
                (on_face * (0.5 * self.cube.side as f32)).length_squared()
            });
            spans[quad..quad + N.min(4)].fill(math::max(across, down));
        }
        spans
    }
}

/// The faces one above another, each inside its border. A corner, where only three texels meet,
/// is their mean.
fn bordered(faces: &[Image; 6], srgb: bool) -> Image {
    let (side, format) = (faces[0].width() as i32, Format::holding(&faces[0], srgb));
    let texels = Texels { pixels: Pixels::join(faces).into(), srgb };
    let color = |face, x, y| {
        Vec4::from_array(texels.fetch(&[texel_number(face, x, y, side)]).map(|[value]| value))
    };
    let mut words = Vec::with_capacity(6 * (side as usize + 2).pow(2) * format.words());
    for (face, y) in (0..6).flat_map(|face| (-1..=side).map(move |y| (face, y))) {
        for x in -1..=side {
            let (inner_x, inner_y) = (x.clamp(0, side - 1), y.clamp(0, side - 1));
            if x == inner_x || y == inner_y {
                texels.pixels.push_words(texel_number(face, x, y, side), &mut words);
            } else {
                let own = color(face, inner_x, inner_y);
                let (beside, beyond) = (color(face, x, inner_y), color(face, inner_x, y));
                let mean = own + ((beside - own) + (beyond - own)) / 3.0;
                let mut corner = vec![0; format.words()];
                format.encode_interleaved(&mean.into(), &mut corner);
                words.extend(corner);
            }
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
