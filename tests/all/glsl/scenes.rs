//! The scene keys of `glsl` materials.

#[cfg(feature = "gl")]
use goldraster::{Image, glam::Vec4};
use goldraster::{Overrides, Result, Scene, Show};

use super::{Folder, assert_pixel, assert_says};

const START: &str = "output = { size = [2, 1], format = 'rgba32f', alpha = true }
    [materials.m]\nshader = 'glsl'\nfragment = 'a.fsh'\nblend = 'none'\n";
const SCREEN: &str = "[[nodes]]\nmesh = 'screen'\nmaterial = 'm'\n";

/// A scene whose shader shows `value`. `rest` goes on from the material.
fn showing(declarations: &str, value: &str, rest: &str) -> Result<Scene> {
    let shader = format!("{declarations}\nvoid main() {{ gl_FragColor = vec4({value}); }}");
    Folder::new(&[("a.fsh", &shader)]).open(&format!("{START}{rest}"))
}

#[track_caller]
fn shows(declarations: &str, value: &str, rest: &str, expected: [f32; 4]) {
    assert_pixel(&showing(declarations, value, rest).unwrap().render().unwrap(), [0, 0], expected);
}

#[test]
fn uniforms_are_numbers_lists_colours_and_tables() {
    let set = |uniforms: &str| format!("uniforms = {{ {uniforms} }}\n{SCREEN}");
    for list in ["[1, 2, 3, 4]", "[[1, 2], [3, 4]]"] {
        shows("uniform mat2 u;", "u", &set(&format!("u = {list}")), [1.0, 2.0, 3.0, 4.0]);
        shows(
            "uniform vec2 u[3];",
            "u[1], u[2]",
            &set(&format!("u = {list}")),
            [3.0, 4.0, 0.0, 0.0],
        );
    }
    shows(
        "uniform vec3 u; uniform bool b;",
        "u, b",
        &set("u = '#ff3300', b = 1"),
        [1.0, 0.2, 0.0, 1.0],
    );
    let lamps = "struct L { int n; float f; }; uniform L u[3];";
    let values = set("u = [{ n = 1, f = 2 }], 'u[2].n' = 3");
    shows(lamps, "u[0].n, u[0].f, u[1].n, u[2].n", &values, [1.0, 2.0, 0.0, 3.0]);
}

#[test]
fn a_nodes_uniforms_win_over_its_materials_for_that_node_alone() {
    let rest = "uniforms = { a = 1, b = 2 }
        [meshes.dot]\npositions = [[0.5, 0.5]]\ntopology = 'points'
        [[nodes]]\nmesh = 'dot'\nmaterial = 'm'\nuniforms = { b = 3, c = 4 }
        [[nodes]]\nmesh = 'dot'\nmaterial = 'm'\nposition = [1, 0]\nuniforms.c = 5";
    let picture = showing("uniform float a, b, c;", "a, b, c, 1", rest).unwrap().render().unwrap();
    assert_pixel(&picture, [0, 0], [1.0, 3.0, 4.0, 1.0]);
    assert_pixel(&picture, [1, 0], [1.0, 2.0, 5.0, 1.0]);
}

#[test]
fn uniforms_follow_the_lights_and_the_target() {
    let declarations =
        "uniform vec4 at[2]; uniform float rgb[9]; uniform int n; uniform vec2 size;";
    let rest = format!(
        "uniforms = {{ at.from = 'lights', rgb.from = 'light_colors', n.from = 'light_count', size.from = 'target_size' }}
        {SCREEN}[[nodes]]\nlight = {{ radius = 1, active = false }}
        [[nodes]]\nlight = {{ sun = true, direction = [0, 1, 0] }}
        [[nodes]]\nlight.radius = 2
        [[nodes]]\nposition = [1, 2, 3]\nlight = {{ radius = 4, color = [0.5, 0.25, 0], brightness = 2 }}
        [[nodes]]\nlight.radius = 5"
    );
    shows(declarations, "at[1]", &rest, [1.0, 2.0, 3.0, 4.0]);
    shows(declarations, "rgb[4], n, size", &rest, [0.5, 2.0, 2.0, 1.0]);
    assert_says(
        &showing(declarations, "0", &rest).unwrap().warnings()[0],
        "only the first 2 of 3 lights",
    );
}

