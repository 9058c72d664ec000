//! The grammar of journals and captures. A number has seven bits a byte, the lowest first; a list
//! has its length and then its items; a struct has its fields in order.
//!
//! What several commands share is an *object*: a string of bytes by itself, known by its number.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use goldraster_base::limits;
use goldraster_core::{Error, Result};
use xxhash_rust::xxh3::xxh3_128;

/// What has a form in a file.
pub trait Stored: Sized {
    /// Appends it.
    fn put(&self, output: &mut Output);

    /// Reads it, or says what is wrong with the bytes.
    fn take(input: &mut Input) -> Result<Self>;
}

/// Writes values, and each object that they need once.
#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    /// The objects that are new, in the order of their numbers. The owner takes them from here.
    pub objects: Vec<Vec<u8>>,
    count: u64,
    by_contents: HashMap<u128, u64>,
    /// A weak pointer keeps an address from being used again.
    by_address: HashMap<usize, (Weak<dyn Any + Send + Sync>, u64)>,
}

impl Output {
    /// The bytes of one value.
    pub fn encode(&mut self, value: &impl Stored) -> Vec<u8> {
        self.apart(|output| value.put(output))
    }

    fn apart(&mut self, put: impl FnOnce(&mut Self)) -> Vec<u8> {
        let outer = std::mem::take(&mut self.bytes);
        put(self);
        std::mem::replace(&mut self.bytes, outer)
    }

    pub(super) fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }

    pub(super) fn list<T: Stored>(&mut self, items: &[T]) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| item.put(self));
    }

    /// The number of the object that `put` writes. Equal ones are one.
    pub(super) fn by_value(&mut self, put: impl FnOnce(&mut Self)) -> u64 {
        let bytes = self.apart(put);
        let hash = xxh3_128(&bytes);
        let number = self.by_contents.get(&hash).copied().unwrap_or_else(|| self.add(bytes));
        self.by_contents.insert(hash, number);
        number
    }

    /// The number of a new object, whatever others are like it.
    pub(super) fn distinct(&mut self, put: impl FnOnce(&mut Self)) -> u64 {
        let bytes = self.apart(put);
        self.add(bytes)
    }

    /// The number that `define` gave this very `object` when it was first met.
    pub(super) fn once<T: Any + Send + Sync>(
        &mut self,
        object: &Arc<T>,
        define: impl FnOnce(&mut Self) -> u64,
    ) -> u64 {
        let address = Arc::as_ptr(object).addr();
        if let Some(&(_, number)) = self.by_address.get(&address) {
            return number;
        }
        if self.by_address.len() == self.by_address.capacity() {
            self.by_address.retain(|_, (object, _)| object.strong_count() > 0);
            self.by_address.reserve(self.by_address.len());
        }
        let number = define(self);
        self.by_address.insert(address, (Arc::<T>::downgrade(object), number));
        number
    }

    fn add(&mut self, bytes: Vec<u8>) -> u64 {
        self.objects.push(bytes);
        self.count += 1;
        self.count - 1
    }
}

/// Where objects are kept.
pub trait Table {
    /// The bytes of the one with this number, if there is one.
    fn get(&self, number: u64) -> Result<Option<Cow<'_, [u8]>>>;
}

/// Reads values, and makes each object that they need once, within the limits on a capture.
pub struct Objects<'t> {
    table: &'t dyn Table,
    made: HashMap<(TypeId, u64), Box<dyn Any>>,
    items: usize,
    bytes: u64,
    pipelines: usize,
    resource_bytes: u64,
}

impl<'t> Objects<'t> {
    /// None is made yet.
    pub fn new(table: &'t dyn Table) -> Self {
        Self { table, made: HashMap::new(), items: 0, bytes: 0, pipelines: 0, resource_bytes: 0 }
    }

    /// The value that all of `bytes` are. Call it in `Device::run`, since it compiles shaders.
    pub fn decode<T: Stored>(&mut self, bytes: &[u8]) -> Result<T> {
        self.whole(bytes, T::take)
    }

    fn whole<T>(&mut self, bytes: &[u8], take: impl FnOnce(&mut Input) -> Result<T>) -> Result<T> {
        // One object may be read as several types.
        self.bytes += bytes.len() as u64;
        within(self.bytes, limits::CAPTURE_BYTES, "bytes")?;
        let mut input = Input { rest: bytes, objects: self };
        let value = take(&mut input)?;
        if input.rest.is_empty() {
            Ok(value)
        } else {
            Err(damaged("a value is longer than its parts"))
        }
    }
}

/// The bytes of one value that are still to be read.
pub struct Input<'a, 't> {
    rest: &'a [u8],
    objects: &'a mut Objects<'t>,
}

impl<'a> Input<'a, '_> {
    pub(super) fn number(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *self.rest.split_off_first().ok_or_else(|| damaged("a value ends early"))?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged("a number does not end"))
    }

    pub(super) fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = usize::try_from(self.number()?).unwrap_or(usize::MAX);
        self.rest.split_off(..length).ok_or_else(|| damaged("a value ends early"))
    }

    pub(super) fn list<T: Stored>(&mut self) -> Result<Vec<T>> {
        let length = usize::try_from(self.number()?).unwrap_or(usize::MAX);
        if length > self.rest.len() {
            return Err(damaged("a list ends early"));
        }
        self.count_items(length)?;
        (0..length).map(|_| T::take(self)).collect()
    }

    /// The object whose number comes next. The first time, `make` reads it.
    pub(super) fn object<T: Any + Clone>(
        &mut self,
        make: impl FnOnce(&mut Input) -> Result<T>,
    ) -> Result<T> {
        let number = self.number()?;
        let key = (TypeId::of::<T>(), number);
        if let Some(made) = self.objects.made.get(&key).and_then(|made| made.downcast_ref::<T>()) {
            return Ok(made.clone());
        }
        let bytes = self.objects.table.get(number)?;
        let bytes = bytes.ok_or_else(|| damaged(&format!("it has no object {number}")))?;
        let made = self.objects.whole(&bytes, make)?;
        self.objects.made.insert(key, Box::new(made.clone()));
        Ok(made)
    }

    pub(super) fn count_items(&mut self, count: usize) -> Result<()> {
        self.objects.items = self.objects.items.saturating_add(count);
        within(
            self.objects.items as u64,
            limits::CAPTURE_COMMANDS as u64,
            "commands and descriptors",
        )
    }

    pub(super) fn count_pipeline(&mut self) -> Result<()> {
        self.objects.pipelines += 1;
        within(self.objects.pipelines as u64, limits::CAPTURE_PIPELINES as u64, "pipelines")
    }

    pub(super) fn count_resource(&mut self, bytes: u64) -> Result<()> {
        let total = &mut self.objects.resource_bytes;
        *total = total.saturating_add(bytes);
        within(*total, limits::CAPTURE_RESOURCE_BYTES, "bytes of images and buffers")
    }
}

/// Refuses a capture that has more of something than its limit.
pub fn within(count: u64, most: u64, what: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::new(format!("the capture has more than {most} {what}"))
        .help("capture an earlier or a smaller frame"))
}

/// The error for bytes that no goldraster wrote.
#[cold]
pub fn damaged(how: &str) -> Error {
    Error::new(format!("the capture is damaged: {how}"))
        .help("copy it again, or capture the program again")
}
