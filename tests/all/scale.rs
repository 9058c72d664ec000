//! Large inputs take shorter ways, which must change no result.

use goldraster::glam::{Mat4, vec3};
use goldraster::{
    Device, Image, Judge, Overrides, Pass, Rect, Replayable, Scene, State, Suite, Target, Texture,
    TileMap, Unlit, Verifier,
};

use crate::program::Project;

#[test]
fn a_large_tile_map_is_drawn_and_explained_as_its_one_mesh() {
    const SIDE: u32 = 200;
    let tile = |x: u32, y: u32| ((x * 7 + y * y) % 4) | ((x + y) % 8) << 28;
    let rows: Vec<Vec<_>> = (0..SIDE).map(|y| (0..SIDE).map(|x| tile(x, y)).collect()).collect();
    let sheet = Image::from_fn(8, 8, |x, y| vec3(x as f32 / 7.0, y as f32 / 7.0, 1.0).extend(1.0));
    let project = Project::new();
    sheet.as_ref().unwrap().save(project.path("sheet.png")).unwrap();
    let scene = format!(
        "output.size = [96, 64]
        textures.sheet = {{ file = 'sheet.png', filter = 'nearest' }}
        meshes.map.tilemap = {{ tile_size = 4, sheet = [2, 2], tiles = {rows:?} }}
        nodes = [{{ mesh = 'map', texture = 'sheet', position = [-402, -160, 0] }}]"
    );
    project.write("map.toml", scene);
    let scene = Scene::open(project.path("map.toml")).unwrap();

    let mesh = TileMap::new([4.0, 4.0], [2, 2]).build(&rows).unwrap();
    let nearest = goldraster::Sampler::new().filter(goldraster::Filter::Nearest);
    let texture = Texture::new(sheet.unwrap(), nearest);
    let mut unlit = Unlit::default();
    unlit.texture = Some(&texture);
    let world = Mat4::from_translation(vec3(-402.0, -160.0, 0.0));
    let mut pass = Pass::new();
    unlit.draw(&mut pass, &mesh, world, &scene.camera().unwrap(), State::new());
    let mut target = Target::new(96, 64).unwrap();
    let triangle = pass.trace(&target, 56, 30).unwrap().fragments[0].primitive;
    pass.render(&mut target).unwrap();
    assert!(scene.render().unwrap() == target.to_image().opaque());
    assert!(triangle > 10_000);
    assert_eq!(scene.explain(56, 30).unwrap().fragments[0].trace.primitive, triangle);

    // One cell of a row can still be set, and blamed.
    let setting = Overrides::new().set("meshes.map.tilemap.tiles.3.5=x");
    assert!(Scene::open_with(project.path("map.toml"), &setting).is_err());
    let map = "[meshes.map.tilemap]\ntile_size = 4\nsheet = [2, 2]\ntiles = [[1,\n99999999999]]";
    project.write("map.toml", map);
    assert_eq!(Scene::open(project.path("map.toml")).unwrap_err().line(), Some(5));
}

#[test]
fn windows_of_a_frame_are_as_the_whole_has_them() {
    let windows =
        [[0, 0], [16, 0], [40, 21], [64, 48]].map(|[x, y]| Rect { x, y, width: 16, height: 16 });
    let device = Device::current();
    for case in Suite::of_scenes("scenes/features", "golden/features").unwrap().cases {
        let scene = Scene::open_with(&case.source, &Overrides::new().size(72, 54)).unwrap();
        let whole = scene.render().unwrap();
        let part = scene.redraw_windows(&windows)(&device).unwrap();
        for Rect { x, y, .. } in windows {
            for [x, y] in (0..256).map(|at| [x as u32 + at % 16, y as u32 + at / 16]) {
                assert_eq!(part.pixel(x, y), whole.pixel(x, y), "{} at {x}, {y}", case.name);
            }
        }
    }
}

#[test]
fn check_finds_in_a_variant_just_what_opening_it_finds() {
    let project = Project::new();
    let scene = "
        materials.m.shader = 'lit'
        nodes = [
            { name = 'switch', mesh = 'cube', links = ['lamp'] },
            { name = 'lamp', light = { radius = 2 } },
            { mesh = 'cube', material = 'm', matrix = [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1] },
        ]
        [variants.v]\n";
    for (change, status) in [
        ("nodes.lamp.light.radius = 3", 0),
        ("nodes.lamp.light.radius = -3", 2),
        ("nodes.1.position = [1, 2, 3]", 0),
        ("nodes.2.position = [1, 2, 3]", 2),
        ("nodes.3.visible = false", 2),
        ("nodes.lamp.static = true", 2),
        ("nodes.lamp.name = 'bulb'", 2),
        ("nodes.switch.material = 'm'", 0),
        ("nodes.switch.material = 'n'", 2),
        ("materials.m.shininess = 9", 0),
        ("materials.m.shinyness = 9", 2),
        ("output.size = [0, 1]", 2),
        ("camera.kind = 'fisheye'", 2),
    ] {
        project.write("a.toml", format!("{scene}{change}"));
        let alone = project.json(status, &["check", "a.toml", "--variant", "v"]);
        assert_eq!(project.json(status, &["check", "a.toml"])["error"], alone["error"], "{change}");
    }
}

const BOX: &str = "output.size = [32, 24]
    meshes.box.sprites = { positions = [[10, 10]], size = 8 }
    nodes = [{ name = 'box', mesh = 'box' }]";

#[test]
fn a_failure_is_announced_before_its_hints_and_printed_once() {
    let project = Project::new();
    project.write("box.toml", BOX);
    project.run(0, &["render", "box.toml", "-o", "bare.png", "--set", "nodes.box.visible=false"]);
    let scene = Scene::open(project.path("box.toml")).unwrap();
    let shot = Image::open(project.path("bare.png")).unwrap();
    let early = std::sync::OnceLock::new();
    let announce = |found: &goldraster::Verification| early.set(found.to_string()).unwrap();
    let found = Verifier::new().verify_announcing(&scene, &shot, &announce).unwrap();
    assert_eq!(found.to_string(), format!("{}\nhint: {}", early.get().unwrap(), found.hints[0]));
    let printed = project.run(1, &["verify", "box.toml", "bare.png"]).stdout;
    assert!(printed.starts_with(&format!("{found}\ndifference: ")), "{printed}");
}

#[test]
fn the_verdict_on_a_shot_keeps_its_figures_and_no_pictures() {
    let project = Project::new();
    project.write("scenes/box.toml", BOX);
    project.run(0, &["test", "--update"]);
    let suite = Suite::of_shots(project.path("scenes"), project.path("golden")).unwrap();
    let verdict = Judge::new().test_shot(&suite.cases[0], &Overrides::new(), &Verifier::new());
    let found = verdict.verification.unwrap();
    assert_eq!(found.judged_pixels, 32 * 24);
    assert_eq!([found.expected.width(), found.heat_map().width()], [1, 1]);
}

#[test]
fn a_shot_past_the_limit_is_refused_by_its_header() {
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 16_384, 16_384).write_header().unwrap());
    let project = Project::new();
    project.write("box.toml", BOX);
    project.write("shot.png", header);
    let printed = project.run(2, &["verify", "box.toml", "shot.png", "--size", "16384x16384"]);
    assert!(printed.stderr.contains("1024 MiB, and the limit to verify is 128"));
}
