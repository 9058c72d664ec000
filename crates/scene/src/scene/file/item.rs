//! TOML values that remember where they came from, so that every mistake can be shown.

use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml::value::Datetime;
use toml::{Spanned, Value};

pub type Entries = toml::map::Map<String, Item>;

/// Where a key or a value came from. A later one may have replaced an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A description that a program made.
    Built,
    /// These bytes of the file.
    Text { start: u32, end: u32 },
    /// The setting of this number.
    Setting(u32),
}

#[derive(Clone, Debug)]
pub struct Item {
    pub data: Data,
    pub origin: Origin,
    /// That of its key, or its own in a list.
    pub key_origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Data {
    Flag(bool),
    Integer(i64),
    /// In both sizes, since rounding the text twice can miss the nearest `f32`.
    Real(f64, f32),
    Text(String),
    Time(Datetime),
    List(Vec<Item>),
    Table(Box<Entries>),
}

impl Origin {
    /// A scene file's limit is far below 4 GiB.
    pub fn text(span: Range<usize>) -> Self {
        Self::Text { start: span.start as u32, end: span.end as u32 }
    }

    /// Empty unless it is in the file.
    pub fn span(self) -> Range<usize> {
        match self {
            Self::Text { start, end } => start as usize..end as usize,
            Self::Built | Self::Setting(_) => 0..0,
        }
    }
}

impl Item {
    pub fn new(data: Data, origin: Origin) -> Self {
        Self { data, origin, key_origin: origin }
    }

    /// A whole file.
    pub fn parse(text: &str) -> Result<Self, toml::de::Error> {
        let root = DeValue::Table(DeTable::parse(text)?.into_inner());
        Ok(Self::parsed(Spanned::new(0..0, root), &Origin::text))
    }

    /// `origin` tells where the bytes of the parsed text are from.
    pub fn parsed(value: Spanned<DeValue>, origin: &impl Fn(Range<usize>) -> Origin) -> Self {
        let span = value.span();
        let entry = |(key, value): (Spanned<_>, _)| {
            let item = Self { key_origin: origin(key.span()), ..Self::parsed(value, origin) };
            (String::from(key.into_inner()), item)
        };
        let data = match value.into_inner() {
            DeValue::Boolean(flag) => Data::Flag(flag),
            DeValue::Integer(whole) => match i64::from_str_radix(whole.as_str(), whole.radix()) {
                Ok(whole) => Data::Integer(whole),
                Err(_) if whole.radix() == 10 => Data::real(whole.as_str()),
                Err(_) => Data::real("inf"),
            },
            DeValue::Float(number) => Data::real(number.as_str()),
            DeValue::String(text) => Data::Text(text.into_owned()),
            DeValue::Datetime(time) => Data::Time(time),
            DeValue::Array(items) => {
                Data::List(items.into_iter().map(|item| Self::parsed(item, origin)).collect())
            }
            DeValue::Table(table) => Data::Table(Box::new(table.into_iter().map(entry).collect())),
        };
        Self::new(data, origin(span))
    }

    pub fn built(value: Value) -> Self {
        let entry = |(key, value)| (key, Self::built(value));
        let data = match value {
            Value::Boolean(flag) => Data::Flag(flag),
            Value::Integer(whole) => Data::Integer(whole),
            Value::Float(number) => Data::Real(number, number as f32),
            Value::String(text) => Data::Text(text),
            Value::Datetime(time) => Data::Time(time),
            Value::Array(items) => Data::List(items.into_iter().map(Self::built).collect()),
            Value::Table(table) => Data::Table(Box::new(table.into_iter().map(entry).collect())),
        };
        Self::new(data, Origin::Built)
    }

    /// Without its origins.
    pub fn to_value(&self) -> Value {
        match &self.data {
            Data::Flag(flag) => Value::Boolean(*flag),
            Data::Integer(whole) => Value::Integer(*whole),
            Data::Real(number, _) => Value::Float(*number),
            Data::Text(text) => Value::String(text.clone()),
            Data::Time(time) => Value::Datetime(*time),
            Data::List(items) => Value::Array(items.iter().map(Self::to_value).collect()),
            Data::Table(table) => {
                Value::Table(table.iter().map(|(key, it)| (key.clone(), it.to_value())).collect())
            }
        }
    }

    pub fn span(&self) -> Range<usize> {
        self.origin.span()
    }

    pub fn as_flag(&self) -> Option<bool> {
        if let Data::Flag(flag) = self.data { Some(flag) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Data::List(items) = &self.data { Some(items) } else { None }
    }

    pub fn as_table(&self) -> Option<&Entries> {
        if let Data::Table(table) = &self.data { Some(table) } else { None }
    }

    /// The value of a table's key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_table()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        if let Data::Table(table) = &mut self.data { table.get_mut(key) } else { None }
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        if let Data::Table(table) = &mut self.data { table.remove(key) } else { None }
    }

    /// Follows keys, and numbers in lists.
    pub fn find(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |item, key| match &item.data {
            Data::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => item.get(key),
        })
    }

    /// A table's keys and values; nothing for any other.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_table().into_iter().flatten().map(|(key, item)| (key.as_str(), item))
    }

    /// A list's items or a table's values.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.as_list().into_iter().flatten().chain(self.entries().map(|(_, item)| item))
    }
}

impl Data {
    pub fn empty_table() -> Self {
        Self::Table(Box::default())
    }

    fn real(digits: &str) -> Self {
        Self::Real(digits.parse().unwrap_or(f64::NAN), digits.parse().unwrap_or(f32::NAN))
    }
}
