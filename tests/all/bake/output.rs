//! The files of a bake.

use goldraster::VertexElement::{Color, Normal, Position, Uv};
use goldraster::glam::Vec3;
use goldraster::{Comparison, Tolerance, Topology};

use super::*;

/// The scene under an ambient light of 0.5, and baked under such a sky, must look the same.
#[track_caller]
fn assert_same_look(scene: &Scene) -> Baked {
    let baked = Baked::new(scene, &small(128, 1).range(0.5).scatter(0.0));
    let after = open(&baked.files.scene, &["lighting.ambient=[0, 0, 0]"]).render().unwrap();
    let found = Comparison::new(&scene.render().unwrap(), &after, Tolerance::default());
    assert!(found.max_levels <= 1.0, "{found}");
    baked
}

const EVEN: &str = "lighting = { ambient = [0.5, 0.5, 0.5], sky = [0.5, 0.5, 0.5] }
    camera = { kind = 'perspective', position = [0, 1, 6], target = [0, 0, 0] }
    output.size = [96, 64]";

fn assets(folder: &Path) {
    for name in ["wall.png", "wall-normal.png"] {
        std::fs::copy(Path::new("scenes/assets").join(name), folder.join(name)).unwrap();
    }
    std::fs::write(
        folder.join("pair.mtl"),
        "newmtl red\nKd 1 0 0\nnewmtl brick\nmap_Kd wall.png\n",
    )
    .unwrap();
    let faces = "usemtl red\nf 1/1 2/2 3/3\nusemtl brick\nf 2/2 4/1 3/3";
    let obj = format!(
        "mtllib pair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n{faces}\n"
    );
    std::fs::write(folder.join("pair.obj"), obj).unwrap();
}

#[test]
fn the_scene_keeps_its_textures_presets_and_placed_models() {
    let text = format!(
        "{EVEN}
        textures.lightmap = {{ file = 'WALL.png', filter = 'nearest' }}
        materials.'a \"wall\"' = {{ shader = 'lit', texture = 'lightmap', gloss_map = 'wall-normal.png' }}
        presets.panel = {{ mesh = 'quad', material = 'a \"wall\"', scale = 0.8 }}
        nodes = [
            {{ name = '../wall.png', preset = 'panel', position = [-3, 0, 0] }},
            {{ preset = 'panel', position = [-1, 0, 0], lightmap_rect = [0, 0, 0.1, 0.1] }},
            {{ mesh = 'pair.obj', position = [0.5, 0, 0] }},
            {{ mesh = 'pair.obj', position = [3, 0, 0], scale = [-1, 1, 1] }},
        ]"
    );
    let (scene, _folder) = written_with(&text, assets);
    let baked = assert_same_look(&scene);
    assert_same_look(&open(&baked.files.scene, &[]));
}

#[test]
fn a_model_is_a_scene_and_its_png_is_srgb() {
    let (_, folder) = written_with("", assets);
    let settings = [
        "output.size=[96, 64]",
        "lighting.sky=[0.2, 0.2, 0.2]",
        "lighting.ambient=[0.2, 0.2, 0.2]",
        "nodes.key_light.light.active=false",
        "nodes.fill_light.light.active=false",
    ];
    let scene = open(folder.path().join("pair.obj"), &settings);
    let baked = Baked::new(&scene, &small(32, 1).range(1.0));
    let text = std::fs::read_to_string(&baked.files.scene).unwrap();
    assert_eq!(text.matches("[meshes.").count(), 2, "{text}");
    let png = Image::open(&baked.files.png).unwrap();
    assert!(png.to_rgba8().chunks(4).all(|texel| [0, 123, 124].contains(&texel[0])));
    let after = open(&baked.files.scene, &["lighting.ambient=[0, 0, 0]"]).render().unwrap();
    let found = Comparison::new(&scene.render().unwrap(), &after, Tolerance::default());
    assert!(found.max_levels <= 1.0, "{found}");
}

#[test]
fn a_node_that_is_not_baked_keeps_a_material_without_the_lightmap() {
    let nodes = "materials.a.shader = 'lit'
        nodes = [{ mesh = 'quad', material = 'a', position = [-2, 0, 0] }, { mesh = 'quad', material = 'a', baked = false }]";
    let baked = Baked::of(&format!("{EVEN}\n{nodes}"), &small(16, 1));
    let picture = open(&baked.files.scene, &["lighting.ambient=[1, 0, 0]"]).render().unwrap();
    assert_close(picture.pixel(48, 32).unwrap().truncate(), Vec3::X, 0.0);
    assert_close(picture.pixel(30, 32).unwrap().truncate(), [0.5; 3], 0.01);
}

