//! OBJ files with their materials.

use super::*;

const SQUARE: &str = "mtllib my paints.mtl
v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
o square\nusemtl paint\nf 1/1 2/2 3/3 4/4\n";

/// From straight ahead, in light that shows the colours as they are.
fn shown(library: &str, texels: [[u8; 4]; 4]) -> [[u8; 3]; 4] {
    let studio = Studio::new()
        .write("m.obj", SQUARE)
        .write("My Paints.mtl", format!("newmtl paint\r\n{library}"));
    let settings = [
        "camera={ kind = 'orthographic', position = [0, 0, 5], target = [0, 0, 0], height = 2 }",
        "lighting.ambient=[1, 1, 1]",
        "nodes.key_light.light.active=false",
        "nodes.fill_light.light.active=false",
    ];
    studio.picture("a b.png", &texels).draw("m.obj", &settings)
}

#[test]
fn colours_maps_and_opacity_are_read() {
    let texels = [RED, GREEN, BLUE, GREY];
    assert_eq!(shown("Kd 0.5 0 0\nKe 0 0.25 0", texels), [[level(0.5), level(0.25), 0]; 4]);
    assert_eq!(shown("Kd 0.5 0.5 0.5\nmap_Kd C:\\art\\A B.png", texels), opaque(texels));
    assert_eq!(shown("Kd 0 0 0\nmap_Ke a b.png", texels), opaque(texels));
    assert_eq!(
        shown("map_Kd -o 0 0.5 0 -clamp off a b.png", texels),
        opaque([BLUE, GREY, RED, GREEN])
    );
    assert_close(shown("Kd 1 1 1\nd 0.25", texels)[0][0], level(0.25));
    assert_eq!(shown("Kd 1 1 1\nmap_d a b.png", texels), [[255; 3], [0; 3], [0; 3], [0; 3]]);
}

#[test]
fn what_is_missing_is_a_warning_and_so_is_a_bad_number() {
    let open = |library: &str| {
        Studio::new().write("m.obj", SQUARE).write("my paints.mtl", library).open("m.obj", &[])
    };
    assert!(warnings(open("newmtl other")).contains("no material `paint`"));
    assert!(warnings(open("newmtl paint\nmap_Kd gone.png")).contains("gone.png"));
    assert!(
        warnings(Studio::new().write("m.obj", SQUARE).open("m.obj", &[])).contains("my paints.mtl")
    );
    let scene = open("newmtl paint\nKd 1 x 1\nNs").unwrap();
    let [warning] = scene.warnings() else { panic!("{:?}", scene.warnings()) };
    assert!(warning.line() == Some(2) && warning.file().unwrap().ends_with("my paints.mtl"));
}

#[test]
fn options_may_follow_the_file_and_the_order_of_maps_is_no_matter() {
    let texels = [RED, GREEN, BLUE, GREY];
    let shifted = opaque([BLUE, GREY, RED, GREEN]);
    assert_eq!(shown("map_Kd a b.png -o 0 0.5 # moved", texels), shifted);
    for lines in [
        ["map_Ke -o 0 0.5 a b.png", "map_Ns a b.png"],
        ["map_Ns a b.png", "map_Ke -o 0 0.5 a b.png"],
    ] {
        assert_eq!(shown(&format!("Kd 0 0 0\n{}", lines.join("\n")), texels), shifted);
    }
    assert_eq!(shown("Kd 1 0 0\nmap_Kd gone.png", texels), opaque([RED; 4]));
}

/// The square, in plain light, with these first lines and these files beside it.
fn with_files(head: &str, studio: Studio) -> [[u8; 3]; 4] {
    let obj = SQUARE.replace("mtllib my paints.mtl", head).replace("usemtl paint", "");
    let scene =
        "camera = { kind = 'orthographic', position = [0, 0, 5], target = [0, 0, 0], height = 2 }
        nodes = [{ mesh = 'm.obj' }]";
    studio
        .write("m.obj", obj)
        .write("scene.toml", scene)
        .draw("scene.toml", &["lighting.ambient=[1, 1, 1]"])
}

#[test]
fn names_may_hold_hashes_and_the_first_material_of_a_name_counts() {
    for (used, right, wrong) in [
        ("#ff0000", "#ff0000", "#aa00ff"),
        ("a#b", "a#b", "a#c"),
        ("a # b", "a # b", "a # c"),
        ("a #note", "a", "b"),
        ("a", "a # note", "b"),
    ] {
        let library = format!(
            "newmtl {wrong}\nKd 0 0 1\nnewmtl {right}\nmap_Kd #red.png\nnewmtl {right}\nKd 0 1 0"
        );
        let studio = Studio::new()
            .write("lib#a.mtl", library)
            .write("b.mtl", format!("newmtl {right}"))
            .picture("#red.png", &[RED]);
        assert_eq!(
            with_files(&format!("mtllib lib#a.mtl gone.mtl b.mtl\nusemtl {used}"), studio),
            opaque([RED; 4]),
            "{used}"
        );
    }
}

#[test]
fn a_mask_and_its_colours_each_keep_their_detail() {
    let [clear, white] = [[0, 0, 0, 255], [255; 4]];
    let drawn = |colors: &[[u8; 4]], mask: &[[u8; 4]]| {
        let studio =
            Studio::new().write("m.mtl", "newmtl a\nd 0\nmap_d mask.png\nmap_Kd colors.png");
        with_files("usemtl a", studio.picture("colors.png", colors).picture("mask.png", mask))
    };
    assert_eq!(drawn(&[RED], &[white, clear, clear, white]), opaque([RED, clear, clear, RED]));
    assert_eq!(drawn(&[RED, GREEN, BLUE, GREY], &[white]), opaque([RED, GREEN, BLUE, GREY]));
}

#[test]
fn a_smoothing_group_shares_its_normals() {
    let normals = |group: &str| {
        let roof = format!("v -1 0 0\nv 0 -1 1\nv 0 1 1\nv 1 0 0\ns {group}\nf 1 2 3\nf 4 3 2\n");
        let camera = "camera={ kind = 'orthographic', position = [0, 0, 5], target = [0, 0, 0], height = 0.02 }";
        let scene = Studio::new()
            .write("m.obj", roof)
            .open("m.obj", &[camera, "output.size=[2, 2]"])
            .unwrap();
        scene.show(goldraster::Show::Normals).unwrap().picture.pixel(1, 0).unwrap().x * 2.0 - 1.0
    };
    assert!(normals("1").abs() < 0.02 && (normals("off") - 0.5_f32.sqrt()).abs() < 0.02);
}
