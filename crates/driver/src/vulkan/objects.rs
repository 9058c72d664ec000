//! The objects whose handles are numbers. A stale or wrong one is an error, and never followed.

use std::any::Any;
use std::sync::Arc;

use ash::vk;
use parking_lot::RwLock;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::failure::{Failure, Outcome};

/// A type of handle, and what it stands for.
pub trait Handle: vk::Handle + Copy {
    type Object: Any + Send + Sync;
}

/// Implements [`Handle`].
macro_rules! handles {
    ($($handle:ident => $object:ty),* $(,)?) => {$(
        impl $crate::vulkan::objects::Handle for ash::vk::$handle {
            type Object = $object;
        }
    )*};
}
pub(super) use handles;

/// All of one owner's objects. Commands keep those that they use alive.
#[derive(Default)]
pub struct Objects(RwLock<SlotMap<DefaultKey, Arc<dyn Any + Send + Sync>>>);

impl Objects {
    pub fn insert<H: Handle>(&self, object: H::Object) -> H {
        let object = Arc::new(object);
        H::from_raw(self.0.write().insert(object).data().as_ffi())
    }

    pub fn get<H: Handle>(&self, handle: H) -> Outcome<Arc<H::Object>> {
        self.find(handle).ok_or_else(|| {
            let kind = format!("{:?}", H::TYPE).to_lowercase().replace('_', " ");
            Failure::invalid(format!("{:#x} is not the handle of a live {kind}", handle.as_raw()))
        })
    }

    /// For a handle that may be null.
    pub fn optional<H: Handle>(&self, handle: H) -> Outcome<Option<Arc<H::Object>>> {
        (!handle.is_null()).then(|| self.get(handle)).transpose()
    }

    /// For a handle that may be anything.
    pub fn find<H: Handle>(&self, handle: H) -> Option<Arc<H::Object>> {
        let object = self.0.read().get(key(handle)).filter(|_| !handle.is_null())?.clone();
        object.downcast().ok()
    }

    /// Makes `handle` stand for another object.
    pub fn replace<H: Handle>(&self, handle: H, object: Arc<H::Object>) -> Outcome {
        let _old = self.get(handle)?;
        if let Some(place) = self.0.write().get_mut(key(handle)) {
            *place = object;
        }
        Ok(())
    }

    /// Forgets `handle`, which may be null. The object ends outside the lock.
    pub fn remove<H: Handle>(&self, handle: H) -> Outcome<Option<Arc<H::Object>>> {
        let object = self.optional(handle)?;
        if object.is_some() {
            self.0.write().remove(key(handle));
        }
        Ok(object)
    }

    pub fn clear(&self) {
        let all = std::mem::take(&mut *self.0.write());
        drop(all);
    }
}

fn key(handle: impl Handle) -> DefaultKey {
    KeyData::from_ffi(handle.as_raw()).into()
}