#[test]
fn a_fired_level_is_baked_and_written_as_it_stands() {
    let nodes = "materials.a.shader = 'lit'
        nodes = [{ name = 'switch', links = ['a', 'b'] }, { name = 'a', mesh = 'cube', material = 'a' }, { name = 'b', mesh = 'quad', material = 'a', visible = false }]";
    let (_, folder) = written(&format!("{EVEN}\n{nodes}"));
    let baked = assert_same_look(
        &Scene::open_with(folder.path().join("in.toml"), &Overrides::new().fire("switch")).unwrap(),
    );
    assert!(baked.path("models/b.glb").exists() && !baked.path("models/a.glb").exists());
}

#[test]
fn the_png_is_the_curve_of_the_floats_over_the_range() {
    for curve in [1.0, 2.0] {
        let baked = Baked::new(
            &sample("seams", &["nodes.lamp.light.brightness=3"]),
            &small(32, 4).curve(curve),
        );
        let (png, floats) = (Image::open(&baked.files.png).unwrap(), baked.lightmap.to_rgba32f());
        for (byte, float) in png.to_rgba32f().chunks(4).zip(floats.chunks(4)) {
            let expected =
                if curve == 1.0 { float[0] } else { float[0].sqrt() } / baked.files.range;
            assert!((byte[0] - expected).abs() <= 1.01 / 255.0 && byte[3] == float[3]);
        }
        assert!(png.to_rgba8().chunks(4).any(|texel| texel[0] > 220));
    }
}

#[test]
fn the_gltf_level_has_every_model_in_its_place_with_its_material() {
    let nodes = "output.format = 'rgba8_srgb'
        materials.a = { shader = 'lit', texture = 'wall.png', color = [1, 0.5, 0.25] }
        materials.b = { color = '#000000', emission = [4, 2, 0] }
        nodes = [{ name = 'a', mesh = 'cube', material = 'a', position = [5, 0, 0] }, { mesh = 'quad', material = 'b' }]";
    let baked = Baked::new(&written_with(nodes, assets).0, &small(32, 1));
    let level = Mesh::open(baked.path("level.glb")).unwrap();
    for corner in baked.triangles("a").as_flattened() {
        let expected = (corner.position + 5.0 * Vec3::X, corner.lightmap_uv);
        assert!(level.vertices().iter().any(|at| (at.position, at.lightmap_uv) == expected));
    }
    let imported =
        goldraster::Import::new(baked.path("level.glb")).write(baked.path("again")).unwrap();
    let text = std::fs::read_to_string(&imported.scenes[0]).unwrap();
    ["color = [1, 0.5, 0.25]", "emission = [4, 2, 0]", "texture = "]
        .into_iter()
        .for_each(|key| assert_says(&text, key));
}

#[test]
fn the_vertex_buffer_has_the_model_with_both_uvs() {
    let baked = Baked::new(&open(CORNELL, &[]), &small(64, 1));
    let layout = [Position, Normal, Uv, Color, Uv];
    let buffer =
        Mesh::open_vertex_buffer(baked.path("models/tall.vbuff"), &layout, Topology::Triangles)
            .unwrap();
    let parts = |at: &Vertex| (at.position, at.normal, at.uv, at.color, at.lightmap_uv);
    let model = baked.triangles("tall");
    assert_eq!(model.len(), 12);
    assert!(buffer.vertices()[..36].iter().map(parts).eq(model.as_flattened().iter().map(parts)));
}

#[test]
fn a_painted_png_is_shown_and_outlives_the_next_bake() {
    let scene = sample("chart-edges", &[]);
    let baked = Baked::new(&scene, &small(64, 1));
    let mut again = Bake::new(&scene, &small(64, 1).seed(1)).unwrap();
    again.run().unwrap();
    assert_eq!(again.save(&baked.folder).unwrap().painted, None);

    let painted = Image::from_rgba8(1, 1, vec![255, 0, 0, 255]).unwrap();
    painted.save(&baked.files.png).unwrap();
    let picture = open(&baked.files.scene, &[]).render().unwrap();
    assert_close(picture.pixel(32, 32).unwrap().truncate(), Vec3::X * baked.files.range, 1e-6);
    let copy = again.save(&baked.folder).unwrap().painted.unwrap();
    assert_eq!(Image::open(copy).unwrap(), painted);
}
