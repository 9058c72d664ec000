//! The one rule for writing.
//!
//! A file is replaced or deleted only if the work does not read it, and goldraster wrote it and
//! nobody has edited it since. The user waives the second half by naming that very file, or by force.
//!
//! A [`Guard`] holds the rule. The proof that a file is goldraster's is a [`Seal`] inside it, or
//! the record that a [`Folder`] keeps of its files.

mod folder;
mod guard;
mod lock;
mod record;
mod seal;
mod swap;

pub use folder::{Changes, Folder};
pub use guard::{Guard, contents};
pub use lock::Lock;
pub use seal::{Seal, digest};
