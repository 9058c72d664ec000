//! Writes a bake to its folder.

use std::path::{Path, PathBuf};

use goldraster_base::files::{Folder, Guard, encode_exr, encode_png};
use goldraster_base::{Image, Result};
use goldraster_scene::LightShape;
use goldraster_scene::assets::encode_glb;
use goldraster_scene::scene::baking::{self, Part};
use rayon::prelude::*;

use super::folder::{Destination, EXR, LEVEL, PNG, PROBES, SCENE, STAMP, model_files, stamp};
use super::gamemaker;
use super::models::{Model, vertex_buffer};
use super::pages::{BYTES, DIRECTIONS, FLOATS, Pages, SHADOW_MASK, file};
use crate::finish::{Encoding, Pictures, Viewing, encode_directions};
use crate::state::Bake;

/// What [`Bake::save`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedFiles {
    /// The scene with its lightmap applied.
    pub scene: PathBuf,
    /// The first page of the lightmap, in eight bits.
    pub png: PathBuf,
    /// What a full texel of the PNG stands for.
    pub range: f32,
    /// The same in floats, once the bake is complete.
    pub exr: Option<PathBuf>,
    /// Whether the scene shows that, since eight bits would clip the light or band it.
    pub shows_exr: bool,
    /// The probes, once the bake is complete and if there are any.
    pub probes: Option<PathBuf>,
    /// Where the PNG that was in the folder went, if someone had painted on it.
    pub painted: Option<PathBuf>,
    /// Where the files of an earlier bake went, if it left no record of them.
    pub kept: Option<PathBuf>,
    /// Whether the level's glTF file changed during the bake, so that `level.glb` is not made of it.
    pub is_outdated: bool,
}

