//! Compressed pictures and meshes, from their formats' own encoders. tests/data/formats says what
//! they hold.

use goldraster::glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use goldraster::{Image, Mesh};

use super::{Folder, refused};
use crate::geometry::{area, triangles};

const SADDLES: [&str; 4] = ["draco", "draco-sequential", "meshopt", "meshopt-khr"];

/// The end of each name, and how many levels its compression may be off.
const RAMPS: [(&str, f32); 8] = [
    (".tga", 0.0),
    (".tif", 0.0),
    (".webp", 0.0),
    (".dds", 0.0),
    ("-lossy.webp", 7.0),
    ("-dxt5.dds", 12.0),
    ("-uastc.ktx2", 12.0),
    ("-etc1s.ktx2", 20.0),
];

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/data/formats/{name}")).unwrap()
}

fn ramp(ending: &str) -> Image {
    Image::open(Folder::new().write("picture", bytes(&format!("ramp{ending}")))).unwrap()
}

#[test]
fn each_picture_is_known_by_its_contents_and_is_close_to_its_source() {
    for (ending, slack) in RAMPS {
        let image = ramp(ending);
        assert_eq!([image.width(), image.height()], [20, 12]);
        for (x, y) in (0..12).flat_map(|y| (0..20).map(move |x| (x, y))) {
            let source = Vec4::new(4.0 * x as f32, 6.0 * y as f32, 128.0, 255.0 - 3.0 * x as f32);
            let found = image.pixel(x, y).unwrap() * 255.0;
            assert!(found.abs_diff_eq(source, slack + 0.01), "{ending} at {x}, {y}: {found}");
        }
    }
}

#[test]
fn lossy_pictures_have_the_bits_that_their_reference_decoders_give() {
    let hash = |ending| {
        ramp(ending)
            .to_rgba8()
            .iter()
            .fold(0_u32, |hash, &byte| hash.wrapping_mul(31) ^ u32::from(byte))
    };
    // From libwebp, and from Basis Universal's transcoder.
    assert_eq!(
        ["-lossy.webp", "-etc1s.ktx2", "-uastc.ktx2"].map(hash),
        [3_552_436_382, 1_203_357_504, 3_529_755_712]
    );
}

#[test]
fn radiance_and_pnm_pictures_are_read() {
    let open =
        |bytes: &[u8]| Image::open(Folder::new().write("picture", bytes)).unwrap().pixel(0, 0);
    let radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x84";
    assert_eq!(open(radiance), Some(Vec4::new(8.0, 4.0, 2.0, 1.0)));
    assert_eq!(open(b"P3 1 1 255 255 0 51\n"), Some(Vec4::new(1.0, 0.0, 0.2, 1.0)));
}

#[test]
fn a_lossy_picture_is_no_screenshot() {
    refused(Image::open_shot("tests/data/formats/ramp-lossy.webp"), "a WebP cannot be judged");
    assert!(Image::open_shot("tests/data/formats/ramp.tga").unwrap() == ramp(".webp"));
}

#[test]
fn each_compressed_mesh_is_the_saddle() {
    for name in SADDLES {
        let faces =
            triangles(&Mesh::open(format!("tests/data/formats/saddle-{name}.glb")).unwrap());
        assert_eq!(faces.len(), 128, "{name}");
        assert!(faces.iter().all(|&face| (area(face).z - 1.0 / 32.0).abs() < 1e-3), "{name}");
        for vertex in faces.as_flattened() {
            let Vec2 { x, y } = vertex.position.xy();
            let uv = Vec2::new(x, y) / 2.0 + 0.5;
            assert!((vertex.position.z - x * y / 2.0).abs() < 1e-3, "{name}");
            assert!(vertex.normal.abs_diff_eq(Vec3::new(-y, -x, 2.0).normalize(), 0.02), "{name}");
            assert!(vertex.uv.abs_diff_eq(uv, 1e-3), "{name}");
            assert!(vertex.color.abs_diff_eq(uv.extend(0.25).extend(1.0), 0.01), "{name}");
        }
    }
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let folder = Folder::new();
    let saddles = SADDLES.map(|name| format!("saddle-{name}.glb"));
    for name in RAMPS.map(|(ending, _)| format!("ramp{ending}")).into_iter().chain(saddles) {
        let whole = bytes(&name);
        let is_mesh = name.ends_with(".glb");
        let mut refusals = 0;
        for at in (0..whole.len()).step_by(7) {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x85;
            let path = folder.write(&name, damaged);
            refusals += usize::from(if is_mesh {
                Mesh::open(path).is_err()
            } else {
                Image::open(path).is_err()
            });
        }
        assert!(refusals > 0, "{name}");
    }
}
