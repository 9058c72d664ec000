//! The values in a `uniforms` table. Only the compiled shader knows their types, so they are read
//! here, from their places.

use goldraster_base::Result;
use goldraster_shader::{Scalar, Type, Uniform};

use super::textures::Textures;
use crate::scene::custom::{Binding, Custom, Picture, UniformSetting};
use crate::scene::file::{Keys, Name, Place};
use crate::scene::read::values::{color, number, precise};

const BINDINGS: &[(&str, Binding)] = &[
    ("lights", Binding::Lights),
    ("light_colors", Binding::LightColors),
    ("light_count", Binding::LightCount),
    ("ambient", Binding::Ambient),
    ("eye", Binding::Eye),
    ("target_size", Binding::TargetSize),
];

/// Lays a table's values over those that `custom` has.
pub fn set<'a>(table: Place<'a>, custom: &mut Custom, textures: &mut Textures<'a>) -> Result<()> {
    table.entries().try_for_each(|value| set_one(value.key, value, custom, textures))
}

/// A struct is a table, and an array of them a list.
fn set_one<'a>(
    name: &str,
    value: Place<'a>,
    custom: &mut Custom,
    textures: &mut Textures<'a>,
) -> Result<()> {
    let layout = custom.program.layout();
    if layout.has_parts(name) {
        if value.item.as_list().is_none() && value.item.as_table().is_none() {
            return Err(value.mismatch("a table").help(format!("`{name}` has fields")));
        }
        let items = value.items().enumerate().map(|(index, it)| (format!("{name}[{index}]"), it));
        let fields = value.entries().map(|field| (format!("{name}.{}", field.key), field));
        return items.chain(fields).try_for_each(|(name, it)| set_one(&name, it, custom, textures));
    }
    let index = custom.program.find_uniform(name).map_err(|error| value.blame(error))?;
    let uniform = &layout.uniforms()[index];
    let setting = if value.item.as_table().is_some() {
        let what = "a uniform that follows the scene";
        let from = Keys::read(value, what, |keys| keys.get("from", Ok))?;
        UniformSetting::From(binding(from.ok_or_else(|| value.lacks(what, "from"))?, uniform)?)
    } else if uniform.ty.has_sampler() {
        UniformSetting::Pictures(pictures(value, uniform, textures)?)
    } else {
        let mut numbers = Vec::new();
        flatten(value, uniform, &mut numbers, true)?;
        UniformSetting::Words(uniform.encode(&numbers).map_err(|error| value.blame(error))?)
    };
    custom.settings.insert(index, setting.into());
    Ok(())
}

fn pictures<'a>(
    value: Place<'a>,
    uniform: &Uniform,
    textures: &mut Textures<'a>,
) -> Result<Vec<Picture>> {
    let places = if value.item.as_list().is_some() { value.items().collect() } else { vec![value] };
    let names: Option<Vec<_>> =
        places.into_iter().map(|at| Some(Name { text: at.item.as_text()?, at })).collect();
    let Some(names) = names.filter(|names| names.len() <= uniform.length()) else {
        let wanted = match uniform.length() {
            1 => "the name of a texture".into(),
            most => format!("the names of at most {most} textures"),
        };
        return Err(value.blame(uniform.needs(&wanted)));
    };
    let picture = |name| match uniform.ty.element() {
        Type::SamplerCube => textures.cube(name).map(Picture::Cube),
        _ => textures.flat(name).map(Picture::Flat),
    };
    names.into_iter().map(picture).collect()
}

/// A list inside another is one whole element or column, so that a missing number is noticed.
fn flatten(
    value: Place,
    uniform: &Uniform,
    numbers: &mut Vec<f64>,
    is_outermost: bool,
) -> Result<()> {
    let element = uniform.ty.element();
    let before = numbers.len();
    let needs = |what: &str| value.blame(uniform.needs(what));
    if value.item.as_list().is_some() {
        value.items().try_for_each(|item| flatten(item, uniform, numbers, false))?;
        let given = numbers.len() - before;
        let column = element.indexed().map_or(1, |(_, size)| size);
        let is_whole =
            is_outermost || element.words() == 1 || [element.words(), column].contains(&given);
        return if is_whole {
            Ok(())
        } else {
            Err(needs(&format!("{column} numbers here, not {given}")))
        };
    }
    match (element, value.item.as_flag()) {
        (&Type::Vector(Scalar::Float, size @ (3 | 4)), _) if value.item.as_text().is_some() => {
            let color =
                color(value).map_err(|_| needs("numbers, or a colour such as \"#ff8000\""))?;
            numbers.extend(color.0.into_iter().take(size).map(f64::from));
        }
        // GameMaker has no booleans of its own, so games pass them to ints and floats too.
        (_, Some(flag)) => numbers.push(flag.into()),
        _ if value.item.as_text().is_some() => return Err(needs("numbers, not text")),
        _ if element.scalar() == Some(Scalar::Float) => numbers.push(number(value)?.into()),
        _ => numbers.push(precise(value)?),
    }
    Ok(())
}

fn binding(from: Place, uniform: &Uniform) -> Result<Binding> {
    let (name, binding) = from.choice(BINDINGS)?;
    let ty = &uniform.ty;
    let width = binding.width(uniform);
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
