//! Backs, blended surfaces, and what takes no light.

use goldraster::glam::Vec3;

use super::*;

const SUN: &str = "{ light = { sun = true, direction = [0, 0, -1] } }";
const ABOVE: [f32; 3] = [0.0, 0.0, 0.05];
const BELOW: [f32; 3] = [0.0, 0.0, -0.05];

#[test]
fn each_side_of_a_card_has_its_own_light_however_it_is_turned() {
    let places =
        ["scale = 1", "rotation = [180, 0, 0]", "scale = [-1, 1, 1]", "scale = [1, 1, -1]"];
    for (place, kind) in places.into_iter().zip(["double_sided", "vegetation"].into_iter().cycle())
    {
        let scene = format!(
            "lighting.sky = [0.25, 0.25, 0.25]
            materials.a = {{ shader = 'lit', {kind} = true }}
            nodes = [{{ mesh = 'quad', material = 'a', {place} }}, {SUN}]"
        );
        let baked = Baked::of(&scene, &small(32, 2));
        assert_close(baked.seen(ABOVE, -Vec3::Z), [1.25; 3], 0.01);
        assert_close(baked.seen(BELOW, Vec3::Z), [0.25; 3], 0.01);
    }
}

#[test]
fn faces_back_to_back_show_their_own_light_though_none_is_culled() {
    let nodes = ["{ mesh = 'quad' }", "{ mesh = 'quad', rotation = [0, 180, 0] }"];
    for [first, second] in [nodes, [nodes[1], nodes[0]]] {
        let baked = Baked::of(&format!("nodes = [{first}, {second}, {SUN}]"), &small(32, 2));
        assert_close(baked.seen(ABOVE, -Vec3::Z), Vec3::ONE, 0.01);
        assert_close(baked.seen(BELOW, Vec3::Z), Vec3::ZERO, 0.0);
    }
}

#[test]
fn a_room_that_is_inside_out_has_its_own_light_and_shadows() {
    let room = |more: &str| {
        let scene = format!(
            "lighting.sky = [5, 5, 5]
            materials.wall = {{ shader = 'lit', double_sided = true, color = [0.01, 0.01, 0.01] }}
            nodes = [{{ mesh = 'cube', material = 'wall', position = [0, 0, 1] }}, {more}]"
        );
        Baked::of(&scene, &small(96, 4).range(8.0).probe_grid([1; 3]))
    };
    assert_close(room("").seen(ABOVE, -Vec3::Z), Vec3::ZERO, 0.0);
    let lit = room(
        "{ position = [0, 0, 1.5], light = { radius = 3, brightness = 10 } },
        { mesh = 'quad', position = [0, 0.5, 0.2], scale = 0.3, color = '#000000' }",
    );
    assert_close(lit.seen(ABOVE, -Vec3::Z), [0.05; 3], 0.002);
    assert_close(lit.seen([0.0, 0.6, 0.05], -Vec3::Z), Vec3::ZERO, 0.001);
    let probes = goldraster::Probes::open(lit.files.probes.as_ref().unwrap()).unwrap();
    assert!(probes.all()[0].light.is_some());
}

#[test]
fn the_backs_of_meshes_that_bring_an_atlas_get_a_second_page() {
    let scene = format!(
        "meshes.card = {{ positions = [[-1, -1], [1, -1], [-1, 1], [1, 1]], topology = 'triangle_strip', lightmap_uvs = [[0, 0], [1, 0], [0, 1], [1, 1]] }}
        materials.a = {{ shader = 'lit', double_sided = true }}
        nodes = [{{ mesh = 'card', material = 'a', rotation = [180, 0, 0] }}, {SUN}]"
    );
    let baked = Baked::of(&scene, &small(16, 1));
    assert_eq!(baked.texels(), [Vec3::ZERO; 256]);
    assert_close(baked.seen(ABOVE, -Vec3::Z), Vec3::ONE, 0.01);
    assert_close(baked.seen(BELOW, Vec3::Z), Vec3::ZERO, 0.0);
}

/// The light on the ground under a wide pane of this material.
fn under_pane(material: &str, lights: &str, method: BakeMethod) -> Vec3 {
    let scene = format!(
        "materials.pane = {{ {material} }}
        nodes = [
            {{ name = 'ground', mesh = 'quad', color = '#000000' }},
            {{ mesh = 'quad', material = 'pane', position = [0, 0, 0.1], rotation = [180, 0, 0], scale = 20, lightmap_scale = 0 }},
            {lights}
        ]"
    );
    Baked::of(&scene, &small(8, 32).method(method)).at("ground", [0.0; 3])
}

#[test]
fn a_blended_surface_shades_and_glows_by_its_alpha() {
    for (material, lights, expected) in [
        ("color = [0, 0, 0, 0.25]", SUN, 0.75),
        ("color = [0, 0, 0, 1]", SUN, 0.0),
        ("color = [0, 0, 0, 0.25], blend = 'none'", SUN, 0.0),
        ("color = [0, 0, 0, 0.25], emission = [2, 2, 2]", "", 0.5),
        ("color = [0, 0, 0, 0.25], emission = [2, 2, 2], blend = 'add'", SUN, 1.5),
    ] {
        for method in METHODS {
            assert_close(under_pane(material, lights, method), [expected; 3], 0.02);
        }
    }
}

#[test]
fn a_shader_of_ones_own_casts_a_shadow_and_says_that_it_takes_no_light() {
    let scene = format!(
        "materials.a = {{ shader = 'glsl', fragment = 'a.fsh' }}
        nodes = [{{ name = 'ground', mesh = 'quad' }}, {{ name = 'roof', mesh = 'quad', material = 'a', position = [1, 0, 1] }}, {SUN}]"
    );
    let shader = |folder: &Path| {
        std::fs::write(folder.join("a.fsh"), "void main() { gl_FragColor = vec4(1.0); }").unwrap()
    };
    let baked = Baked::new(&written_with(&scene, shader).0, &small(32, 2));
    assert_close(baked.at("ground", [0.5, 0.0, 0.0]), Vec3::ZERO, 0.0);
    assert_close(baked.at("ground", [-0.5, 0.0, 0.0]), Vec3::ONE, 1e-6);
    assert_says(baked.warnings.concat(), "`roof` casts a shadow");
}
