//! Scenes that name a room, and hold only changes.

use goldraster::description::Description;

use super::*;

const VERTEX: &str = "attribute vec3 in_Position; attribute vec2 in_TextureCoord; varying vec2 uv;
void main() { gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0); uv = in_TextureCoord; }";

impl Game {
    /// A 4x1 room with `a`, which shows "rg", at its left.
    fn with_a_room() -> Self {
        let game = Self::new();
        game.place(0);
        game
    }

    fn place(&self, x: i32) {
        let layers = json!([instances(json!([instance("a", "thing", json!({ "x": x }))]))]);
        self.room("Room", [4, 1], layers, json!({}));
    }

    /// `color` may use `own`, the texel, and `other`, that of the uniform `map`.
    fn shader(&self, name: &str, color: &str) {
        self.add("shaders", name, json!({ "type": 1 }));
        self.text(&format!("shaders/{name}/{name}.vsh"), VERTEX);
        let other = if color.contains("other") { "vec4 other = texture2D(map, uv);" } else { "" };
        let fragment = format!(
            "varying vec2 uv; uniform sampler2D map;
            void main() {{ vec4 own = texture2D(gm_BaseTexture, uv); {other} gl_FragColor = {color}; }}"
        );
        self.text(&format!("shaders/{name}/{name}.fsh"), &fragment);
    }

    fn follow(&self, changes: &str, overrides: &Overrides) -> Result<Scene> {
        let text = format!("room.file = 'game/rooms/Room/Room.yy'\n{changes}");
        std::fs::write(self.path("scene.toml"), text).unwrap();
        Scene::open_with(self.path("scene.toml"), overrides)
    }

    #[track_caller]
    fn followed(&self, changes: &str, settings: &[&str]) -> String {
        let overrides = settings.iter().copied().fold(Overrides::new(), Overrides::set);
        let scene = self.follow(changes, &overrides).unwrap();
        assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
        letters(&scene.render().unwrap())
    }

    fn mistake(&self, changes: &str) -> String {
        self.follow(changes, &Overrides::new()).unwrap_err().to_string()
    }
}

#[test]
fn the_room_its_sprites_and_its_shaders_are_read_each_time() {
    let game = Game::with_a_room();
    let changes = "materials.Instances.program = 'swap'";
    game.shader("swap", "own.grba");
    assert_eq!(game.followed(changes, &[]), "gr..");
    game.place(2);
    assert_eq!(game.followed(changes, &[]), "..gr");
    game.sprite("four", &["rb"], json!({}));
    assert_eq!(game.followed(changes, &[]), "..gb");
    game.shader("swap", "own.bgra");
    assert_eq!(game.followed(changes, &[]), "..br");
    let files = game.follow(changes, &Overrides::new()).unwrap().files().to_vec();
    for name in ["Room.yy", "thing.yy", "four.yy", "f0.png", "swap.vsh", "swap.fsh", "Game.yyp"] {
        assert!(files.iter().any(|file| file.ends_with(name)), "{name}");
    }
    game.shader("swap", "oops");
    assert!(game.mistake(changes).contains("swap.fsh:2"));
}

#[test]
fn nodes_are_changed_by_name_or_added_and_overrides_come_last() {
    let game = Game::with_a_room();
    game.sprite("unplaced", &["yc"], json!({}));
    let nodes = "nodes = [{ name = 'b', mesh = 'four', texture = 'unplaced', position = [2, 0] }, { name = 'a', position = [1, 0] }]
        variants.far.nodes.a.position = [-1, 0]";
    assert_eq!(game.followed(nodes, &[]), ".ryc");
    assert_eq!(game.followed(nodes, &["nodes.b.visible=false"]), ".rg.");
    let scene = game.follow(nodes, &Overrides::new().variant("far")).unwrap();
    assert_eq!(letters(&scene.render().unwrap()), "g.yc");
    assert_eq!(game.followed("camera.position = [1, 0]", &[]), "g...");
    let shown = |description: Description| {
        letters(&Scene::new(&description, game.path("")).unwrap().render().unwrap())
    };
    assert_eq!(shown(scene.description(game.path("")).unwrap()), "g.yc");
    assert_eq!(shown(Description::open(game.path("scene.toml")).unwrap()), "g...");
}

