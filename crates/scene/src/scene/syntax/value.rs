//! One value of a scene file, read as a number, vector, colour or list.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use glam::{Mat4, Vec2, Vec3, Vec4};
use toml::de::DeValue;

use super::{Item, Source, advice};
use crate::{Error, Result, assets};

/// A value, with the key that it belongs to and the text that it came from.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub source: &'a Source,
    pub key: &'a str,
    pub item: &'a Item<'a>,
}

impl<'a> Value<'a> {
    pub fn span(self) -> Range<usize> {
        self.item.span()
    }

    /// Names this value as the cause of `error`.
    pub fn blame(self, error: Error) -> Error {
        self.source.blame(error, self.span())
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        self.blame(Error::new(message))
    }

    /// An error that says what the value must be.
    pub fn must_be(self, wanted: &str) -> Error {
        self.error(format!("`{}` must be {wanted}", self.key))
    }

    /// An error that says what the value must be, and what it is.
    pub fn mismatch(self, wanted: &str) -> Error {
        let found = match self.item.get_ref() {
            DeValue::String(_) => "text".into(),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(_) => "a date or time".into(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".into(),
        };
        self.error(format!("`{}` needs {wanted} here, not {found}", self.key))
    }

    pub fn is_list(self) -> bool {
        self.item.get_ref().is_array()
    }

    pub fn is_text(self) -> bool {
        self.item.get_ref().is_str()
    }

    pub fn flag(self) -> Result<bool> {
        self.item.get_ref().as_bool().ok_or_else(|| self.mismatch("true or false"))
    }

    pub fn text(self) -> Result<&'a str> {
        self.item.get_ref().as_str().ok_or_else(|| self.mismatch("text in quotes"))
    }

    /// The file that this names, relative to the scene. Scenes written on Windows work everywhere.
    pub fn path(self) -> Result<PathBuf> {
        let name = self.text()?;
        if name.contains(char::is_control) {
            return Err(self.must_be("a path without control characters").help(advice::BACKSLASH));
        }
        Ok(assets::locate(&self.source.path.with_file_name(name)))
    }

    /// A whole number within `range`. Programs that export scenes often write 4 as 4.0.
    pub fn whole<T>(self, range: RangeInclusive<T>) -> Result<T>
    where
        T: Copy + Into<i64> + TryFrom<i64>,
    {
        let (least, most) = ((*range.start()).into(), (*range.end()).into());
        let number = self.double().filter(|number| number.fract() == 0.0);
        let number = number.map(|number| number as i64).filter(|n| (least..=most).contains(n));
        let number = number.and_then(|number| T::try_from(number).ok());
        number.ok_or_else(|| self.mismatch(&format!("a whole number from {least} to {most}")))
    }

    /// A finite number.
    pub fn number(self) -> Result<f32> {
        let number = match self.item.get_ref() {
            // Not by way of f64, which would round twice.
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => self.double().map(|number| number as f32),
        };
        match number {
            Some(number) if number.is_finite() => Ok(number),
            Some(_) => Err(self.mismatch("a finite number that fits a 32-bit float")),
            None => Err(self.mismatch("a number")),
        }
    }

    /// A finite number, with all the precision that GameMaker gives a path.
    pub fn precise(self) -> Result<f64> {
        self.number().map(|number| self.double().unwrap_or(number.into()))
    }

    fn double(self) -> Option<f64> {
        match self.item.get_ref() {
            DeValue::Float(number) => number.as_str().parse().ok(),
            DeValue::Integer(number) => {
                let whole = i128::from_str_radix(number.as_str(), number.radix());
                Some(whole.map_or(f64::INFINITY, |whole| whole as f64))
            }
            _ => None,
        }
    }

    /// A finite number that passes a test, which `wanted` puts in words.
    pub fn number_if(self, test: impl Fn(f32) -> bool, wanted: &str) -> Result<f32> {
        let number = self.number()?;
        if test(number) { Ok(number) } else { Err(self.mismatch(wanted)) }
    }

