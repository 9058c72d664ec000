//! Writes a bake to its folder.

use std::path::{Path, PathBuf};

use goldraster_base::Result;
use goldraster_base::files::{Folder, Guard, encode_exr, encode_png};
use goldraster_scene::assets::encode_glb;
use goldraster_scene::scene::baking;
use rayon::prelude::*;

use super::folder::{Destination, EXR, LEVEL, PNG, PROBES, SCENE, STAMP, model_files, stamp};
use super::models::{NamedPart, vertex_buffer};
use crate::finish::Quantized;
use crate::state::Bake;

/// What [`Bake::save`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedFiles {
    /// The scene with its lightmap applied.
    pub scene: PathBuf,
    /// The lightmap in eight bits.
    pub png: PathBuf,
    /// What a full texel of the PNG stands for.
    pub range: f32,
    /// The lightmap in floats, once the bake is complete.
    pub exr: Option<PathBuf>,
    /// The probes, once the bake is complete and if there are any.
    pub probes: Option<PathBuf>,
    /// Where the PNG that was in the folder went, if someone had painted on it.
    pub painted: Option<PathBuf>,
    /// Where the files of an earlier bake went, if it left no record of them.
    pub kept: Option<PathBuf>,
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
        let Destination { mut folder, painted, unrecorded } = Destination::new(path);
        let models = self.named_parts();
        let is_complete = self.blocks.iter().all(|block| block.passes == self.options.passes);
        let lightmap = self.lightmap()?;
        let Quantized { picture, range } =
            Quantized::new(&lightmap, &self.options, baking::is_linear(self.scene))?;
        let (exr, png) = rayon::join(
            || is_complete.then(|| encode_exr(&lightmap)).transpose(),
            || encode_png(&picture, &[(STAMP, &stamp(&picture))]),
        );
        let mut files = BakedFiles {
            scene: path.join(SCENE),
            png: folder.add(PNG, png?),
            range,
            exr: exr?.map(|exr| folder.add(EXR, exr)),
            probes: None,
            painted: None,
            kept: None,
        };
        if is_complete && !self.probe_places.is_empty() {
            files.probes = Some(folder.add(PROBES, self.probes()?.to_json()));
        }
        if is_complete {
            folder.add(LEVEL, self.level(&models)?);
        }
        self.add_models(&mut folder, &models)?;
        folder.add(SCENE, self.scene_text(path, &models, range, files.probes.is_some())?);

        let moved = folder.write(self.guard())?.kept;
        let if_used = |name: String| {
            Some(path.join(name)).filter(|place| moved.iter().any(|file| file.starts_with(place)))
        };
        Ok(BakedFiles { painted: if_used(painted), kept: if_used(unrecorded), ..files })
    }

    /// Refuses a folder that [`save`](Self::save) would refuse. Ask before the work, to learn of it
    /// early.
    pub fn check_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        let mut names = Vec::from([SCENE, PNG, EXR, LEVEL].map(String::from));
        names.extend((!self.probe_places.is_empty()).then(|| PROBES.into()));
        names.extend(self.named_parts().iter().flat_map(|model| model_files(&model.name)));
        Destination::new(folder.as_ref()).folder.check(&names, self.guard())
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

    fn add_models(&self, folder: &mut Folder, models: &[NamedPart]) -> Result<()> {
        let encode = |NamedPart { part, name }: &NamedPart| {
            let mesh = self.model(*part)?;
            let [glb, buffer] = model_files(name);
            Ok([(glb, encode_glb(&mesh, name)), (buffer, vertex_buffer(&mesh))])
        };
        let files = models.par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        files.into_iter().flatten().for_each(|(name, bytes)| _ = folder.add(name, bytes));
        Ok(())
    }
}
