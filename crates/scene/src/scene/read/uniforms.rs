//! The values in a `uniforms` table.

use goldraster_shader::{Scalar, Type, Uniform};

use super::Reader;
use crate::Result;
use crate::scene::custom::{Binding, Custom, Picture, Setting};
use crate::scene::syntax::Value;

const BINDINGS: &[(&str, Binding)] = &[
    ("lights", Binding::Lights),
    ("light_colors", Binding::LightColors),
    ("light_count", Binding::LightCount),
    ("ambient", Binding::Ambient),
    ("eye", Binding::Eye),
    ("target_size", Binding::TargetSize),
];

impl<'a> Reader<'a> {
    /// Lays a table's values over those that `custom` has.
    pub(super) fn uniforms(&mut self, table: Value<'a>, custom: &mut Custom) -> Result<()> {
        table
            .table("`uniforms`")?
            .values()
            .try_for_each(|value| self.uniform(value.key, value, custom))
    }

    /// A struct is a table, and an array of them a list.
    fn uniform(&mut self, name: &str, value: Value<'a>, custom: &mut Custom) -> Result<()> {
        let layout = custom.program.layout();
        if layout.has_parts(name) && value.is_list() {
            let mut items = value.items()?.enumerate();
            return items.try_for_each(|(index, item)| {
                self.uniform(&format!("{name}[{index}]"), item, custom)
            });
        }
        if layout.has_parts(name) {
            let fields = value
                .table("a struct")
                .map_err(|error| error.help(format!("`{name}` has fields")))?;
            return fields.values().try_for_each(|field| {
                self.uniform(&format!("{name}.{}", field.key), field, custom)
            });
        }
        let index = custom.program.find_uniform(name).map_err(|error| value.blame(error))?;
        let uniform = &layout.uniforms()[index];
        let setting = if let Ok(table) = value.table("a uniform that follows the scene") {
            Setting::From(table.only(&["from"])?.need("from", |from| binding(from, uniform))?)
        } else if uniform.ty.has_sampler() {
            Setting::Pictures(self.pictures(value, uniform)?)
        } else {
            let mut numbers = Vec::new();
            flatten(value, uniform, &mut numbers, true)?;
            Setting::Words(uniform.encode(&numbers).map_err(|error| value.blame(error))?)
        };
        custom.settings.insert(index, setting.into());
        Ok(())
    }

    fn pictures(&mut self, value: Value<'a>, uniform: &Uniform) -> Result<Vec<Picture>> {
        let names = if value.is_list() { value.list(Ok)? } else { vec![value] };
        if names.len() > uniform.length() || !names.iter().all(|name| name.is_text()) {
            let wanted = match uniform.length() {
                1 => "the name of a texture".into(),
                most => format!("the names of at most {most} textures"),
            };
            return Err(value.blame(uniform.needs(&wanted)));
        }
        let picture = |name| match uniform.ty.element() {
            Type::SamplerCube => self.textures.cube(name).map(Picture::Cube),
            _ => self.textures.flat(name, &mut self.images).map(Picture::Flat),
        };
        names.into_iter().map(picture).collect()
    }
}

/// A list inside another is one whole element or column, so that a missing number is noticed.
fn flatten(
    value: Value,
    uniform: &Uniform,
    numbers: &mut Vec<f64>,
    is_outermost: bool,
) -> Result<()> {
    let (element, before) = (uniform.ty.element(), numbers.len());
    let needs = |what: &str| value.blame(uniform.needs(what));
    if value.is_list() {
        value.items()?.try_for_each(|item| flatten(item, uniform, numbers, false))?;
        let (given, column) =
            (numbers.len() - before, element.indexed().map_or(1, |(_, size)| size));
        let is_whole =
            is_outermost || element.words() == 1 || [element.words(), column].contains(&given);
        return if is_whole {
            Ok(())
        } else {
            Err(needs(&format!("{column} numbers here, not {given}")))
        };
    }
    match (element, value.flag()) {
        (&Type::Vector(Scalar::Float, size @ (3 | 4)), _) if value.is_text() => {
            let color =
                value.color().map_err(|_| needs("numbers, or a colour such as \"#ff8000\""))?;
            numbers.extend(color.to_array().into_iter().take(size).map(f64::from));
        }
        // GameMaker has no booleans of its own, so games pass them to ints and floats too.
        (_, Ok(flag)) => numbers.push(flag.into()),
        _ if value.is_text() => return Err(needs("numbers, not text")),
        _ if element.scalar() == Some(Scalar::Float) => numbers.push(value.number()?.into()),
        _ => numbers.push(value.precise()?),
    }
    Ok(())
}

fn binding(from: Value, uniform: &Uniform) -> Result<Binding> {
    let (name, binding) = from.choice(BINDINGS)?;
    let (ty, width) = (&uniform.ty, binding.width(uniform));
    let is_float = matches!(ty.element(), Type::Vector(Scalar::Float, _));
    let (fits, gives) = match binding {
        Binding::Lights | Binding::LightColors => {
            (is_float && width >= 3 && ty.words() >= width, "a `vec3` or `vec4` for each light")
        }
        Binding::LightCount => ([Type::INT, Type::FLOAT].contains(ty), "an `int` or a `float`"),
        Binding::Ambient | Binding::Eye => {
            (matches!(ty, Type::Vector(Scalar::Float, 3 | 4)), "a `vec3` or `vec4`")
        }
        Binding::TargetSize => {
            (matches!(ty, Type::Vector(Scalar::Float | Scalar::Int, 2)), "a `vec2` or `ivec2`")
        }
    };
    let message =
        || format!("the uniform `{}` is a `{ty}`, but `{name}` gives {gives}", uniform.name);
    if fits { Ok(binding) } else { Err(from.error(message())) }
}
