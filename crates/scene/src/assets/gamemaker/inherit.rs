//! Room inheritance. A child's file has copies of what it inherits, but they may be out of date:
//! whatever it marks as inherited is taken from the parent.

use std::collections::HashMap;

use goldraster_base::{Error, Result, limits};

use super::{Item, Layer, Project, Room};

impl Project {
    /// The room at `path`, with all that it inherits.
    pub fn room(&self, path: &str, warnings: &mut Vec<Error>) -> Result<Room> {
        let mut room: Room = self.load(path)?;
        let mut files = vec![self.file(path)?];
        let mut children = Vec::new();
        while let Some(parent) = room.parent_room.clone() {
            let Some(file) = self.file(&parent.path).ok().filter(|file| file.is_file()) else {
                let message = format!("its parent room `{}` is not in the project", parent.name);
                warnings.push(Error::new(message).in_file(&files[files.len() - 1]));
                break;
            };
            let most = limits::ANCESTORS;
            if files.contains(&file) || files.len() > most {
                let message = format!(
                    "its parent rooms form a cycle at `{}`, or are more than {most}",
                    parent.name
                );
                return Err(Error::new(message).in_file(&files[0]));
            }
            children.push(std::mem::replace(&mut room, self.load(&parent.path)?));
            files.push(file);
        }
        let room = children.into_iter().rfold(room, |parent, child| child.inheriting(parent));
        room.check_size().map_err(|error| error.in_file(&files[0]))?;
        Ok(room)
    }
}

impl Room {
    fn inheriting(mut self, parent: Self) -> Self {
        if self.room_settings.inherit {
            self.room_settings = parent.room_settings;
        }
        if self.view_settings.inherit_view_settings {
            self.view_settings = parent.view_settings;
        }
        for (view, theirs) in
            self.views.iter_mut().zip(parent.views).filter(|(view, _)| view.inherit)
        {
            *view = theirs;
        }
        let family = Family { ours: by_name(&self.layers), theirs: by_name(&parent.layers) };
        self.layers = family.merge(
            &self.layers,
            if self.inherit_layers { &parent.layers } else { &[] },
            self.inherit_layers,
        );
        self
    }
}

/// The layers of a child and its parent, in whichever folders they are.
struct Family<'a> {
    ours: HashMap<&'a str, &'a Layer>,
    theirs: HashMap<&'a str, &'a Layer>,
}

fn by_name(layers: &[Layer]) -> HashMap<&str, &Layer> {
    let mut all = HashMap::new();
    for layer in layers {
        all.insert(layer.name.as_str(), layer);
        all.extend(by_name(&layer.layers));
    }
    all
}

impl Family<'_> {
    /// `ours`, and then those of `offered` that the child has nowhere.
    fn merge(&self, ours: &[Layer], offered: &[Layer], inherits: bool) -> Vec<Layer> {
        let new = offered.iter().filter(|layer| !self.ours.contains_key(&*layer.name));
        let new = new.map(|layer| Layer {
            layers: self.merge(&[], &layer.layers, inherits),
            ..layer.clone()
        });
        ours.iter().map(|layer| self.layer(layer, inherits)).chain(new).collect()
    }

    fn layer(&self, ours: &Layer, inherits: bool) -> Layer {
        // Of several with one name, only one inherits, or each generation could multiply the last.
        let is_heir = std::ptr::eq(self.ours[&*ours.name], ours);
        let theirs = self.theirs.get(&*ours.name);
        let theirs = theirs.filter(|it| is_heir && it.resource_type == ours.resource_type);
        let Some(&theirs) = theirs.filter(|_| inherits || ours.inherit_layer_settings) else {
            return Layer { layers: self.merge(&ours.layers, &[], inherits), ..ours.clone() };
        };
        let pick = |is_inherited: bool| if is_inherited { theirs } else { ours };
        let mut tiles = ours.tiles.clone();
        tiles.inherited = Some(theirs.tiles.clone().into());
        Layer {
            depth: pick(ours.inherit_layer_depth).depth,
            visible: pick(ours.inherit_visibility).visible,
            layers: self.merge(
                &ours.layers,
                if ours.inherit_sub_layers { &theirs.layers } else { &[] },
                inherits,
            ),
            items: items(ours, theirs),
            tiles: if tiles.width == 0 { theirs.tiles.clone() } else { tiles },
            ..pick(ours.inherit_layer_settings).clone()
        }
    }
}

fn items(ours: &Layer, theirs: &Layer) -> Vec<Item> {
    let mut unclaimed: HashMap<_, _> = theirs.items.iter().map(|item| (&item.name, item)).collect();
    let update = |item: &Item| {
        let original =
            unclaimed.remove(item.inherited_item_id.as_ref().map_or(&item.name, |it| &it.name));
        let original =
            original.filter(|_| item.inherit_item_settings && item.inherited_item_id.is_some());
        let settings = original.unwrap_or(item).clone();
        Item { name: item.name.clone(), ignore: item.ignore || settings.ignore, ..settings }
    };
    let own: Vec<Item> = ours.items.iter().map(update).collect();
    let is_new = |item: &&Item| ours.inherit_layer_settings && unclaimed.contains_key(&item.name);
    theirs.items.iter().filter(is_new).cloned().chain(own).collect()
}
