//! The files that a scene reads, and drawing it again and again.

use goldraster::{Overrides, Scene, Simd, Targets, Workers};

use super::{Sketch, assert_says, outline, small_scenes};

const TRIANGLE: &str = "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n";

#[test]
fn each_file_is_read_once_however_it_is_named() {
    let sketch = Sketch::new(
        "textures = { a.file = 'a.png', b = { file = './a.png', filter = 'nearest' } }
        materials.m.texture = 'a.png'
        meshes.m.file = 'a.obj'
        nodes = [{ mesh = 'a.obj' }, { mesh = './a.obj' }]",
    )
    .with_row("a.png", &[[0; 4]]);
    sketch.write("a.obj", TRIANGLE);
    let expected = ["scene.toml", "a.png", "a.obj"].map(|name| sketch.path(name));
    assert_eq!(sketch.open(&[]).unwrap().files(), expected);
}

#[test]
fn the_first_broken_file_is_reported_and_all_are_listed_on_any_threads() {
    let sketch = Sketch::new(
        "nodes = [{ mesh = 'good.obj' },\n{ mesh = 'broken.obj' }]
        textures.t.file = 'missing.png'
        meshes.m.file = 'broken.obj'",
    );
    sketch.write("good.obj", TRIANGLE);
    sketch.write("broken.obj", "v 0 0 0\nf 1 2 3\n");
    for threads in [1, 4] {
        let mut files = Vec::new();
        let open =
            || Scene::open_noting_files(sketch.path("scene.toml"), &Overrides::new(), &mut files);
        let error = Workers::new(threads, Simd::best()).unwrap().run(open).unwrap_err();
        assert_says(&error, "broken.obj:2: ");
        assert_eq!(error.line(), Some(2));
        files.sort();
        let expected = ["broken.obj", "good.obj", "missing.png", "scene.toml"];
        assert_eq!(files, expected.map(|name| sketch.path(name)));
    }
}

#[test]
fn a_models_own_files_are_listed_too() {
    let sketch = Sketch::new("nodes = [{ mesh = 'a.gltf' }]");
    sketch.write(
        "a.gltf",
        r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 4}]}"#,
    );
    let mut files = Vec::new();
    assert!(
        Scene::open_noting_files(sketch.path("scene.toml"), &Overrides::new(), &mut files).is_err()
    );
    assert!(files.contains(&sketch.path("a.bin")), "{files:?}");
}

#[test]
fn a_models_warnings_are_kept() {
    let sketch = Sketch::new("nodes = [{ mesh = 'a.obj' }]");
    sketch.write("a.obj", &format!("mtllib gone.mtl\n{TRIANGLE}"));
    assert_says(&sketch.open(&[]).unwrap().warnings()[0], "gone.mtl");
}

#[test]
fn a_scene_saved_on_windows_loads() {
    let text = "\u{feff}output.size = [1, 1]\r\n[[nodes]]\r\nmesh = 'Models\\A.OBJ'\r\n";
    let sketch = Sketch::new(text);
    std::fs::create_dir(sketch.path("models")).unwrap();
    sketch.write("models/a.obj", TRIANGLE);
    assert_eq!(outline(&sketch.render(&[])), "#");
}

#[test]
fn twenty_thousand_nodes_each_draw_their_own_pixel() {
    let node = |at: u32| {
        format!(
            "[[nodes]]\nname = 'n{at}'\nmesh = 'dot'\nposition = [{}, {}]\n",
            at % 200,
            at / 200
        )
    };
    let start =
        "output.size = [100, 100]\nmeshes.dot.sprites = { positions = [[0.5, 0.5]], size = 1 }\n";
    let sketch = Sketch::new(&(start.to_owned() + &(0..20_000).map(node).collect::<String>()));
    let picture = outline(&sketch.render(&["nodes.n19899.visible=false"]));
    assert_eq!(picture.find('.'), Some(picture.len() - 1));
}

#[test]
fn reused_targets_keep_nothing_of_other_frames() {
    let mut targets = Targets::new();
    for (name, scene) in small_scenes() {
        assert!(scene.render_on(&mut targets).unwrap() == scene.render().unwrap(), "{name}");
    }
}

#[test]
fn a_level_belongs_to_its_own_scene() {
    let mut scene = Sketch::new("nodes = [{}, {}]").open(&[]).unwrap();
    let other = Sketch::new("nodes = [{}]").open(&[]).unwrap().level().clone();
    let error = scene.play(|level| Ok(std::mem::replace(level, other))).unwrap_err();
    assert_says(&error, "another scene");
}