    pub fn positive(self) -> Result<f32> {
        self.number_if(|number| number > 0.0, "a number above 0")
    }

    pub fn not_negative(self) -> Result<f32> {
        self.number_if(|number| number >= 0.0, "0 or more")
    }

    pub fn not_zero(self) -> Result<f32> {
        self.number_if(|number| number != 0.0, "a number other than 0")
    }

    pub fn fraction(self) -> Result<f32> {
        self.number_if(|number| (0.0..=1.0).contains(&number), "a number from 0 to 1")
    }

    /// The items of a list.
    pub fn items(self) -> Result<impl ExactSizeIterator<Item = Self>> {
        let items = self.item.get_ref().as_array().ok_or_else(|| self.mismatch("a list"))?;
        Ok(items.iter().map(move |item| Self { item, ..self }))
    }

    /// A list of any length.
    pub fn list<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.items()?.map(read).collect()
    }

    /// The number of items, if this is a list.
    pub fn length(self) -> Option<usize> {
        self.item.get_ref().as_array().map(|items| items.len())
    }

    /// The items of a list of exactly `N`, which `wanted` puts in words.
    pub fn array<const N: usize>(self, wanted: &str) -> Result<[Self; N]> {
        match self.item.get_ref() {
            DeValue::Array(items) if items.len() == N => {
                Ok(std::array::from_fn(|index| Self { item: &items[index], ..self }))
            }
            _ => Err(self.mismatch(wanted)),
        }
    }

    /// A list of exactly `N`, or one value that stands for them all.
    pub fn one_or_each<const N: usize>(self, wanted: &str) -> Result<[Self; N]> {
        match self.length() {
            None => Ok([self; N]),
            Some(1) => self.array(wanted).map(|[only]| [only; N]),
            Some(_) => self.array(wanted),
        }
    }

    /// A list of `least` to `N` numbers. Those that are left out keep their value in `numbers`.
    pub fn padded<const N: usize>(self, least: usize, mut numbers: [f32; N]) -> Result<[f32; N]> {
        if !self.length().is_some_and(|length| (least..=N).contains(&length)) {
            let count = if least == N { N.to_string() } else { format!("{least} or {N}") };
            return Err(self.mismatch(&format!("a list of {count} numbers")));
        }
        for (number, item) in numbers.iter_mut().zip(self.items()?) {
            *number = item.number()?;
        }
        Ok(numbers)
    }

    pub fn numbers<const N: usize>(self) -> Result<[f32; N]> {
        self.padded(N, [0.0; N])
    }

    pub fn vec2(self) -> Result<Vec2> {
        self.numbers().map(Vec2::from)
    }

    pub fn vec3(self) -> Result<Vec3> {
        self.numbers().map(Vec3::from)
    }

    pub fn vec4(self) -> Result<Vec4> {
        self.numbers().map(Vec4::from)
    }

    /// x, y and perhaps z.
    pub fn point(self) -> Result<Vec3> {
        self.padded(2, [0.0; 3]).map(Vec3::from)
    }

    /// A vector that has a length.
    pub fn direction(self) -> Result<Vec3> {
        let direction = self.vec3()?;
        direction.try_normalize().map(|_| direction).ok_or_else(|| self.must_be("longer than 0"))
    }

    pub fn matrix(self) -> Result<Mat4> {
        self.numbers().map(|numbers| Mat4::from_cols_array(&numbers))
    }

    pub fn color(self) -> Result<Vec4> {
        if self.is_list() {
            return self.padded(3, [1.0; 4]).map(Vec4::from);
        }
        self.item.get_ref().as_str().and_then(assets::parse_color).ok_or_else(|| {
            self.must_be("a colour")
                .help(r##"write "#rrggbb", "#rrggbbaa", or 3 or 4 numbers where 1 is full"##)
        })
    }

    /// A colour whose alpha plays no part.
    pub fn rgb(self) -> Result<Vec3> {
        self.color().map(Vec4::truncate)
    }
}
