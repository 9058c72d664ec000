use super::*;

fn game_with_parent() -> Game {
    let game = Game::new();
    game.sprite("sheet", &["_rgb"], json!({}));
    game.add(
        "tilesets",
        "set",
        json!({ "spriteId": to("sprites", "sheet"), "tileWidth": 1, "tileHeight": 1 }),
    );
    let placed = instances(json!([
        instance("a", "thing", json!({ "y": 1 })),
        instance("b", "thing", json!({ "x": 2, "y": 1 }))
    ]));
    game.room("Parent", [4, 2], json!([placed, tiles(&[1, 1, 1, 1], json!({}))]), json!({}));
    game
}

fn tiles(cells: &[u32], more: Value) -> Value {
    layer(
        "Tile",
        "Tiles",
        9,
        with(json!({ "tilesetId": to("tilesets", "set"), "tiles": grid(4, cells) }), more),
    )
}

fn child_of(parent: &str, inherits: bool) -> Value {
    let settings = json!({ "Width": 2, "Height": 1, "inheritRoomSettings": inherits });
    json!({ "parentRoom": to("rooms", parent), "inheritLayers": inherits, "roomSettings": settings })
}

#[test]
fn a_child_takes_what_it_marks_as_inherited() {
    let game = game_with_parent();
    let copy = |name: &str, inherits: bool| {
        let original = json!({ "name": name, "path": "rooms/Parent/Parent.yy" });
        instance(
            name,
            "thing",
            json!({ "x": 3, "y": 1, "imageIndex": 1, "inheritedItemId": original, "inheritItemSettings": inherits }),
        )
    };
    let inherited = || json!({ "inheritLayerSettings": true });
    let layers = json!([
        with(instances(json!([copy("a", true), copy("b", false)])), inherited()),
        tiles(&[1 << 31, 0, 2, 1 << 31 | 3], inherited())
    ]);
    game.room("Child", [1, 1], layers, child_of("Parent", true));
    game.room("Grandchild", [1, 1], json!([]), child_of("Child", true));
    for room in ["Child", "Grandchild"] {
        game.import(room).unwrap();
        assert_eq!(game.picture(&[]), "r.gr rg.w");
    }
}

#[test]
fn a_child_that_inherits_nothing_is_itself() {
    let game = game_with_parent();
    game.room(
        "Child",
        [1, 1],
        json!([tiles(&[1 << 31, 3, 0, 0], json!({}))]),
        child_of("Parent", false),
    );
    game.import("Child").unwrap();
    assert_eq!(game.picture(&[]), ".b");
}

#[test]
fn a_missing_parent_is_a_warning_and_a_cycle_is_an_error() {
    let game = Game::new();
    game.room("A", [1, 1], json!([]), child_of("B", true));
    assert!(game.import("A").unwrap().warnings[0].message().contains("parent room `B`"));
    game.room("B", [1, 1], json!([]), child_of("A", true));
    assert!(game.import("A").unwrap_err().message().contains("cycle"));
}
