//! The files of a bake.

mod level;
mod models;
mod scene;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Bake;
use super::atlas::Place;
use super::fingerprint::Fingerprint;
use super::finish::Encoded;
use crate::{Error, Image, Result};
use goldraster_base::files::{
    decode_image, encode_png, png_text, read_bytes, resolved, write_whole,
};
use goldraster_scene::assets::{Names, encode_glb};

const SCENE: &str = "scene.toml";
const PNG: &str = "lightmap.png";
const EXR: &str = "lightmap.exr";
const LEVEL: &str = "level.glb";
const PROBES: &str = "probes.json";

/// The keyword under which a PNG holds the fingerprint of the pixels that it was baked with.
const STAMP: &str = "goldraster bake";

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
}

impl Bake<'_> {
    /// Writes the lightmap, the scene that shows it, the probes, and each node's model with its
    /// lightmap coordinates. Before the bake is complete, that is a preview. A folder in which it
    /// would replace one of the scene's own files is an error.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<BakedFiles> {
        let (folder, names) = (folder.as_ref(), self.model_names());
        self.check_folder(folder)?;
        let is_complete = self.blocks.iter().all(|block| block.passes == self.options.passes);
        let lightmap = self.lightmap()?;
        let Encoded { picture, range } =
            Encoded::new(&lightmap, &self.options, self.scene.is_linear())?;
        let files = BakedFiles {
            scene: folder.join(SCENE),
            png: folder.join(PNG),
            range,
            exr: is_complete.then(|| folder.join(EXR)),
            probes: (is_complete && !self.probe_places.is_empty()).then(|| folder.join(PROBES)),
            painted: keep_painted(&folder.join(PNG))?,
        };
        let write_rest = || {
            files.probes.iter().try_for_each(|path| self.probes()?.save(path))?;
            if is_complete {
                write_whole(folder.join(LEVEL), self.level(&names)?)?;
            }
            names.par_iter().try_for_each(|(part, name)| {
                let (mesh, [glb, buffer]) = (self.model(*part)?, model_files(name));
                write_whole(folder.join(glb), encode_glb(&mesh, name))?;
                write_whole(folder.join(buffer), models::vertex_buffer(&mesh))
            })?;
            write_whole(&files.png, encode_png(&picture, &[(STAMP, &stamp(&picture))])?)
        };
        let (exr, rest) =
            rayon::join(|| files.exr.iter().try_for_each(|path| lightmap.save(path)), write_rest);
        exr.and(rest)?;
        write_whole(&files.scene, self.scene_text(folder, &names, &files)?)?;
        Ok(files)
    }

    /// Refuses a folder in which [`save`](Self::save) would replace one of the scene's own files.
    /// Ask before the work, to learn of it early.
    #[doc(hidden)]
    pub fn check_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        if folder.exists() && !folder.is_dir() {
            return Err(Error::new("this is a file, not a folder").in_file(folder));
        }
        let inputs: Vec<_> = self.scene.files().iter().map(|file| resolved(file)).collect();
        let models = self.model_names().into_iter().flat_map(|(_, name)| model_files(&name));
        let outputs = [SCENE, PNG, EXR, LEVEL, PROBES].map(String::from).into_iter().chain(models);
        let is_input = |path: &PathBuf| path.exists() && inputs.contains(&resolved(path));
        outputs.map(|name| folder.join(name)).find(is_input).map_or(Ok(()), |input| {
            let error =
                Error::new("the scene reads this file, and a bake never replaces its input");
            Err(error.in_file(input).help("choose another folder to write to"))
        })
    }

    /// For each part that has texels.
    fn model_names(&self) -> Vec<(usize, String)> {
        let mut names = Names::default();
        let placed =
            (0..self.parts.len()).filter(|&part| self.atlas.places[part] != Place::Nowhere);
        let name = |part: usize| {
            let label = &self.parts[part].label;
            (
                part,
                names
                    .unique(&label.name.clone().unwrap_or_else(|| format!("node-{}", label.index))),
            )
        };
        placed.map(name).collect()
    }
}

/// The glTF file and the vertex buffer, from the folder.
fn model_files(name: &str) -> [String; 2] {
    ["glb", "vbuff"].map(|kind| format!("models/{name}.{kind}"))
}

fn stamp(picture: &Image) -> String {
    format!("{:016x}", Fingerprint::of(&picture.to_rgba8()))
}

/// Copies a PNG aside unless it is as a bake left it.
fn keep_painted(png: &Path) -> Result<Option<PathBuf>> {
    if !png.is_file() {
        return Ok(None);
    }
    let bytes = read_bytes(png)?;
    if decode_image(&bytes).is_ok_and(|picture| png_text(&bytes, STAMP) == Some(stamp(&picture))) {
        return Ok(None);
    }
    let mut copies = (1_u32..).map(|number| png.with_extension(format!("painted-{number}.png")));
    copies
        .find(|copy| !copy.exists())
        .map(|copy| write_whole(&copy, bytes).map(|()| copy))
        .transpose()
}
