//! What is uploaded or compiled once, and used by every frame.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use goldraster_core::Result;

/// The value for `key`, made now if there is none yet.
pub(super) fn cached<K: Eq + Hash, V>(
    cache: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce(&K) -> Result<V>,
) -> Result<&mut V> {
    match cache.entry(key) {
        Entry::Occupied(entry) => Ok(entry.into_mut()),
        Entry::Vacant(entry) => make(entry.key()).map(|value| entry.insert(value)),
    }
}
