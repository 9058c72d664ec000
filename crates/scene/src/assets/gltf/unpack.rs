//! Puts plain buffers in the place of a file's compressed ones, so that nothing else knows of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use goldraster_base::{Error, Result, limits};
use rayon::prelude::*;

use super::draco::{self, Elements};
use super::file::{File, item};
use super::meshopt;
use super::schema::compression::{Draco, MeshoptView};
use super::schema::{Accessor, BufferView, Primitive, TRIANGLES};

/// The accessors that a Draco stream has become.
struct Accessors {
    attributes: Vec<(String, usize)>,
    indices: Option<usize>,
}

impl File<'_> {
    pub fn unpack(mut self) -> Result<Self> {
        self.unpack_meshopt()?;
        self.unpack_draco()?;
        Ok(self)
    }

    fn unpack_meshopt(&mut self) -> Result<()> {
        let views = self.document.buffer_views.iter().enumerate();
        let views: Vec<_> =
            views.filter_map(|(index, view)| Some((index, view.extensions.meshopt?))).collect();
        let sizes = views.iter().map(|(_, it)| it.count.saturating_mul(it.byte_stride) as u64);
        check_size(sizes.fold(0, u64::saturating_add))?;
        let unpack = |(index, view): &(usize, MeshoptView)| {
            let packed = self.range(view.buffer, view.byte_offset, view.byte_length)?;
            meshopt::unpack(view, packed).ok_or_else(|| damaged(*index, "it is not valid meshopt"))
        };
        let unpacked: Vec<_> = views.par_iter().map(unpack).collect();
        for ((index, _), bytes) in views.into_iter().zip(unpacked) {
            let byte_stride = self.document.buffer_views[index].byte_stride;
            self.document.buffer_views[index] = BufferView { byte_stride, ..self.keep(bytes?) };
        }
        Ok(())
    }

    fn unpack_draco(&mut self) -> Result<()> {
        let primitives = self.document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let streams: BTreeSet<_> = primitives.filter_map(|it| self.stream(it)).collect();
        let bytes = AtomicU64::new(0);
        let unpack = |stream: &Draco| {
            if check_size(bytes.load(Ordering::Relaxed)).is_err() {
                return None;
            }
            let unpacked = self.view(stream.buffer_view).and_then(|it| draco::unpack(stream, it));
            bytes.fetch_add(unpacked.as_ref().map_or(0, |it| it.bytes()), Ordering::Relaxed);
            Some(unpacked.map_err(|error| damaged(stream.buffer_view, error.message())))
        };
        let unpacked: Vec<_> = streams.par_iter().map(unpack).collect();
        check_size(bytes.into_inner())?;
        let mut all = BTreeMap::new();
        for (stream, unpacked) in streams.into_iter().zip(unpacked.into_iter().flatten()) {
            let draco::Unpacked { attributes, indices } = unpacked?;
            let indices = indices.map(|elements| self.add_accessor(elements));
            let attributes = attributes.into_iter().map(|(name, it)| (name, self.add_accessor(it)));
            all.insert(stream, Accessors { attributes: attributes.collect(), indices });
        }
        let mut meshes = std::mem::take(&mut self.document.meshes);
        for primitive in meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            if let Some(stream) = self.stream(primitive) {
                self.redirect(primitive, &all[&stream])?;
            }
        }
        self.document.meshes = meshes;
        Ok(())
    }

    /// `None` if the primitive has plain data, even if it has a stream as well.
    fn stream(&self, primitive: &Primitive) -> Option<Draco> {
        let positions = self.document.accessors.get(primitive.attributes["POSITION"])?;
        primitive.extensions.draco.clone().filter(|_| positions.buffer_view.is_none())
    }

    fn redirect(&mut self, primitive: &mut Primitive, to: &Accessors) -> Result<()> {
        let accessors = &mut self.document.accessors;
        for (name, new) in &to.attributes {
            if let Some(old) = primitive.attributes.insert(name.clone(), *new) {
                accessors[*new].normalized = item(accessors, old, "accessor")?.normalized;
            }
        }
        primitive.indices = to.indices;
        primitive.mode = to.indices.map(|_| TRIANGLES).or(primitive.mode);
        Ok(())
    }

    fn add_accessor(&mut self, elements: Elements) -> usize {
        let view = self.keep(elements.bytes);
        let document = &mut self.document;
        document.accessors.push(Accessor {
            buffer_view: Some(document.buffer_views.len()),
            byte_offset: 0,
            component_type: elements.component_type,
            normalized: false,
            count: elements.count,
            shape: elements.shape.into(),
            sparse: None,
        });
        document.buffer_views.push(view);
        document.accessors.len() - 1
    }

    /// Makes the bytes a buffer, and gives a view of all of it.
    fn keep(&mut self, bytes: Vec<u8>) -> BufferView {
        let buffer = self.buffers.len();
        let view = BufferView { buffer, byte_length: bytes.len(), ..BufferView::default() };
        self.buffers.push(self.contents.len());
        self.contents.push(bytes.into());
        view
    }
}

fn check_size(bytes: u64) -> Result<()> {
    let most = limits::UNPACKED_BYTES;
    let error = || Error::new(format!("its meshes unpack to more than {most} bytes"));
    (bytes <= most).then_some(()).ok_or_else(error)
}

fn damaged(view: usize, cause: &str) -> Error {
    Error::new(format!("buffer view {view} cannot be unpacked: {cause}"))
        .help("the file may be damaged; export it again")
}
