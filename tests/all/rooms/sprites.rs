use super::*;

#[test]
fn an_instance_has_its_origin_scale_rotation_tint_and_frame() {
    let game = Game::new();
    game.sprite("four", &["rg by", "ww w_"], json!({ "sequence": { "xorigin": 2, "yorigin": 1 } }));
    let shown = |more| {
        game.shown(
            [4, 4],
            json!([instances(json!([instance(
                "inst_1",
                "thing",
                with(json!({ "x": 2.0, "y": 2.0 }), more)
            )]))]),
        )
    };
    assert_eq!(shown(json!({})), ".... rg.. by.. ....");
    assert_eq!(game.picture(&["nodes.inst_1.position=[4, 1]"]), "..rg ..by .... ....");
    assert_eq!(shown(json!({ "scaleX": -1.0, "scaleY": 2.0 })), "..gr ..gr ..yb ..yb");
    assert_eq!(shown(json!({ "rotation": 90.0 })), ".... .... .gy. .rb.");
    assert_eq!(shown(json!({ "rotation": 90.0, "scaleY": 2.0 })), ".... .... ggyy rrbb");
    assert_eq!(shown(json!({ "imageIndex": 3, "colour": 0xff00_ffff_u32 })), ".... yy.. y... ....");
    assert_eq!(shown(json!({ "ignore": true })), ".... .... .... ....");
}

#[test]
fn assets_draw_in_their_order_and_the_layers_material_reaches_them_all() {
    let game = Game::new();
    let asset = |x: i32, frame: f32| json!({ "resourceType": "GMRSpriteGraphic", "name": "a", "spriteId": to("sprites", "four"), "x": x, "headPosition": frame });
    let layers =
        json!([layer("Asset", "Assets", 0, json!({ "assets": [asset(0, 0.9), asset(1, -1.0)] }))]);
    assert_eq!(game.shown([3, 2], layers), "rww bww");
    assert_eq!(game.picture(&["materials.Assets.color=#0000ff"]), ".bb bbb");
}

#[test]
fn nine_slices_keep_their_borders_in_every_mode() {
    let game = Game::new();
    let shown = |mode: u32, scale: f32| {
        let slices = json!({ "enabled": true, "left": 1, "right": 1, "top": 0, "bottom": 0, "tileMode": [0, 0, 0, 0, mode] });
        game.sprite("four", &["rgby"], json!({ "nineSlice": slices }));
        game.shown(
            [8, 1],
            json!([instances(json!([instance("a", "thing", json!({ "scaleX": scale }))]))]),
        )
    };
    assert_eq!(
        [shown(0, 2.0), shown(1, 1.75), shown(2, 1.75)],
        ["rgggbbby", "rgbgbgy.", "rgbbggy."]
    );
    assert_eq!(
        [shown(3, 1.75), shown(4, 2.0), shown(0, 0.5)],
        ["rgb...y.", "r......y", "ry......"]
    );
    assert_eq!(shown(3, 0.75), "rgy.....");
}

#[test]
fn what_cannot_be_imported_is_listed_by_name() {
    let game = Game::new();
    let drawer = |number: u32| json!({ "spriteId": to("sprites", "four"), "eventList": [{ "eventType": 8, "eventNum": number }] });
    game.add("objects", "label", drawer(0));
    game.text("objects/label/Draw_0.gml", "// draw_self();\nif (on) draw_text(x, y, string(hp));");
    game.add("objects", "hero", drawer(0));
    game.text("objects/hero/Draw_0.gml", "draw_self();");
    game.add(
        "objects",
        "heir",
        with(drawer(64), json!({ "parentObjectId": to("objects", "hero") })),
    );
    game.add("objects", "ghost", json!({ "spriteId": to("sprites", "four"), "visible": false }));
    game.add("shaders", "direct", json!({ "type": 3 }));
    let placed = [("label", 0), ("heir", 2), ("ghost", 4)]
        .map(|(name, x)| instance(name, name, json!({ "x": x })));
    let sequence = json!({ "resourceType": "GMRSequenceGraphic", "name": "graphic_1", "sequenceId": to("sequences", "intro") });
    let assets = layer(
        "Asset",
        "Assets",
        1,
        json!({ "assets": [sequence], "effectType": "_filter_tintfilter" }),
    );
    game.room(
        "Room",
        [6, 1],
        json!([instances(json!(placed)), assets, layer("Future", "New", 2, json!({}))]),
        json!({}),
    );
    let left_out = game.import("Room").unwrap().left_out.join("\n");
    assert_eq!(game.picture(&[]), "..rg..");
    let text = std::fs::read_to_string(game.path("out/scene.toml")).unwrap();
    for expected in [
        "Draw event of `label`",
        "Draw (from `hero`), Draw GUI events of `heir`",
        "sequence `intro`",
        "`_filter_tintfilter`",
        "`New`",
    ] {
        assert!(
            left_out.contains(expected) && text.contains(expected),
            "{expected} is not in {left_out}"
        );
    }
    assert!(left_out.contains("not GLSL: `direct`"));
}

#[test]
fn two_settings_put_the_projects_shader_on_a_layer() {
    let game = Game::new();
    game.add("shaders", "turn", json!({ "type": 1 }));
    let vertex =
        "attribute vec3 in_Position; attribute vec4 in_Colour; attribute vec2 in_TextureCoord;
        varying vec2 uv; varying vec4 tint;
        void main() {
            gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0);
            uv = 1.0 - in_TextureCoord; tint = in_Colour;
        }";
    let fragment = "varying vec2 uv; varying vec4 tint;
        void main() { gl_FragColor = (tint * texture2D(gm_BaseTexture, uv)).bgra; }";
    game.text("shaders/turn/turn.vsh", vertex);
    game.text("shaders/turn/turn.fsh", fragment);
    let tinted = json!({ "x": 2, "imageIndex": 1, "colour": 0xff00_00ff_u32 });
    let placed = json!([instance("a", "thing", json!({})), instance("b", "thing", tinted)]);
    assert_eq!(game.shown([3, 2], json!([instances(placed)])), "rgr byr");
    let shader =
        ["materials.Instances.shader=glsl", "materials.Instances.program=shaders/turn.fsh"];
    assert_eq!(game.picture(&shader), "crb gbb");
}
