//! `render`, with and without a name for its picture.

use super::*;

#[test]
fn the_default_name_replaces_only_an_unedited_render() {
    let project = Project::new();
    project.write("hall.toml", plain("#ff0000"));
    project.call(0, "render hall.toml -o hall.png");
    project.call(0, "render hall.toml --set output.clear=#00ff00");
    project.call(0, "render hall.toml --set output.clear=#0000ff");
    assert_eq!(Image::open(project.path("hall.png")).unwrap().to_rgba8()[..4], BLUE);

    project.edit("hall.png");
    project.assert_refuses("render hall.toml", "--force");
    project.paint("hall.png", BLUE);
    for call in ["render hall.toml", "render hall.toml -o .", "render hall.toml -o new/../"] {
        project.assert_refuses(call, "--force");
    }
    for call in ["render hall.toml --force", "render hall.toml -o hall.png"] {
        let shot = project.paint("hall.png", BLUE);
        project.call(0, call);
        assert!(project.read("hall.png") != shot, "{call}");
    }
}

#[test]
fn a_render_that_a_variant_or_a_library_names_has_become_an_input() {
    let uses = [
        "variants.night.textures.a.file = 'hall.png'",
        "materials.plain = {}\nnodes = [{ mesh = 'a.obj', material = 'plain' }]",
    ];
    for uses in uses {
        let project = Project::new();
        project.write("a.mtl", "newmtl m\nmap_Kd hall.png\n");
        project.write(
            "a.obj",
            "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
        );
        project.write("hall.toml", plain("#ff0000"));
        project.call(0, "render hall.toml");
        project.write("hall.toml", plain("#0000ff") + uses);
        project.assert_refuses("render hall.toml", "one of the inputs");
    }
}

#[test]
fn an_input_is_spared_under_every_name_and_by_force() {
    let project = Project::new();
    project.paint("art/wall.png", RED);
    project.write("hall.toml", textured(r"ART\Wall.png"));
    fs::hard_link(project.path("art/wall.png"), project.path("hard.png")).unwrap();
    let names = ["art/wall.png", "./art/../art/wall.png", "new/../art/wall.png", "hard.png"];
    #[cfg(unix)]
    let names = {
        std::os::unix::fs::symlink("art/wall.png", project.path("soft.png")).unwrap();
        std::os::unix::fs::symlink("art", project.path("pics")).unwrap();
        names.into_iter().chain(["soft.png", "pics/wall.png"])
    };
    for name in names {
        project.assert_refuses(&format!("render hall.toml --force -o {name}"), "one of the inputs");
    }
}
