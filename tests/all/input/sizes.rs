//! Small scenes, shaders and rooms that ask for a great deal.

use std::fs::File;

use goldraster::{GlslProgram, Image, Mesh, Overrides, Probes, Scene, Topology, VertexElement};
use serde_json::{Value, json};

use super::{Folder, hollow_png, numbered, refused};

#[test]
fn a_file_that_is_too_long_is_not_read() {
    let folder = Folder::new();
    let long = |name: &str, mebibytes: u64| {
        File::create(folder.path(name)).unwrap().set_len(mebibytes << 20).unwrap();
        folder.path(name)
    };
    refused(GlslProgram::check(long("a.fsh", 2)), "the limit is 1048576");
    refused(Probes::open(long("a.json", 65)), "the limit is 67108864");
    refused(Scene::open(long("a.toml", 129)), "the limit is 134217728");
    let (buffer, layout) = (long("a.vbuff", 192), [VertexElement::Position]);
    refused(Mesh::open_vertex_buffer(buffer, &layout, Topology::Points), "16777216 vertices");
}

#[test]
fn textures_are_added_up_from_their_headers() {
    let folder = Folder::new();
    (0..9).for_each(|at| _ = folder.write(format!("{at}.png"), hollow_png()));
    let files = numbered(9, |at| format!("textures.t{at}.file = '{at}.png'\n"));
    refused(folder.render(&files), "the pictures need 9216 MiB");
    let mipmaps =
        numbered(22, |at| format!("textures.t{at} = {{ file = '0.png', anisotropy = 2 }}\n"));
    refused(folder.render(&mipmaps), "the pictures need");
    let cubes = numbered(2, |at| format!("textures.t{at}.faces = {:?}\n", ["0.png"; 6]));
    refused(folder.render(&cubes), "the pictures need");
    // Textures share an image's pixels.
    let shared = numbered(100, |at| format!("textures.t{at}.file = '0.png'\n"));
    refused(folder.render(&shared), "cannot decode this PNG");
}

#[test]
fn a_jpeg_must_be_long_enough_for_its_size() {
    let frame = [0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0x40, 0, 0x40, 0, 1, 1, 0x11, 0, 0xff, 0xd9];
    refused(Image::open(Folder::new().write("a.jpg", frame)), "too short for 16384x16384");
}

#[test]
fn meshes_are_added_up_before_any_is_built() {
    let folder = Folder::new();
    folder.write("a.csv", "1,2\n".repeat(100_000));
    let track = "track = { points = [[0, 0], [3999000, 0]], closed = false }";
    for source in [track, "sprites = { file = 'a.csv', size = 1 }"] {
        let meshes = numbered(200, |at| format!("meshes.m{at}.{source}\n"));
        refused(folder.render(&meshes), "more than 64000000 vertices");
    }
}

#[test]
fn lists_in_a_scene_have_limits() {
    let folder = Folder::new();
    refused(folder.render(&"[[nodes]]\n".repeat(1_000_001)), "at most 1000000 nodes");
    refused(folder.render(&numbered(1025, |at| format!("[variants.v{at}]\n"))), "1024 variants");
}

#[test]
fn a_spill_counts_what_it_copies() {
    let scene = format!(
        "presets.gem.links = {:?}\nnodes = [{{ name = 'chest', inventory.gem = 900000 }}]",
        ["chest"; 20]
    );
    let (folder, overrides) = (Folder::new(), Overrides::new().set("play=[{ destroy = 'chest' }]"));
    refused(Scene::open_with(folder.write("a.toml", scene), &overrides), "pass on at most");
}

#[test]
fn passes_are_added_up() {
    let folder = Folder::new();
    let scene =
        format!("surfaces.a.size = [16384, 16384]\n{}", "[[passes]]\ntarget = 'a'\n".repeat(65));
    refused(folder.render(&format!("{scene}[[passes]]")), "draw on 131 GiB of targets");
    let nodes = "[[nodes]]\npreset = 'dot'\n".repeat(2001);
    let passes = "[[passes]]\npresets = ['dot']\n".repeat(2000);
    refused(folder.render(&format!("presets.dot = {{}}\n{nodes}{passes}")), "4000000 draws");
}