impl Bake<'_> {
    /// Writes the lightmap, the scene that shows it, the probes, and each node's model with its
    /// lightmap coordinates. Before the bake is complete, that is a preview.
    ///
    /// They appear together or not at all, and what is left of an earlier bake is deleted.
    ///
    /// # Errors
    /// A file that is in the way is one of the scene's own. Or no bake wrote it, or it was edited
    /// since, and [`force`](crate::BakeOptions::force) is off. A painted PNG is only renamed.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<BakedFiles> {
        let path = folder.as_ref();
        let Destination { mut folder, painted, unrecorded } =
            Destination::new(path, self.atlas().pages);
        let models = self.models();
        let is_complete = self.estimate.blocks.iter().all(|it| it.passes == self.options.passes);
        let pages = self.add_pages(&mut folder, is_complete)?;
        let mut probes = None;
        if is_complete {
            if !self.probe_places.is_empty() {
                probes = Some(folder.add(PROBES, self.probes()?.to_json()));
            }
            folder.add(LEVEL, self.level(&models, &pages)?);
            for (name, bytes) in self.for_gamemaker(&models, &pages)? {
                folder.add(name, bytes);
            }
        }
        self.add_models(&mut folder, &models)?;
        let scene = folder.add(SCENE, self.scene_text(path, &models, &pages, probes.is_some())?);

        let moved = folder.write(self.guard())?.kept;
        let if_used = |name: String| {
            Some(path.join(name)).filter(|place| moved.iter().any(|file| file.starts_with(place)))
        };
        Ok(BakedFiles {
            scene,
            png: path.join(PNG),
            range: pages.encoding.range,
            exr: is_complete.then(|| path.join(EXR)),
            shows_exr: pages.shows_floats(),
            probes,
            painted: painted.into_iter().find_map(if_used),
            kept: if_used(unrecorded),
            is_outdated: is_complete && self.is_outdated(),
        })
    }

    /// Refuses a folder that [`save`](Self::save) would refuse. Ask before the work, to learn of it
    /// early.
    pub fn check_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        let mut names = Vec::from([SCENE, LEVEL].map(String::from));
        names.extend((!self.probe_places.is_empty()).then(|| PROBES.into()));
        names.extend(self.models().iter().flat_map(|model| model_files(&model.name)));
        let endings = [BYTES, FLOATS].into_iter().chain(self.is_directional.then_some(DIRECTIONS));
        for ending in endings.chain(self.has_shadow_mask().then_some(SHADOW_MASK)) {
            names.extend((0..self.atlas().pages).map(|page| file(page, ending)));
        }
        // The names of its buffers and textures are known only once they are made.
        names.extend(gamemaker::files_in(folder.as_ref()));
        Destination::new(folder.as_ref(), self.atlas().pages).folder.check(&names, self.guard())
    }

    /// Whether a folder holds a complete bake, and not a preview.
    #[doc(hidden)]
    pub fn is_complete_in(folder: &Path) -> bool {
        folder.join(EXR).exists()
    }

    /// Spares the scene's files. Force gives up those that only its other variants read.
    #[doc(hidden)]
    pub fn guard(&self) -> &Guard {
        self.guard.get_or_init(|| {
            let force = self.options.force;
            let inputs = if force { self.scene.files().into() } else { self.scene.inputs() };
            Guard::new().force(force).reading(inputs)
        })
    }

    /// Whether any baked light has a highlight to keep out of its shadow.
    fn has_shadow_mask(&self) -> bool {
        let is_shiny = |part: &Part| part.lightmap_scale > 0.0 && part.shininess.is_some();
        let has_lights = !self.scenery.world.lights.is_empty() && !self.options.indirect_only;
        has_lights && self.parts.iter().any(is_shiny)
    }

    fn add_pages(&self, folder: &mut Folder, is_complete: bool) -> Result<Pages> {
        let has_shadow_masks = self.has_shadow_mask();
        let Pictures { lights, directions, shadow_masks } = self.pictures(has_shadow_masks)?;
        let suns = self
            .scenery
            .world
            .lights
            .iter()
            .filter(|it| matches!(it.shape, LightShape::Sun { .. }));
        let viewing = Viewing {
            is_srgb: baking::is_srgb(self.scene),
            white: baking::gain(self.scene).recip(),
            sunlight: suns.map(|sun| sun.color.max_element()).sum(),
        };
        let encoding = Encoding::new(&lights, &self.options, viewing);
        let floats = if is_complete { &lights[..] } else { &[] };
        let kinds = [
            (BYTES, &lights[..]),
            (FLOATS, floats),
            (DIRECTIONS, &directions),
            (SHADOW_MASK, &shadow_masks),
        ];
        let all =
            kinds.into_iter().flat_map(|(ending, all)| (0..).zip(all).map(move |it| (ending, it)));
        let encode = |(ending, (page, picture)): (&str, (u32, &Image))| {
            let bytes = match ending {
                BYTES => {
                    encoding.encode(picture).and_then(|it| encode_png(&it, &[(STAMP, &stamp(&it))]))
                }
                FLOATS => encode_exr(picture),
                DIRECTIONS => encode_png(&encode_directions(picture)?, &[]),
                _ => encode_png(picture, &[]),
            };
            Ok((file(page, ending), bytes?))
        };
        let files =
            all.collect::<Vec<_>>().into_par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        files.into_iter().for_each(|(name, bytes)| _ = folder.add(name, bytes));
        Ok(Pages {
            encoding,
            is_linear: baking::is_linear(self.scene),
            has_floats: is_complete,
            has_directions: self.is_directional,
            has_shadow_masks,
        })
    }

    fn add_models(&self, folder: &mut Folder, models: &[Model]) -> Result<()> {
        let encode = |model: &Model| {
            let mesh = self.mesh(model)?;
            let [glb, buffer] = model_files(&model.name);
            Ok([(glb, encode_glb(&mesh, &model.name)), (buffer, vertex_buffer(&mesh))])
        };
        let files = models.par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        files.into_iter().flatten().for_each(|(name, bytes)| _ = folder.add(name, bytes));
        Ok(())
    }
}
