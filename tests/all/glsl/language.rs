//! The language and its functions, against values worked out by hand.

use std::f32::consts::{E, FRAC_PI_2, FRAC_PI_4, FRAC_PI_6, LN_2, PI};

use goldraster::glam::{Vec2, vec2};
use goldraster::{Glsl, GlslProgram, Mesh, Topology};

use super::{CLEAR, assert_pixel, draw, shade};

/// `result` is the arguments of a `vec4`. It is tried with `one` a constant, a uniform's 0 plus 1,
/// and a number that each pixel works out, since each of those is computed at another time.
#[track_caller]
fn gives(before: &str, body: &str, result: &str, expected: [f32; 4]) {
    for one in ["1.0", "zero + 1.0", "floor(gl_FragCoord.x) + 1.0"] {
        let source = format!(
            "{before}\nuniform float zero;\nvoid main() {{ float one = {one}; {body} gl_FragColor = vec4({result}); }}"
        );
        let found = shade(&source, [1, 1]).unwrap().pixel(0, 0).unwrap();
        assert!(
            found.abs_diff_eq(expected.into(), 1e-5),
            "{found} is not {expected:?} in\n{source}"
        );
    }
}

#[test]
fn built_in_functions_follow_the_specification() {
    for (result, expected) in [
        (
            "radians(180.0 * one), degrees(one) / 57.29578, sin(0.5235988 * one), cos(3.1415927 * one)",
            [PI, 1.0, 0.5, -1.0],
        ),
        (
            "tan(0.7853982 * one), asin(0.5 * one), acos(one - 1.0), atan(one)",
            [1.0, FRAC_PI_6, FRAC_PI_2, FRAC_PI_4],
        ),
        (
            "atan(one, -one), pow(4.0, 1.5 * one), exp(one), log(2.0 * one)",
            [3.0 * FRAC_PI_4, 8.0, E, LN_2],
        ),
        (
            "exp2(3.0 * one), log2(0.25 * one), sqrt(9.0 * one), inversesqrt(16.0 * one)",
            [8.0, -2.0, 3.0, 0.25],
        ),
        ("pow(vec4(-2.0 * one), vec4(2.0, 3.0, -1.0, 0.0))", [4.0, -8.0, -0.5, 1.0]),
        ("abs(-2.0 * one), sign(vec3(-3.0, 0.0, 2.0) * one)", [2.0, -1.0, 0.0, 1.0]),
        (
            "floor(-1.5 * one), ceil(-1.5 * one), fract(-1.25 * one), mod(-one, 3.0)",
            [-2.0, -1.0, 0.75, 2.0],
        ),
        ("min(vec2(0.5, 3.0), one), max(vec2(0.5, 3.0), one)", [0.5, 1.0, 1.0, 3.0]),
        ("clamp(vec3(-1.0, 0.5, 4.0), 0.0, one), mix(2.0, 6.0, 0.25 * one)", [0.0, 0.5, 1.0, 3.0]),
        ("step(one, vec3(0.5, 1.0, 2.0)), smoothstep(one, 5.0, 2.0)", [0.0, 1.0, 1.0, 0.156_25]),
        (
            "length(vec3(2, 3, 6) * one), distance(vec3(3, 5, 5) * one, vec3(one)), length(-one), dot(vec4(one), vec4(1, 2, 3, 4))",
            [7.0, 6.0, 1.0, 10.0],
        ),
        (
            "cross(vec3(one, 2, 3), vec3(4, 5, 6)), normalize(vec2(3.0 * one, 4.0)).y",
            [-3.0, 6.0, -3.0, 0.8],
        ),
        (
            "reflect(vec2(one, -1), vec2(0, 1)), faceforward(vec2(one, 2), vec2(0, 1), vec2(0, one))",
            [1.0, 1.0, -1.0, -2.0],
        ),
        (
            "refract(vec2(0.8, -0.6), vec2(0, 1), 0.75 * one), refract(vec2(0.8, -0.6), vec2(0, 1), 2.0 * one)",
            [0.6, -0.8, 0.0, 0.0],
        ),
        ("matrixCompMult(mat2(one, 2, 3, 4), mat2(5, 6, 7, 8))", [5.0, 12.0, 21.0, 32.0]),
        (
            "lessThan(vec2(0, 1), vec2(one)), lessThanEqual(ivec2(1, 2), ivec2(one))",
            [1.0, 0.0, 1.0, 0.0],
        ),
        (
            "greaterThan(ivec2(1, 2), ivec2(one)), greaterThanEqual(vec2(0, 1), vec2(one))",
            [0.0, 1.0, 0.0, 1.0],
        ),
        (
            "equal(bvec2(true, false), bvec2(one)), not(notEqual(vec2(1, 2), vec2(one)))",
            [1.0, 0.0, 1.0, 0.0],
        ),
        (
            "any(bvec2(0, one)), all(bvec2(0, one)), one > 0.0 ^^ true, gl_DepthRange.diff",
            [1.0, 0.0, 0.0, 1.0],
        ),
    ] {
        gives("", "", result, expected);
    }
}

#[test]
fn matrices_are_columns() {
    let body = "mat2 m = mat2(one, 2, 3, 4);";
    gives("", body, "m * vec2(5, 6), vec2(5, 6) * m", [23.0, 34.0, 17.0, 39.0]);
    gives("", body, "m * mat2(0, 1, 1, 0) + 1.0", [4.0, 5.0, 2.0, 3.0]);
    gives("", body, "mat3(m)[2], m[1][int(one) - 1]", [0.0, 0.0, 1.0, 3.0]);
}

