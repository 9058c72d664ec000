//! Saving a scene into another folder, and the files that it names.

use std::fs;

use goldraster::{Overrides, Scene};

use super::Sketch;

/// Each path starts with `@`. The other texts only look like paths.
const SCENE: &str = r##"# wall.png
output.size = [8, 8]
surfaces.mirror.depth = "deep"
textures.wall.file = "@wall.png"
textures.sky.faces = ["@a.png", "@a.png", "@a.png", "@a.png", "@a.png", "@a.png"]
meshes.drops.sprites = { file = "@drops.csv", size = 2 }
materials."a.png" = { shader = "lit", texture = "wall", normal_map = "@a.png", gloss_map = "deep" }
presets.prop = { mesh = "@a.obj", variables.note = "a.png" }

[materials.own]
shader = "glsl"
fragment = "@a.fsh"
uniforms = { image = "@a.png", tint = "#ff8000", eye.from = "eye" }

[[nodes]]
name = "wall.png"
mesh = "screen"
material = "own"
data = "a.png"

[[nodes]]
mesh = "drops"
material = "a.png"

[variants.night]
textures.moon.file = "@night.png"
textures.sky.faces.2 = "@night.png"
nodes.1 = { texture = "moon", mesh = "@night.obj" }

[variants.unfinished]
lighting.probes = "@probes.json"
materials.own.program = "@missing"
"##;

const SHADER: &str = "uniform sampler2D image; uniform vec3 tint, eye;
    void main() { gl_FragColor = texture2D(image, eye.xy) * vec4(tint, 1.0); }";

fn sketch(text: &str) -> Sketch {
    let sketch = Sketch::new(text)
        .with_row("a.png", &[[200, 100, 50, 255]])
        .with_row("wall.png", &[[0, 255, 0, 255]])
        .with_row("night.png", &[[0, 0, 255, 255]])
        .with_row("stars.png", &[[255; 4]]);
    let triangle = "v 0 0 0\nv 8 0 0\nv 0 8 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    sketch.write("a.obj", triangle);
    sketch.write("night.obj", &format!("mtllib night.mtl\nusemtl m\n{triangle}"));
    sketch.write("night.mtl", "newmtl m\nmap_Kd stars.png\n");
    sketch.write("drops.csv", "1,1\n");
    sketch.write("a.fsh", SHADER);
    sketch
}

#[test]
fn every_path_and_nothing_else_is_rewritten() {
    let sketch = sketch(&SCENE.replace('@', ""));
    for (name, way_back) in [("saves/1/game.toml", "../../"), ("copy.toml", "")] {
        sketch.open(&[]).unwrap().save(sketch.path(name)).unwrap();
        assert_eq!(fs::read_to_string(sketch.path(name)).unwrap(), SCENE.replace('@', way_back));
        for overrides in [Overrides::new(), Overrides::new().variant("night")] {
            let copy = Scene::open_with(sketch.path(name), &overrides).unwrap();
            assert!(
                copy.render().unwrap() == sketch.open_with(&overrides).unwrap().render().unwrap()
            );
        }
    }
}

#[test]
fn a_path_stays_a_path_and_a_whole_one_stays_whole() {
    let sketch = sketch("");
    fs::create_dir(sketch.path("art")).unwrap();
    fs::copy(sketch.path("a.png"), sketch.path("art/wall")).unwrap();
    let whole = format!("textures.wall.file = '{}'\n", sketch.path("wall.png").display());
    sketch.write("scene.toml", &format!("{whole}materials.m.texture = 'ART\\Wall'"));
    sketch.open(&[]).unwrap().save(sketch.path("art/scene.toml")).unwrap();
    let saved = fs::read_to_string(sketch.path("art/scene.toml")).unwrap();
    assert_eq!(saved, format!("{whole}materials.m.texture = \"./wall\""));
}

#[test]
fn the_inputs_include_those_of_every_variant() {
    let sketch = sketch(&SCENE.replace('@', ""));
    let inputs = sketch.open(&[]).unwrap().inputs();
    let expected = "a.fsh a.obj a.png drops.csv missing.fsh missing.vsh night.mtl night.obj \
        night.png probes.json scene.toml stars.png wall.png";
    assert_eq!(inputs, expected.split(' ').map(|name| sketch.path(name)).collect::<Vec<_>>());
}