#[test]
fn draws_are_added_up() {
    let folder = Folder::new();
    let road = "meshes.road.track = { points = [[0, 0], [800000, 0]], closed = false }\n";
    let nodes = "[[nodes]]\nmesh = 'road'\n".repeat(2501);
    refused(folder.render(&format!("{road}{nodes}")), "500200000 triangles");
    folder.write("a.fsh", "uniform float a[60000]; void main() {}");
    let material = "materials.m = { shader = 'glsl', fragment = 'a.fsh' }\n";
    let nodes = "[[nodes]]\nmesh = 'screen'\nmaterial = 'm'\n".repeat(5000);
    refused(folder.render(&format!("{material}{nodes}")), "numbers in their uniforms");
}

#[test]
fn structs_cannot_multiply_a_shader() {
    let compile = |text: String| GlslProgram::from_text(None, &text);
    let double = |at| {
        let (inner, outer) = (at, at + 1);
        format!(
            "struct S{outer} {{ S{inner} a, b; }}; const S{outer} c{outer} = S{outer}(c{inner}, c{inner});\n"
        )
    };
    let start = "struct S0 { mat4 a; }; const S0 c0 = S0(mat4(1.0));\n";
    let uses = format!("{start}{} void main() {{ {} }}", numbered(12, double), "c12;".repeat(20));
    refused(compile(uses), "with its constants written out");
    let chain = numbered(32, |at| format!("struct S{} {{ S{at} a; }};", at + 1));
    refused(compile(format!("{start}{chain} void main() {{}}")), "more than 32 deep");
    let field = "a".repeat(1016);
    let named = format!("struct S {{ float {field}; }}; uniform S s[60000]; void main() {{}}");
    refused(compile(named), "at most 1024 bytes");
}

/// A project with a room `R0` of these layers, which inherits from as many more like it.
fn rooms(layers: Value, ancestors: usize) -> Folder {
    let folder = Folder::with("game");
    for at in 0..=ancestors {
        let parent = json!({ "path": format!("rooms/R{0}/R{0}.yy", at + 1) });
        let room = json!({
            "resourceType": "GMRoom",
            "roomSettings": { "Width": 8, "Height": 8 },
            "parentRoom": (at < ancestors).then_some(parent),
            "inheritLayers": true,
            "layers": layers,
        });
        folder.write(format!("game/rooms/R{at}/R{at}.yy"), room.to_string());
    }
    folder
}

#[test]
fn a_rooms_tiles_and_slices_are_added_up() {
    let room = "game/rooms/R0/R0.yy";
    let tiles = json!({ "SerialiseWidth": 4000, "SerialiseHeight": 4000, "TileCompressedData": [-16_000_000, 0] });
    let layer = json!({ "resourceType": "GMRTileLayer", "tiles": tiles });
    refused(rooms(json!([layer, layer, layer]), 0).import(room), "48000000 cells");
    refused(rooms(json!([layer]), 2).import(room), "48000000 cells");

    let sign = |at: u32| {
        let (object, scale) = (json!({ "path": "objects/objSign/objSign.yy" }), 32 + at);
        json!({ "name": format!("sign{at}"), "objectId": object, "scaleX": scale, "scaleY": 20 })
    };
    let signs: Value = (0..20).map(sign).collect();
    let folder = rooms(json!([{ "resourceType": "GMRInstanceLayer", "instances": signs }]), 0);
    let left_out = folder.import(room).unwrap().left_out.join("\n");
    assert!(left_out.contains("slices of `sign19`") && !left_out.contains("`sign0`"), "{left_out}");
}

#[test]
fn layers_that_share_a_name_inherit_once() {
    let layer = |instances: Value| json!({ "resourceType": "GMRInstanceLayer", "inheritLayerSettings": true, "instances": instances });
    let folder = rooms(json!([layer(json!([])), layer(json!([]))]), 1);
    let parent = "game/rooms/R1/R1.yy";
    let mut room: Value = serde_json::from_str(&folder.text(parent)).unwrap();
    room["layers"] = json!([layer(json!([{ "resourceType": "GMRInstance", "name": "only" }]))]);
    folder.write(parent, room.to_string());
    folder.import("game/rooms/R0/R0.yy").unwrap();
    assert_eq!(folder.text("out/scene.toml").matches("[[nodes]]").count(), 1);
}
