//! TOML values that remember where they came from, so that every mistake can be shown.

use std::ops::Range;
use std::sync::OnceLock;

use goldraster_base::Error;
use serde::Serialize;
use toml::de::{DeTable, DeValue};
use toml::value::Datetime;
use toml::{Spanned, Value};

use super::rows::{self, Blanked};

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
    Row(Box<Row>),
    Table(Box<Entries>),
}

/// A [list of whole numbers](rows), which has items only once they are asked for.
#[derive(Clone, Debug)]
pub struct Row {
    text: String,
    items: OnceLock<Vec<Item>>,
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
        let with_rows = rows::blank(text).and_then(|Blanked { text: blanked, rows }| {
            let mut root = Self::parse_all(&blanked).ok()?;
            (root.restore_rows(text, &rows) == rows.len()).then_some(root)
        });
        with_rows.map_or_else(|| Self::parse_all(text), Ok)
    }

    /// Fills the lists that were blanked, and counts them.
    fn restore_rows(&mut self, text: &str, rows: &[Range<usize>]) -> usize {
        let span = self.span();
        let restore = |item: &mut Self| item.restore_rows(text, rows);
        match &mut self.data {
            Data::List(_) if rows.binary_search_by_key(&span.start, |row| row.start).is_ok() => {
                self.data =
                    Data::Row(Row { text: text[span].into(), items: OnceLock::new() }.into());
                1
            }
            Data::List(items) => items.iter_mut().map(restore).sum(),
            Data::Table(table) => table.iter_mut().map(|(_, item)| item).map(restore).sum(),
            _ => 0,
        }
    }

    fn parse_all(text: &str) -> Result<Self, toml::de::Error> {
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

    /// The keys of something that a program made. All of them have one `origin`.
    pub fn of(keys: &impl Serialize, origin: Origin) -> Result<Self, Error> {
        let value = Value::try_from(keys).map_err(|fault| Error::new(fault.to_string()))?;
        Ok(Self::built(value, origin))
    }

    fn built(value: Value, origin: Origin) -> Self {
        let built = |value| Self::built(value, origin);
        let entry = |(key, value)| (key, built(value));
        let data = match value {
            Value::Boolean(flag) => Data::Flag(flag),
            Value::Integer(whole) => Data::Integer(whole),
            Value::Float(number) => Data::Real(number, number as f32),
            Value::String(text) => Data::Text(text),
            Value::Datetime(time) => Data::Time(time),
            Value::Array(items) => Data::List(items.into_iter().map(built).collect()),
            Value::Table(table) => Data::Table(Box::new(table.into_iter().map(entry).collect())),
        };
        Self::new(data, origin)
    }

    /// Without its origins.
    pub fn to_value(&self) -> Value {
        match &self.data {
            Data::Flag(flag) => Value::Boolean(*flag),
            Data::Integer(whole) => Value::Integer(*whole),
            Data::Real(number, _) => Value::Float(*number),
            Data::Text(text) => Value::String(text.clone()),
            Data::Time(time) => Value::Datetime(*time),
            Data::List(_) | Data::Row(_) => {
                Value::Array(self.children().map(Self::to_value).collect())
            }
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
        let start = self.span().start;
        let item = |(number, at): (i64, Range<usize>)| {
            Self::new(Data::Integer(number), Origin::text(start + at.start..start + at.end))
        };
        match &self.data {
            Data::List(items) => Some(items),
            Data::Row(row) => Some(
                row.items.get_or_init(|| rows::numbers(&row.text).flatten().map(item).collect()),
            ),
            _ => None,
        }
    }

    /// The numbers of a [`Row`], without making its items.
    pub fn integers(&self) -> Option<impl Iterator<Item = i64>> {
        let Data::Row(row) = &self.data else { return None };
        Some(rows::numbers(&row.text).flatten().map(|(number, _)| number))
    }

    /// Makes a [`Row`] a list that can be changed.
    pub fn unpack(&mut self) {
        if let Data::Row(_) = self.data {
            self.data = Data::List(self.children().cloned().collect());
        }
    }

    /// Adds all within it that may be the name of something: texts, and the keys of inventories.
    pub fn names<'a>(&'a self, names: &mut Vec<&'a str>) {
        names.extend(self.as_text());
        names.extend(self.get("inventory").into_iter().flat_map(Self::entries).map(|(key, _)| key));
        if self.integers().is_none() {
            self.children().for_each(|child| child.names(names));
        }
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

    /// The value of a table's key, which is given `usual` if it has none.
    pub fn get_or_insert(&mut self, key: &str, usual: Data) -> Option<&mut Self> {
        let Data::Table(table) = &mut self.data else { return None };
        Some(table.entry(key).or_insert(Self::new(usual, self.origin)))
    }

    /// A list's items or a table's values.
    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.data {
            Data::List(items) => items.iter_mut().collect(),
            Data::Table(table) => table.iter_mut().map(|(_, item)| item).collect(),
            _ => Vec::new(),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        if let Data::Table(table) = &mut self.data { table.remove(key) } else { None }
    }

    /// Follows keys, and numbers in lists.
    pub fn find(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |item, key| match item.as_list() {
            Some(items) => items.get(key.parse::<usize>().ok()?),
            None => item.get(key),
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
