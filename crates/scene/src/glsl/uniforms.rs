//! Where a program's uniforms are kept, and their values for one draw.

use std::collections::{BTreeMap, HashMap};

use glam::Mat4;

use super::lower::Lowered;
use super::text::{Source, Span};
use super::types::{Scalar, Type};
use crate::suggest::suggest;
use crate::{Camera, Error, Result, State, limits};

/// A uniform that is no struct, or such a field of one.
pub struct Uniform {
    /// Such as `lights[1].color`.
    pub name: String,
    pub ty: Type,
    pub is_used: bool,
    /// For samplers: the first one's place among a draw's textures.
    pub slot: usize,
    is_gamemakers: bool,
    /// Its first word, in each stage that declares it.
    words: [Option<usize>; 2],
}

/// The uniforms of both stages.
#[derive(Default)]
pub struct Layout {
    pub all: Vec<Uniform>,
    by_name: BTreeMap<String, usize>,
    /// The places of those that users must set. Of an array of structs, that is the first element.
    pub needed: Vec<usize>,
    /// How many samplers there are. The first is `gm_BaseTexture`.
    pub samplers: usize,
    /// Each stage's words: all zeros, but for the samplers' slots.
    blank: [Vec<u32>; 2],
}

impl Layout {
    pub(super) fn new(sources: &[Source; 2], stages: &[Lowered; 2]) -> Result<Self> {
        let (mut layout, mut types) = (Self::default(), HashMap::new());
        for stage in [1, 0] {
            for global in &stages[stage].uniforms {
                if let Some(other) =
                    types.insert(&global.name, &global.ty).filter(|&other| *other != global.ty)
                {
                    let (name, file) = (&global.name, sources[1].path.display());
                    let message = format!(
                        "the uniform `{name}` is a `{}` here, but a different `{other}` in {file}",
                        global.ty
                    );
                    return Err(sources[0].error(global.span, message));
                }
                if global.name.len() + longest_suffix(&global.ty) > limits::NAME_BYTES {
                    let most = limits::NAME_BYTES;
                    let message = format!(
                        "a uniform's name, with its fields', can have at most {most} bytes"
                    );
                    return Err(sources[stage].error(global.span, message));
                }
                let origin = (stage, global.is_used, global.span == Span::PREAMBLE);
                layout.add(global.name.clone(), &global.ty, origin);
            }
        }
        let is_needed = |&at: &usize| {
            let Uniform { name, is_used, is_gamemakers, .. } = &layout.all[at];
            *is_used && !is_gamemakers && !name.replace("[0]", "").contains('[')
        };
        Ok(Self { needed: (0..layout.all.len()).filter(is_needed).collect(), ..layout })
    }

    fn add(
        &mut self,
        name: String,
        ty: &Type,
        origin @ (stage, is_used, is_gamemakers): (usize, bool, bool),
    ) {
        match ty {
            Type::Struct(inner) => {
                inner
                    .fields
                    .iter()
                    .for_each(|(field, ty)| self.add(format!("{name}.{field}"), ty, origin));
            }
            Type::Array(element, length) if matches!(**element, Type::Struct(_)) => {
                (0..*length)
                    .for_each(|index| self.add(format!("{name}[{index}]"), element, origin));
            }
            _ => {
                let index = *self.by_name.entry(name.clone()).or_insert(self.all.len());
                if index == self.all.len() {
                    let (ty, slot, words) = (ty.clone(), self.samplers, [None; 2]);
                    self.samplers += if ty.has_sampler() { ty.words() } else { 0 };
                    self.all.push(Uniform { name, ty, is_used, slot, is_gamemakers, words });
                }
                let (uniform, blank) = (&mut self.all[index], &mut self.blank[stage]);
                uniform.is_used |= is_used;
                uniform.words[stage] = Some(blank.len());
                let slots = (uniform.slot as u32..).take(ty.words());
                blank.extend(slots.map(|slot| if ty.has_sampler() { slot } else { 0 }));
            }
        }
    }

    /// How many numbers one draw keeps for them.
    pub fn words(&self) -> usize {
        self.blank.iter().map(Vec::len).sum()
    }

    /// Those that the shaders declare themselves.
    pub fn own(&self) -> impl Iterator<Item = &Uniform> {
        self.all.iter().filter(|uniform| !uniform.is_gamemakers)
    }

    /// Whether `name` is a struct, or an array of them.
    pub fn has_parts(&self, name: &str) -> bool {
        let starts = |start: String| {
            self.by_name.range(start.clone()..).next().is_some_and(|(it, _)| it.starts_with(&start))
        };
        starts(format!("{name}.")) || starts(format!("{name}["))
    }

    /// The place in [`all`](Self::all) of a uniform that users can set.
    pub fn find(&self, name: &str) -> Result<usize> {
        let source = match name {
            "gm_Matrices" => "the camera and the place of what is drawn",
            "gm_BaseTexture" => "`texture`",
            "gm_AlphaTestEnabled" | "gm_AlphaRefValue" => "`alpha_test`",
            _ => return self.by_name.get(name).copied().ok_or_else(|| self.unknown(name)),
        };
        Err(Error::new(format!("the uniform `{name}` is not set by name"))
            .help(format!("it comes from {source}")))
    }