#[test]
fn ints_have_32_bits_and_divide_towards_zero() {
    gives(
        "",
        "int i = int(one);",
        "-7 * i / 2, int(-1.9 * one), 5 / (i - 1), 0x10 + 010 * i",
        [-3.0, -1.0, 0.0, 24.0],
    );
    gives(
        "",
        "int i = int(one) + 16777216;",
        "i - 16777216, i * 256, 0, 0",
        [1.0, 256.0, 0.0, 0.0],
    );
}

#[test]
fn parts_of_values_can_be_assigned() {
    let body = "vec4 v = vec4(1, 2, 3, 4); v.wzx.yx += vec2(10, 20); v.zyx[int(one) + 1]--;";
    gives("", body, "v", [0.0, 2.0, 13.0, 24.0]);
    let before = "struct In { bool on; vec2 at[2]; }; struct Out { float pad; In all[9]; };";
    let body = "Out o; int i = int(one); o.all[i + 2].at[i].y = 5.0; o.all[i].on = true;";
    gives(before, body, "o.all[3].at[1], o.all[1].on, o.all[i - 1].on", [0.0, 5.0, 1.0, 0.0]);
}

#[test]
fn an_index_out_of_range_picks_the_nearest_element() {
    for length in [3, 100] {
        let body = format!("float a[{length}]; int i = int(one); a[i * 999] = 2.0; a[-i] = 1.0;");
        gives(
            "",
            &body,
            &format!("a[0], a[{length} - 1], a[-5 * i], a[2147483647 * i]"),
            [1.0, 2.0, 1.0, 2.0],
        );
    }
}

#[test]
fn arguments_are_copied_in_and_out() {
    let before = "float g = 1.0;
        float f(float a, inout float b, out float c);
        float f(vec2 v) { return v.y; }
        float f(float a, inout float b, out float c) { a += 1.0; b += a; c = g; return g++; }";
    gives(
        before,
        "float a = one, c; float r = f(a, g, c);",
        "a, g, c + r, f(vec2(0, 9))",
        [1.0, 3.0, 2.0, 9.0],
    );
}

#[test]
fn only_the_side_that_counts_is_evaluated() {
    let body = "float a = 0.0, b = 0.0, c = 0.0; bool t = one > 0.0;
        t || ++a > 0.0; t && ++b > 0.0; t ? c++ : c--;";
    gives("", body, "a, b, c, (a = 4.0, a + 1.0)", [0.0, 1.0, 1.0, 5.0]);
}

#[test]
fn shaders_are_read_as_gamemaker_projects_write_them() {
    let before = "uniform float unused;
        #extension GL_OES_standard_derivatives : enable
        #pragma use(anything)
        #define TWICE(x) \\\n ((x) * 2.)
        #region it's naïve
        float round(float x) { #region
            return floor(x + .5);
        } #endregion
        float mix(vec2 pair) { return mix(pair.x, pair.y, .5); }
        #if defined(_YY_HLSL11_) && !_YY_GLSL_
            const int N = 2 * int(sqrt(4.));
        #else
            #error not read
        #endif";
    let body = "LOWPREC float a[N], n = 0.; for (float x = 0.; x < 2.5 * one; x += .5) n++;";
    gives(before, body, "TWICE(one + 1.), round(2.6), n, mix(vec2(2, 4))", [4.0, 3.0, 5.0, 3.0]);
}

#[test]
fn derivatives_point_right_and_down_and_outlive_a_discarded_neighbour() {
    let source = "void main() {
        vec2 p = gl_FragCoord.xy;
        if (p.x < 1.0) discard;
        float sum = 0.0;
        for (float i = 0.0; i < floor(p.x) + 20.0; i++) sum += 2.0;
        gl_FragColor = vec4(dFdx(sum), dFdy(p.y * p.y), fwidth(p.x - 3.0 * p.y), gl_FragCoord.w);
    }";
    let picture = shade(source, [2, 2]).unwrap();
    assert_eq!(picture.pixel(0, 0), Some(CLEAR));
    assert_pixel(&picture, [1, 0], [2.0, 2.0, 4.0, 1.0]);
}

#[test]
fn a_loop_may_end_by_discarding() {
    let source = "void main() {
        float x = gl_FragCoord.x + dFdx(gl_FragCoord.y);
        while (true) { if (x < 1.0) discard; if (x > 1.0) break; }
        gl_FragColor = vec4(x);
    }";
    let picture = shade(source, [2, 1]).unwrap();
    assert_eq!(picture.pixel(0, 0), Some(CLEAR));
    assert_pixel(&picture, [1, 0], [1.5; 4]);
}

#[test]
fn a_loop_that_only_undrawn_pixels_never_leave_is_no_error() {
    // Sampling is counted as many steps, so the limit comes sooner.
    let source = "void main() {
        vec2 p = gl_FragCoord.xy;
        float sum = dFdx(p.x);
        while (p.x > 1.0 && sum > 0.0) sum += texture2D(gm_BaseTexture, p * sum).a;
        gl_FragColor = vec4(sum);
    }";
    let corners =
        [vec2(-1.0, -2.0), vec2(0.0, 0.0), vec2(-1.0, 2.0)].map(|at: Vec2| at.extend(0.5));
    let mesh = Mesh::builder(corners).topology(Topology::Triangles).build().unwrap();
    let program = GlslProgram::from_text(None, source).unwrap();
    assert_pixel(&draw(&Glsl::new(&program), &mesh, [2, 1]).unwrap(), [0, 0], [1.0; 4]);
}
