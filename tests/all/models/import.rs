//! Writing a model as a scene.

use goldraster::Import;
use serde_json::json;

use super::*;

#[test]
fn an_imported_model_draws_the_same_without_its_source() {
    for source in ["scenes/assets/room/room.glb", "scenes/assets/room/room.obj"] {
        let (studio, small) = (Studio::new(), Overrides::new().size(160, 90));
        let imported = Import::new(source).write(studio.path("first")).unwrap();
        assert_eq!(imported.scenes, [studio.path("first/scene.toml")]);
        std::fs::rename(studio.path("first"), studio.path("moved")).unwrap();
        let copy = Scene::open_with(studio.path("moved/scene.toml"), &small).unwrap();
        assert!(copy.files().iter().all(|file| file.starts_with(studio.path("moved"))));
        assert!(
            copy.render().unwrap() == Scene::open_with(source, &small).unwrap().render().unwrap()
        );
    }
}

#[test]
fn shared_meshes_stay_shared_and_odd_names_stay_in_the_folder() {
    let node = |x: i32| json!({ "name": "../é \"a\"", "mesh": 0, "translation": [x, 0, 0], "rotation": [0, 0.6, 0, 0.8] });
    let studio = Studio::with(&[("nodes", json!([node(1), node(2)]))]);
    Import::new(studio.path("model.gltf")).write(studio.path("out")).unwrap();
    assert_eq!(std::fs::read_dir(studio.path("out/meshes")).unwrap().count(), 1);
    let text = std::fs::read_to_string(studio.path("out/scene.toml")).unwrap();
    assert!(text.contains("position = [2, 0, 0]\nrotation = [0, 73.7397"), "{text}");
    studio.open("out/scene.toml", &[]).unwrap();
}

#[test]
fn a_second_import_replaces_only_what_nobody_edited() {
    let studio = Studio::with(&[]);
    let import = Import::new(studio.path("model.gltf"));
    import.write(studio.path("out")).unwrap();
    let studio = studio.write("model.gltf", square().to_string().replace("paint", "varnish"));
    import.write(studio.path("out")).unwrap();
    let studio = studio.write("out/scene.toml", "# mine");
    let read = || std::fs::read_to_string(studio.path("out/scene.toml")).unwrap();
    assert!(import.write(studio.path("out")).unwrap_err().to_string().contains("--force"));
    assert_eq!(read(), "# mine");
    import.force(true).write(studio.path("out")).unwrap();
    assert!(read().contains("varnish"));
}

#[test]
fn the_models_own_files_are_never_replaced() {
    let studio = Studio::with(&[textured(), ("images/0/uri", "textures/t.png".into())])
        .picture("textures/t.png", &[RED]);
    let error =
        Import::new(studio.path("model.gltf")).force(true).write(studio.path("")).unwrap_err();
    assert!(error.message().contains("one of the inputs") && !studio.path("scene.toml").exists());
}
