use goldraster::RoomView;

use super::*;

fn fill(name: &str, depth: i32, colour: u32, more: Value) -> Value {
    layer("Background", name, depth, with(json!({ "colour": colour, "spriteId": null }), more))
}

const RED: u32 = 0xff00_00ff;
const BLUE: u32 = 0xffff_0000;

#[test]
fn layers_go_by_depth_through_folders_and_hidden_ones_stay_hidden() {
    let (game, none) = (Game::new(), || json!({}));
    let folder = |visible: bool| {
        layer(
            "",
            "Folder",
            0,
            json!({ "visible": visible, "layers": [fill("Inner", -16_000, BLUE, none())] }),
        )
    };
    assert_eq!(game.shown([1, 1], json!([fill("A", 5, RED, none()), folder(true)])), "b");
    assert_eq!(game.shown([1, 1], json!([fill("A", 5, RED, none()), folder(false)])), "r");
    assert_eq!(game.picture(&["nodes.Inner.visible=true"]), "b");
    assert_eq!(
        game.shown([1, 1], json!([fill("A", 5, RED, none()), fill("B", 5, BLUE, none())])),
        "r"
    );
    assert_eq!(
        game.shown(
            [1, 1],
            json!([
                fill("A", 0, BLUE, json!({ "visible": false })),
                fill("B", 1, 0x8000_00ff, none())
            ])
        ),
        "h"
    );
}

#[test]
fn a_background_is_placed_tiled_stretched_and_tinted_without_its_origin() {
    let game = Game::new();
    game.sprite("sky", &["rg by"], json!({ "sequence": { "xorigin": 1, "yorigin": 1 } }));
    let shown = |more| {
        game.shown(
            [4, 4],
            json!([layer(
                "Background",
                "screen",
                0,
                with(json!({ "spriteId": to("sprites", "sky") }), more)
            )]),
        )
    };
    assert_eq!(shown(json!({ "x": 1 })), ".rg. .by. .... ....");
    assert_eq!(shown(json!({ "x": 1, "y": 1, "htiled": true })), ".... grgr ybyb ....");
    assert_eq!(
        shown(json!({ "y": -3, "htiled": true, "vtiled": true, "colour": RED })),
        ".r.r r.r. .r.r r.r."
    );
    assert_eq!(shown(json!({ "stretch": true })), "rrgg rrgg bbyy bbyy");
}

#[test]
fn tiles_have_both_encodings_their_flags_and_the_sets_offsets_and_gaps() {
    let game = Game::new();
    game.sprite("sheet", &["hhhhhhhh hhhhhhhh hwwhrghw hwwhbyhw hhhhhhhh"], json!({}));
    let set = json!({ "spriteId": to("sprites", "sheet"), "tileWidth": 2, "tileHeight": 2, "tilexoff": 1, "tileyoff": 2, "tilehsep": 1, "tilevsep": 3 });
    game.add("tilesets", "set", set);
    let shown = |tiles| {
        game.shown(
            [9, 4],
            json!([layer(
                "Tile",
                "Tiles",
                0,
                json!({ "tilesetId": to("tilesets", "set"), "tiles": tiles, "x": 1 })
            )]),
        )
    };
    let (mirror, flip, rotate, empty) = (1 << 28 | 1, 1 << 29 | 1, 1 << 30 | 1, 1 << 31);
    let expected = ".rggrbybr .byybrgyg .......rg .......by";
    assert_eq!(shown(grid(4, &[1, mirror, flip, rotate, empty, empty, 0, empty | 1])), expected);
    let runs = json!([4, 1, mirror, flip, rotate, -3, i32::MIN, 1, i32::MIN + 1]);
    assert_eq!(
        shown(
            json!({ "SerialiseWidth": 4, "SerialiseHeight": 2, "TileCompressedData": runs, "TileDataFormat": 1 })
        ),
        expected
    );
    assert_eq!(shown(grid(2, &[2, 1])), "...rg.... ...by.... ......... .........");
    assert!(
        game.import("Room").unwrap().left_out[0].contains("1 of the tiles of the layer `Tiles`")
    );
}

#[test]
fn the_projects_option_sets_the_filter() {
    let game = Game::new();
    let layers = json!([layer(
        "Background",
        "Sky",
        0,
        json!({ "spriteId": to("sprites", "four"), "stretch": true })
    )]);
    game.write(
        "options/windows/options_windows.yy",
        json!({ "option_windows_interpolate_pixels": true }),
    );
    assert_eq!(game.shown([4, 2], layers), "r??g b??y");
}

#[test]
fn a_view_shows_its_part_at_the_size_of_its_port() {
    let game = Game::new();
    let view = |visible: bool, x: i32| json!({ "visible": visible, "xview": x, "yview": 1, "wview": 2, "hview": 1, "wport": 4, "hport": 1 });
    let more = json!({ "viewSettings": { "enableViews": true }, "views": [view(false, 0), view(true, 1)] });
    game.room("Room", [3, 2], json!([instances(json!([instance("a", "thing", json!({}))]))]), more);
    for (view, expected) in
        [(RoomView::Whole, "rg. by."), (RoomView::Visible, "yy.."), (RoomView::Number(0), "bbyy")]
    {
        game.importer("Room").view(view).write(game.path("out")).unwrap();
        assert_eq!(game.picture(&[]), expected);
    }
    let error =
        game.importer("Room").view(RoomView::Number(2)).write(game.path("out")).unwrap_err();
    assert!(error.message().contains("no view 2"));
}

#[test]
fn a_path_is_a_hidden_track_that_takes_a_sprite() {
    let game = Game::new();
    let points = json!([{ "x": 0.0, "y": 1.0, "speed": 100 }, { "x": 16.0, "y": 1.0 }]);
    game.add(
        "paths",
        "road",
        json!({ "kind": 0, "closed": false, "precision": 4, "points": points }),
    );
    game.add("paths", "unused", json!({ "kind": 1, "closed": false, "points": points }));
    game.room(
        "Room",
        [4, 3],
        json!([layer("Path", "Route", 0, json!({ "pathId": to("paths", "road") }))]),
        json!({}),
    );
    game.importer("Room").sprite("four").write(game.path("out")).unwrap();
    assert_eq!(game.picture(&[]), ".... .... ....");
    let settings =
        ["nodes.Route.visible=true", "meshes.road.track.width=2", "materials.Route.texture=four"];
    assert_eq!(game.picture(&settings), "rgrg byby ....");
    assert_eq!(game.picture(&[settings[0], "nodes.Route.mesh=unused"]), "wwww wwww wwww");
}
