//! The shaders through scene files, against values worked out by hand.

use goldraster::glam::{Vec3, Vec4, vec3, vec4};

use super::{Sketch, assert_near};

/// One float pixel that sees the origin of a card facing +z, from straight ahead. The lamp is 5
/// away, along (0.6, 0, 0.8), so its strength is a half.
const CARD: &str = "
    output = { size = [1, 1], format = 'rgba32f', alpha = true }
    camera = { kind = 'perspective', position = [0, 0, 2], target = [0, 0, 0], fov = 90 }
    lighting.ambient = [0.1, 0.2, 0.3]
    textures.sky = { faces = ['a.png', 'a.png', 'a.png', 'a.png', 'b.png', 'a.png'] }
    materials.m = { shader = 'lit' }
    [[nodes]]
    name = 'card'
    mesh = 'quad'
    material = 'm'
    [[nodes]]
    name = 'lamp'
    position = [3, 0, 4]
    light = { radius = 10 }";

const AMBIENT: Vec3 = vec3(0.1, 0.2, 0.3);
/// The colour of b.png.
const TEXEL: Vec3 = vec3(0.2, 0.4, 1.0);

#[track_caller]
fn lit(settings: &[&str], expected: Vec3) {
    let sketch =
        Sketch::new(CARD).with_row("a.png", &[[0; 4]]).with_row("b.png", &[[51, 102, 255, 255]]);
    assert_near(sketch.render(settings).pixel(0, 0).unwrap(), expected.extend(1.0));
}

#[test]
fn a_point_light_fades_evenly_and_follows_the_cosine() {
    lit(&[], AMBIENT + 0.5 * 0.8);
    lit(&["nodes.lamp.light.radius=5"], AMBIENT);
    lit(&["nodes.lamp.light.active=false"], AMBIENT);
    lit(&["nodes.lamp.visible=false"], AMBIENT + 0.4);
    lit(
        &["nodes.lamp.light.color=[1, 0.5, 0]", "nodes.lamp.light.brightness=3"],
        AMBIENT + vec3(1.2, 0.6, 0.0),
    );
    lit(&["lighting={}"], vec3(0.31, 0.36, 0.37) + 0.4);
}

#[test]
fn an_offset_is_added_without_being_turned_or_scaled() {
    let moved = [
        "nodes.lamp.light.offset=[-3, 0, 0]",
        "nodes.lamp.rotation=[0, 90, 0]",
        "nodes.lamp.scale=7",
    ];
    lit(&moved, AMBIENT + 0.6);
}

#[test]
fn the_base_colour_multiplies_the_light_and_emission_is_added() {
    let keys = [
        "materials.m.texture=b.png",
        "materials.m.color=[0.5, 1, 1]",
        "materials.m.emission=[0, 0, 2]",
    ];
    let base = TEXEL * vec3(0.5, 1.0, 1.0);
    lit(&keys, base * (AMBIENT + 0.4) + Vec3::Z * 2.0);
    lit(&[&keys[..], &["materials.m.shader=unlit"]].concat(), base + Vec3::Z * 2.0);
}

#[test]
fn the_fake_bounce_reaches_both_sides() {
    lit(&["lighting.bounce=0.5"], AMBIENT + 0.5 * (0.8 + 0.5 * (0.35 + 0.9 * 0.65)));
    lit(&["lighting.bounce=0.5", "nodes.lamp.position.2=-4"], AMBIENT + 0.25 * (0.35 + 0.1 * 0.65));
}