    fn unknown(&self, name: &str) -> Error {
        let mut names = self.own().map(|uniform| uniform.name.as_str()).peekable();
        let help =
            if names.peek().is_some() { suggest(name, names) } else { "they declare none".into() };
        Error::new(format!("the shaders have no uniform `{name}`")).help(help)
    }
}

/// The most that indices and fields add to the name of a uniform of this type.
fn longest_suffix(ty: &Type) -> usize {
    let Type::Struct(inner) = ty.element() else { return 0 };
    let index = ty.indexed().map_or(0, |(_, length)| format!("[{}]", length - 1).len());
    let fields = inner.fields.iter().map(|(name, ty)| 1 + name.len() + longest_suffix(ty));
    index + fields.max().unwrap_or(0)
}

impl Uniform {
    /// The words for `numbers`, which may leave out the end of an array.
    pub fn encode(&self, numbers: &[f64]) -> Result<Vec<u32>> {
        let (each, given) = (self.ty.element().words(), numbers.len());
        let Some(scalar) = self.ty.element().scalar() else { return Err(self.needs("a texture")) };
        match self.ty {
            Type::Array(_, length) if given > each * length => {
                return Err(self.needs(&format!("at most {} numbers, not {given}", each * length)));
            }
            Type::Array(..) if given % each != 0 => {
                return Err(
                    self.needs(&format!("{each} numbers for each element, not {given} in all"))
                );
            }
            Type::Array(..) => {}
            _ if given != each => {
                return Err(self.needs(&format!(
                    "{each} number{}, not {given}",
                    if each == 1 { "" } else { "s" }
                )));
            }
            _ => {}
        }
        let word = |&number: &f64| match scalar {
            Scalar::Float => Ok((number as f32).to_bits()),
            Scalar::Int if f64::from(number as i32) == number => Ok(number as i32 as u32),
            Scalar::Int => {
                Err(self.needs(&format!("a whole number that fits 32 bits, not {number}")))
            }
            Scalar::Bool if number == 0.0 || number == 1.0 => Ok(number as u32),
            Scalar::Bool => Err(self.needs(&format!("true or false, not {number}"))),
        };
        numbers.iter().map(word).collect()
    }

    /// The error for a value of the wrong type.
    pub fn needs(&self, what: &str) -> Error {
        Error::new(format!("the uniform `{}` is a `{}`, and needs {what}", self.name, self.ty))
    }

    /// How many elements it has, if it is an array, or else 1.
    pub fn length(&self) -> usize {
        self.ty.words() / self.ty.element().words()
    }
}

/// The values of a program's uniforms.
#[derive(Clone)]
pub struct Uniforms<'a> {
    layout: &'a Layout,
    /// Each stage's.
    pub(super) words: [Vec<u32>; 2],
}

impl<'a> Uniforms<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, words: layout.blank.clone() }
    }

    /// Sets the first words of a uniform, and the rest to zero.
    pub fn set(&mut self, uniform: usize, new: &[u32]) {
        let uniform = &self.layout.all[uniform];
        for (words, first) in self.words.iter_mut().zip(uniform.words) {
            let own = first.map_or(&mut [][..], |first| &mut words[first..][..uniform.ty.words()]);
            own.iter_mut()
                .zip(new.iter().chain(std::iter::repeat(&0)))
                .for_each(|(word, new)| *word = *new);
        }
    }

    #[cfg(feature = "gl")]
    pub fn get(&self, uniform: usize) -> &[u32] {
        let uniform = &self.layout.all[uniform];
        let found =
            self.words.iter().zip(uniform.words).find_map(|(words, first)| Some(&words[first?..]));
        found.map_or(&[], |words| &words[..uniform.ty.words()])
    }

    /// Sets one of GameMaker's own. A `bool` is true unless its number is 0.
    pub fn set_gamemakers(&mut self, name: &str, numbers: &[f32]) {
        self.set(self.layout.by_name[name], bytemuck::cast_slice(numbers));
    }

    /// Sets what GameMaker does for every draw.
    pub fn place(&mut self, world: Mat4, camera: &Camera, state: &State) {
        let world_view = (camera.view.as_dmat4() * world.as_dmat4()).as_mat4();
        let matrices = [camera.view, camera.projection, world, world_view, camera.to_clip(world)];
        self.set_gamemakers(
            "gm_Matrices",
            matrices.map(|matrix| matrix.to_cols_array()).as_flattened(),
        );
        self.set_gamemakers("gm_AlphaTestEnabled", &[state.alpha_test.is_some().into()]);
        self.set_gamemakers("gm_AlphaRefValue", &[state.alpha_test.unwrap_or(0.0)]);
    }
}
