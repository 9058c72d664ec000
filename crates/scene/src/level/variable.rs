//! Typed values, and the conversions between types that lose nothing.

use glam::Vec4;
use goldraster_base::files::parse_color;

use crate::description::{Color, VariableType};

/// The value of a variable. An [`Object`](super::Object)'s default also gives the variable's type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Variable {
    /// A finite number.
    Real(f64),
    /// A whole number.
    Integer(i64),
    /// A number from 0 to 1.
    Ratio(f64),
    /// True or false.
    Boolean(bool),
    /// Any text.
    Text(String),
    /// Red, green, blue and alpha, where 1 is full.
    Color(Vec4),
    /// The name of a preset, or an empty one for none.
    Preset(String),
}

impl Variable {
    pub(crate) fn kind(&self) -> VariableType {
        match self {
            Self::Real(_) => VariableType::Real,
            Self::Integer(_) => VariableType::Integer,
            Self::Ratio(_) => VariableType::Ratio,
            Self::Boolean(_) => VariableType::Boolean,
            Self::Text(_) => VariableType::Text,
            Self::Color(_) => VariableType::Color,
            Self::Preset(_) => VariableType::Preset,
        }
    }

    /// The same value in the type of `like`, if that can hold it.
    pub(super) fn converted(&self, like: &Self) -> Option<Self> {
        match like {
            Self::Real(_) => self.real().map(Self::Real),
            Self::Integer(_) => self.integer().map(Self::Integer),
            Self::Ratio(_) => self.real().filter(|n| (0.0..=1.0).contains(n)).map(Self::Ratio),
            Self::Boolean(_) => self.boolean().map(Self::Boolean),
            Self::Text(_) => self.text().map(Self::Text),
            Self::Color(_) => self.color().map(Self::Color),
            Self::Preset(_) => self.text().map(Self::Preset),
        }
    }

    fn real(&self) -> Option<f64> {
        let number = match self {
            Self::Real(number) | Self::Ratio(number) => Some(*number),
            Self::Integer(whole) => Some(*whole as f64).filter(|&n| n as i128 == (*whole).into()),
            Self::Boolean(flag) => Some(f64::from(*flag)),
            Self::Text(text) => text.parse().ok().filter(|n: &f64| spells(text, &n.to_string())),
            Self::Color(_) | Self::Preset(_) => None,
        };
        number.filter(|number| number.is_finite())
    }

    fn integer(&self) -> Option<i64> {
        let whole = |number: f64| i64::try_from(number as i128).ok();
        let exact = || self.real().filter(|number| number.fract() == 0.0).and_then(whole);
        match self {
            Self::Integer(whole) => Some(*whole),
            Self::Text(text) => {
                text.parse().ok().filter(|n: &i64| n.to_string() == *text).or_else(exact)
            }
            _ => exact(),
        }
    }

    fn boolean(&self) -> Option<bool> {
        let spelt = self.text().and_then(|text| text.parse().ok());
        spelt.or_else(|| self.integer().filter(|n| (0..=1).contains(n)).map(|n| n == 1))
    }

    pub(crate) fn text(&self) -> Option<String> {
        match self {
            Self::Real(_) | Self::Ratio(_) => self.real().map(|number| number.to_string()),
            Self::Integer(whole) => Some(whole.to_string()),
            Self::Boolean(flag) => Some(flag.to_string()),
            Self::Text(text) | Self::Preset(text) => Some(text.clone()),
            Self::Color(color) => Color::from(*color).hex(),
        }
    }

    fn color(&self) -> Option<Vec4> {
        match self {
            Self::Color(color) => color.is_finite().then_some(*color),
            Self::Text(text) => parse_color(text),
            _ => None,
        }
    }
}

/// Whether `text` is a number's `digits`, give or take zeros after the point. "007" is not 7.
fn spells(text: &str, digits: &str) -> bool {
    text == digits
        || text.contains('.') && text.trim_end_matches('0').trim_end_matches('.') == digits
}
