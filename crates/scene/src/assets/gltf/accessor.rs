//! Reading numbers out of a glTF file's buffers.

use glam::{DMat4, DVec4};
use goldraster_base::{Error, Result, limits};

use super::file::{File, item};

/// How one element of an accessor is stored.
#[derive(Clone, Copy)]
struct Encoding {
    components: usize,
    component_bytes: usize,
    number: fn(&[u8]) -> f64,
    /// What stands for 1, if the numbers are normalized.
    full: Option<f64>,
}

impl Encoding {
    fn new(component_type: u32, shape: &str, normalized: bool) -> Result<Self> {
        let (component_bytes, full, number): (_, _, fn(&[u8]) -> f64) = match component_type {
            5120 => (1, Some(127.0), |b| (b[0] as i8).into()),
            5121 => (1, Some(255.0), |b| b[0].into()),
            5122 => (2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            other => return Err(Error::new(format!("{other} is not a componentType"))),
        };
        let shapes = ["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|&name| name == shape);
        let components = 1 + shapes.ok_or_else(|| Error::new(format!("its type is {shape}")))?;
        Ok(Self { components, component_bytes, number, full: full.filter(|_| normalized) })
    }

    fn size(self) -> usize {
        self.components * self.component_bytes
    }

    fn decode(self, bytes: &[u8]) -> DVec4 {
        let mut value = DVec4::W;
        for component in 0..self.components {
            let number = (self.number)(&bytes[component * self.component_bytes..]);
            value[component] = self.full.map_or(number, |full| (number / full).max(-1.0));
        }
        value
    }
}

impl File<'_> {
    /// Hands each element of an accessor to `store`, with its place in `all`. The accessor must
    /// be as long as `all` and have at least `components`; those that it lacks are (0, 0, 0, 1).
    pub(super) fn read_into<T>(
        &self,
        accessor: usize,
        components: usize,
        all: &mut [T],
        store: impl Fn(&mut T, DVec4),
    ) -> Result<()> {
        let index = accessor;
        let accessor = item(&self.document.accessors, accessor, "accessor")?;
        let mut read = || {
            let encoding =
                Encoding::new(accessor.component_type, &accessor.shape, accessor.normalized)?;
            if accessor.count != all.len() || encoding.components < components {
                let count = accessor.count;
                let shape = &accessor.shape;
                let needed = all.len();
                let wanted = format!("{needed} elements of {components} numbers are needed");
                return Err(Error::new(format!("it has {count} of {shape}, where {wanted}")));
            }
            if let Some(view) = accessor.buffer_view {
                let values = self.elements(view, accessor.byte_offset, all.len(), encoding)?;
                all.iter_mut().zip(values).for_each(|(place, value)| store(place, value));
            } else {
                all.iter_mut().for_each(|place| store(place, encoding.decode(&[0; 16])));
            }
            let Some(sparse) = &accessor.sparse else { return Ok(()) };
            let places = &sparse.indices;
            let values = &sparse.values;
            let whole = Encoding::new(places.component_type, "SCALAR", false)?;
            let places =
                self.elements(places.buffer_view, places.byte_offset, sparse.count, whole)?;
            let values =
                self.elements(values.buffer_view, values.byte_offset, sparse.count, encoding)?;
            for (place, value) in places.zip(values) {
                let outside = || Error::new(format!("sparse index {} is out of range", place.x));
                store(all.get_mut(place.x as usize).ok_or_else(outside)?, value);
            }
            Ok(())
        };
        read().map_err(|error| unreadable(index, &error))
    }

    /// How many elements an accessor has, if the file holds them: safe to make room for.
    pub(super) fn stored_count(&self, accessor: usize) -> Result<usize> {
        let index = accessor;
        let accessor = item(&self.document.accessors, accessor, "accessor")?;
        let count = accessor.count;
        let most = limits::BLANK_ELEMENTS;
        let check = || match accessor.buffer_view {
            Some(view) => {
                let encoding = Encoding::new(accessor.component_type, &accessor.shape, false)?;
                self.elements(view, accessor.byte_offset, count, encoding).map(drop)
            }
            None if count <= most => Ok(()),
            None => Err(Error::new(format!(
                "it has {count} elements but no buffer view, and the limit is then {most}"
            ))),
        };
        check().map(|()| count).map_err(|error| unreadable(index, &error))
    }

    /// The first `count` matrices of an accessor.
    pub(super) fn matrices(&self, accessor: usize, count: usize) -> Result<Vec<DMat4>> {
        let index = accessor;
        let accessor = item(&self.document.accessors, accessor, "accessor")?;
        let view = accessor.buffer_view.filter(|_| accessor.shape == "MAT4");
        let view = view.ok_or_else(|| Error::new(format!("accessor {index} holds no matrices")))?;
        let column = Encoding::new(accessor.component_type, "VEC4", false)?;
        let stored = self.stored(view, accessor.byte_offset, count, 4 * column.size());
        let stored = stored.map_err(|error| unreadable(index, &error))?;
        let columns = stored.flat_map(|bytes| bytes.chunks(column.size()));
        let columns: Vec<_> = columns.map(|bytes| column.decode(bytes)).collect();
        Ok(columns.as_chunks().0.iter().map(|&[x, y, z, w]| DMat4::from_cols(x, y, z, w)).collect())
    }

    /// The bytes of a buffer view.
    pub(super) fn view(&self, view: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, view, "buffer view")?;
        self.range(view.buffer, view.byte_offset, view.byte_length)
    }

    /// Some bytes of a buffer.
    pub(super) fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let all = &self.contents[*item(&self.buffers, buffer, "buffer")?];
        let bytes = all.get(offset..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| Error::new(format!("buffer {buffer} is cut short")))
    }

    fn elements(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        encoding: Encoding,
    ) -> Result<impl Iterator<Item = DVec4>> {
        Ok(self.stored(view, offset, count, encoding.size())?.map(move |it| encoding.decode(it)))
    }

    /// The bytes of each of `count` elements of `size`.
    fn stored(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let bytes = self.view(view)?;
        let stride = self.document.buffer_views[view].byte_stride;
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
        let elements = bytes.get(offset..).unwrap_or_default().windows(size).step_by(stride);
        if elements.len() < count {
            return Err(Error::new("it runs past the end of its buffer view"));
        }
        Ok(elements.take(count))
    }
}

fn unreadable(accessor: usize, cause: &Error) -> Error {
    Error::new(format!("accessor {accessor} cannot be read: {}", cause.message()))
        .help("the file is damaged; export it again")
}
