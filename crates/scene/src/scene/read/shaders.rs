//! The keys of a `glsl` material, and a node's `uniforms`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec4;

use super::Reader;
use crate::assets::{identity, locate};
use crate::scene::Scene;
use crate::scene::custom::{Custom, Fog, lamps};
use crate::scene::material::{Material, Shader};
use crate::scene::syntax::{Table, Value};
use crate::{Error, GlslProgram, Result};

/// More names would bury the message.
const MOST_NAMED: usize = 12;

/// Each pair of shader files is compiled once.
#[derive(Default)]
pub struct Programs {
    by_files: HashMap<(Option<PathBuf>, PathBuf), Arc<GlslProgram>>,
    pub files: Vec<PathBuf>,
}

impl Programs {
    fn open(&mut self, table: Table) -> Result<Arc<GlslProgram>> {
        let (vertex, fragment, paths) = match table.get("program") {
            Some(both) => {
                table.forbid(&["vertex", "fragment"], "cannot go with `program`, which is both")?;
                let stage = |ending| both.path().map(|path| locate(&path.with_extension(ending)));
                (Some(both), both, (Some(stage("vsh")?), stage("fsh")?))
            }
            None => {
                let (vertex, fragment) = (table.get("vertex"), table.need("fragment", Ok)?);
                (vertex, fragment, (vertex.map(Value::path).transpose()?, fragment.path()?))
            }
        };
        let key = (paths.0.as_deref().map(identity), identity(&paths.1));
        if let Some(known) = self.by_files.get(&key) {
            return Ok(Arc::clone(known));
        }
        self.files.extend(paths.0.iter().chain([&paths.1]).cloned());
        // A mistake in a shader is shown in its own text, and any other in the scene's.
        let program =
            GlslProgram::open(paths.0.as_deref(), &paths.1).map_err(|error| {
                match error.line() {
                    Some(_) => error,
                    None => vertex
                        .filter(|_| error.file() == paths.0.as_deref())
                        .unwrap_or(fragment)
                        .blame(error),
                }
            })?;
        Ok(Arc::clone(self.by_files.entry(key).or_insert(program.into())))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn custom(&mut self, table: Table<'a>) -> Result<Arc<Custom>> {
        let unset = |value: Value| value.choice(&[("error", false), ("zero", true)]);
        let mut custom = Custom {
            program: self.programs.open(table)?,
            settings: BTreeMap::new(),
            fog: table.read("fog", fog)?,
            fixed_lights: table.switch("fixed_lights")?,
            zeroes_unset: table.read("unset_uniforms", unset)?.is_some_and(|(_, zero)| zero),
        };
        table.read("uniforms", |uniforms| self.uniforms(uniforms, &mut custom))?;
        Ok(custom.into())
    }

    /// The material that a node is drawn with: a copy of the one that it names, if it has uniforms.
    pub(super) fn with_own_uniforms(&mut self, node: Table<'a>, named: usize) -> Result<usize> {
        let Shader::Glsl(mut custom) = self.materials[named].shader.clone() else {
            return node
                .forbid(&["uniforms"], "needs a `material` whose shader is `glsl`")
                .map(|()| named);
        };
        node.read("uniforms", |uniforms| self.uniforms(uniforms, Arc::make_mut(&mut custom)))?;
        if let Some(name) = node.get("material").filter(|_| node.has("mesh")) {
            refuse_unset(&custom, name)?;
        }
        if !node.has("uniforms") {
            return Ok(named);
        }
        self.materials
            .push(Material { shader: Shader::Glsl(custom), ..self.materials[named].clone() });
        Ok(self.materials.len() - 1)
    }
}

fn fog(value: Value) -> Result<Fog> {
    let table = value.table("`fog`")?.only(&["color", "start", "end"])?;
    let fog = Fog {
        color: table.read("color", Value::color)?.unwrap_or(Vec4::W),
        start: table.read("start", Value::number)?.unwrap_or(0.0),
        end: table.need("end", Value::number)?,
    };
    if fog.start == fog.end {
        return Err(table.error_in(&["start", "end"], "fog needs an `end` that is not its `start`"));
    }
    Ok(fog)
}

fn refuse_unset(custom: &Custom, material: Value) -> Result<()> {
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
    let (names, plural) = (unset.join(", "), if count == 1 { "" } else { "s" });
    let cure = "add `uniforms` to the material or the node, \
        or give the material `unset_uniforms = \"zero\"`";
    Err(material
        .error(format!("nothing sets the uniform{plural} {names} of `{}`", material.text()?))
        .help(cure))
}

/// What the shaders cannot get from the scene's meshes and lights.
pub fn warnings(scene: &Scene) -> Vec<Error> {
    let (mut warnings, mut seen) = (Vec::new(), BTreeSet::new());
    let lamps = lamps(&scene.lighting).count();
    let mut tried = BTreeSet::new();
    for node in &scene.nodes {
        let material = &scene.materials[node.material];
        let (Shader::Glsl(custom), Some(mesh)) = (&material.shader, node.mesh) else { continue };
        let (room, name) = (custom.room_for_lamps(), material.name.as_deref().unwrap_or_default());
        let crowded = (lamps > room).then(|| {
            Error::new(format!(
                "the uniforms of `{name}` have room for only the first {room} of {lamps} lights"
            ))
        });
        let is_new = tried.insert((Arc::as_ptr(&custom.program), mesh.index));
        let unmatched = is_new.then(|| custom.program.unmatched(&scene.assets.meshes[mesh.index]));
        let new = crowded.into_iter().chain(unmatched.flatten());
        warnings.extend(
            new.filter(|warning| seen.insert((warning.message().to_owned(), warning.line()))),
        );
    }
    warnings
}