#[test]
fn a_uniform_that_is_misspelt_missing_or_mistyped_is_named() {
    let declarations = "uniform vec2 u_size; uniform sampler2D u_map; uniform vec3 u_list[2]; uniform float u_idle;";
    for (uniforms, expected) in [
        ("u_sise = [1, 2]", "did you mean `u_size`?"),
        ("u_idle = 1", "nothing sets the uniform `u_size` of `m`"),
        ("u_size = [1, 2, 3]", "`u_size` is a `vec2`, and needs 2 numbers, not 3"),
        ("u_size = 'a.png'", "`u_size` is a `vec2`, and needs numbers"),
        ("u_size.from = 'eye'", "`u_size` is a `vec2`, but `eye` gives"),
        ("u_size.from = 'size'", "target_size"),
        ("u_map = 1", "`u_map` is a `sampler2D`, and needs the name of a texture"),
        ("u_list = [1, 2, 3, 4]", "3 numbers for each element"),
        ("u_list = [[1, 2], [3, 4, 5, 6]]", "3 numbers here, not 2"),
        ("u_list = [1, 2, 3, 4, 5, 6, 7, 8, 9]", "at most 6 numbers"),
        ("gm_BaseTexture = 'a.png'", "it comes from `texture`"),
    ] {
        let error = showing(
            declarations,
            "u_size, 0, 0",
            &format!("uniforms = {{ {uniforms} }}\n{SCREEN}"),
        )
        .unwrap_err();
        assert!(error.file().unwrap().ends_with("scene.toml") && error.line().is_some(), "{error}");
        assert_says(&error, expected);
    }
    shows(
        declarations,
        "u_size, 1, 1",
        &format!("unset_uniforms = 'zero'\n{SCREEN}"),
        [0.0, 0.0, 1.0, 1.0],
    );
    assert_says(
        &showing("", "0", "[[nodes]]\nuniforms = {}").unwrap_err(),
        "whose shader is `glsl`",
    );
}

