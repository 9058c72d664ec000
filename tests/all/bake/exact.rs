//! Scenes whose light is known in closed form.

use goldraster::glam::{Vec3, vec3};
use goldraster::{BakeMethod, Image};

use super::*;

/// Of a square of side 1 at a height of 1, from below its middle and from below a corner.
const SQUARE: [f32; 2] = [0.239_456_47, 0.138_531_61];

/// The ground and, over it, that square with this material.
fn under_square(material: &str, more: &str) -> String {
    format!(
        "materials.square = {{ {material} }}
        materials.black.color = '#000000'
        nodes = [
            {{ name = 'ground', mesh = 'quad', material = 'black' }},
            {{ mesh = 'quad', material = 'square', position = [0, 0, 1], rotation = [180, 0, 0], scale = 0.5 }},
            {more}
        ]"
    )
}

#[test]
fn an_open_sky_is_the_lightmap() {
    let scene =
        "lighting.sky = [0.6, 0.9, 1.5]\nnodes = [{ mesh = 'cube', rotation = [10, 20, 30] }]";
    for method in METHODS {
        let texels = Baked::of(scene, &small(32, 3).method(method)).texels();
        assert!(texels.len() > 500);
        texels.into_iter().for_each(|texel| assert_close(texel, [0.6, 0.9, 1.5], 1e-6));
    }
}

#[test]
fn a_glowing_room_has_every_bounce_at_any_size_and_place() {
    let places = ["scale = 1", "scale = 0.0001", "scale = 100000", "position = [90000, 0, -70000]"];
    for (place, method) in
        places.into_iter().zip(METHODS.into_iter().chain([BakeMethod::Batched; 2]))
    {
        let scene = format!(
            "{ROOM}
            materials.wall = {{ color = [0.9, 0.5, 0], emission = [0.1, 0.5, 1] }}
            nodes = [{{ mesh = 'room', material = 'wall', rotation = [10, 20, 30], {place} }}]"
        );
        let texels = Baked::of(&scene, &small(16, 32).padding(0).method(method)).texels();
        assert_close(texels.iter().sum::<Vec3>() / texels.len() as f32, Vec3::ONE, 0.02);
    }
}

#[test]
fn a_glowing_square_gives_its_form_factors() {
    let baked =
        Baked::of(&under_square("color = '#000000', emission = [1, 2, 0]", ""), &small(48, 256));
    assert_close(baked.at("ground", [0.0; 3]), vec3(1.0, 2.0, 0.0) * SQUARE[0], 0.005);
    assert_close(baked.at("ground", [0.5, -0.5, 0.0]), vec3(1.0, 2.0, 0.0) * SQUARE[1], 0.005);
}

#[test]
fn less_scatter_narrows_the_views() {
    let scene = under_square("color = '#000000', emission = [1, 1, 1]", "");
    // The square fills a cone whose sine is 0.3, and a cone of 0.8 holds all of it.
    for (scatter, expected) in [(0.0, 1.0), (0.3, 1.0), (0.8, SQUARE[0] / 0.64)] {
        let baked = Baked::of(&scene, &small(32, 128).scatter(scatter));
        assert_close(baked.at("ground", [0.0; 3]), [expected; 3], 0.02);
    }
}

#[test]
fn bounced_light_takes_the_colour_of_a_texture_and_is_linear() {
    // The sun comes in under the ground's edge, and gives the square 0.2 of its strength.
    let sun = "{ light = { sun = true, direction = [0.9798, 0, 0.2], brightness = 5 } }";
    let paint = |folder: &Path| {
        Image::from_rgba8(1, 1, vec![255, 128, 0, 255]).unwrap().save(folder.join("a.png")).unwrap()
    };
    for (srgb, green) in [(false, 0.502), (true, 0.216)] {
        let text = format!(
            "textures.a = {{ file = 'a.png', srgb = {srgb} }}\n{}",
            under_square("texture = 'a'", sun)
        );
        let baked = Baked::new(&written_with(&text, paint).0, &small(32, 256));
        assert_close(baked.at("ground", [0.0; 3]), vec3(1.0, green, 0.0) * SQUARE[0], 0.01);
    }
    let glow = under_square("shader = 'lit', emission = [1, 1, 1], emission_map = 'a.png'", "");
    let baked = Baked::new(&written_with(&glow, paint).0, &small(32, 128));
    assert_close(baked.at("ground", [0.0; 3]), vec3(1.0, 0.502, 0.0) * SQUARE[0], 0.01);
}

