use goldraster::glam::{Mat2, Mat3, Mat4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use goldraster::glam::{Vec4Swizzles, vec2, vec3, vec4};
use goldraster::{Flat, Format, LANES, Mesh, Pass, State, Target, Vec2s, Vec3s, Vec4s, portable};

use super::{assert_lanes, numbers};

fn awkward_vectors(offset: usize) -> Vec3s {
    Vec3s::new(numbers(offset), numbers(offset + 20), numbers(offset + 45))
}

/// Unit vectors that point all ways.
fn directions(step: f32) -> Vec3s {
    Vec3s::from_fn(|lane| {
        portable::from_angle(lane as f32 * step).extend(lane as f32 / 20.0 - 1.5).normalize()
    })
}

#[track_caller]
fn assert_near(found: Vec3s, expected: impl Fn(usize) -> Vec3) {
    for lane in 0..LANES {
        let found = found.lane(lane);
        assert!(found.abs_diff_eq(expected(lane), 1e-5), "{found}, not {}", expected(lane));
    }
}

#[test]
fn a_function_of_vectors_is_that_of_each_component() {
    let [a, b, c] = [0, 7, 30].map(awkward_vectors);
    macro_rules! check {
        ($($method:ident $others:tt)*) => {$(check!(@one $method $others);)*};
        (@one $method:ident ($($other:ident),*)) => {
            for axis in 0..3 {
                let expected = a[axis].$method($($other[axis]),*);
                assert_lanes(a.$method($($other),*)[axis], |lane| expected.lane(lane));
            }
        };
    }
    check!(signum() trunc() recip() exp() log2() sin() acos() tanh() inverse_sqrt());
    check!(step(b) atan2(b) copysign(b) smoothstep(b, c) lerp(b, c) clamp(b, c));
    assert_lanes(a.powi(2).z, |i| a.z.lane(i) * a.z.lane(i));
    assert_lanes((a % b).y, |i| a.y.lane(i) % b.y.lane(i));
    assert_lanes(a.map(|it| it + 1.0).y, |i| a.y.lane(i) + 1.0);
}

#[test]
fn geometric_functions_equal_glams() {
    let a = directions(0.7);
    let b = directions(2.3);
    assert_near(a.refract(b, 1.5), |i| a.lane(i).refract(b.lane(i), 1.5));
    assert_near(a.project_onto(b * 3.0), |i| a.lane(i).project_onto(b.lane(i)));
    assert_near(a.reject_from(b * 3.0), |i| a.lane(i).reject_from(b.lane(i)));
    assert_near((a - b).clamp_length_max(1.0), |i| (a.lane(i) - b.lane(i)).clamp_length_max(1.0));
    assert_near(a.face_forward(b, Vec3::X), |i| a.lane(i) * -b.lane(i).x.signum());
    assert_near(Vec3s::new(a.min_element(), a.max_element(), a.distance_squared(b)), |i| {
        let a = a.lane(i);
        vec3(a.min_element(), a.max_element(), a.distance_squared(b.lane(i)))
    });
    assert_near(Vec3s::new(a.element_sum(), a.element_product(), a.xy().to_angle()), |i| {
        let a = a.lane(i);
        vec3(a.element_sum(), a.element_product(), portable::to_angle(a.xy()))
    });
    assert_near(Vec2s::from_angle(a.z).rotate(b.xy()).extend(a.xy().perp_dot(b.xy())), |i| {
        let turned = portable::from_angle(a.z.lane(i)).rotate(b.lane(i).xy());
        turned.extend(a.lane(i).xy().perp_dot(b.lane(i).xy()))
    });
    assert_near([a, b].into_iter().sum(), |i| a.lane(i) + b.lane(i));
}

#[test]
fn a_vector_with_no_direction_normalizes_to_its_fallback() {
    let mut all = awkward_vectors(0);
    all.set_lane(0, Vec3::ZERO);
    assert_near(all.normalize_or(Vec3::Y), |i| all.lane(i).normalize_or(Vec3::Y));
    assert_near(all.normalize_or_zero(), |i| all.lane(i).normalize_or_zero());
}

#[test]
fn comparisons_equal_glams() {
    let a = awkward_vectors(0);
    let b = awkward_vectors(9);
    let between = a.cmplt(b) & a.cmpge(-2.0);
    for i in 0..LANES {
        let plain = a.lane(i);
        let expected = plain.cmplt(b.lane(i)) & plain.cmpge(Vec3::splat(-2.0));
        assert_eq!(between.any().lane(i), expected.any());
        assert_eq!(between.all().lane(i), expected.all());
        assert_eq!(between.select(1.0, 0.0).lane(i), Vec3::from(expected));
        assert_eq!(a.is_nan().lane(i), plain.is_nan());
        assert_eq!(a.is_finite().lane(i), plain.is_finite());
    }
}

#[test]
fn swizzles_equal_glams() {
    let plain = vec4(1.0, 2.0, 3.0, 4.0);
    let wide = Vec4s::from(plain);
    assert_eq!(wide.wzyx().lane(0), plain.wzyx());
    assert_eq!(wide.zw().yxy().lane(0), plain.zw().yxy());
    assert_eq!(wide.ywx().zxxy().lane(0), plain.ywx().zxxy());
    assert_eq!(wide.with_z(7.0).truncate().zy().lane(0), vec2(7.0, 2.0));
    assert_eq!(Vec4s::from_array(wide.to_array()).lane(0), plain);
}

#[test]
fn a_matrix_varying_times_a_vector_equals_glams_product() {
    let entries: [f32; 16] = std::array::from_fn(|at| (at * at % 11) as f32 - 4.0);
    let two = Mat2::from_cols_slice(&entries);
    let three = Mat3::from_cols_slice(&entries);
    let four = Mat4::from_cols_slice(&entries);
    let vector = vec4(1.0, -2.0, 0.5, 3.0);
    let screen = Mesh::screen();
    let mut pass = Pass::new();
    pass.draw(
        &screen,
        State::new(),
        |v| (v.position.extend(1.0), (two, three, Flat(four), [Vec2::ONE, vec2(5.0, 6.0)], vector)),
        |f| {
            let (two, three, four, pair, vector) = **f;
            [
                Vec4s::new((two * vector.xy()).x, (two * vector.xy()).y, pair[1].x, pair[1].y),
                (three * vector.xyz()).extend(1.0),
                four * vector,
                vector * four,
            ]
        },
    );
    let mut targets = [(); 4].map(|()| Target::with_format(1, 1, Format::Rgba32f, 1).unwrap());
    pass.render_all(&mut targets.each_mut()).unwrap();
    let expected = [
        (two * vector.xy()).extend(5.0).extend(6.0),
        (three * vector.xyz()).extend(1.0),
        four * vector,
        four.transpose() * vector,
    ];
    assert_eq!(targets.map(|target| target.to_image().pixel(0, 0).unwrap()), expected);
    assert_eq!((Vec4s::from(vector) * four).lane(0), expected[3]);
}

#[test]
fn each_item_of_an_array_varying_keeps_its_flat_part() {
    let corners = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];
    let mut pass = Pass::new();
    pass.draw(
        &corners,
        State::new(),
        |at| (vec4(at.x, at.y, 0.0, 1.0), [at.x, at.y + 5.0].map(|value| (value, Flat(value)))),
        |f| Vec4s::new(f[0].0, f[0].1, f[1].0, f[1].1),
    );
    let mut target = Target::with_format(1, 1, Format::Rgba32f, 1).unwrap();
    pass.render(&mut target).unwrap();
    assert_eq!(target.to_image().pixel(0, 0), Some(vec4(0.0, -1.0, 5.0, 4.0)));
}
