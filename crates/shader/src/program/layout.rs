//! Where a program's uniforms are kept, and what values they take.

use std::collections::{BTreeMap, HashMap};

use goldraster_base::limits;
use goldraster_base::suggest::suggest;
use goldraster_core::{Error, Result};

use crate::ir::{Global, Module, Scalar, Type};
use crate::source::{PerStage, Span, Stage};

/// A uniform that is no struct, or such a field of one.
#[derive(Debug)]
pub struct Uniform {
    /// Such as `lights[1].color`.
    pub name: String,
    /// It may be an array.
    pub ty: Type,
    /// Whether either stage reads it.
    pub is_used: bool,
    /// Whether a preamble declares it, and not the shader's author.
    pub is_predeclared: bool,
    /// For samplers, the first one's slot. Slots count from 0 in the order of declaration, the
    /// fragment stage's first.
    pub slot: usize,
    /// Its first word, in each stage that declares it.
    pub(super) first_word: PerStage<Option<usize>>,
}

/// The uniforms of both stages, each with an index.
#[derive(Debug, Default)]
pub struct UniformLayout {
    uniforms: Vec<Uniform>,
    by_name: BTreeMap<String, usize>,
    slots: usize,
    /// Each stage's words: all zeros, but for the samplers' slots.
    pub(super) blank: PerStage<Vec<u32>>,
}

impl UniformLayout {
    pub(super) fn new(vertex: &Module, fragment: &Module) -> Result<Self> {
        let mut layout = Self::default();
        let mut types = HashMap::new();
        for Module { source, uniforms, .. } in [fragment, vertex] {
            for global @ Global { name, ty, span, .. } in uniforms {
                if let Some(other) = types.insert(name, ty).filter(|&other| other != ty) {
                    let file = fragment.source.path.display();
                    let message = format!(
                        "the uniform `{name}` is a `{ty}` here, but a different `{other}` in {file}"
                    );
                    return Err(source.error(*span, message));
                }
                if name.len() + longest_suffix(ty) > limits::NAME_BYTES {
                    let most = limits::NAME_BYTES;
                    let message = format!(
                        "a uniform's name, with its fields', can have at most {most} bytes"
                    );
                    return Err(source.error(*span, message));
                }
                layout.add(name.clone(), ty, global, source.stage);
            }
        }
        Ok(layout)
    }

    /// Adds `whole`, or the part of it that has this name and type.
    fn add(&mut self, name: String, ty: &Type, whole: &Global, stage: Stage) {
        match ty {
            Type::Struct(inner) => {
                for (field, ty) in &inner.fields {
                    self.add(format!("{name}.{field}"), ty, whole, stage);
                }
            }
            Type::Array(element, length) if matches!(**element, Type::Struct(_)) => {
                for index in 0..*length {
                    self.add(format!("{name}[{index}]"), element, whole, stage);
                }
            }
            _ => self.add_leaf(name, ty, whole, stage),
        }
    }

    fn add_leaf(&mut self, name: String, ty: &Type, whole: &Global, stage: Stage) {
        let index = *self.by_name.entry(name.clone()).or_insert(self.uniforms.len());
        if index == self.uniforms.len() {
            self.uniforms.push(Uniform {
                name,
                ty: ty.clone(),
                is_used: false,
                is_predeclared: whole.span == Span::PREAMBLE,
                slot: self.slots,
                first_word: PerStage::default(),
            });
            self.slots += if ty.has_sampler() { ty.words() } else { 0 };
        }
        let uniform = &mut self.uniforms[index];
        let blank = self.blank.of_mut(stage);
        uniform.is_used |= whole.is_used;
        *uniform.first_word.of_mut(stage) = Some(blank.len());
        let slots = (uniform.slot as u32..).take(ty.words());
        blank.extend(slots.map(|slot| if ty.has_sampler() { slot } else { 0 }));
    }

    /// By their indices. Samplers are among them.
    pub fn uniforms(&self) -> &[Uniform] {
        &self.uniforms
    }

    /// Those that the shaders declare themselves.
    pub fn own(&self) -> impl Iterator<Item = &Uniform> {
        self.uniforms.iter().filter(|uniform| !uniform.is_predeclared)
    }

    /// How many samplers there are.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// How many numbers one draw keeps for them.
    pub fn words(&self) -> usize {
        self.blank.vertex.len() + self.blank.fragment.len()
    }

    /// Whether `name` is a struct, or an array of them.
    pub fn has_parts(&self, name: &str) -> bool {
        let starts = |start: String| {
            self.by_name.range(start.clone()..).next().is_some_and(|(it, _)| it.starts_with(&start))
        };
        starts(format!("{name}.")) || starts(format!("{name}["))
    }

    /// A uniform's index, or an error that suggests another name.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.by_name.get(name).copied().ok_or_else(|| {
            let mut names = self.own().map(|uniform| uniform.name.as_str()).peekable();
            let help = match names.peek() {
                Some(_) => suggest(name, names),
                None => "they declare none".into(),
            };
            Error::new(format!("the shaders have no uniform `{name}`")).help(help)
        })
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
        let scalar = self.ty.element().scalar().ok_or_else(|| self.needs("a texture"))?;
        self.check_count(numbers.len())?;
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

    fn check_count(&self, given: usize) -> Result<()> {
        let each = self.ty.element().words();
        let wanted = match self.ty {
            Type::Array(..) if given > self.ty.words() => {
                format!("at most {} numbers, not {given}", self.ty.words())
            }
            Type::Array(..) if !given.is_multiple_of(each) => {
                format!("{each} numbers for each element, not {given} in all")
            }
            Type::Array(..) => return Ok(()),
            _ if given == each => return Ok(()),
            _ if each == 1 => format!("1 number, not {given}"),
            _ => format!("{each} numbers, not {given}"),
        };
        Err(self.needs(&wanted))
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
