//! How fields are written, where serde cannot tell from their types.

use std::fmt::Display;

use serde::Serializer;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A choice, by its name.
pub fn name<S: Serializer>(choice: &Option<impl Display>, out: S) -> Result<S::Ok, S::Error> {
    match choice {
        Some(choice) => out.collect_str(choice),
        None => out.serialize_none(),
    }
}

pub fn names<S: Serializer>(choices: &[impl Display], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(choices.iter().map(ToString::to_string))
}

/// Two choices, or one name if they are the same.
pub fn pair<S: Serializer, T: Display + PartialEq>(
    choices: &Option<[T; 2]>,
    out: S,
) -> Result<S::Ok, S::Error> {
    match choices {
        Some([first, second]) if first == second => out.collect_str(first),
        Some(both) => names(both, out),
        None => out.serialize_none(),
    }
}

pub fn off<S: Serializer>(out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(false)
}
