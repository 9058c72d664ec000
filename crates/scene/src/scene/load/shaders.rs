//! Materials with a game's own shaders.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec4;
use goldraster_base::files::{identity, locate};
use goldraster_base::{Error, Result};

use super::textures::Textures;
use super::uniforms;
use crate::GlslProgram;
use crate::description::{self, Color, Glsl, ShaderFiles, UnsetUniforms};
use crate::scene::Content;
use crate::scene::custom::{Custom, Fog, lamps};
use crate::scene::file::{Name, Place};
use crate::scene::material::Shader;

/// More names would bury the message.
const MOST_NAMED: usize = 12;

/// Each pair of shader files is compiled once.
#[derive(Default)]
pub struct Programs {
    by_files: HashMap<(Option<PathBuf>, PathBuf), Arc<GlslProgram>>,
    pub files: Vec<PathBuf>,
}

impl Programs {
    fn open(&mut self, files: &ShaderFiles, at: Place) -> Result<Arc<GlslProgram>> {
        let (vertex, fragment) = match files {
            ShaderFiles::Program { program } => {
                let path = at.name("program", program).path()?;
                let stage = |ending| (at.at("program"), locate(&path.with_extension(ending)));
                (Some(stage("vsh")), stage("fsh"))
            }
            ShaderFiles::Stages { vertex, fragment } => {
                let stage = |name: Name<'_>, key| name.path().map(|path| (at.at(key), path));
                let vertex = at.name_if("vertex", vertex).map(|name| stage(name, "vertex"));
                (vertex.transpose()?, stage(at.name("fragment", fragment), "fragment")?)
            }
        };
        let vertex_path = vertex.as_ref().map(|(_, path)| path.as_path());
        let key = (vertex_path.map(identity), identity(&fragment.1));
        if let Some(known) = self.by_files.get(&key) {
            return Ok(Arc::clone(known));
        }
        self.files.extend(vertex.iter().chain([&fragment]).map(|(_, path)| path.clone()));
        // A mistake in a shader is shown in its own text, and any other in the scene's.
        let blame = |error: Error| {
            let (at, _) =
                vertex.as_ref().filter(|_| error.file() == vertex_path).unwrap_or(&fragment);
            if error.line().is_some() { error } else { at.blame(error) }
        };
        let program = GlslProgram::open(vertex_path, &fragment.1).map_err(blame)?;
        Ok(Arc::clone(self.by_files.entry(key).or_insert(program.into())))
    }
}

pub fn custom<'a>(
    keys: &Glsl,
    at: Place<'a>,
    programs: &mut Programs,
    textures: &mut Textures<'a>,
) -> Result<Custom> {
    let mut custom = Custom {
        program: programs.open(&keys.files, at)?,
        settings: BTreeMap::new(),
        fog: keys.fog.map(|keys| fog(keys, at.at("fog"))).transpose()?,
        fixed_lights: keys.fixed_lights.unwrap_or(false),
        zeroes_unset: keys.unset_uniforms == Some(UnsetUniforms::Zero),
    };
    if let Some(table) = at.get("uniforms") {
        uniforms::set(table, &mut custom, textures)?;
    }
    Ok(custom)
}

fn fog(keys: description::Fog, at: Place) -> Result<Fog> {
    let color = keys.color.map_or(Vec4::W, Color::rgba);
    let fog = Fog { color, start: keys.start.unwrap_or(0.0), end: keys.end };
    if fog.start == fog.end {
        return Err(at.error_in(&["start", "end"], "fog needs an `end` that is not its `start`"));
    }
    Ok(fog)
}

pub fn refuse_unset(custom: &Custom, material: Name) -> Result<()> {
    let layout = custom.program.layout();
    let needed = if custom.zeroes_unset { &[][..] } else { &custom.program.needed };
    let unset = needed.iter().filter(|at| !custom.settings.contains_key(at));
    let mut unset: Vec<_> = unset.map(|&at| format!("`{}`", layout.uniforms()[at].name)).collect();
    let count = unset.len();
    if count == 0 {
        return Ok(());
    }
    if count > MOST_NAMED {
        unset.splice(MOST_NAMED.., [format!("and {} more", count - MOST_NAMED)]);
    }
    let names = unset.join(", ");
    let plural = if count == 1 { "" } else { "s" };
    let cure = "add `uniforms` to the material or the node, \
        or give the material `unset_uniforms = \"zero\"`";
    let message = format!("nothing sets the uniform{plural} {names} of `{}`", material.text);
    Err(material.at.error(message).help(cure))
}

/// What the shaders cannot get from the scene's meshes and lights.
pub fn warnings(content: &Content) -> Vec<Error> {
    let mut warnings = Vec::new();
    let mut seen = BTreeSet::new();
    let lamps = lamps(&content.lighting).count();
    let mut tried = BTreeSet::new();
    for node in &content.nodes {
        let material = &content.materials[node.material];
        let (Shader::Glsl(custom), Some(mesh)) = (&material.shader, node.mesh) else { continue };
        let room = custom.room_for_lamps();
        let name = material.name.as_deref().unwrap_or_default();
        let crowded = (lamps > room).then(|| {
            Error::new(format!(
                "the uniforms of `{name}` have room for only the first {room} of {lamps} lights"
            ))
        });
        let is_new = tried.insert((Arc::as_ptr(&custom.program), mesh.index));
        let unmatched =
            is_new.then(|| custom.program.unmatched(&content.assets.meshes[mesh.index]));
        let new = crowded.into_iter().chain(unmatched.flatten());
        warnings.extend(
            new.filter(|warning| seen.insert((warning.message().to_owned(), warning.line()))),
        );
    }
    warnings
}
