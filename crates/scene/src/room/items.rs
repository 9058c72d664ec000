//! Instances and assets.

use glam::Vec2;

use super::nine_slice;
use super::quads::quads_mesh;
use super::writer::{RoomWriter, color};
use crate::assets::gamemaker::{Item, Layer, NineSlice, Reference};
use crate::description::{Centres, Mesh, Node, Sprites};

/// The names of a sprite's mesh and texture, and the scale that is not worked into the mesh.
struct Drawing {
    mesh: String,
    texture: String,
    scale: Vec2,
}

impl RoomWriter<'_, '_> {
    pub(super) fn items(&mut self, layer: &Layer, material: &str, is_visible: bool) {
        layer.items.iter().for_each(|item| self.item(item, material, is_visible));
        let coded = layer.items.iter().filter(|item| item.has_creation_code);
        let coded: Vec<_> = coded.map(|item| format!("`{}`", item.name)).collect();
        if !coded.is_empty() {
            self.left_out.insert(format!("the creation code of {}", coded.join(", ")));
        }
    }

    fn item(&mut self, item: &Item, material: &str, is_visible: bool) {
        let (sprite, is_shown) = match (item.resource_type.as_str(), &item.object_id) {
            (_, Some(object)) => self.stock.object(object).map_or((None, true), |looks| {
                self.left_out.extend(looks.left_out.clone());
                (looks.sprite.clone(), looks.is_visible)
            }),
            ("GMRInstance" | "GMRSpriteGraphic", None) => (item.sprite_id.clone(), true),
            _ => {
                self.left_out.insert(describe(item));
                return;
            }
        };
        let drawing = sprite.as_ref().and_then(|sprite| self.drawing(sprite, item));
        let mut node = Node {
            comment: item.object_id.as_ref().map(|object| object.name.clone()),
            name: Some(self.nodes.unique(&item.name)),
            position: Some([item.x, item.y, 0.0]),
            ..Node::default()
        };
        if let Some(Drawing { mesh, texture, scale }) = drawing {
            node.rotation = (item.rotation != 0.0).then_some([0.0, 0.0, -item.rotation]);
            node.scale = (scale != Vec2::ONE).then(|| scale.extend(1.0).into());
            node.mesh = Some(mesh);
            node.material = Some(material.into());
            node.texture = Some(texture);
            node.color = color(item.colour);
            node.visible = (!is_visible || !is_shown || item.ignore).then_some(false);
        }
        self.scene.nodes.push(node);
    }

    fn drawing(&mut self, of: &Reference, item: &Item) -> Option<Drawing> {
        let sprite = self.stock.sprite(of)?;
        if sprite.kind != 0.0 {
            self.left_out.insert(format!(
                "the sprite `{}`, which is no bitmap; only its preview is shown",
                of.name
            ));
        }
        let picture = self.stock.frame(of, item.frame)?;
        let texture = self.texture(&picture, false);
        let size =
            Some(Vec2::new(sprite.width, sprite.height)).filter(|size| size.min_element() > 0.0);
        let size = size.unwrap_or(picture.size);
        let origin = sprite.sequence.map_or(Vec2::ZERO, |it| Vec2::new(it.xorigin, it.yorigin));
        let scale = Vec2::new(item.scale_x.unwrap_or(1.0), item.scale_y.unwrap_or(1.0));
        if let Some(slices) = sprite.nine_slice.as_ref().filter(|slices| slices.enabled) {
            if let Some(mesh) = self.sliced_mesh(of, slices, [size, origin], scale.abs()) {
                return Some(Drawing { mesh, texture, scale: scale.signum() });
            }
            self.left_out
                .insert(format!("the nine slices of `{}`, which repeat too often", item.name));
        }
        let (mesh, is_new) = self.meshes.name(of.path.clone(), &of.name);
        if is_new {
            let centres = Centres::Positions(vec![(size / 2.0 - origin).extend(0.0).into()]);
            let sprites = Sprites { centres, size: size.into(), colors: None };
            self.scene.meshes.insert(mesh.clone(), Mesh::Sprites(sprites));
        }
        Some(Drawing { mesh, texture, scale })
    }

    /// The name of a nine-sliced sprite's mesh at `scale`, which is declared if it is new.
    fn sliced_mesh(
        &mut self,
        of: &Reference,
        slices: &NineSlice,
        [size, origin]: [Vec2; 2],
        scale: Vec2,
    ) -> Option<String> {
        let key = format!("{} {scale}", of.path);
        let drawn = size * scale;
        if let Some(known) = self.meshes.by_key.get(&key) {
            return Some(known.clone());
        }
        let mut quads = nine_slice::quads(slices, size, drawn, self.slices_left)?;
        self.slices_left -= quads.len();
        quads.iter_mut().flat_map(|quad| &mut quad.corners).for_each(|at| *at -= origin * scale);
        let (mesh, _) =
            self.meshes.name(key, &format!("{}_{:.0}x{:.0}", of.name, drawn.x, drawn.y));
        self.scene.meshes.insert(mesh.clone(), quads_mesh(&quads, size));
        Some(mesh)
    }
}

fn describe(asset: &Item) -> String {
    let kind = match asset.resource_type.as_str() {
        "GMRSequenceGraphic" => "sequence",
        "GMRParticleSystem" => "particle system",
        "GMRTextItem" => "text",
        "GMRGraphic" => "compatibility tile",
        other => other,
    };
    match asset.other.as_ref().or(asset.sprite_id.as_ref()) {
        Some(shown) => format!("the {kind} `{}`, placed as `{}`", shown.name, asset.name),
        None => format!("the {kind} `{}`", asset.name),
    }
}
