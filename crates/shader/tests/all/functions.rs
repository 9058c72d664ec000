//! The functions of several components, and those that are not exact.

use half::f16;

use crate::assembler::Kernel;
use crate::{bits, dispatch, floats, wgsl};

/// An expression of type `vec4u`, for each `u`, whose bits are also `f`.
fn apply(expression: &str, given: &[u32]) -> Vec<u32> {
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> a: array<vec4u>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let u = a[id.x]; let f = bitcast<vec4f>(u);
            a[id.x] = bitcast<vec4u>({expression});
        }}"
    );
    dispatch(&wgsl(&text), given.len().div_ceil(256) as u32, &[given.to_vec()]).remove(0)
}

fn apply_to_floats(expression: &str, given: &[f32]) -> Vec<f32> {
    floats(&apply(expression, &bits(given)))
}

#[test]
fn every_half_unpacks_and_the_floats_around_it_pack_to_the_nearest() {
    let halves: Vec<u32> = (0..1 << 16).flat_map(|half| [half, 0, 0, 0]).collect();
    let unpacked = floats(&apply("unpack2x16float(u.x << 16).yyyy", &halves));
    let mut near = Vec::new();
    for (half, &found) in (0..=u16::MAX).map(f16::from_bits).zip(unpacked.iter().step_by(4)) {
        assert!(found.to_bits() == half.to_f32().to_bits() || (found.is_nan() && half.is_nan()));
        let tie = f32::midpoint(found, f16::from_bits(half.to_bits().wrapping_add(1)).to_f32());
        near.extend(
            [found, tie, tie.next_up(), tie.next_down()]
                .map(|it| if it.is_nan() { 65520.0 } else { it }),
        );
    }
    let packed = apply("vec4(pack2x16float(f.xy), pack2x16float(f.zw), 0, 0)", &bits(&near));
    let found =
        packed.chunks(4).flat_map(|it| [it[0] & 0xffff, it[0] >> 16, it[1] & 0xffff, it[1] >> 16]);
    assert!(found.eq(near.iter().map(|&float| u32::from(f16::from_f32(float).to_bits()))));
}

#[test]
fn normalized_numbers_pack_and_unpack() {
    let packed = apply(
        "vec4(pack4x8unorm(f), pack4x8snorm(f), pack2x16unorm(f.yz), pack2x16snorm(f.xw))",
        &bits(&[-2.0, 0.25, 1.5, -0.25]),
    );
    assert_eq!(packed, [0x00ff_4000, 0xe07f_2081, 0xffff_4000, 0xe000_8001]);
    let unpacked = |expression| floats(&apply(expression, &[0x8033_7f81, 0, 0, 0]));
    assert_eq!(unpacked("unpack4x8snorm(u.x)"), [-1.0, 1.0, 51.0 / 127.0, -1.0]);
    assert_eq!(unpacked("unpack4x8unorm(u.x)"), [129.0, 127.0, 51.0, 128.0].map(|it| it / 255.0));
    let expected = [32641.0 / 65535.0, 32819.0 / 65535.0, 32641.0 / 32767.0, -32717.0 / 32767.0];
    assert_eq!(unpacked("vec4(unpack2x16unorm(u.x), unpack2x16snorm(u.x))"), expected);
}

#[test]
fn every_field_of_bits_is_extracted_and_inserted() {
    let [base, new] = [0x9e37_79b9_u32, 0x4f6c_dd1d];
    let fields =
        (0..=32).flat_map(|offset| (0..=32 - offset).map(move |count| [base, new, offset, count]));
    let given: Vec<_> = fields.flatten().collect();
    let expression = "vec4(extractBits(u.x, u.z, u.w), u32(extractBits(i32(u.x), u.z, u.w)), insertBits(u.x, u.y, u.z, u.w), 0)";
    for (given, found) in given.chunks(4).zip(apply(expression, &given).chunks(4)) {
        let [offset, count] = [given[2], given[3]];
        let ones = (1_i64 << count) - 1;
        let field = i64::from(base) >> offset & ones;
        let signed = if field > ones / 2 { field - ones - 1 } else { field };
        let inserted = i64::from(base) & !(ones << offset) | (i64::from(new) & ones) << offset;
        assert_eq!(found[..3], [field, signed, inserted].map(|it| it as u32), "{offset} {count}");
    }
}

#[test]
fn extended_results_have_their_upper_halves() {
    for (op, upper) in [
        ("IAddCarry", 1),
        ("ISubBorrow", 0),
        ("UMulExtended", 0x6fff_fffe),
        ("SMulExtended", !0 - 1),
    ] {
        let body = format!(
            "%both = {op} %pair #-4 #1879048192; %upper = CompositeExtract %uint %both 1
            %at = AccessChain %word %out #0 #0; Store %at %upper; Return"
        );
        let kernel =
            Kernel { globals: "%pair = TypeStruct %uint %uint", body: &body, ..Kernel::default() };
        assert_eq!(dispatch(&kernel.words(), 1, &[vec![], vec![9]])[1], [upper], "{op}");
    }
}

