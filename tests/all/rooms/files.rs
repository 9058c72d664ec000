use super::*;

fn placing(object: &str) -> Value {
    json!([instances(json!([instance("a", object, json!({}))]))])
}

#[test]
fn a_project_gives_a_scene_for_each_room_and_its_shaders() {
    let game = Game::new();
    game.room("First", [2, 1], placing("thing"), json!({}));
    game.room("Second", [1, 2], placing("thing"), json!({}));
    game.add("shaders", "glow", json!({ "type": 1 }));
    ["vsh", "fsh"].iter().for_each(|stage| game.text(&format!("shaders/glow/glow.{stage}"), stage));
    let imported = Import::new(game.path("game/Game.yyp")).write(game.path("out")).unwrap();
    assert_eq!(imported.scenes.len(), 2);
    std::fs::remove_dir_all(game.path("game")).unwrap();
    let shown = |room: &str| {
        letters(
            &Scene::open(game.path("out").join(room).join("scene.toml")).unwrap().render().unwrap(),
        )
    };
    assert_eq!([shown("First"), shown("Second")], ["rg", "r b"]);
    assert_eq!(std::fs::read_to_string(game.path("out/shaders/glow.fsh")).unwrap(), "fsh");
}

#[test]
fn paths_work_as_on_windows_and_text_may_hold_commas() {
    let game = Game::new();
    let sprite = json!({ "name": "a\",}", "path": "Sprites\\FOUR\\Four.yy" });
    game.add("objects", "odd", json!({ "spriteId": sprite }));
    assert_eq!(game.shown([2, 1], placing("odd")), "rg");
}

#[test]
fn what_is_missing_is_a_warning_and_the_rest_is_drawn() {
    let game = Game::new();
    game.add("objects", "bare", json!({ "spriteId": to("sprites", "gone") }));
    let placed =
        ["bare", "absent", "bare", "thing"].map(|object| instance(object, object, json!({})));
    game.room("Room", [2, 1], json!([instances(json!(placed))]), json!({}));
    let warnings = game.import("Room").unwrap().warnings;
    assert!(warnings.len() == 2 && warnings[0].message().contains("sprite `gone`"), "{warnings:?}");
    assert_eq!(game.picture(&[]), "rg");
}

#[test]
fn nothing_outside_the_project_is_read_and_nothing_in_it_is_written() {
    let game = Game::new();
    std::fs::rename(game.path("game/sprites/four"), game.path("four")).unwrap();
    let mut paths = vec!["../four/four.yy".into(), game.path("four/four.yy").display().to_string()];
    #[cfg(unix)]
    std::os::unix::fs::symlink(game.path("four"), game.path("game/sprites/four")).unwrap();
    paths.extend(cfg!(unix).then(|| "sprites/four/four.yy".into()));
    game.room("Room", [2, 1], placing("thing"), json!({}));
    for path in paths {
        game.add("objects", "thing", json!({ "spriteId": { "name": "four", "path": path } }));
        assert!(game.import("Room").unwrap().warnings[0].message().contains("outside the project"));
        assert_eq!(game.picture(&[]), "..");
    }
    for folder in ["game/out", "new/../game/rooms"] {
        let error = game.importer("Room").force(true).write(game.path(folder)).unwrap_err();
        assert!(
            error.message().contains("changes nothing in")
                && !game.path(folder).join("scene.toml").exists()
        );
    }
}

#[test]
fn old_and_broken_files_say_so_and_write_nothing() {
    let game = Game::new();
    let refusal = |text: &str| {
        game.text("rooms/Room/Room.yy", text);
        game.import("Room").unwrap_err()
    };
    assert!(
        refusal(r#"{"id": "1", "modelName": "GMRoom", "mvc": "1.0"}"#)
            .message()
            .contains("before GameMaker Studio 2.3")
    );
    assert!(refusal(r#"{"resourceType": "GMSprite",}"#).message().contains("GMSprite, not a room"));
    let conflict = refusal("{\n\"a\": [1,],\n<<<<<<< HEAD\n}");
    assert!(conflict.line() == Some(3) && conflict.to_string().contains("merge conflict"));
    for (size, runs, expected) in
        [(2, json!([-2_000_000_000, 1]), "has data for"), (100_000, json!([]), "the limit")]
    {
        let tiles =
            json!({ "SerialiseWidth": size, "SerialiseHeight": size, "TileCompressedData": runs });
        game.room(
            "Room",
            [1, 1],
            json!([layer("Tile", "Tiles", 0, json!({ "tiles": tiles }))]),
            json!({}),
        );
        assert!(game.import("Room").unwrap_err().message().contains(expected));
    }
    assert!(!game.path("out").exists());
}

#[cfg(feature = "cli")]
#[test]
fn the_command_lists_what_it_wrote_and_left_out() {
    let (game, program) = (Game::new(), crate::program::Project::new());
    game.room("Room", [2, 1], placing("thing"), json!({ "creationCodeFile": "code.gml" }));
    let room = game.path("game/rooms/Room/Room.yy").display().to_string();
    let report = program.json(0, &["import", "--view", &room, "-o", "out", "--sprite", "four"]);
    assert_eq!(report["left_out"], json!(["Room: the room's creation code"]));
    assert!(report["warnings"][0].as_str().unwrap().contains("no view in use"));
    program.run(0, &["render", report["scenes"][0].as_str().unwrap()]);
    assert!(
        program
            .run(2, &["import", &room, "-o", "out", "--sprite", "fuor"])
            .stderr
            .contains("`four`")
    );
    assert!(program.run(0, &["render", &room]).stderr.contains("the room's creation code"));
}
