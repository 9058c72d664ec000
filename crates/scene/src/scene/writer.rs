//! Writing a scene file for people to read and edit.

use std::fmt::Write;

use glam::{Vec2, Vec3, Vec4};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use goldraster_base::printable;

/// The text of a scene, in the order that it is written.
#[derive(Default)]
pub(crate) struct Writer(String);

impl Writer {
    pub fn new(title: &str) -> Self {
        let mut writer = Self::default();
        writer.comment(title).key("format", 1);
        writer
    }

    fn comment(&mut self, text: &str) -> &mut Self {
        printable(text).lines().for_each(|line| _ = writeln!(self.0, "# {line}"));
        self
    }

    /// A comment on the table that comes next.
    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.gap().comment(text)
    }

    fn gap(&mut self) -> &mut Self {
        if !self.0.lines().next_back().is_some_and(|line| line.starts_with('#')) {
            self.0.push('\n');
        }
        self
    }

    /// Starts a table such as `[materials.wall]`.
    pub fn table(&mut self, path: &[&str]) -> &mut Self {
        let key = |key: &&str| key.to_toml_key();
        _ = writeln!(self.gap().0, "[{}]", path.iter().map(key).collect::<Vec<_>>().join("."));
        self
    }

    pub fn node(&mut self, name: &str) -> &mut Self {
        self.gap().0.push_str("[[nodes]]\n");
        self.key("name", name)
    }

    pub fn key(&mut self, key: &str, value: impl Toml) -> &mut Self {
        _ = writeln!(self.0, "{key} = {}", value.toml());
        self
    }

    /// A list with an item on each line. The items are TOML already.
    pub fn lines(&mut self, key: &str, items: impl Iterator<Item = String>) {
        let lines: String = items.map(|item| format!("    {item},\n")).collect();
        _ = writeln!(self.0, "{key} = [\n{lines}]");
    }

    /// Leaves out a key that has its default.
    pub fn key_unless<T: Toml + PartialEq>(
        &mut self,
        key: &str,
        value: T,
        default: T,
    ) -> &mut Self {
        if value == default { self } else { self.key(key, value) }
    }

    pub fn key_if(&mut self, key: &str, value: Option<impl Toml>) -> &mut Self {
        if let Some(value) = value {
            self.key(key, value);
        }
        self
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// A value that reads back as it was.
pub(crate) trait Toml {
    fn toml(&self) -> String;
}

impl Toml for str {
    fn toml(&self) -> String {
        TomlStringBuilder::new(self).as_basic().to_toml_value()
    }
}

impl Toml for String {
    fn toml(&self) -> String {
        self.as_str().toml()
    }
}

impl<T: Toml + ?Sized> Toml for &T {
    fn toml(&self) -> String {
        T::toml(self)
    }
}

impl<T: Toml> Toml for [T] {
    fn toml(&self) -> String {
        format!("[{}]", self.iter().map(T::toml).collect::<Vec<_>>().join(", "))
    }
}

impl<T: Toml, const N: usize> Toml for [T; N] {
    fn toml(&self) -> String {
        self.as_slice().toml()
    }
}

macro_rules! spell {
    ($($kind:ty),* => |$value:ident| $text:expr) => {$(
        impl Toml for $kind {
            fn toml(&self) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}

spell!(bool, i32, u32 => |value| value.to_string());
// Adding zero turns -0 into 0.
spell!(f32, f64 => |number| format!("{:?}", number + 0.0).trim_end_matches(".0").to_lowercase());
spell!(Vec2, Vec3, Vec4 => |vector| vector.to_array().toml());
