//! `[[nodes]]` and `[presets.NAME]`. A preset may give any key, so none is needed yet.

use goldraster_base::{Result, limits};

use super::values::{
    array, choice, color, direction, flag, list, map, not_negative, number, number_if, numbers,
    numbers_if, one_or_each, point, positive, string, table, whole,
};
use crate::description::{BakedPart, Collider, Light, Node, Probe};
use crate::scene::file::{Keys, Place};

pub fn node(keys: &mut Keys) -> Node {
    Node {
        comment: None,
        name: keys.get("name", string),
        mesh: keys.get("mesh", string),
        material: keys.get("material", string),
        lightmap_rect: keys.get("lightmap_rect", numbers),
        lightmap_scale: keys.get("lightmap_scale", |at| {
            number_if(at, |it| (0.0..=1000.0).contains(&it), "a number from 0 to 1000")
        }),
        surface: keys.get("surface", string),
        position: keys.get("position", point),
        rotation: keys.get("rotation", numbers),
        scale: keys.get("scale", |at| one_or_each(at, "1 or 3 numbers", number)),
        matrix: keys.get("matrix", numbers),
        visible: keys.get("visible", flag),
        light: keys.get("light", light),
        texture: keys.get("texture", string),
        color: keys.get("color", color),
        uniforms: keys.get("uniforms", table),
        moving: keys.get("moving", flag),
        baked: keys.get("baked", flag),
        probe: keys.get("probe", probe),
        parts: keys.get("parts", |at| list(at, baked_part)),
        preset: keys.get("preset", string),
        is_static: keys.get("static", flag),
        destroyed: keys.get("destroyed", flag),
        object: keys.get("object", string),
        variables: keys.get("variables", table),
        data: keys.get("data", string),
        links: keys.get("links", links),
        action: keys.get("action", choice),
        touch: keys.get("touch", choice),
        collider: keys.get("collider", collider),
        solid: keys.get("solid", flag),
        inventory: keys.get("inventory", |at| map(at, |count| whole(count, 0..=u32::MAX))),
    }
}

fn light(at: Place) -> Result<Light> {
    let is_cone = |[inner, outer]: [f32; 2]| 0.0 <= inner && inner <= outer && outer <= 180.0;
    let cone = |at| numbers_if(at, is_cone, "[inner, outer], with 0 ≤ inner ≤ outer ≤ 180 degrees");
    Keys::read(at, "a light", |keys| Light {
        color: keys.get("color", color),
        brightness: keys.get("brightness", number),
        radius: keys.get("radius", positive),
        falloff: keys.get("falloff", choice),
        offset: keys.get("offset", point),
        direction: keys.get("direction", direction),
        cone: keys.get("cone", cone),
        angle: keys
            .get("angle", |at| number_if(at, |it| (0.0..=90.0).contains(&it), "0 to 90 degrees")),
        size: keys.get("size", not_negative),
        sun: keys.get("sun", flag),
        active: keys.get("active", flag),
        baked: keys.get("baked", flag),
    })
}

fn probe(at: Place) -> Result<Probe> {
    let count = |at| whole(at, 1..=limits::PROBES as u32);
    match at.item.as_flag() {
        Some(is_there) => Ok(Probe::One(is_there)),
        None => array(at, "true, false, or a grid's three counts", count).map(Probe::Grid),
    }
}

fn baked_part(at: Place) -> Result<BakedPart> {
    Keys::read(at, "a part", |keys| BakedPart {
        of: keys.get("of", |at| whole(at, 0..=limits::NODES as u32)),
        mesh: keys.get("mesh", string),
        has_backs: keys.get("has_backs", flag),
        lightmap: keys.get("lightmap", string),
        lightmap_directions: keys.get("lightmap_directions", string),
        shadow_mask: keys.get("shadow_mask", string),
        lightmap_range: keys.get("lightmap_range", not_negative),
    })
}

fn links(at: Place) -> Result<Vec<String>> {
    match at.item.as_list() {
        Some(_) => list(at, string),
        None => Err(at.mismatch("a list of names").help(r#"write links = ["NAME"]"#)),
    }
}

fn collider(at: Place) -> Result<Collider> {
    if let Some(has_box) = at.item.as_flag() {
        return Ok(Collider::Mesh(has_box));
    }
    let corners = "two corners on the ground, with the lower numbers first";
    let ground = |at| numbers_if(at, |[a, b, c, d]| a <= c && b <= d, corners);
    let height = |at| numbers_if(at, |[low, high]| low <= high, "[bottom, top]");
    Keys::read(at, "a collider", |keys| Collider::Box {
        ground: keys.get("box", ground),
        height: keys.get("height", height),
    })
}
