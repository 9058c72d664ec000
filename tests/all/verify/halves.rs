//! A GPU may compute `mediump` and `lowp` in halves, and nothing else.

use goldraster::glam::{Mat4, vec4};
use goldraster::{Camera, Glsl, GlslProgram, Image, Mesh, Pass, Profile, State, Target, Verifier};
use half::f16;

/// Whether this GPU's red is legal for a fragment shader whose `shade` gives the red of a column.
fn conforms(code: &str, profile: Profile, red: impl Fn(f32) -> f32) -> bool {
    let main = "void main() { gl_FragColor = vec4(shade(gl_FragCoord.x), 0.0, 0.0, 1.0); }";
    let program = GlslProgram::from_text(None, &format!("{code} {main}")).unwrap();
    let (shader, screen) = (Glsl::new(&program), Mesh::screen());
    let frame = || {
        let mut pass = Pass::new();
        shader.draw(&mut pass, &screen, Mat4::IDENTITY, &Camera::IDENTITY, State::new());
        pass.render_image(&Target::new(16, 8)?, None)
    };
    let shot = Image::from_fn(16, 8, |x, _| vec4(red(x as f32 + 0.5), 0.0, 0.0, 1.0)).unwrap();
    Verifier::new().profile(profile).hints(false).quiet(true).verify(&shot, frame).unwrap().conforms
}

/// Halves lie an eighth apart at 200.
fn in_halves(x: f32) -> f32 {
    let half = |value: f32| f16::from_f32(value).to_f32();
    half(half(half(x) * half(0.011)) + half(200.3)).fract()
}

const FORMULA: &str = "return fract(x * 0.011 + 200.3);";

#[test]
fn each_way_to_allow_them_counts() {
    for code in [
        format!("precision mediump float; float shade(float x) {{ {FORMULA} }}"),
        format!("float shade(lowp float x) {{ {FORMULA} }}"),
        format!("float shade(float at) {{ precision mediump float; float x = at; {FORMULA} }}"),
        "struct S { mediump float x; }; float shade(float x) { S s = S(x); return fract(s.x * 0.011 + 200.3); }".into(),
        "mediump float sum(float x) { return x * 0.011 + 200.3; } float shade(float x) { return fract(sum(x)); }".into(),
    ] {
        assert!(conforms(&code, Profile::Portable, in_halves), "{code}");
        assert!(!conforms(&code, Profile::Portable, |_| 0.95), "{code}");
        assert!(!conforms(&code, Profile::D3d11, in_halves), "{code}");
    }
}

#[test]
fn an_operation_has_the_highest_precision_of_its_operands() {
    for code in [
        format!("float shade(float x) {{ {FORMULA} }}"),
        format!("precision mediump float; highp float shade(highp float x) {{ {FORMULA} }}"),
        format!("precision mediump int; float shade(float x) {{ {{ precision lowp float; }} {FORMULA} }}"),
        "float shade(float x) { mediump float far = 200.25; return fract(x * 0.011 + far + 0.05); }".into(),
    ] {
        assert!(!conforms(&code, Profile::Portable, in_halves), "{code}");
        assert!(conforms(&code, Profile::Portable, |x| (x * 0.011 + 200.3).fract()), "{code}");
    }
}
