//! The shader crate by itself, with no GameMaker and no mesh.

use goldraster::glam::{Vec2, Vec4, vec2, vec4};
use goldraster::{
    Device, DeviceOptions, Format, Image, Pass, Result, Sampler, State, Target, Texture,
};
use goldraster_core::device::GpuModel;
use goldraster_shader::glsl::{self, Dialect, desktop};
use goldraster_shader::{Bindings, Program, Source, Stage};

use super::{assert_pixel, assert_says};

const VERTEX: &str = "attribute vec2 at; attribute mat2 turn; varying vec2 turned;
    void main() { gl_Position = vec4(at, 0, 1); turned = turn * vec2(1, 10); }";
const CORNERS: [Vec2; 3] = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];

fn link(fragment: &str) -> Result<Program> {
    let compile = |stage, text| glsl::compile(Source::new(stage, "plain", text), Dialect::PLAIN);
    Program::link(compile(Stage::Vertex, VERTEX)?, compile(Stage::Fragment, fragment)?)
}

/// The matrix's columns are (1, 2) and (3, 4).
fn attribute(corner: &Vec2, location: usize) -> Vec4 {
    [*corner, vec2(1.0, 2.0), vec2(3.0, 4.0)][location].extend(0.0).extend(0.0)
}

fn picture(pass: &Pass, size: u32) -> Image {
    let mut target = Target::with_format(size, size, Format::Rgba32f, 1).unwrap();
    pass.render(&mut target).unwrap();
    target.to_image()
}

#[test]
fn a_program_lists_what_it_takes_and_draws_any_vertices() {
    let program = link(
        "varying vec2 turned; uniform sampler2D maps[2]; uniform float gain;
        void main() { gl_FragColor = vec4(turned, gain * texture2D(maps[1], vec2(0)).gb); }",
    )
    .unwrap();
    let attributes = program.attributes().iter().map(|it| (it.name.as_str(), it.width()));
    assert!(attributes.eq([("at", 2), ("turn", 2), ("turn", 2)]));
    let uniforms = program.layout().uniforms().iter().map(|it| format!("{} {}", it.ty, it.name));
    assert!(uniforms.eq(["sampler2D[2] maps", "float gain"]));

    let texture = |color: Vec4| {
        Texture::new(Image::from_rgba32f(1, 1, color.to_array().into()).unwrap(), Sampler::new())
    };
    let maps = [texture(Vec4::ZERO), texture(vec4(0.0, 0.25, 0.5, 1.0))];
    let mut bindings = Bindings::new(&program);
    bindings.set("gain", &[8]).unwrap();
    bindings.set_textures("maps", &maps.each_ref()).unwrap();
    let mut pass = Pass::new();
    bindings.draw(&mut pass, &CORNERS, State::new(), attribute);
    assert_pixel(&picture(&pass, 2), [1, 1], [31.0, 42.0, 2.0, 4.0]);
}

#[test]
fn plain_glsl_has_nothing_of_gamemakers() {
    for (text, expected) in [
        ("void main() { DoAlphaTest(vec4(1)); }", "no function is named `DoAlphaTest`"),
        ("#region\nvoid main() {}", "not a directive"),
        ("#if _YY_GLSL_\n#endif", "is not defined"),
    ] {
        assert_says(&link(text).unwrap_err(), expected);
    }
    let module = || glsl::compile(Source::new(Stage::Vertex, "a", VERTEX), Dialect::PLAIN).unwrap();
    assert_says(&Program::link(module(), module()).unwrap_err(), "then a fragment shader");
}

/// Each tile runs the draws in turn on one thread, in the same registers and memory.
#[test]
fn a_draw_sees_nothing_that_an_earlier_one_left() {
    let program = link(
        "uniform float u;
        void main() {
            float list[40];
            int at = int(gl_FragCoord.x) / 8;
            float before = list[at];
            list[at] = u;
            gl_FragColor = vec4(before, u * u, list[at], 1);
        }",
    )
    .unwrap();
    let mut bindings = Bindings::new(&program);
    let mut pass = Pass::new();
    for value in [f32::NAN, 2.0, 3.0] {
        bindings.set("u", &[value]).unwrap();
        bindings.draw(&mut pass, &CORNERS, State::new(), attribute);
    }
    let floats = picture(&pass, 200).to_rgba32f().into_owned();
    assert!(floats.chunks(4).all(|pixel| pixel == [0.0, 9.0, 3.0, 1.0]));
}

#[test]
fn desktop_names_are_distinct_and_have_no_two_underscores_in_a_row() {
    // Every name of up to six of these letters.
    let longer = |names: &Vec<String>| {
        Some(
            names.iter().flat_map(|name| ['_', 'u', 'x'].map(|it| format!("{name}{it}"))).collect(),
        )
    };
    let all = std::iter::successors(Some(vec![String::new()]), longer).skip(1).take(6).flatten();
    let mut seen = std::collections::HashSet::new();
    for name in all.map(|name| desktop::name(&name)) {
        assert!(!name.contains("__") && seen.insert(name.clone()), "{name}");
    }
}

#[test]
fn one_pass_has_the_functions_of_whichever_device_draws_it() {
    let program = link(
        "uniform float u;
        void main() {
            vec2 at = gl_FragCoord.xy;
            gl_FragColor = vec4(sin(u), cos(u * at.x), pow(u - 4.0 * at.x, u + 2.0), dFdx(at.x * at.y));
        }",
    )
    .unwrap();
    let mut pass = Pass::new();
    Bindings::new(&program).draw(&mut pass, &CORNERS, State::new(), attribute);
    let model = GpuModel {
        wave_error: 0.25,
        has_unsigned_pow: true,
        derivative_lane: Some(3),
        ..GpuModel::default()
    };
    let other = Device::new(DeviceOptions { model, ..DeviceOptions::default() }).unwrap();
    let exact = picture(&pass, 2).pixel(0, 0).unwrap();
    assert!(exact.x == 0.0 && exact.y == 1.0 && exact.z.is_nan() && exact.w == 0.5, "{exact}");
    assert_pixel(&other.run(|| picture(&pass, 2)), [0, 0], [-0.25, 0.75, 4.0, 1.5]);
}
