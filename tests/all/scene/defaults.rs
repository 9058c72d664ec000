//! What a scene means where it says nothing, and the keys that place and order things.

use goldraster::glam::vec4;

use super::{Sketch, assert_near, bytes, outline};

#[test]
fn a_scene_with_no_nodes_is_opaque_black_and_says_so() {
    let scene = Sketch::new("format = 1").open(&[]).unwrap();
    let picture = scene.render().unwrap();
    assert_eq!((picture.width(), picture.height()), (640, 360));
    assert_eq!(bytes(&picture, 0, 0), [0, 0, 0, 255]);
    assert_eq!(scene.warnings()[0].message(), "no node draws to the output");
}

#[test]
fn alpha_is_kept_only_when_asked_for() {
    let sketch = Sketch::new("output = { size = [1, 1], clear = '#10203040' }");
    assert_eq!(bytes(&sketch.render(&[]), 0, 0), [16, 32, 48, 255]);
    assert_eq!(bytes(&sketch.render(&["output.alpha=true"]), 0, 0), [16, 32, 48, 64]);
}

const FAINT_WHITE: &str = "
    output = { size = [1, 1], format = 'rgba32f', clear = [0, 0, 0, 0], alpha = true }
    lighting.ambient = [1, 1, 1]
    surfaces.dry = {}
    materials.m.color = [1, 1, 1, 0.25]
    nodes = [{ mesh = 'quad', material = 'm', scale = 4 }]";

#[test]
fn each_shader_implies_its_blend_and_alpha_test() {
    let (blended, written) = (vec4(0.25, 0.25, 0.25, 0.0625), vec4(1.0, 1.0, 1.0, 0.25));
    let sketch = Sketch::new(FAINT_WHITE).with_row("white.png", &[[255; 4]]);
    for (keys, expected) in [
        (&[][..], blended),
        (&["shader=terrain", "terrain=white.png"], blended),
        (&["shader=metaball", "water=dry"], written),
        (&["shader=lit"], written),
        (&["shader=lit", "decal=true"], blended),
        (&["shader=lit", "decal=true", "blend=none"], written),
        (&["shader=lit", "vegetation=true"], vec4(0.0, 0.0, 0.0, 0.0)),
        (&["shader=lit", "vegetation=true", "alpha_test=0.2"], written),
        (&["shader=lit", "vegetation=true", "alpha_test=false"], written),
        (&["blend=['src_alpha', 'zero', 'one', 'zero']"], vec4(0.25, 0.25, 0.25, 0.25)),
        (
            &["blend=['one', 'one']", "blend_op=['reverse_subtract', 'max']"],
            vec4(-1.0, -1.0, -1.0, 0.25),
        ),
        (&["blend=none", "color_mask=ga"], vec4(0.0, 1.0, 0.0, 0.25)),
    ] {
        let settings: Vec<_> = keys.iter().map(|key| format!("materials.m.{key}")).collect();
        let picture = sketch.render(&settings.iter().map(String::as_str).collect::<Vec<_>>());
        assert_near(picture.pixel(0, 0).unwrap(), expected);
    }
}

#[test]
fn a_decal_is_biased_nearer_and_writes_no_depth() {
    let explain =
        |settings| Sketch::new(FAINT_WHITE).open(settings).unwrap().explain(0, 0).unwrap();
    let (plain, decal) =
        (explain(&[]), explain(&["materials.m.shader=lit", "materials.m.decal=true"]));
    let step = plain.depth.next_up() - plain.depth;
    assert_eq!(decal.fragments[0].trace.depth, plain.depth - 4.0 * step);
    assert_eq!(decal.depth, 1.0);
}

#[test]
fn a_node_is_scaled_then_turned_then_moved() {
    let sketch = Sketch::new(
        "output.size = [4, 4]
        meshes.cell.sprites = { positions = [[0.5, 0.5]], size = 1 }
        nodes = [{ mesh = 'cell', scale = [3, 1, 1], rotation = [0, 0, 90], position = [3, 1] }]",
    );
    assert_eq!(outline(&sketch.render(&[])), ".... ..#. ..#. ..#.");
    assert_eq!(outline(&sketch.render(&["nodes.0.visible=false"])), ".... .... .... ....");
    assert_eq!(outline(&sketch.render(&["camera.position=[2, 3]"])), "#... .... .... ....");
}

