//! The faces of cube maps. A view keeps each inside a border of its neighbours' texels, so that
//! ordinary bilinear filtering is seamless.

use glam::{IVec3, Vec3, Vec4};
use goldraster_base::Pixels;

use super::texels::Texels;
use crate::device::Device;

/// The face of the largest axis; ties go to z, then y.
#[inline(always)]
pub(super) fn face_of(direction: Vec3) -> u32 {
    let (Vec3 { x, y, z }, size) = (direction, direction.abs());
    let (face, along) = if size.y >= size.x { (2, y) } else { (0, x) };
    let (face, along) = if size.z >= along.abs() { (4, z) } else { (face, along) };
    face + u32::from(along < 0.0)
}

/// A vector in a face's own axes: s, t and outwards.
#[inline(always)]
pub(super) fn onto_face(face: u32, Vec3 { x, y, z }: Vec3) -> Vec3 {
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
pub(super) struct OnFaces<const N: usize> {
    pub face: [u32; N],
    pub s: [f32; N],
    pub t: [f32; N],
}

impl<const N: usize> OnFaces<N> {
    #[inline(never)]
    pub fn new(device: &Device, [x, y, z]: [&[f32; N]; 3]) -> Self {
        device.vectorize(
            #[inline(always)]
            || {
                let mut on = Self { face: [0; N], s: [0.0; N], t: [0.0; N] };
                for i in 0..N {
                    let direction = Vec3::new(x[i], y[i], z[i]);
                    on.face[i] = face_of(direction);
                    let at = onto_face(on.face[i], direction);
                    on.s[i] = at.x / at.z * 0.5 + 0.5;
                    on.t[i] = at.y / at.z * 0.5 + 0.5;
                }
                on
            },
        )
    }
}

/// Each face inside its border. A corner, where only three texels meet, is their mean.
pub(super) fn bordered(device: &Device, faces: &Texels) -> Texels {
    let Texels { format, texel_bytes, .. } = *faces;
    let side = faces.size.x as i32;
    let texel = |slice: u32, x: i32, y: i32| {
        let (face, x, y) = across_edge(slice % 6, x, y, side);
        let row = (slice - slice % 6 + face) as usize * side as usize + y as usize;
        &faces.bytes()[(row * side as usize + x as usize) * texel_bytes..][..texel_bytes]
    };
    let color = |texel: &[u8]| -> Vec4 {
        let mut words = [0_u32; 4];
        bytemuck::cast_slice_mut(&mut words)[..texel.len()].copy_from_slice(texel);
        format.decode_one(device, words)
    };
    let mut bytes =
        Vec::with_capacity(faces.slices as usize * (side as usize + 2).pow(2) * texel_bytes);
    for (slice, y) in (0..faces.slices).flat_map(|slice| (-1..=side).map(move |y| (slice, y))) {
        let inner_y = y.clamp(0, side - 1);
        if y == inner_y {
            let row_bytes = side as usize * texel_bytes;
            let row = slice as usize * side as usize + y as usize;
            bytes.extend_from_slice(texel(slice, -1, y));
            bytes.extend_from_slice(&faces.bytes()[row * row_bytes..][..row_bytes]);
            bytes.extend_from_slice(texel(slice, side, y));
            continue;
        }
        for x in -1..=side {
            let inner_x = x.clamp(0, side - 1);
            if x == inner_x {
                bytes.extend_from_slice(texel(slice, x, y));
            } else if format.is_integer() {
                bytes.extend_from_slice(texel(slice, inner_x, inner_y));
            } else {
                let [own, beside, beyond] = [(inner_x, inner_y), (x, inner_y), (inner_x, y)]
                    .map(|(x, y)| color(texel(slice, x, y)));
                let mean = format.encode_one(device, own + ((beside - own) + (beyond - own)) / 3.0);
                bytes.extend_from_slice(&bytemuck::cast_slice(&mean)[..texel_bytes]);
            }
        }
    }
    Texels::new(format, faces.size + 2, 0..faces.slices, Pixels::Bytes(bytes).into())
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