#[test]
fn floats_split_into_their_parts() {
    let given = [-12.75, 0.0, f32::from_bits(3), f32::MAX];
    assert_eq!(
        apply_to_floats("frexp(f).fract", &given),
        [-12.75 / 16.0, 0.0, 0.75, 1.0_f32.next_down()]
    );
    assert_eq!(apply_to_floats("vec4f(frexp(f).exp)", &given), [4.0, 0.0, -147.0, 128.0]);
    assert_eq!(
        apply_to_floats("vec4(modf(f.xy).fract, modf(f.xy).whole)", &given),
        [-0.75, 0.0, -12.0, 0.0]
    );
}

#[test]
fn vectors_and_matrices_multiply_as_they_do_on_paper() {
    let m = "mat3x2(f.xy, f.zw, vec2(5, 6))";
    for (expression, expected) in [
        (format!("({m} * f.xyz).xyxy"), [22.0, 28.0, 22.0, 28.0]),
        (format!("(f.xy * {m}).xyzz"), [5.0, 11.0, 17.0, 17.0]),
        (format!("({m} * transpose({m}))[1].xyxy"), [44.0, 56.0, 44.0, 56.0]),
        ("vec4(determinant(mat4x4(f, f.yzwx, f.zwxy, f.wxyz)))".into(), [160.0; 4]),
        (
            "vec4(cross(f.xyz, f.wzx), distance(f.xz, f.wx + vec2(0, 6)))".into(),
            [-7.0, 11.0, -5.0, 5.0],
        ),
        (
            "vec4(reflect(f.xy, vec2(0, 1)), refract(vec2(0, -f.x), vec2(0, 1), 0.5))".into(),
            [1.0, -2.0, 0.0, -1.0],
        ),
        ("vec4(pow(-f.yz, vec2(2)), pow(-f.yz, vec2(1)))".into(), [4.0, 9.0, -2.0, -3.0]),
        ("faceForward(f, f, f) + f[u32(f.y)]".into(), [2.0, 1.0, 0.0, -1.0]),
    ] {
        assert_eq!(apply_to_floats(&expression, &[1.0, 2.0, 3.0, 4.0]), expected, "{expression}");
    }
}

#[test]
fn a_matrix_times_its_inverse_is_one() {
    let kernel = Kernel {
        decorations: "Decorate %holder Block; MemberDecorate %holder 0 Offset 0
            MemberDecorate %holder 0 MatrixStride 16; Decorate %data Binding 0",
        globals: "%vec4 = TypeVector %float 4; %mat4 = TypeMatrix %vec4 4; %holder = TypeStruct %mat4
            %to_holder = TypePointer StorageBuffer %holder; %to_matrix = TypePointer StorageBuffer %mat4
            %data = Variable %to_holder StorageBuffer",
        body: "%p = AccessChain %to_matrix %data #0; %m = Load %mat4 %p; %inverse = ExtInst %mat4 %glsl MatrixInverse %m
            %one = MatrixTimesMatrix %mat4 %m %inverse; Store %p %one; Return",
        ..Kernel::default()
    };
    let matrix = [2, 1, 0, 3, -1, 4, 2, 0, 5, 0, 1, -2, 1, 1, 7, 1].map(|it| it as f32);
    for (at, found) in
        floats(&dispatch(&kernel.words(), 1, &[bits(&matrix)])[0]).into_iter().enumerate()
    {
        assert!((found - f32::from(at % 5 == 0)).abs() < 1e-6, "{at}: {found}");
    }
}

#[test]
#[allow(clippy::disallowed_methods, reason = "the platform's functions are the independent ones")]
fn transcendental_functions_are_near_the_true_ones() {
    type Case = (&'static str, fn(f64) -> f64, [f32; 2]);
    let cases: [Case; 15] = [
        ("sin", f64::sin, [-4.0, 4.0]),
        ("cos", f64::cos, [-4.0, 4.0]),
        ("tan", f64::tan, [-1.5, 1.5]),
        ("asin", f64::asin, [-1.0, 1.0]),
        ("acos", f64::acos, [-1.0, 1.0]),
        ("atan", f64::atan, [-9.0, 9.0]),
        ("exp", f64::exp, [-9.0, 9.0]),
        ("log", f64::ln, [0.01, 99.0]),
        ("inverseSqrt", |x| 1.0 / x.sqrt(), [0.01, 99.0]),
        ("sinh", f64::sinh, [-9.0, 9.0]),
        ("cosh", f64::cosh, [-9.0, 9.0]),
        ("tanh", f64::tanh, [-99.0, 99.0]),
        ("asinh", f64::asinh, [-99.0, 99.0]),
        ("acosh", f64::acosh, [1.0, 99.0]),
        ("atanh", f64::atanh, [-0.99, 0.99]),
    ];
    for (name, truth, [low, high]) in cases {
        let given: Vec<_> = (0..1024).map(|at| low + (high - low) * at as f32 / 1024.0).collect();
        for (&x, found) in given.iter().zip(apply_to_floats(&format!("{name}(f)"), &given)) {
            let expected = truth(x.into());
            assert!(
                (f64::from(found) - expected).abs() < 1e-6 * expected.abs().max(1.0),
                "{name}({x}) is {found}"
            );
        }
    }
}