#[test]
fn the_screen_ignores_camera_place_and_depth_and_faces_front() {
    let sketch = Sketch::new(
        "output = { size = [2, 1], clear_depth = 0 }
        camera.position = [500, 500]
        materials.m.cull = 'back'
        nodes = [{ mesh = 'screen', material = 'm', position = [9, 9], scale = 0 }]",
    );
    assert_eq!(outline(&sketch.render(&[])), "##");
    let scene = sketch.open(&["output.clear_depth=0.5"]).unwrap();
    assert_eq!(scene.explain(0, 0).unwrap().depth, 0.5);
}

#[test]
fn a_declared_name_wins_over_a_built_in_mesh_and_a_file() {
    let sketch = Sketch::new(
        "output.size = [2, 1]
        meshes.screen.sprites = { positions = [[0.5, 0.5]], size = 1 }
        textures.'a.png'.file = 'b.png'
        materials.m.texture = 'a.png'
        nodes = [{ mesh = 'screen', material = 'm' }]",
    );
    let sketch = sketch.with_row("a.png", &[[0, 0, 0, 255]]).with_row("b.png", &[[255; 4]]);
    assert_eq!(outline(&sketch.render(&[])), "#.");
}

#[test]
fn a_file_is_filtered_and_repeats_and_a_surface_clamps() {
    let sketch = Sketch::new(
        "output.size = [4, 1]
        surfaces.s.size = [2, 1]
        materials = { file.texture = 'row.png', surface.texture = 's' }
        nodes = [{ mesh = 'screen', material = 'file' }, { mesh = 'screen', material = 'file', surface = 's' }]",
    )
    .with_row("row.png", &[[0, 0, 0, 255], [200, 0, 0, 255]]);
    let reds = |settings| [0, 1, 2, 3].map(|x| bytes(&sketch.render(settings), x, 0)[0]);
    assert_eq!(reds(&[]), [50, 50, 150, 150]);
    assert_eq!(reds(&["nodes.0.material=surface"]), [0, 50, 150, 200]);
}

#[test]
fn surfaces_are_drawn_before_whatever_samples_them() {
    let sketch = Sketch::new(
        "output.size = [1, 1]
        surfaces = { second = {}, first = {} }
        materials.out = { texture = 'second', color = [1, 1, 0.5] }
        materials.middle = { texture = 'first', color = [1, 0.5, 1] }
        materials.start.color = '#c8c8c8'
        nodes = [
            { mesh = 'screen', material = 'out' },
            { mesh = 'screen', material = 'middle', surface = 'second' },
            { mesh = 'screen', material = 'start', surface = 'first' },
        ]",
    );
    assert_eq!(bytes(&sketch.render(&[]), 0, 0), [200, 100, 100, 255]);
}

#[test]
fn a_surface_takes_the_scenes_pixel_camera_at_its_own_size() {
    let sketch = Sketch::new(
        "output.size = [8, 8]
        camera.position = [1, 0]
        surfaces.s.size = [3, 1]
        meshes.cell.sprites = { positions = [[2.5, 0.5]], size = 1 }
        nodes = [{ mesh = 'cell', surface = 's' }]",
    );
    let surface = |settings| {
        let mut scene = sketch.open(settings).unwrap();
        scene.select_surface(Some("s")).unwrap();
        scene.render().unwrap()
    };
    assert_eq!(outline(&surface(&[])), ".#.");
    assert_eq!(bytes(&surface(&[]), 0, 0), [0; 4]);
    assert_eq!(outline(&surface(&["surfaces.s.camera.kind=pixel"])), "..#");
}

#[test]
fn a_mask_is_autotiled_with_either_set() {
    let sketch = Sketch::new(
        "output.size = [4, 3]
        meshes.m.tilemap = { tile_size = 1, sheet = [8, 6], autotile = 47, mask = \"....\\n.#..\\n....\" }
        nodes = [{ mesh = 'm' }]",
    );
    assert_eq!(outline(&sketch.render(&[])), ".... .#.. ....");
    // Leaving the slot for "no corner" empty shows the cells that the painted one touches.
    let tiles = "meshes.m.tilemap.autotile=[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]";
    assert_eq!(outline(&sketch.render(&[tiles])), "###. ###. ###.");
}

#[test]
fn sprites_come_from_a_csv_file() {
    let sketch = Sketch::new(
        "output.size = [3, 1]
        meshes.m.sprites = { file = 'drops.csv', size = 1 }
        nodes = [{ mesh = 'm' }]",
    );
    sketch.write("drops.csv", "x;y\n0,5;0,5\n2,5;0,5\n");
    assert_eq!(outline(&sketch.render(&[])), "#.#");
}
