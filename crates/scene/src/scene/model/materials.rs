//! A model's materials as `lit` and `unlit` ones, and their textures.

use std::collections::{BTreeSet, HashMap};

use glam::{Vec3, Vec4};

use super::Home;
use crate::assets::{Alpha, Map, Material, Model, Names};
use crate::scene::Writer;

/// A map, and whether it is decoded from sRGB.
type Use = (Map, bool);

/// Writes those that pieces use, and gives the name of the one for pieces that have none.
pub fn write(out: &mut Writer, model: &Model, home: Home, is_linear: bool) -> String {
    let mut names = Names::default();
    model.materials.iter().for_each(|material| _ = names.unique(&material.name));
    let fallback = Material::clay(names.unique("default"));
    let used: BTreeSet<_> = model.pieces.iter().map(|piece| piece.material).collect();
    let used = || used.iter().map(|index| index.map_or(&fallback, |at| &model.materials[at]));

    let (mut names, mut textures) = (Names::default(), HashMap::new());
    for (_, key @ (map, srgb)) in used().flat_map(|material| maps(material, is_linear)) {
        textures.entry(key).or_insert_with(|| {
            let (part, image) = &model.images[map.image];
            let name = names.unique(part);
            home.write(
                out.table(&["textures", &name]),
                part,
                &Home::image_file(part, image.is_float()),
            );
            out.key("filter", format!("{:?}", map.filter).to_lowercase());
            out.key_unless("wrap", &*format!("{:?}", map.wrap[0]).to_lowercase(), "repeat");
            out.key_unless("srgb", srgb, false);
            name
        });
    }
    for material in used() {
        out.table(&["materials", &material.name]);
        out.key("shader", if material.unlit { "unlit" } else { "lit" });
        maps(material, is_linear).for_each(|(key, used)| _ = out.key(key, &textures[&used]));
        write_numbers(out, material);
    }
    fallback.name
}

fn maps(material: &Material, is_linear: bool) -> impl Iterator<Item = (&'static str, Use)> {
    let keys = [
        ("texture", is_linear),
        ("normal_map", false),
        ("gloss_map", false),
        ("emission_map", is_linear),
    ];
    keys.into_iter()
        .zip(material.shown_maps())
        .filter_map(|((key, srgb), map)| Some((key, (map?, srgb))))
}

fn write_numbers(out: &mut Writer, material: &Material) {
    out.key_unless("color", material.color, Vec4::ONE);
    if !material.unlit {
        out.key_unless("emission", material.emission, Vec3::ZERO);
        out.key("shininess", material.shininess()).key("reflectivity", material.reflectivity());
        out.key_unless("double_sided", material.double_sided, false);
    }
    out.key_if("cull", (!material.double_sided).then_some("back"));
    match material.alpha {
        // As a decal, glass lets a bake's light through.
        Alpha::Blend if !material.unlit => out.key("decal", true).key("depth_bias", [0, 0]),
        Alpha::Blend => out.key("depth_write", false),
        _ => out.key_if("blend", material.unlit.then_some("none")),
    };
    if let Alpha::Mask(cutoff) = material.alpha {
        // A mask keeps what is at its cutoff, and the test only what is above it.
        out.key_if("alpha_test", (cutoff > 0.0).then(|| cutoff.next_down().min(1.0)));
    }
}
