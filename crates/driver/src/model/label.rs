//! The names that a program gives its objects.

use std::sync::{Mutex, PoisonError};

/// A name for messages, which may be given after its object is in use.
#[derive(Debug, Default)]
pub struct Label(Mutex<Option<String>>);

impl Label {
    /// Replaces the name.
    pub fn set(&self, name: Option<String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = name;
    }

    /// The name, if there is one.
    pub fn get(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
