//! How deep and how long a shader may be, on a small stack.

use goldraster::GlslProgram;

use super::{assert_pixel, assert_says, shade};

/// What Rust gives a new thread.
const STACK_BYTES: usize = 2 << 20;

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
}

/// A shader whose `main` is `body`, in which `x` is 0.5 and not a constant.
fn shader(before: &str, body: &str) -> String {
    format!("{before}\nvoid main() {{ float x = gl_FragCoord.x; {body} gl_FragColor = vec4(x); }}")
}

/// Each way in which the compiler calls itself, `depth` deep.
fn nested(depth: usize) -> Vec<String> {
    let around = |open: &str, inner: &str, close: &str| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let value = |before: &str, open, inner, close| {
        shader(before, &format!("x = {};", around(open, inner, close)))
    };
    let statement = |open, close| shader("", &around(open, "x += 1.0;", close));
    let calls = |body: &str| {
        let function = |n: usize| {
            format!("float f{}(float x) {{ {} }}", n + 1, body.replace('@', &format!("f{n}")))
        };
        let functions: String = (0..depth).map(function).collect();
        shader(
            &format!("float f0(float x) {{ return x; }}{functions}"),
            &format!("x = f{depth}(x);"),
        )
    };
    let sum = "+ 1.0".repeat(990);
    vec![
        value("", "(", "x", ")"),
        value("", "- ", "x", ""),
        value("", "sin(", "x", ")"),
        value("", "x = ", "x", ""),
        value("", "x + x * (", "x", ")"),
        value("", "x > 1.0 ? x++ : ", "x", ""),
        value("", "float(x < 1.0 || x < 2.0 ^^ x < 3.0 && true == x < x + x * ", "x++", ")"),
        value("float f(float x) { return x; }", "f(", "x", ")"),
        value("uniform float a[2];", "a[int(", "x", ")]"),
        value("#define F(x) x\n", "F(", "x", ")"),
        shader("", &format!("x = vec2(x){}.x;", ".yx".repeat(2 * depth))),
        shader("", &format!("const float c = {};", around("1.0 + 2.0 * sin(", "1.0", ")"))),
        shader(&format!("#if {}\n#endif", around("(", "1", ")")), ""),
        shader("", &around("{", &format!("x = x {sum};"), "}")),
        statement("if (x > 0.0) ", ""),
        statement("if (x > 0.0) x++; else {", "}"),
        statement("while (x < 0.0) ", ""),
        statement("do ", " while (x < 0.0);"),
        calls("return @(x);"),
        calls("if (x > 0.0) for (; x < 1.0; x++) x += @(x); return x;"),
    ]
}

#[test]
fn nesting_compiles_up_to_its_limit_and_is_an_error_beyond() {
    on_small_stack(|| {
        for depth in [30, 60, 120, 127, 130, 400] {
            for (kind, source) in nested(depth).iter().enumerate() {
                match GlslProgram::from_text(None, source) {
                    Ok(_) => assert!(depth <= 128, "kind {kind} compiles at {depth}"),
                    Err(error) if depth == 30 => panic!("kind {kind}: {}", error.message()),
                    Err(error) => assert_says(&error, "more than"),
                }
            }
        }
    });
}

#[test]
fn long_sums_and_lists_of_else_if_are_no_nesting() {
    on_small_stack(|| {
        let sum = shader("", &format!("x = x {};", "+ 1.0".repeat(990)));
        assert_pixel(&shade(&sum, [1, 1]).unwrap(), [0, 0], [990.5; 4]);

        let arm = |n: u32| format!("if (x * 1000.0 < {n}.5) x = {n}.0; else ");
        let arms: String = (0..2000).map(arm).collect();
        let picture = shade(&shader("", &format!("{arms} x = -1.0;")), [3, 1]).unwrap();
        for (column, expected) in [(0, 500.0), (1, 1500.0), (2, -1.0)] {
            assert_pixel(&picture, [column, 0], [expected; 4]);
        }
    });
}
