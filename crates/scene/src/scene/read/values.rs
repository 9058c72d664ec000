//! One value of a scene file, read as a number, a vector, a colour, a list or a choice.

use std::ops::RangeInclusive;

use goldraster_base::files::parse_color;
use goldraster_base::{Named, Result};
use indexmap::IndexMap;

use crate::description::{Color, Table};
use crate::scene::file::{Data, Place};

pub fn flag(at: Place) -> Result<bool> {
    at.item.as_flag().ok_or_else(|| at.mismatch("true or false"))
}

pub fn string(at: Place) -> Result<String> {
    at.text().map(String::from)
}

/// The variant of an enum that has this name.
pub fn choice<T: Named>(at: Place) -> Result<T> {
    at.choice(T::NAMES).map(|(_, variant)| variant)
}

/// Like [`choice`], among those variants that scenes can use.
pub fn choice_if<T: Named>(at: Place, is_usable: impl Fn(T) -> bool) -> Result<T> {
    let usable: Vec<_> = T::NAMES.iter().copied().filter(|&(_, it)| is_usable(it)).collect();
    at.choice(&usable).map(|(_, variant)| variant)
}

/// A whole number within `range`. Programs that export scenes often write 4 as 4.0.
pub fn whole<T>(at: Place, range: RangeInclusive<T>) -> Result<T>
where
    T: Copy + Into<i64> + TryFrom<i64>,
{
    let [least, most] = [*range.start(), *range.end()].map(T::into);
    let number = double(at).filter(|number| number.fract() == 0.0).map(|number| number as i64);
    let number = number.filter(|number| (least..=most).contains(number));
    let number = number.and_then(|number| T::try_from(number).ok());
    number.ok_or_else(|| at.mismatch(&format!("a whole number from {least} to {most}")))
}

/// A finite number.
pub fn number(at: Place) -> Result<f32> {
    let number = match at.item.data {
        Data::Real(_, single) => Some(single),
        _ => double(at).map(|number| number as f32),
    };
    match number {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(at.mismatch("a finite number that fits a 32-bit float")),
        None => Err(at.mismatch("a number")),
    }
}

/// A finite number, with all the precision that GameMaker gives a path.
pub fn precise(at: Place) -> Result<f64> {
    number(at).map(|number| double(at).unwrap_or(number.into()))
}

fn double(at: Place) -> Option<f64> {
    match at.item.data {
        Data::Real(number, _) => Some(number),
        Data::Integer(whole) => Some(whole as f64),
        _ => None,
    }
}

/// A finite number that passes a test, which `wanted` puts in words.
pub fn number_if(at: Place, test: impl Fn(f32) -> bool, wanted: &str) -> Result<f32> {
    let number = number(at)?;
    if test(number) { Ok(number) } else { Err(at.mismatch(wanted)) }
}

pub fn positive(at: Place) -> Result<f32> {
    number_if(at, |number| number > 0.0, "a number above 0")
}

pub fn not_negative(at: Place) -> Result<f32> {
    number_if(at, |number| number >= 0.0, "0 or more")
}

pub fn not_zero(at: Place) -> Result<f32> {
    number_if(at, |number| number != 0.0, "a number other than 0")
}

pub fn fraction(at: Place) -> Result<f32> {
    number_if(at, |number| (0.0..=1.0).contains(&number), "a number from 0 to 1")
}

/// A list of any length.
pub fn list<'a, T>(at: Place<'a>, read: impl FnMut(Place<'a>) -> Result<T>) -> Result<Vec<T>> {
    at.item.as_list().ok_or_else(|| at.mismatch("a list"))?;
    at.items().map(read).collect()
}

/// A list of exactly `N`, which `wanted` puts in words.
pub fn array<'a, T, const N: usize>(
    at: Place<'a>,
    wanted: &str,
    read: impl FnMut(Place<'a>) -> Result<T>,
) -> Result<[T; N]> {
    let items = if at.items().len() == N { list(at, read)? } else { Vec::new() };
    items.try_into().map_err(|_| at.mismatch(wanted))
}

/// A list of exactly `N`, or one value that stands for them all.
pub fn one_or_each<'a, T: Copy, const N: usize>(
    at: Place<'a>,
    wanted: &str,
    read: impl Fn(Place<'a>) -> Result<T>,
) -> Result<[T; N]> {
    match at.item.as_list() {
        None | Some([_]) => Ok([read(at.nth(0))?; N]),
        Some(_) => array(at, wanted, read),
    }
}

/// A list of `least` to `N` numbers. Those that are left out keep their value in `numbers`.
pub fn padded<const N: usize>(at: Place, least: usize, mut numbers: [f32; N]) -> Result<[f32; N]> {
    if !(least..=N).contains(&at.items().len()) {
        let count = if least == N { N.to_string() } else { format!("{least} or {N}") };
        return Err(at.mismatch(&format!("a list of {count} numbers")));
    }
    for (slot, item) in numbers.iter_mut().zip(at.items()) {
        *slot = number(item)?;
    }
    Ok(numbers)
}

pub fn numbers<const N: usize>(at: Place) -> Result<[f32; N]> {
    padded(at, N, [0.0; N])
}

/// Numbers that pass a test, which `wanted` puts in words.
pub fn numbers_if<const N: usize>(
    at: Place,
    test: impl Fn([f32; N]) -> bool,
    wanted: &str,
) -> Result<[f32; N]> {
    let numbers = numbers(at)?;
    if test(numbers) { Ok(numbers) } else { Err(at.must_be(wanted)) }
}

/// x, y and perhaps z.
pub fn point(at: Place) -> Result<[f32; 3]> {
    padded(at, 2, [0.0; 3])
}

/// A vector that has a length.
pub fn direction(at: Place) -> Result<[f32; 3]> {
    numbers_if(at, |xyz| glam::Vec3::from(xyz).try_normalize().is_some(), "longer than 0")
}

pub fn color(at: Place) -> Result<Color> {
    if at.item.as_list().is_some() {
        return padded(at, 3, [1.0; 4]).map(Color);
    }
    at.item.as_text().and_then(parse_color).map(Color::from).ok_or_else(|| {
        at.must_be("a colour")
            .help(r##"write "#rrggbb", "#rrggbbaa", or 3 or 4 numbers where 1 is full"##)
    })
}

/// A table whose keys are names of the user's choosing.
pub fn map<'a, T>(
    at: Place<'a>,
    mut read: impl FnMut(Place<'a>) -> Result<T>,
) -> Result<IndexMap<String, T>> {
    at.item.as_table().ok_or_else(|| at.mismatch("a table"))?;
    at.entries().map(|entry| Ok((entry.key.into(), read(entry)?))).collect()
}

/// Such a table at the top of the file, which has a table for each name.
pub fn section<'a, T>(
    at: Place<'a>,
    read: impl FnMut(Place<'a>) -> Result<T>,
) -> Result<IndexMap<String, T>> {
    let mut tables = std::iter::once(at).chain(at.entries());
    let Some(other) = tables.find(|it| it.item.as_table().is_none()) else { return map(at, read) };
    let cure = format!("each of the {0} has a table of its own: [{0}.NAME]", at.key);
    Err(other.mismatch("a table").help(cure))
}

/// A table whose values get their types later.
pub fn table(at: Place) -> Result<Table> {
    Ok(map(at, |entry| Ok(entry.item.to_value()))?.into_iter().collect())
}
