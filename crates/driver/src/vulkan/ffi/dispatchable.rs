//! The objects whose handles are addresses, because the loader dispatches through them.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use ash::vk::Handle;
use parking_lot::Mutex;

/// What the loader expects in the word that it replaces with its table.
const LOADER_MAGIC: usize = 0x01CD_C0DE;

#[repr(C)]
struct Cell<T> {
    loader: AtomicUsize,
    object: T,
}

/// The program's handle of a `T`.
#[repr(transparent)]
pub struct Dispatchable<T>(NonNull<Cell<T>>);

impl<T> Dispatchable<T> {
    pub fn address(&self) -> u64 {
        self.0.addr().get() as u64
    }
}

impl<T> Deref for Dispatchable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the handle came from an `Owned<T>`, which the program has not yet destroyed.
        unsafe { &self.0.as_ref().object }
    }
}

/// A `T` that the program may have a handle of.
pub struct Owned<T>(Arc<Cell<T>>);

impl<T> Owned<T> {
    pub fn new(object: T) -> Self {
        Self(Arc::new(Cell { loader: LOADER_MAGIC.into(), object }))
    }

    pub fn handle<H: Handle>(&self) -> H {
        H::from_raw(self.address())
    }

    fn address(&self) -> u64 {
        Arc::as_ptr(&self.0).expose_provenance() as u64
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.object
    }
}

/// An object's children, which end with it if the program has not destroyed them.
pub struct Owners<T>(Mutex<BTreeMap<u64, Owned<T>>>);

impl<T> Default for Owners<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Owners<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn insert<H: Handle>(&self, object: T) -> H {
        let owned = Owned::new(object);
        let handle = owned.handle();
        self.0.lock().insert(owned.address(), owned);
        handle
    }

    /// Destroys the child, whose handle the program has given up.
    pub fn remove(&self, address: u64) {
        let child = self.0.lock().remove(&address);
        drop(child);
    }

    pub fn for_each(&self, visit: impl Fn(&T)) {
        self.0.lock().values().for_each(|child| visit(child));
    }
}
