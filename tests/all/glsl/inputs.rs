//! Uniforms, textures and attributes, through the library.

use goldraster::VertexElement::{Color, Float1, Float3, Position2d, Tangent, Ubyte4, Uv};
use goldraster::{Filter, Glsl, GlslProgram, Image, Mesh, Sampler, Texture, Topology};

use super::{Folder, assert_pixel, assert_says, draw};

fn texture(side: u32, filter: Filter, red: impl Fn(u32, u32) -> u8) -> Texture {
    let texels = (0..side * side).flat_map(|at| [red(at % side, at / side), 0, 0, 255]);
    Texture::new(
        Image::from_rgba8(side, side, texels.collect()).unwrap(),
        Sampler::new().filter(filter),
    )
}

#[test]
fn uniforms_are_set_by_name_and_shared_by_both_stages() {
    let common = "struct Lamp { ivec2 at; bool on; }; uniform Lamp lamps[2]; varying float v;";
    let vertex = format!(
        "{common} attribute vec4 in_Position;
        void main() {{ gl_Position = in_Position; v = float(lamps[1].at.x); }}"
    );
    let fragment = format!(
        "{common} uniform float list[40];
        float last(float all[40], int i) {{ return all[i]; }}
        void main() {{
            int i = int(gl_FragCoord.x);
            gl_FragColor = vec4(v, lamps[i].at.y, lamps[i].on, last(list, i + 1));
        }}"
    );
    let program = GlslProgram::from_text(Some(&vertex), &fragment).unwrap();
    let mut shader = Glsl::new(&program);
    shader.set("lamps[1].at", &[3, -4]).unwrap();
    shader.set("lamps[0].on", &[true]).unwrap();
    shader.set("list", &[0.5, 1.5]).unwrap();
    let picture = draw(&shader, &Mesh::screen(), [2, 1]).unwrap();
    assert_pixel(&picture, [0, 0], [3.0, 0.0, 1.0, 1.5]);
    assert_pixel(&picture, [1, 0], [3.0, -4.0, 0.0, 0.0]);

    assert_eq!(program.uniforms().count(), 5);
    assert_says(&shader.set("lisst", &[1]).unwrap_err(), "did you mean `list`?");
    assert_says(&shader.set("lamps[0].at", &[1.5, 2.0]).unwrap_err(), "a whole number");
    assert_says(&shader.set_textures("list", &[]).unwrap_err(), "`list` is a `float[40]`");
}

#[test]
fn look_ups_take_a_bias_a_level_or_gradients_in_both_stages() {
    // One texel in four is red, so the smaller mipmap is a quarter red.
    let dot = texture(2, Filter::Trilinear, |x, y| if x + y == 0 { 240 } else { 0 });
    let [sharp, half, blurred] = [240.0, 150.0, 60.0].map(|level| level / 255.0);
    let looks = |third: &str| {
        format!(
            "vec4(texture2D(map, uv).r, texture2DLod(map, uv, 0.5).r, {third},
            texture2DProjGradEXT(map, vec3(uv, 1.0) * 4.0, vec2(1.0, 0.0), vec2(0.0)).r)"
        )
    };
    let start = "uniform sampler2D map; varying vec4 v; varying vec2 uv;";
    let vertex = format!(
        "{start} attribute vec4 in_Position;
        void main() {{ gl_Position = in_Position; uv = vec2(0.25); v = {}; }}",
        looks("texture2D(map, uv, 1.0).r")
    );
    // The coordinate moves one texel from pixel to pixel.
    let biased = looks("texture2D(map, gl_FragCoord.xy / 2.0, 1.0).r");
    for result in ["v", &biased] {
        let fragment = format!("{start} void main() {{ gl_FragColor = {result}; }}");
        let program = GlslProgram::from_text(Some(&vertex), &fragment).unwrap();
        let mut shader = Glsl::new(&program);
        shader.set_textures("map", &[&dot]).unwrap();
        assert_pixel(
            &draw(&shader, &Mesh::screen(), [1, 1]).unwrap(),
            [0, 0],
            [sharp, half, blurred, blurred],
        );
    }
}

#[test]
fn each_pixel_may_pick_its_own_sampler() {
    let source = "uniform sampler2D maps[3];
        vec4 read(sampler2D map) { return texture2D(map, vec2(0.5)); }
        void main() { gl_FragColor = read(maps[int(gl_FragCoord.x)]); }";
    let [dim, bright] = [51, 255].map(|red| texture(1, Filter::Nearest, |_, _| red));
    let program = GlslProgram::from_text(None, source).unwrap();
    let mut shader = Glsl::new(&program);
    shader.set_textures("maps", &[&dim, &bright]).unwrap();
    let picture = draw(&shader, &Mesh::screen(), [3, 1]).unwrap();
    for (x, red) in (0..).zip([0.2, 1.0, 0.0]) {
        assert_pixel(&picture, [x, 0], [red, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn attributes_match_a_vertex_format_by_kind_and_order() {
    let floats =
        |numbers: &[f32]| numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let vertex = [
        floats(&[0.0, 0.0, 7.0]),
        vec![51, 0, 0, 255],
        floats(&[0.25, 0.75, 1.0, 2.0, 3.0]),
        vec![0, 102, 0, 255, 9, 8, 7, 200],
        floats(&[4.0, 5.0, 6.0]),
    ];
    let folder = Folder::new(&[]);
    folder.write("point", vertex.concat());
    let layout = [Position2d, Float1, Color, Uv, Tangent, Color, Ubyte4, Float3];
    let mesh =
        Mesh::open_vertex_buffer(folder.0.path().join("point"), &layout, Topology::Points).unwrap();
    let shows = |declarations: &str, value: &str, expected| {
        let vertex = format!(
            "attribute vec4 in_Position; {declarations} varying vec4 v;
            void main() {{ gl_Position = in_Position; v = vec4({value}); }}"
        );
        let fragment = "varying vec4 v; void main() { gl_FragColor = v; }";
        let program = GlslProgram::from_text(Some(&vertex), fragment).unwrap();
        assert_pixel(&draw(&Glsl::new(&program), &mesh, [1, 1]).unwrap(), [0, 0], expected);
    };
    let five = "attribute vec4 id, uv, in_Tangents, bones, extra;";
    shows(five, "id", [7.0, 0.0, 0.0, 1.0]);
    shows(five, "uv.y, in_Tangents.z, bones.w, extra.y", [0.75, 3.0, 200.0, 5.0]);
    shows("attribute mat2 pair;", "pair", [7.0, 0.0, 0.25, 0.75]);
    shows("attribute vec4 in_Colour1;", "in_Colour1", [0.0, 0.4, 0.0, 1.0]);
    shows(
        "attribute vec4 in_Colour2, in_Colour;",
        "in_Colour.rg, in_Colour2.rg",
        [0.2, 0.0, 0.0, 0.4],
    );
}
