//! Each shot has a mistake that is made in the scene file, in the art, or on the picture.

use goldraster::{Image, Scene, Verification, Verifier};

use super::{changed, feature};

fn judge(scene: &Scene, shot: &Image) -> Verification {
    Verifier::new().verify_scene(scene, shot).unwrap()
}

#[track_caller]
fn assert_hint(found: &Verification, cause: &str, words: &str) {
    let is_it = |hint: &&goldraster::Hint| hint.cause == cause && hint.message.contains(words);
    let first = found.hints.first().filter(is_it);
    assert!(first.is_some_and(|hint| hint.unexplained_pixels == 0), "{cause}, {words}: {found}");
}

/// The scene with `settings`, against its own picture with `mistakes` too.
fn with_mistakes(name: &str, settings: &[&str], mistakes: &[&str]) -> Verification {
    let shot = feature(name, &[settings, mistakes].concat()).render().unwrap();
    judge(&feature(name, settings), &shot)
}

#[test]
fn mistakes_on_the_picture_are_named_for_any_closure() {
    let scene = feature("triangle", &[]);
    let good = scene.render().unwrap();
    let judge = |shot| Verifier::new().verify(&shot, || scene.render()).unwrap();
    let flipped = Image::from_fn(64, 48, |x, y| good.pixel(x, 47 - y).unwrap()).unwrap();
    let swap = |_, _, [r, g, b, a]: [u8; 4]| [b, g, r, a];
    assert_hint(&judge(changed(&flipped, swap)), "upside_down", "red and blue");
    assert_hint(&judge(flipped), "upside_down", "picture");
    assert_hint(&judge(changed(&good, swap)), "red_blue_swapped", "");
    let dim = |_, _, [r, g, b, a]: [u8; 4]| [r - r / 8, g - g / 8, b - b / 8, a];
    assert_hint(&judge(changed(&good, dim)), "brightness", "too dark");
}

#[test]
fn offsets_are_named_with_their_direction() {
    // The scene is drawn at a third of its size.
    let found = with_mistakes("tile-flags", &[], &["camera.position=[1.5, 1.5]"]);
    assert_hint(&found, "half_pixel", "(-0.5, -0.5)");

    let card = |from: f32| {
        let uvs = [[from, 0.0], [from + 4.0, 0.0], [from, 3.0]];
        format!("meshes.card={{ positions = [[9, 9], [180, 20], [30, 140]], uvs = {uvs:?} }}")
    };
    let settings = [
        "nodes=[{ mesh = 'card', material = 'tiles' }]",
        "materials.tiles.texture='../assets/chequer.png'",
    ];
    let half_texel = 0.5 / Image::open("scenes/assets/chequer.png").unwrap().width() as f32;
    let found =
        with_mistakes("tile-flags", &[&settings[..], &[&card(0.0)]].concat(), &[&card(half_texel)]);
    assert_hint(&found, "half_texel", "(0.5, 0)");
}

#[test]
fn wrong_samplers_gamma_and_blending_are_named() {
    let settings = [
        "textures.leaf.file='../assets/ivy.png'",
        "materials.tiles.texture='leaf'",
        "meshes.tiles={ positions = [[0, 0], [180, 0], [0, 110]], uvs = [[-0.3, 0], [0.8, 0], [0, 0.7]] }",
    ];
    for (mistake, cause, words) in [
        ("textures.leaf.filter=nearest", "filter", "nearest"),
        ("textures.leaf.wrap=clamp", "wrap", "clamp"),
        ("textures.leaf.srgb=true", "gamma", "textures are decoded"),
        ("materials.tiles.blend=['one', 'inv_src_alpha']", "premultiplied_alpha", "blending"),
    ] {
        assert_hint(&with_mistakes("tile-flags", &settings, &[mistake]), cause, words);
    }
}

#[test]
fn a_missing_light_or_node_is_named() {
    let found =
        with_mistakes("point-lights", &["nodes.3.name=blue"], &["nodes.blue.light.active=false"]);
    assert_hint(&found, "missing_light", "`blue`");
    let found =
        with_mistakes("point-lights", &["nodes.1.name=ball"], &["nodes.ball.visible=false"]);
    assert_hint(&found, "missing_node", "`ball`");
    assert_eq!(found.nodes.iter().map(|(node, _)| node.index).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_flipped_green_is_named() {
    let (folder, map) =
        (tempfile::tempdir().unwrap(), Image::open("scenes/assets/wall-normal.png").unwrap());
    let path = folder.path().join("flipped.png");
    changed(&map, |_, _, [r, g, b, a]| [r, 255 - g, b, a]).save(&path).unwrap();
    let mistake = format!("materials.bricks.normal_map='{}'", path.display());
    assert_hint(&with_mistakes("normal-map", &[], &[&mistake]), "green_flipped", "");
}

#[test]
fn no_hint_is_given_where_none_fits() {
    let found = with_mistakes("triangle", &[], &["output.clear='#905010'"]);
    assert!(!found.conforms && found.hints.is_empty(), "{found}");
}