#[test]
fn one_key_draws_the_whole_room_through_a_shader() {
    let game = Game::with_a_room();
    game.sprite("stripes", &["wy"], json!({}));
    game.shader("invert", "vec4(1.0 - own.rgb, 1.0)");
    game.shader("mask", "vec4(other.rgb - own.rgb, 1.0)");
    assert_eq!(game.followed("room.post = 'invert'\noutput.clear = '#0000ff'", &[]), "c?yy");
    assert_eq!(game.followed("", &["room.post=invert"]), "c?ww");
    assert_eq!(
        game.followed("room.post = 'mask'\nmaterials.mask.uniforms.map = 'stripes'", &[]),
        "c?yy"
    );
    assert_eq!(game.followed("room.post = 'red'\nmaterials.red.color = '#ff0000'", &[]), "r...");
}

#[test]
fn a_change_to_what_the_room_no_longer_has_is_told() {
    let game = Game::with_a_room();
    game.add("shaders", "direct", json!({ "type": 3 }));
    for (changes, cause) in [
        ("nodes = [{ name = 'gone', visible = false }]", "has nothing named `gone`"),
        ("room.post = 'blur'", "neither a material nor one of the project's shaders"),
        ("materials.Instances.program = 'direct'", "`direct` is not GLSL"),
        ("materials.Instances.program = 'dircet'", "did you mean `direct`?"),
        ("room.view = 3", "no view 3"),
    ] {
        assert!(game.mistake(changes).contains(cause), "{}", game.mistake(changes));
    }
    let mut scene = game.follow("materials.Instance.color = '#ff0000'", &Overrides::new()).unwrap();
    assert!(scene.warnings()[0].to_string().contains("did you mean `Instances`?"));
    assert!(scene.save(game.path("scene.toml")).unwrap_err().message().contains("follows a room"));
}

#[test]
fn layers_out_of_the_games_sight_and_ui_layers_are_listed_and_not_drawn() {
    let game = Game::new();
    let placed = |name: &str, depth, x| {
        layer(
            "Instance",
            name,
            depth,
            json!({ "instances": [instance(name, "thing", json!({ "x": x }))] }),
        )
    };
    game.add(
        "roomui",
        "RoomUI",
        json!({ "children": [{ "name": "Hud" }], "viewspaceChildren": [{ "name": "Map" }] }),
    );
    let layers =
        json!([placed("near", -16_001, 0), placed("seen", 16_000, 2), placed("far", 16_001, 4)]);
    assert_eq!(game.shown([6, 1], layers), "..rg..");
    let left_out = game.import("Room").unwrap().left_out.join("\n");
    let scene = game.follow("", &Overrides::new()).unwrap();
    for thing in ["layer `near`", "layer `far`", "UI layer `Hud`", "UI layer `Map`"] {
        assert!(
            left_out.contains(thing) && scene.warnings()[0].message().contains(thing),
            "{thing}"
        );
    }
    assert_eq!(game.followed("room.quiet = true", &["nodes.far.visible=true"]), "..rgrg");
}

#[test]
fn an_override_takes_a_shader_off_and_a_later_node_is_in_front_at_any_depth() {
    let game = Game::with_a_room();
    game.shader("swap", "own.grba");
    let swapped = "materials.Instances.program = 'swap'";
    assert_eq!(game.followed(swapped, &["materials.Instances.shader=unlit"]), "rg..");
    let deep = "nodes = [{ mesh = 'four', texture = 'four', position = [1, 0, 100] }]";
    assert_eq!(game.followed(deep, &[]), "rrg.");
    let lost = game.mistake("room.post = 'swop'\nmaterials.swop.uniforms.strength = 1");
    assert!(lost.contains("neither a material") && lost.contains("`swap`"), "{lost}");
}
