//! The program's commands, on shaders.

use std::fs;

use crate::program::Project;

/// The lighting scene and its golden, in a folder where they can be changed.
fn lighting() -> Project {
    let project = Project::new();
    for file in [
        "scenes/features/glsl-lighting.toml",
        "scenes/shaders/lit.vsh",
        "scenes/shaders/lit.fsh",
        "scenes/assets/ring.vbuff",
        "scenes/assets/wall.png",
        "scenes/assets/wall-normal.png",
        "golden/features/glsl-lighting.png",
    ] {
        project.write(file, fs::read(file).unwrap());
    }
    project
}

#[test]
fn one_flipped_sign_fails_the_golden_test() {
    let project = lighting();
    let file = "scenes/shaders/lit.vsh";
    project.run(0, &["test"]);
    project.write(
        file,
        fs::read_to_string(file).unwrap().replace("* in_Tangents.w", "* -in_Tangents.w"),
    );
    assert_eq!(project.json(1, &["test"])["failed"], 1);
}

#[test]
fn explain_shows_a_shaders_own_varyings() {
    let printed =
        lighting().run(0, &["explain", "scenes/features/glsl-lighting.toml", "96", "105"]).stdout;
    assert!(printed.contains("v_vPosition") && printed.contains("v_mFrame"), "{printed}");
}

#[test]
fn check_compiles_shaders_however_they_were_saved() {
    let project = Project::new();
    let text =
        "\u{feff}// Café\r\n#define A 1.0\r\nvoid main()\r\n{\r\n\tgl_Position = vec4(A);\r\n}";
    project.write("a.vsh", text);
    project.write("B.VSH", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.write("a.fsh", text);
    project.run(0, &["check", "a.vsh", "B.VSH"]);
    let report = project.json(2, &["check", "a.fsh", "a.vsh"]);
    assert_eq!([&report["failed"], &report["files"][0]["line"]], [1, 5]);
}