#[test]
fn a_back_is_black_unless_it_is_another_front() {
    for (more, expected) in
        [("", 1.0 - SQUARE[0]), (", vegetation = true", 1.0 + SQUARE[0]), (", decal = true", 1.0)]
    {
        let material =
            format!("shader = 'lit', color = '#000000', emission = [2, 2, 2], cull = 'back'{more}");
        let scene = format!(
            "lighting.sky = [1, 1, 1]\n{}",
            under_square(&material, "").replace("180", "0")
        );
        assert_close(
            Baked::of(&scene, &small(32, 256)).at("ground", [0.0; 3]),
            [expected; 3],
            0.02,
        );
    }
}

#[test]
fn of_two_faces_back_to_back_a_view_sees_the_front() {
    let twin = "{ mesh = 'quad', position = [0, 0, 1], rotation = [0, 0, 90], scale = 0.5 }";
    let scene = under_square("color = '#000000', emission = [1, 1, 1]", twin);
    for method in METHODS {
        let baked = Baked::of(&scene, &small(32, 4).scatter(0.3).method(method));
        assert_close(baked.at("ground", [0.0; 3]), Vec3::ONE, 0.3);
    }
}

const LIGHTS: &str = "materials.black.color = '#000000'
    nodes = [
        { name = 'ground', mesh = 'quad', material = 'black' },
        { mesh = 'quad', material = 'black', position = [-0.7, 0.7, 0.1], scale = 0.2 },
        { position = [0, 0, 1], light = { color = [2, 0, 0], radius = 4 } },
        { position = [0, 0, 1], light = { color = [0, 1, 0], radius = 2, direction = [0, 0, -1], cone = [20, 30] } },
        { light = { color = [0, 0, 1], sun = true, direction = [0, -0.6, -0.8] } },
        { position = [0, 0, 1], light = { radius = 9, baked = false } },
        { position = [0, 0, 1], light = { radius = 9, active = false } },
    ]";

#[test]
fn lights_give_their_formulas_and_cast_shadows() {
    for method in METHODS {
        let baked = Baked::of(LIGHTS, &small(48, 4).method(method));
        assert_close(baked.at("ground", [0.0; 3]), [1.5, 0.5, 0.8], 0.01);
        // At a distance of 1.25, outside the cone.
        assert_close(
            baked.at("ground", [0.75, 0.0, 0.0]),
            [2.0 * (1.0 - 1.25 / 4.0) * 0.8, 0.0, 0.8],
            0.01,
        );
        assert_close(baked.at("ground", [-0.78, 0.7, 0.0]), Vec3::ZERO, 1e-6);
    }
}

#[test]
fn indirect_only_keeps_the_bounce_of_every_light() {
    let lights = "{ light = { sun = true, direction = [0.9798, 0, 0.2], color = [5, 0, 0] } },
        { light = { sun = true, direction = [0, 0.9798, 0.2], color = [0, 2.5, 0] } },
        { light = { sun = true, direction = [0.9, 0, -0.4] } }";
    let baked = Baked::of(&under_square("", lights), &small(32, 512).indirect_only(true));
    assert_close(baked.at("ground", [0.0; 3]), vec3(1.0, 0.5, 0.0) * SQUARE[0], 0.015);
}

#[test]
fn likely_mistakes_get_a_warning() {
    let room = |more: &str| format!("{ROOM}\nnodes = [{{ mesh = 'room' }}, {more}]");
    let lamp = "light = { radius = 5 }";
    for (scene, expected) in [
        ("nodes = [{ mesh = 'quad' }]".into(), "nothing gives light"),
        (room(&format!("{{ {lamp} }}")), "never dies out"),
        (format!("nodes = [{{ mesh = 'sphere', {lamp} }}]"), "shut in"),
        ("lighting.sky = [1, 1, 1]\nnodes = [{ mesh = 'quad' }, { mesh = 'cube', moving = true }]".into(), "no probes"),
    ] {
        let baked = Baked::of(&scene, &small(64, 1));
        assert_eq!(baked.warnings.len(), 1, "{:?}", baked.warnings);
        assert_says(&baked.warnings[0], expected);
        assert!(baked.texels().iter().all(|texel| texel.is_finite()));
    }
    assert_eq!(Baked::new(&open(CORNELL, &[]), &small(64, 1)).warnings, [""; 0]);
}