#[test]
fn only_a_shader_that_asks_gets_the_alpha_test() {
    let rest = format!("alpha_test = 0.5\n{SCREEN}");
    shows("", "gm_AlphaTestEnabled, gm_AlphaRefValue, 0, 0.25", &rest, [1.0, 0.5, 0.0, 0.25]);
    shows("", "(DoAlphaTest(vec4(0.5)), 1.0)", &rest, [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn fog_and_fixed_lights_follow_gamemakers_formulas() {
    let vertex = "attribute vec4 in_Position; varying vec4 v;
        void main() {
            gl_Position = in_Position;
            vec4 origin = vec4(0, 0, 0, 1);
            v = vec4(DoLighting(vec4(0.5), origin, vec3(0, 2, 0)).rgb, CalcFogFactor(origin));
        }";
    let fragment =
        "varying vec4 v; void main() { gl_FragColor = vec4(v.rgb, 0); DoFog(gl_FragColor, v.a); }";
    let folder = Folder::new(&[("a.vsh", vertex), ("a.fsh", fragment)]);
    for kind in ["perspective", "gamemaker"] {
        let scene = folder.open(&format!(
            "{START}vertex = 'a.vsh'\nfixed_lights = true\nfog = {{ color = [0, 0, 0, 1], start = 4, end = 8 }}
            [camera]\nkind = '{kind}'\nposition = [0, 0, 5]\ntarget = [0, 0, 0]\nup = [0, 1, 0]\nfov = 60
            [lighting]\nambient = [0, 0, 0.2]\n[[nodes]]\nmesh = 'quad'\nmaterial = 'm'
            [[nodes]]\nlight = {{ sun = true, direction = [4, -3, 0], color = [1, 0, 0] }}
            [[nodes]]\nposition = [0, 2, 0]\nlight = {{ radius = 3, color = [0, 1, 0] }}"
        ));
        // The sun gives 3/5 and the lamp 3/2 of the colour, and a quarter is fog.
        let expected = [0.3 * 0.75, 0.75 * 0.75, 0.2 * 0.75, 0.25];
        assert_pixel(&scene.unwrap().render().unwrap(), [0, 0], expected);
    }
}

fn several_targets() -> Scene {
    let folder = Folder::new(&[
        ("a.fsh", "uniform sampler2D second; uniform sampler2D third;
            void main() { gl_FragColor = vec4(texture2D(second, vec2(0.5)).rg, texture2D(third, vec2(0.5)).ba); }"),
        ("b.fsh", "void main() { gl_FragData[0] = vec4(1); gl_FragData[1] = vec4(0.2, 0.4, 0, 1); }"),
    ]);
    let scene = format!(
        "{START}uniforms = {{ second = 'b', third = 'c' }}\n{SCREEN}name = 'show'
        [materials.split]\nshader = 'glsl'\nfragment = 'b.fsh'
        [[nodes]]\nname = 'split'\nmesh = 'screen'\nmaterial = 'split'
        [surfaces]\na = {{}}\nb = {{}}\nc.clear = [0, 0, 0.6, 0.8]
        [[passes]]\ntarget = ['a', 'b', 'c']\nnodes = ['split']\n[[passes]]\nnodes = ['show']"
    );
    folder.open(&scene).unwrap()
}

#[test]
fn frag_data_goes_to_as_many_surfaces_as_it_names() {
    assert_pixel(&several_targets().render().unwrap(), [0, 0], [0.2, 0.4, 0.6, 0.8]);
}

#[test]
#[cfg(feature = "gl")]
#[ignore = "needs an OpenGL driver"]
fn a_driver_takes_what_only_glsl_es_allows() {
    let declarations = "precision highp float;
        struct layout { float smooth; vec2 xy; }; uniform layout centroid[2];
        const float _a = 0.25, a__b = 0.25;
        float mix(vec2 texture) { return mix(texture.x, texture.y, _a + a__b); }";
    let rest = format!("uniforms.centroid = [{{ smooth = 1, xy = [2, 4] }}]\n{SCREEN}");
    let names = showing(
        declarations,
        "centroid[0].smooth, mix(centroid[0].xy), gl_MaxDrawBuffers, gl_FragCoord.x",
        &rest,
    );
    for (scene, expected) in
        [(names.unwrap(), [1.0, 3.0, 4.0, 0.5]), (several_targets(), [0.2, 0.4, 0.6, 0.8])]
    {
        assert_pixel(
            &goldraster::GlRenderer::new(&scene).unwrap().render().unwrap(),
            [0, 0],
            expected,
        );
    }
}

#[test]
#[cfg(feature = "gl")]
#[ignore = "needs an OpenGL driver"]
fn a_drivers_mipmaps_stay_inside_a_tile() {
    let fragment = "varying vec2 v_vTexcoord;
        void main() { gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord); }";
    let folder = Folder::new(&[("a.fsh", fragment)]);
    let color = |x, _| if x >= 32 { Vec4::new(1.0, 0.0, 0.0, 1.0) } else { Vec4::ONE };
    Image::from_fn(64, 32, color).unwrap().save(folder.0.path().join("sheet.png")).unwrap();
    for anisotropy in [1, 4] {
        let scene = folder.open(&format!(
            "output.size = [5, 9]
            [textures.sheet]\nfile = 'sheet.png'\nfilter = 'trilinear'\nanisotropy = {anisotropy}
            [materials.m]\nshader = 'glsl'\nfragment = 'a.fsh'\ntexture = 'sheet'
            [meshes.map]\ntilemap = {{ tile_size = 1, sheet = [2, 1], tiles = [[1]] }}
            [[nodes]]\nmesh = 'map'\nmaterial = 'm'\nscale = [5, 9, 1]"
        ));
        let picture = goldraster::GlRenderer::new(&scene.unwrap()).unwrap().render().unwrap();
        (0..5).for_each(|x| assert_pixel(&picture, [x, 4], [1.0, 0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_mesh_is_drawn_and_shown_where_its_vertex_shader_puts_it() {
    let vertex = "attribute vec4 in_Position; attribute vec2 a, b, c; attribute float d;
        void main() { gl_Position = in_Position + d; }";
    let folder =
        Folder::new(&[("a.vsh", vertex), ("a.fsh", "void main() { gl_FragColor = vec4(1); }")]);
    let rest = "vertex = 'a.vsh'\n[[nodes]]\nmesh = 'quad'\nmaterial = 'm'\nposition = [-9000, 0]";
    let scene = folder.open(&format!("{START}{rest}")).unwrap();
    assert_pixel(&scene.render().unwrap(), [1, 0], [1.0; 4]);
    assert_eq!(scene.show(Show::Nodes).unwrap().legend.len(), 1);
    assert_says(&scene.warnings()[0], "nothing for `d`");
}

#[test]
fn a_broken_shader_is_among_the_files_to_watch() {
    let folder = Folder::new(&[("a.fsh", "\nvoid main() { oops }")]);
    let mut files = Vec::new();
    let error = folder.open(START).unwrap_err();
    assert!(error.file().unwrap().ends_with("a.fsh") && error.line() == Some(2), "{error}");
    Scene::open_noting_files(folder.0.path().join("scene.toml"), &Overrides::new(), &mut files)
        .unwrap_err();
    assert!(files.iter().any(|file| file.ends_with("a.fsh")));
    assert_eq!(folder.open(&START.replace("a.fsh", "b.fsh")).unwrap_err().line(), Some(4));
}