#[test]
fn gloss_scales_the_highlights_exponent_and_the_cube_map() {
    let shiny = ["materials.m.reflectivity=2", "materials.m.shininess=10"];
    let with = |more: &[&'static str]| [&shiny[..], more].concat();
    lit(&shiny, AMBIENT + 0.4 + libm::powf(0.8, 10.0));
    lit(&shiny[..1], AMBIENT + 0.4 + libm::powf(0.8, 32.0));
    let glossy = [
        "materials.m.gloss_map=b.png",
        "materials.m.cubemap=sky",
        "materials.m.cubemap_strength=3",
    ];
    lit(&with(&glossy), AMBIENT + 0.4 + 0.8 * 0.8 + TEXEL * 3.0 * 0.2);
}

#[test]
fn a_normal_map_tilts_the_normal() {
    let normal = (TEXEL * 2.0 - 1.0).normalize();
    lit(&["materials.m.normal_map=b.png"], AMBIENT + 0.5 * normal.dot(vec3(0.6, 0.0, 0.8)));
}

#[test]
fn a_flashlight_and_a_sun_turn_with_their_node() {
    let torch = "nodes.lamp.light={ radius = 10, direction = [-1, 0, 0], cone = [0, 90] }";
    // smoothstep(0, 1, t) at the cosines 0.6 and 0.8.
    lit(&[torch], AMBIENT + 0.4 * 0.648);
    lit(&[torch, "nodes.lamp.rotation=[0, -90, 0]", "nodes.lamp.scale=-2"], AMBIENT + 0.4 * 0.896);
    let sun = "nodes.lamp.light={ sun = true, direction = [0, -4, -3] }";
    lit(&[sun], AMBIENT + 0.6);
    lit(&[sun, "nodes.lamp.rotation=[90, 0, 0]"], AMBIENT + 0.8);
    let by_matrix = "nodes.lamp={ matrix = [2,0,0,0, 0,0,5,0, 0,-9,0,0, 0,0,0,1], light = { sun = true, direction = [0, -4, -3] } }";
    lit(&[by_matrix], AMBIENT + 0.8);
}

#[test]
fn vegetation_is_lit_on_its_back() {
    lit(&["nodes.card.rotation=[0, 180, 0]"], AMBIENT);
    lit(&["nodes.card.rotation=[0, 180, 0]", "materials.m.vegetation=true"], AMBIENT + 0.4);
}

#[test]
fn as_published_lights_from_behind_with_a_white_highlight() {
    let keys =
        ["materials.m.as_published=true", "materials.m.reflectivity=1", "materials.m.shininess=2"];
    lit(&keys, AMBIENT);
    lit(&[&keys[..], &["nodes.lamp.position.2=-4"]].concat(), AMBIENT + 0.4 + 0.8 * 0.8);
}

#[test]
fn a_lightmap_replaces_the_ambient_and_the_baked_lights() {
    let keys = ["materials.m.lightmap=b.png", "materials.m.lightmap_range=2"];
    lit(&keys, TEXEL * 2.0);
    lit(&[&keys[..], &["nodes.lamp.light.baked=false"]].concat(), TEXEL * 2.0 + 0.4);
}

/// A row of four float pixels, and a picture whose reds are 0, 0.2, 0.4 and 0.6.
fn row(text: &str, settings: &[&str]) -> Vec4 {
    let start = "output = { size = [4, 1], format = 'rgba32f' }
        textures.row = { file = 'row.png', filter = 'nearest' }
        meshes.row.sprites = { positions = [[2, 0.5]], size = [4, 1] }
        nodes = [{ mesh = 'row', material = 'm' }]\n";
    let sketch = Sketch::new(&format!("{start}{text}"));
    let sketch = sketch.with_row("row.png", &[0, 51, 102, 153].map(|red| [red, 0, 0, 255]));
    let picture = sketch
        .with_row("water.png", &[0, 102, 204, 255].map(|alpha| [51, 0, 0, alpha]))
        .render(settings);
    Vec4::from([0, 1, 2, 3].map(|x| picture.pixel(x, 0).unwrap().x))
}

#[test]
fn a_lightmap_rect_picks_the_nodes_part_of_the_atlas() {
    let rect = "nodes.0.lightmap_rect=[0.6, 0, 1, 1]";
    assert_near(row("materials.m.lightmap = 'row'", &[rect]), Vec4::splat(0.4));
}

#[test]
fn terrain_repeats_its_rectangle_by_the_meshs_own_position() {
    let terrain = "materials.m = { shader = 'terrain', terrain = 'row' }";
    assert_near(row(terrain, &[]), vec4(0.0, 0.2, 0.4, 0.6));
    assert_near(row(terrain, &["nodes.0.position=[1, 0]"]), vec4(0.0, 0.0, 0.2, 0.4));
    let half = "materials.m.terrain_rect=[0.5, 0, 1, 1]";
    assert_near(row(terrain, &[half]), vec4(0.4, 0.6, 0.4, 0.6));
    let larger = [half, "materials.m.terrain_size=4", "materials.m.blend_rate=2"];
    assert_near(row(terrain, &larger), vec4(0.8, 0.8, 1.2, 1.2));
}

#[test]
fn water_tints_what_is_behind_it_above_the_threshold() {
    let water = "materials.m = { shader = 'metaball', water = 'water.png' }";
    // The squared densities are 0, 0.16, 0.64 and 1.
    assert_near(row(water, &[]), vec4(1.0, 1.0, 1.0, 0.2));
    let soft = ["materials.m.exponent=1", "materials.m.threshold=[0, 0.8]"];
    assert_near(row(water, &soft), vec4(1.0, 0.6, 0.2, 0.2));
    // Under the last pixel the density falls by 0.8 to the right, which shifts the view 2 texels left.
    let bent = ["materials.m.texture=row", "materials.m.reach=1", "materials.m.refraction=-2.5"];
    assert_near(row(water, &bent), vec4(0.0, 0.2, 0.4, 0.2 * 0.2));
    let magnified = ["materials.m.texture=row", "materials.m.magnify=0.5"];
    assert_near(row(water, &magnified), vec4(0.0, 0.2, 0.4, 0.4 * 0.2));
}
