//! Scenes as plain data.

use std::path::Path;

use goldraster::description::{
    Camera, Description, Light, Material, Mesh, Node, Texture, Value, Vertices,
};
use goldraster::{Overrides, Scene, Suite, Variable};

use super::{Sketch, assert_says, outline};

/// What the project's own scenes leave out.
const RARE_KEYS: &str = "
camera = { kind = 'gamemaker', position = [1, 2, 3], target = [0, 0, 0], aspect = -1.5 }
surfaces.s = { depth = 'd', wrap = ['border', 'mirror'], mip = 'nearest', max_lod = 1.5, border = [0.1, 0.2, 0.3, 0.4], camera.size = [-1, 1e30] }
objects.o.variables = { a = { type = 'real', default = 4.0 }, 'b c'.type = 'text' }
presets.p = { probe = [1, 2, 3], collider = false, parts = [{}, { mesh = 'm' }], links = [] }
nodes = [{}, { static = true, probe = false, collider.box = [0, 0, 1, 1], variables.a = 4.0 }]
passes = [{}, { target = 's', presets = ['p'], clear = false }]
variants = { empty = {}, v.nodes.0.scale = 2 }

[meshes]
a = { file = 'a.vbuff', layout = ['position2d', 'color'], topology = 'line_strip' }
b.tilemap = { tile_size = 8, sheet = [4, 4], tiles = [[-2147483647, 0x10000001], []] }
c.tilemap = { tile_size = 8, sheet = [4, 4], mask = 'x.', autotile = [1, 2], closed_edge = true }
d.track = { points = [[0.1, 123.45600128173828]], width = 0.1 }

[materials]
a = { alpha_test = false, blend = ['one', 'zero'], blend_op = ['min', 'max'], color_mask = '' }
b = { shader = 'glsl', program = 'a', fog.end = 9, unset_uniforms = 'zero', stencil.back = {} }
";

/// A description as the file that it writes gives it back.
fn reread(description: &Description) -> Description {
    let sketch = Sketch::new(&description.to_toml().unwrap());
    Description { comment: description.comment.clone(), ..open(&sketch.path("scene.toml")) }
}

fn open(path: &Path) -> Description {
    Description::open(path).unwrap()
}

#[test]
fn every_scene_and_model_reads_back_and_draws_the_same() {
    let cases = Suite::of_scenes("scenes", "golden").unwrap().cases;
    let models = ["room/room.glb", "room/room.obj"].map(|it| Path::new("scenes/assets").join(it));
    let scenes = cases.into_iter().map(|case| (case.source, case.variant));
    for (path, variant) in scenes.chain(models.map(|path| (path, None))) {
        let description = open(&path);
        assert_eq!(reread(&description), description);
        let overrides = variant.into_iter().fold(Overrides::new().size(48, 36), Overrides::variant);
        let built = Scene::new_with(&description, path.parent().unwrap(), &overrides).unwrap();
        let opened = Scene::open_with(&path, &overrides).unwrap();
        assert!(built.render().unwrap() == opened.render().unwrap(), "{}", path.display());
    }
}

#[test]
fn rare_keys_read_back_the_same() {
    let description = open(&Sketch::new(RARE_KEYS).path("scene.toml"));
    assert_eq!(reread(&description), description);
    assert_eq!(description.nodes[1].variables.as_ref().unwrap()["a"], Value::Float(4.0));
}

fn dot() -> Description {
    let mut scene = Description::default();
    scene.output.size = Some([3, 1]);
    let positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.5, 1.0, 0.0]];
    scene.meshes.insert("dot".into(), Mesh::Vertices(Vertices { positions, ..Default::default() }));
    let node = Node { name: Some("a".into()), mesh: Some("dot".into()), ..Node::default() };
    scene.nodes.push(Node { position: Some([1.0, 0.0, 0.0]), ..node });
    scene
}

#[test]
fn a_description_is_drawn_overridden_and_played_with_no_file() {
    let scene = Scene::new(&dot(), "").unwrap();
    assert_eq!(outline(&scene.render().unwrap()), ".#.");
    assert!(scene.files().is_empty() && scene.path().is_none());

    let moved = Overrides::new().set("nodes.a.position.0=2");
    let mut scene = Scene::new_with(&dot(), "", &moved).unwrap();
    assert_eq!(outline(&scene.render().unwrap()), "..#");
    scene.play(|level| level.set_variable("a", "n", Variable::Integer(3))).unwrap();
    let mut expected = dot();
    expected.nodes[0].position = Some([2.0, 0.0, 0.0]);
    expected.nodes[0].variables = Some([("n".to_owned(), 3.into())].into_iter().collect());
    assert_eq!(scene.description("").unwrap(), expected);
    assert_says(&scene.save("a.toml").unwrap_err(), "`Scene::description`");
}

#[test]
fn a_description_is_checked_like_a_file_and_its_errors_name_the_key() {
    type Mistake = fn(&mut Description);
    let cases: [(Mistake, &str); 7] = [
        (|it| it.output.size = Some([0, 1]), "output.size.0: `size` needs a whole number from 1"),
        (|it| it.nodes[0].scale = Some([f32::NAN; 3]), "nodes.0.scale.0: `scale` needs a finite"),
        (|it| it.nodes[0].mesh = Some("dit".into()), "did you mean `dot`?"),
        (|it| it.nodes[0].matrix = Some([0.0; 16]), "nodes.0.position: `position` cannot go with"),
        (|it| it.nodes[0].light = Some(Light::default()), "nodes.0.light: a light needs `radius`"),
        (|it| it.camera = Some(Camera::perspective([0.0; 3], [0.0; 3])), "must differ"),
        (|it| _ = it.textures.insert("t".into(), Texture::file("no.png")), "textures.t.file: "),
    ];
    for (mistake, expected) in cases {
        let mut scene = dot();
        mistake(&mut scene);
        assert_says(&Scene::new(&scene, "").unwrap_err(), expected);
    }
}

#[test]
fn the_text_is_as_people_would_write_it() {
    let mut scene = dot();
    scene.comment = Some("A dot.\nNo more.".into());
    scene.nodes[0].comment = Some("Here\u{7}".into());
    let color = Some([1.0, 0.2, 0.0].into());
    scene.materials.insert("two words".into(), Material { color, ..Material::default() });
    let expected = r##"# A dot.
# No more.
format = 1

[output]
size = [3, 1]

[meshes.dot]
positions = [[0, 0, 0], [1, 0, 0], [0.5, 1, 0]]

[materials."two words"]
color = "#ff3300"

# Here\u{7}
[[nodes]]
name = "a"
position = [1, 0, 0]
mesh = "dot"
"##;
    assert_eq!(scene.to_toml().unwrap(), expected);
}
