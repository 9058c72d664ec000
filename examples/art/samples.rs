//! What only the scenes in `scenes/features/` use: a cube map, a lettered tile, a gem in two
//! file formats, and a ring with tangents.

use goldraster::glam::{Vec2, Vec3, vec2, vec3};

use crate::paint::{centred, hex, opaque, ramp, smooth, turn};
use crate::{Result, asset};

const FACETS: usize = 8;

/// From a place on a cube map's face to its direction.
type Face = fn(Vec2) -> Vec3;

pub fn save() -> Result {
    let faces: [(&str, Face); 6] = [
        ("px", |at| vec3(1.0, -at.y, -at.x)),
        ("nx", |at| vec3(-1.0, -at.y, at.x)),
        ("py", |at| vec3(at.x, 1.0, at.y)),
        ("ny", |at| vec3(at.x, -1.0, -at.y)),
        ("pz", |at| vec3(at.x, -at.y, 1.0)),
        ("nz", |at| vec3(-at.x, -at.y, -1.0)),
    ];
    for (name, direction) in faces {
        let color = |at| sunset(direction(at).normalize()).extend(1.0);
        centred(&format!("sky-{name}.png"), 48, color)?;
    }
    opaque("letter-tiles.png", [32, 16], letter_tiles)?;
    std::fs::write(asset("gem.vbuff"), vertex_buffer(&gem()))?;
    std::fs::write(asset("ring.vbuff"), ring())?;
    Ok(std::fs::write(asset("gem.glb"), glb(gem().as_flattened()))?)
}

fn sunset(direction: Vec3) -> Vec3 {
    let sky = ramp(&[0xffc98a, 0xf2808a, 0x7a6fc4, 0x3552a8, 0x22377d], direction.y.max(0.0));
    let sun = smooth(0.35, 0.12, direction.distance(vec3(0.6, 0.3, 0.74)));
    let land = ramp(&[0x24404a, 0x3f6b4a, 0x16261f], (-direction.y).max(0.0));
    let hills = 0.12 * (turn(direction.x).y * turn(direction.z * 0.7).x).abs();
    land.lerp(sky.lerp(hex(0xfffbe6), sun), smooth(-0.02, 0.02, direction.y - hills))
}

/// A magenta tile, and one with an F, which looks different in each of its eight poses.
fn letter_tiles(uv: Vec2) -> Vec3 {
    let texel = uv * vec2(32.0, 16.0) - vec2(16.0, 0.0);
    let within = |[left, top, right, bottom]: [f32; 4]| {
        (left..right).contains(&texel.x) && (top..bottom).contains(&texel.y)
    };
    let strokes = [[4.0, 3.0, 7.0, 13.0], [4.0, 3.0, 12.0, 5.0], [4.0, 7.0, 10.0, 9.0]];
    hex(match () {
        () if texel.x < 0.0 => 0xff00ff,
        () if strokes.into_iter().any(within) => 0xffe066,
        () if within([1.0, 1.0, 15.0, 15.0]) => 0x3b5bdb,
        () => 0x22337d,
    })
}

/// Counter-clockwise triangles: for each facet its top, two of the crown, and one underneath.
fn gem() -> Vec<[Vec3; 3]> {
    let facet = |number: usize| {
        let ring = |step: f32, radius: f32, height: f32| {
            let way = turn((number as f32 + step) / FACETS as f32) * radius;
            vec3(way.y, height, way.x)
        };
        let rim = ring(0.0, 1.0, 0.1);
        let next_rim = ring(1.0, 1.0, 0.1);
        let table = ring(0.5, 0.6, 0.5);
        let next_table = ring(1.5, 0.6, 0.5);
        [
            [Vec3::Y * 0.5, table, next_table],
            [rim, next_rim, table],
            [table, next_rim, next_table],
            [Vec3::NEG_Y, next_rim, rim],
        ]
    };
    (0..FACETS).flat_map(facet).collect()
}

/// Position, normal and colour.
fn vertex_buffer(triangles: &[[Vec3; 3]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize();
        for position in [a, b, c] {
            let color = ramp(&[0x7048e8, 0x22b8cf, 0xc5f6fa], (position.y + 1.0) / 1.5);
            bytes.extend(floats(&[position, normal]));
            bytes.extend(color.extend(1.0).to_array().map(|channel| (channel * 255.0) as u8));
        }
    }
    bytes
}

/// A torus about y, as a vertex buffer: position, normal, uv, colour and tangent.
fn ring() -> Vec<u8> {
    let steps = vec2(20.0, 10.0);
    let mut bytes = Vec::new();
    let cells = (0..200).map(|cell| vec2((cell % 20) as f32, (cell / 20) as f32));
    let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::X];
    for at in cells.flat_map(|cell| corners.map(|corner| (cell + corner) / steps)) {
        let around = turn(at.x);
        let across = turn(at.y);
        let outwards = vec3(around.y, 0.0, around.x);
        let normal = outwards * across.x - Vec3::Y * across.y;
        bytes.extend(floats(&[outwards + normal * 0.45, normal]));
        bytes.extend((at * vec2(3.0, 1.0)).to_array().map(f32::to_le_bytes).concat());
        bytes.extend([255; 4]);
        bytes.extend(floats(&[Vec3::Y.cross(outwards)]));
    }
    bytes
}

/// One list of triangles, with positions alone.
fn glb(positions: &[Vec3]) -> Vec<u8> {
    let data = floats(positions);
    let count = positions.len();
    let bounds = goldraster::Bounds::around(positions.iter().copied());
    let mut json = serde_json::json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3",
            "min": bounds.min.to_array(), "max": bounds.max.to_array(),
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "buffers": [{ "byteLength": data.len() }],
    })
    .to_string()
    .into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + data.len())].concat();
    [&header[..], &word(json.len()), b"JSON", &json, &word(data.len()), b"BIN\0", &data].concat()
}

fn floats(vectors: &[Vec3]) -> Vec<u8> {
    vectors.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect()
}
