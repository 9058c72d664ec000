//! What GLSL ES 1.00 leaves undefined may have any value, and nothing else may.

use goldraster::glam::{Mat4, Vec4, vec4};
use goldraster::{
    Blend, Camera, Filter, Glsl, GlslProgram, Image, Mesh, Pass, Result, Sampler, State, Target,
    Texture, Unlit, Verification, Verifier,
};

const SIDE: u32 = 16;

/// Its `code` sets `c`, which is the red of a colour whose other channels are fixed. `left` holds in
/// the left half of the picture, and `zero` is a uniform.
fn shader(code: &str) -> String {
    format!(
        "varying vec2 v_vTexcoord; uniform float zero; uniform sampler2D mips, plain;
        float lost(float x) {{ if (x > 1.0) return x; }}
        void forget(out float x) {{}}
        void main() {{ float c = 0.2; bool left = gl_FragCoord.x < 8.0; int none = int(zero);
        {code}
        gl_FragColor = vec4(c, 1.0, 0.6, 1.0); }}"
    )
}

fn draw(program: &GlslProgram, state: State) -> Result<Target> {
    let grey = Image::from_fn(32, 32, |_, _| Vec4::splat(0.2))?;
    let mips = Texture::new(grey.clone(), Sampler::new().filter(Filter::Trilinear));
    let plain = Texture::new(grey, Sampler::new().filter(Filter::Nearest));
    let mut shader = Glsl::new(program);
    for (name, texture) in [("mips", &mips), ("plain", &plain)] {
        if program.uniforms().any(|used| used == name) {
            shader.set_textures(name, &[texture])?;
        }
    }
    let screen = Mesh::screen();
    let mut pass = Pass::new();
    shader.draw(&mut pass, &screen, Mat4::IDENTITY, &Camera::IDENTITY, state);
    let mut target = Target::new(SIDE, SIDE)?;
    target.clear(Vec4::ONE, 1.0);
    pass.render(&mut target)?;
    Ok(target)
}

fn judge_frame(
    color: impl Fn(u32, u32) -> Vec4,
    frame: impl FnMut() -> Result<Image> + Send,
) -> Verification {
    let shot = Image::from_fn(SIDE, SIDE, color).unwrap();
    Verifier::new().hints(false).quiet(true).verify(&shot, frame).unwrap()
}

fn judge(vertex: Option<&str>, fragment: &str, color: impl Fn(u32, u32) -> Vec4) -> Verification {
    let program = GlslProgram::from_text(vertex, fragment).unwrap();
    judge_frame(color, || Ok(draw(&program, State::new())?.to_image().opaque()))
}

fn with_red(red: f32) -> Vec4 {
    vec4(red, 1.0, 0.6, 1.0)
}

/// Every level of red, once.
fn noise(x: u32, y: u32) -> Vec4 {
    with_red((y * SIDE + x) as f32 / 255.0)
}

#[test]
fn each_undefined_result_is_free_loose_and_named() {
    for (code, cause) in [
        ("c = pow(zero, zero);", "`pow` of 0"),
        ("c = pow(0.0, 0.0);", "`pow` of 0"),
        ("c = pow(zero, -1.0);", "`pow` of 0"),
        ("c = pow(zero - 0.5, 2.0);", "`pow` of a negative"),
        ("c = sqrt(zero - 1.0);", "`sqrt`"),
        ("c = inversesqrt(zero);", "`inversesqrt`"),
        ("c = log(zero);", "`log`"),
        ("c = log2(zero - 1.0);", "`log2`"),
        ("c = asin(zero + 1.5);", "`asin`"),
        ("c = acos(zero - 1.5);", "`acos`"),
        ("c = atan(zero, zero);", "`atan`"),
        ("c = smoothstep(0.5, 0.5, zero);", "`smoothstep`"),
        ("c = smoothstep(0.6, 0.4, v_vTexcoord.x);", "`smoothstep`"),
        ("c = clamp(0.5, 0.6, zero);", "`clamp`"),
        ("c = mod(0.5, zero);", "`mod`"),
        ("c = 1.0 / zero;", "division"),
        ("c = float(1 / none);", "division"),
        ("c = float(int(zero + 1e20));", "overflows"),
        ("c = float((none + 65536) * 65536);", "overflows"),
        ("c = normalize(vec2(zero)).x;", "`normalize`"),
        ("c = texture2DProj(plain, vec3(0.5, 0.5, zero)).r;", "`texture2DProj`"),
        ("float unset; c = unset;", "`unset`"),
        ("bool unset; if (unset) c = 1.0;", "`unset`"),
        ("float many[40]; many[1] = 0.5; c = many[none];", "`many`"),
        ("forget(c);", "`x`"),
        ("c = lost(zero);", "`lost`"),
        ("c = vec2(0.1, 0.3)[none + 2];", "a read at an index"),
        ("c = gl_PointCoord.x;", "`gl_PointCoord`"),
        // Nothing that is computed from it is defined.
        ("c = fract(pow(zero, zero)) * 0.0;", "`pow` of 0"),
        ("c = texture2D(plain, vec2(log(zero))).r;", "`log`"),
        ("for (int i = 0; i < none + 3; i++) c += sqrt(1.5 - float(i));", "`sqrt`"),
    ] {
        let found = judge(None, &shader(code), noise);
        let counts = [found.undefined_pixels, found.tight_pixels];
        assert_eq!((found.conforms, counts), (true, [256, 0]), "{code}: {found}");
        assert!(found.warnings[0].contains(cause), "{code}: {found}");
        for wrong in [vec4(0.2, 0.9, 0.6, 1.0), vec4(0.2, 1.0, 0.7, 1.0)] {
            assert!(!judge(None, &shader(code), |_, _| wrong).conforms, "{code}: {wrong}");
        }
    }
    let found = judge(None, &shader("c = log(zero);"), noise);
    assert!(found.warnings[0].ends_with("(fragment shader:5)"), "{found}");
}

