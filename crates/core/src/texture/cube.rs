//! Cube maps. Each face is stored inside a border of its neighbours' texels, so that ordinary
//! bilinear filtering is seamless.

use std::fmt;

use glam::{IVec3, UVec2, Vec3, Vec4};

use super::address::{Axis, Mode, Taps};
use super::flat::{color, one};
use super::mipmap::{self, QUADS, quad_slopes};
use super::texels::{Channels, Texels, from_words, words_of};
use super::{Filter, Image, Pixels, Sampler, varied};
use crate::lanes::{Floats, Vec3s, Vec4s, each, math, variation, varies_reads, vectorize};
use crate::{Error, Result};

/// Six images around a point, sampled by direction, with no seams. Clones share their texels.
#[derive(Clone)]
pub struct CubeMap {
    /// The full size first, each with its six faces one above another.
    levels: Vec<Texels>,
    side: u32,
    sampler: Sampler,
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
        let chains = faces.map(|face| mipmap::chain(Texels::new(face, sampler.srgb), sampler));
        let levels = (0..chains[0].len())
            .map(|level| bordered(chains.each_ref().map(|chain| &chain[level])));
        Ok(Self { levels: levels.collect(), side, sampler })
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// The full-size faces. Floats are already decoded from sRGB.
    pub fn to_faces(&self) -> [Image; 6] {
        let (Texels { pixels, format, .. }, side) = (&self.levels[0], self.side);
        std::array::from_fn(|face| {
            let rows = (1..=side).map(|y| (face as u32 * (side + 2) + y) * (side + 2));
            let texels = rows.flat_map(|row| row + 1..=row + side);
            let words = texels.flat_map(|at| words_of(pixels, at).into_iter().take(format.words()));
            Image::from_pixels(side, side, from_words(*format, &words.collect::<Vec<_>>()))
        })
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.sampler.filter == Filter::Trilinear
    }

    /// The colour in each fragment's direction, which may have any length.
    #[inline(always)]
    pub fn sample(&self, direction: Vec3s) -> Vec4s {
        self.sample_bias(direction, 0.0)
    }

    /// Like [`sample`](Self::sample), with `bias` added to the level of detail.
    #[inline(always)]
    pub fn sample_bias(&self, direction: Vec3s, bias: impl Into<Floats>) -> Vec4s {
        let details =
            if self.takes_derivatives() { self.quad_details(&direction) } else { 0.0.into() };
        self.read(&direction, &(details + bias.into()))
    }

    /// The colour at a level of detail, where 0 is the full size. It takes no derivatives.
    #[inline(always)]
    pub fn sample_level(&self, direction: Vec3s, level: impl Into<Floats>) -> Vec4s {
        self.read(&direction, &level.into())
    }

    /// Like [`sample`](Self::sample), as if `direction` changed by `ddx` and `ddy` from pixel to pixel.
    #[inline(never)]
    pub fn sample_gradients(&self, direction: Vec3s, ddx: Vec3s, ddy: Vec3s) -> Vec4s {
        let lane = |Vec3s { x, y, z }: &Vec3s, i: usize| Vec3::new(x.0[i], y.0[i], z.0[i]);
        let details = each!(i => self.detail(lane(&direction, i), [lane(&ddx, i), lane(&ddy, i)]));
        self.read(&direction, &(Floats(details) + variation().detail_bias))
    }

    #[inline(never)]
    fn read(&self, direction: &Vec3s, details: &Floats) -> Vec4s {
        let exactly = |Vec3s { x, y, z }: &Vec3s| {
            color(|out| self.read_exactly([&x.0, &y.0, &z.0], &details.0, out))
        };
        if varies_reads() {
            return varied::cube_colors(direction, self.traits(), &|at| exactly(&at));
        }
        exactly(direction)
    }

    fn read_exactly<const N: usize>(
        &self,
        direction: [&[f32; N]; 3],
        details: &[f32; N],
        mut out: Channels<N>,
    ) {
        let (place, filter) = (Place::new(direction), self.sampler.filter);
        mipmap::trilinear(&self.levels, details, &mut out, &|level, out| {
            place.filter(level, filter, out)
        });
    }

    /// The colour of the full-size faces in one direction, for vertex and one-pixel closures.
    pub fn at(&self, direction: Vec3) -> Vec4 {
        self.at_level(direction, 0.0)
    }

    /// [`sample_level`](Self::sample_level) in one direction.
    pub fn at_level(&self, direction: Vec3, level: f32) -> Vec4 {
        let exactly =
            |at: Vec3| one(|out| self.read_exactly([&[at.x], &[at.y], &[at.z]], &[level], out));
        if varies_reads() {
            varied::cube_color(direction, self.traits(), &exactly)
        } else {
            exactly(direction)
        }
    }

