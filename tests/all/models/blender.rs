//! The room that tools/blender_room.py exports, against Blender's own render of its objects.

use std::collections::BTreeMap;

use goldraster::{Image, Scene, Show};

/// The pixels at which the two pictures show different objects.
fn misplaced(scene: &Scene) -> usize {
    let (ours, blenders) = (
        scene.show(Show::Nodes).unwrap().picture,
        Image::open("tests/data/room-objects.png").unwrap(),
    );
    assert_eq!([blenders.width(), blenders.height()], scene.size());
    let mut pairs = BTreeMap::new();
    for (a, b) in ours.to_rgba8().chunks(4).zip(blenders.to_rgba8().chunks(4)) {
        *pairs.entry([a[..3].to_vec(), b[..3].to_vec()]).or_insert(0) += 1;
    }
    assert!(pairs.len() > 12);
    // Each colour stands for the one in the other picture that it mostly lies on.
    let is_outdone = |pair: &[Vec<u8>; 2], count| {
        pairs
            .iter()
            .any(|(other, &more)| more > count && (other[0] == pair[0] || other[1] == pair[1]))
    };
    pairs.iter().filter(|&(pair, &count)| is_outdone(pair, count)).map(|(_, count)| count).sum()
}

#[test]
fn both_exports_have_blenders_silhouettes() {
    let mut glb = Scene::open("scenes/assets/room/room.glb").unwrap();
    let mut obj = Scene::open("scenes/assets/room/room.obj").unwrap();
    assert!(glb.warnings().is_empty() && obj.warnings().is_empty());
    obj.set_camera(glb.camera().unwrap());
    for scene in [&mut glb, &mut obj] {
        scene.set_size(640, 360).unwrap();
        // Cycles samples within 0.005 pixels of the centre, and the outlines are 4,000 pixels long.
        assert!(misplaced(scene) <= 30, "{}", misplaced(scene));
    }
}