#[test]
fn what_is_defined_or_never_used_stays_tight() {
    for code in [
        "c += pow(zero, 2.0) + sqrt(zero) + acos(zero + 1.0) + atan(zero, 1.0);",
        "c = clamp(zero, 0.2, 0.2);",
        "float unused = log(zero);",
        "float later; if (left) later = 0.2; else later = c; c = later;",
        "c = zero > 0.0 ? 1.0 / zero : c;",
        "if (zero > 0.0 && log(zero) > 1.0) c = 1.0;",
        "if (log(zero) > 1.0 && zero > 0.0) c = 1.0;",
        "c += refract(vec2(1.0, 0.0), vec2(0.0, 1.0), zero + 2.0).x;",
        "float many[40]; many[none + 1] = 0.2; c = many[none + 1];",
        "if (left) c = texture2D(mips, v_vTexcoord).r + dFdx(v_vTexcoord.y);",
        "if (gl_FragCoord.x < 7.0) c = texture2D(plain, v_vTexcoord).r;",
    ] {
        let found = judge(None, &shader(code), |_, _| with_red(0.2));
        let counts = [found.undefined_pixels, found.tight_pixels];
        assert_eq!((found.conforms, counts), (true, [0, 256]), "{code}: {found}");
    }
}

#[test]
fn only_the_pixels_that_it_reaches_are_free() {
    let fragment = shader("if (left) c = pow(zero, zero);");
    let noise_up_to = |end| move |x, y| if x < end { noise(x, y) } else { with_red(0.2) };
    let found = judge(None, &fragment, noise_up_to(8));
    assert_eq!((found.conforms, found.undefined_pixels, found.tight_pixels), (true, 128, 128));
    let one_more = |x, y| if (x, y) == (8, 15) { with_red(0.9) } else { noise_up_to(8)(x, y) };
    assert_eq!(judge(None, &fragment, one_more).outside_pixels, 1);
}

#[test]
fn derivatives_are_free_in_the_quads_whose_pixels_part_ways() {
    for (code, cause) in [
        ("if (gl_FragCoord.x < 7.0) c += dFdy(v_vTexcoord.x);", "a derivative"),
        ("c += gl_FragCoord.x < 7.0 ? dFdy(v_vTexcoord.x) : 0.0;", "a derivative"),
        ("if (gl_FragCoord.x < 7.0) c = texture2D(mips, v_vTexcoord).r;", "mipmaps"),
    ] {
        let column = |x, y| if x == 6 { noise(x, y) } else { with_red(0.2) };
        let found = judge(None, &shader(code), column);
        assert_eq!((found.conforms, found.undefined_pixels), (true, 16), "{code}: {found}");
        assert!(found.warnings[0].contains(cause), "{found}");
    }
}

#[test]
fn an_undefined_discard_loop_or_store_frees_the_whole_fragment() {
    let anything = |x, y| vec4(x as f32 / 15.0, y as f32 / 15.0, 1.0, 1.0);
    for code in [
        "if (log(zero) > 0.0) discard;",
        "for (int i; i < 3; i++) c += 0.1;",
        "vec2 pair = vec2(0.0); pair[none + 2] = 1.0;",
    ] {
        assert!(judge(None, &shader(code), anything).conforms, "{code}");
    }
    let found = judge(None, "void main() {}", anything);
    assert!(found.conforms && found.warnings[0].contains("`gl_FragColor`"), "{found}");
}

#[test]
fn it_comes_through_varyings_and_positions() {
    let vertex = |position: &str| {
        format!(
            "attribute vec3 in_Position; varying vec2 v_pair;
            void main() {{ v_pair.x = 0.2; gl_Position = vec4(in_Position, {position}); }}"
        )
    };
    let fragment = |axis| {
        format!(
            "varying vec2 v_pair; void main() {{ gl_FragColor = vec4(v_pair.{axis}, 1.0, 0.6, 1.0); }}"
        )
    };
    assert!(!judge(Some(&vertex("1.0")), &fragment("x"), noise).conforms);
    let found = judge(Some(&vertex("1.0")), &fragment("y"), noise);
    assert!(found.conforms && found.warnings[0].contains("`v_pair`"), "{found}");
    let found = judge(Some(&vertex("pow(0.0, 0.0)")), &fragment("x"), noise);
    assert!(found.conforms && found.warnings[0].contains("position"), "{found}");
}

#[test]
fn it_comes_through_blending_and_later_passes() {
    let fragment = "void main() { gl_FragColor.rgb = vec3(1.0, 0.0, 1.0); }";
    let program = GlslProgram::from_text(None, fragment).unwrap();
    let frame = || {
        let first = draw(&program, State::new().blend(Blend::NORMAL))?;
        let surface = first.to_texture(Sampler::new().filter(Filter::Nearest));
        let screen = Mesh::screen();
        let mut pass = Pass::new();
        let mut copy = Unlit::default();
        copy.texture = Some(&surface);
        copy.draw(
            &mut pass,
            &screen,
            Mat4::IDENTITY,
            &Camera::IDENTITY,
            State::new().blend(Blend::NONE),
        );
        let mut target = Target::new(SIDE, SIDE)?;
        pass.render(&mut target)?;
        Ok(target.to_image().opaque())
    };
    // Magenta of any opacity over white.
    assert!(judge_frame(|x, _| vec4(1.0, x as f32 / 15.0, 1.0, 1.0), frame).conforms);
    assert!(!judge_frame(|_, _| vec4(0.0, 0.0, 0.0, 1.0), frame).conforms);
}