    /// What a variation needs to know: the side, the sampler, and whether texels are floats.
    fn traits(&self) -> (u32, Sampler, bool) {
        (self.side, self.sampler, self.levels[0].format.is_float())
    }

    /// Each quad's level of detail, measured on the face of its first lane.
    #[inline(never)]
    fn quad_details(&self, Vec3s { x, y, z }: &Vec3s) -> Floats {
        let slopes = [&x.0, &y.0, &z.0].map(quad_slopes);
        let details: [f32; QUADS] = each!(quad => {
            let direction = Vec3::new(x.0[4 * quad], y.0[4 * quad], z.0[4 * quad]);
            self.detail(direction, [0, 1].map(|axis| slopes.each_ref().map(|of| of[axis][quad]).into()))
        });
        Floats(mipmap::spread(&details)) + variation().detail_bias
    }

    /// The level of detail for a direction's slopes along x and y, by the quotient rule.
    fn detail(&self, direction: Vec3, slopes: [Vec3; 2]) -> f32 {
        let face = face_of(direction);
        let at = onto_face(face, direction);
        let [across, down] = slopes.map(|slope| {
            let slope = onto_face(face, slope);
            let on_face = (slope.truncate() - at.truncate() * (slope.z / at.z)) / at.z;
            (on_face * (0.5 * self.side as f32)).length_squared()
        });
        mipmap::detail(math::max(across, down))
    }
}

impl fmt::Debug for CubeMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CubeMap({0}x{0}, {1:?})", self.side, self.sampler)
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
    let sign = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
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

/// Where `N` lanes look: on which face, and where on it from 0 to 1.
struct Place<const N: usize> {
    face: [u32; N],
    s: [f32; N],
    t: [f32; N],
}

impl<const N: usize> Place<N> {
    fn new([x, y, z]: [&[f32; N]; 3]) -> Self {
        let mut place = Self { face: [0; N], s: [0.0; N], t: [0.0; N] };
        vectorize(
            #[inline(always)]
            || {
                for i in 0..N {
                    let direction = Vec3::new(x[i], y[i], z[i]);
                    place.face[i] = face_of(direction);
                    let at = onto_face(place.face[i], direction);
                    (place.s[i], place.t[i]) = (at.x / at.z * 0.5 + 0.5, at.y / at.z * 0.5 + 0.5);
                }
            },
        );
        place
    }

    fn filter(&self, level: &Texels, filter: Filter, out: &mut Channels<N>) {
        let (width, s, t) = (level.size.x, &self.s, &self.t);
        let axis = Axis { size: width - 2, mode: Mode::Bordered };
        vectorize(
            #[inline(always)]
            || {
                let on_faces = |rows: [u32; N]| each!(i => rows[i] + self.face[i] * width);
                if filter == Filter::Nearest {
                    return level.nearest(&axis.nearest(s), &on_faces(axis.nearest(t)), out);
                }
                let Taps { before, after, share } = axis.linear(t);
                let y = Taps { before: on_faces(before), after: on_faces(after), share };
                level.bilinear(&axis.linear(s), &y, out);
            },
        );
    }
}

/// The faces one above another, each inside its border. A corner, where only three texels meet,
/// is their mean.
fn bordered(faces: [&Texels; 6]) -> Texels {
    let (side, format) = (faces[0].size.x as i32, faces[0].format);
    let texel = |face, x, y| {
        let (face, x, y) = across_edge(face, x, y, side);
        words_of(&faces[face as usize].pixels, (y * side + x) as u32)
    };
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
    Texels::from_words(UVec2::new(1, 6) * (side as u32 + 2), format, &words)
}

/// The face, column and row of a texel that is on `face`, or one step past its edge.
fn across_edge(face: u32, x: i32, y: i32, side: i32) -> (u32, i32, i32) {
    if (0..side).contains(&x) && (0..side).contains(&y) {
        return (face, x, y);
    }
    // In half texels from the cube's centre, a step past the edge is the largest component.
    let on_face = IVec3::new(2 * x + 1 - side, 2 * y + 1 - side, side).as_vec3();
    let direction = Vec3::from_array(Vec3::AXES.map(|axis| onto_face(face, axis).dot(on_face)));
    let neighbour = face_of(direction);
    let at = onto_face(neighbour, direction).as_ivec3();
    let texel = |half_texels: i32| ((half_texels + side) / 2).clamp(0, side - 1);
    (neighbour, texel(at.x), texel(at.y))
}
