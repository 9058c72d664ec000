//! What a broken shader is told.

use goldraster::GlslProgram;

use super::{assert_says, shade};

#[test]
fn an_error_has_the_users_line_and_text() {
    for (line, expected) in [
        ("float x = 1;", "write `1.0` for `1`"),
        ("float x = 1.0f;", "write `1.0`"),
        ("int x = 5 % 2;", "use `mod`"),
        ("float x = 1.0", "`;` is missing"),
        ("gl_FragColor = vec4(tnit);", "did you mean `tint`?"),
        ("gl_FragColor = texture(gm_BaseTexture, vec2(0));", "it is `texture2D`"),
        ("vec2 v = max(tint.xy, 1);", "the nearest is `max(vec2, float)`"),
        ("vec3 v = tint.xyzw * mat3(1);", "`*` cannot take a `vec4` and a `mat3`"),
        ("vec3 v = vec3(tint.xy);", "made of 3 numbers, not 2"),
        ("tint.x = 1.0;", "it is a uniform"),
        ("float x = tint[4];", "has no index 4"),
        ("float x = tint.xg;", "has no `.xg`"),
        ("vec4 v = gm_Matrices[0][0];", "only a vertex shader has it"),
        ("float x = BAD;", "no variable is named `nothing`"),
        ("float half = 0.5;", "`half` is reserved"),
        ("break;", "not in a loop"),
        ("main();", "calls itself"),
        ("float x = “1”;", "not `“`"),
        ("#if LEVEL > 1", "`LEVEL` is not defined"),
        ("#ifdef A", "has no `#endif`"),
        ("#include \"a.glsl\"", "paste the text in"),
        ("#error too old", "#error too old"),
        ("/* open", "never ends"),
    ] {
        let source =
            format!("#define BAD nothing\n#line 70\nuniform vec4 tint; void main() {{\n{line}\n}}");
        let error = GlslProgram::from_text(None, &source).unwrap_err();
        assert_eq!(error.line(), Some(4), "{error}");
        assert_says(&error, line);
        assert_says(&error, expected);
    }
}

#[test]
fn the_stages_must_agree() {
    let vertex = "varying vec3 v_vNormal; uniform float time; void main() {}";
    for (fragment, expected) in [
        ("varying vec2 v_vNormal; void main() {}", "a `vec2` here, but a `vec3` in vertex shader"),
        (
            "varying vec4 v_Normal; void main() { gl_FragColor = v_Normal; }",
            "did you mean `v_vNormal`?",
        ),
        ("uniform int time; void main() {}", "the uniform `time`"),
        ("uniform sampler2D gm_BaseTexture; void main() {}", "GameMaker declares"),
        ("", "no `void main()`"),
    ] {
        assert_says(&GlslProgram::from_text(Some(vertex), fragment).unwrap_err(), expected);
    }
}

#[test]
fn a_varying_that_the_pass_through_lacks_asks_for_the_vertex_shader() {
    let fragment = "varying vec4 v_vNormal; void main() { gl_FragColor = v_vNormal; }";
    assert_says(&GlslProgram::from_text(None, fragment).unwrap_err(), "`.vsh` as `vertex`");
}

#[test]
fn every_kind_of_growth_meets_a_limit() {
    let chain = |count, link: &dyn Fn(usize) -> String| (1..count).map(link).collect::<String>();
    let in_main = |before: &str, body: &str| format!("{before}\nvoid main() {{ {body} }}");
    let value =
        |before: &str, value: &str| in_main(before, &format!("gl_FragColor = vec4({value});"));
    let deep = "nested more than 128 deep";
    let start = "float f0(float x) { return x; }";
    for (source, expected) in [
        (value("", &"(".repeat(100_000)), deep),
        (value("", &"- ".repeat(100_000)), deep),
        (value("", &"1.0 + ".repeat(100_000)), "more than 1000 operators"),
        (in_main("", &"{".repeat(100_000)), deep),
        (in_main("", &"if (true) ".repeat(20_000)), deep),
        (format!("#if {}", "(".repeat(100_000)), deep),
        (
            format!(
                "struct S0 {{ int x; }};{}",
                chain(2000, &|n| format!("struct S{n} {{ S{} x; }};", n - 1))
            ),
            "nested more than 32 deep",
        ),
        (
            value(
                &(start.to_owned()
                    + &chain(3000, &|n| {
                        format!("float f{n}(float x) {{ return f{}(x); }}", n - 1)
                    })),
                "f2999(1.0)",
            ),
            deep,
        ),
        (
            value(&chain(60, &|n| format!("#define A{n} A{0} A{0}\n", n - 1)), "A59"),
            "more than 1000000 tokens",
        ),
        (
            value("#define F(x) x", &("F(".repeat(50_000) + &")".repeat(50_000))),
            "more than 1000000 tokens",
        ),
        (
            value(
                &(start.to_owned()
                    + &chain(60, &|n| {
                        format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}", n - 1)
                    })),
                "f59(1.0)",
            ),
            "past 500000 operations",
        ),
        (in_main("", "mat4 big[2000000000];"), "the limit is 65536"),
        (in_main("uniform float a[40000], b[40000];", ""), "more than 65536 numbers"),
        (" ".repeat(2 << 20), "the limit is 1048576"),
    ] {
        assert_says(&GlslProgram::from_text(None, &source).unwrap_err(), expected);
    }
}

#[test]
fn a_loop_that_never_ends_is_named_and_not_the_one_inside_it() {
    let source = "void main() {
        while (gl_FragColor.x >= 0.0) {
            for (int i = 0; i < 2000; i++)
                gl_FragColor += texture2D(gm_BaseTexture, gl_FragColor.xy);
        }
    }";
    let error = shade(source, [256, 256]).unwrap_err();
    assert_eq!(error.line(), Some(2));
    assert_says(&error, "has not ended after 25000000 steps");
}

#[test]
fn no_part_of_a_shader_makes_the_compiler_panic() {
    let [vertex, fragment] = ["lit.vsh", "lit.fsh"]
        .map(|name| std::fs::read_to_string(format!("scenes/shaders/{name}")).unwrap());
    let words: Vec<_> = fragment.split_inclusive([' ', '(', ';', '.']).collect();
    let without = |gap: usize| [&words[..gap], &words[gap + 1..]].concat().concat();
    let outcomes =
        (0..words.len()).step_by(3).map(|gap| GlslProgram::from_text(Some(&vertex), &without(gap)));
    let errors: Vec<_> = outcomes.filter_map(Result::err).collect();
    assert!(errors.len() > 50 && errors.iter().all(|error| error.file().is_some()));
}
