//! A model's materials as `lit` and `unlit` ones, and their textures.

use std::collections::{BTreeSet, HashMap};

use glam::{Vec3, Vec4};
use goldraster_core::{Cull, FilterMode, Wrap};

use super::home::Home;
use crate::assets::{self, Alpha, Map, Model, Names};
use crate::description::{
    AlphaTest, Blend, Description, Images, Lit, Material, Mip, Sampler, Shader, State, Texture,
    Unlit,
};

/// Declares each texture when it is first used.
struct Textures<'a> {
    model: &'a Model,
    home: Home<'a>,
    names: Names,
    /// By the map, and whether it is decoded from sRGB.
    declared: HashMap<(Map, bool), String>,
}

/// Declares those that pieces use, and gives the name of the one for pieces that have none.
pub fn declare(scene: &mut Description, model: &Model, home: Home, is_linear: bool) -> String {
    let mut names = Names::default();
    model.materials.iter().for_each(|material| _ = names.unique(&material.name));
    let fallback = assets::Material::clay(names.unique("default"));
    let mut textures = Textures { model, home, names: Names::default(), declared: HashMap::new() };
    for index in model.pieces.iter().map(|piece| piece.material).collect::<BTreeSet<_>>() {
        let source = index.map_or(&fallback, |index| &model.materials[index]);
        let mut name = |map: Option<Map>, srgb| Some(textures.name(scene, map?, srgb));
        let [color, normal, gloss, emission] = source.shown_maps();
        let texture = name(color, is_linear);
        let shader = match source.unlit {
            true => Shader::default(),
            false => Shader::Lit(Lit {
                normal_map: name(normal, false),
                gloss_map: name(gloss, false),
                emission_map: name(emission, is_linear),
                ..lit(source)
            }),
        };
        let color = (source.color != Vec4::ONE).then(|| source.color.into());
        let material = Material { comment: None, shader, texture, color, state: state(source) };
        scene.materials.insert(source.name.clone(), material);
    }
    fallback.name
}

impl Textures<'_> {
    fn name(&mut self, scene: &mut Description, map: Map, srgb: bool) -> String {
        let declare = || {
            let (part, image) = &self.model.images[map.image];
            let (file, own_part) = self.home.find(part, Home::image_file(part, image.is_float()));
            let texture = Texture {
                images: Images::Flat { file, part: own_part },
                sampler: sampler(map.sampler),
                srgb: srgb.then_some(true),
            };
            let name = self.names.unique(part);
            scene.textures.insert(name.clone(), texture);
            name
        };
        self.declared.entry((map, srgb)).or_insert_with(declare).clone()
    }
}

/// With one `filter` if that can say all three.
fn sampler(source: goldraster_core::Sampler) -> Sampler {
    let [u, v, _] = source.wraps;
    let wrap = Some([u, v]).filter(|&wrap| wrap != [Wrap::Repeat; 2]);
    let keys = Sampler { filter: source.usual_filter(), wrap, ..Sampler::default() };
    if keys.filter.is_some() {
        return keys;
    }
    let mip =
        source.mip.map(|mode| if mode == FilterMode::Nearest { Mip::Nearest } else { Mip::Linear });
    Sampler { minify: Some(source.minify), magnify: Some(source.magnify), mip, ..keys }
}

fn lit(source: &assets::Material) -> Lit {
    let emission = (source.emission != Vec3::ZERO).then(|| source.emission.into());
    Lit {
        unlit: Unlit { emission, ..Unlit::default() },
        shininess: Some(source.shininess()),
        reflectivity: Some(source.reflectivity()),
        double_sided: source.double_sided.then_some(true),
        ..Lit::default()
    }
}

fn state(source: &assets::Material) -> State {
    let mut state =
        State { cull: (!source.double_sided).then_some(Cull::Back), ..State::default() };
    match source.alpha {
        Alpha::Blend => {
            state.blend = (!source.unlit).then_some(Blend::Normal);
            state.depth_write = Some(false);
        }
        Alpha::Opaque | Alpha::Mask(_) => state.blend = source.unlit.then_some(Blend::None),
    }
    if let Alpha::Mask(cutoff) = source.alpha {
        // A mask keeps what is at its cutoff, and the test only what is above it.
        state.alpha_test = (cutoff > 0.0).then(|| AlphaTest::Above(cutoff.next_down().min(1.0)));
    }
    state
}
