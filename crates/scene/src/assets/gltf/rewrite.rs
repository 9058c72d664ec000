//! Carries a glTF file over into a GLB that needs no other file, with all that it says, read or not.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::{DVec4, Vec3};
use goldraster_base::files::{decode_image, encode_png, read_bytes};
use goldraster_base::{Image, Result};
use serde_json::{Value, json};

use super::file::{File, follow, item};
use super::schema::Accessor;
use super::write::{ARRAY_BUFFER, Glb, visit};
use crate::assets::model::Encoded;

/// Meshes are written plain.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/// A key that, while the file is written, says which mesh and primitive a Draco primitive is.
pub(super) const PACKED: &str = "packed";

/// How each kind of image starts.
const MEDIA_TYPES: [(&[u8], &str); 4] = [
    (b"\xff\xd8", "image/jpeg"),
    (b"RIFF", "image/webp"),
    (b"\xabKTX", "image/ktx2"),
    (b"\x89PNG", "image/png"),
];

/// A new vertex: three old ones, and its barycentrics among them.
pub(super) type Blend = ([u32; 3], Vec3);

pub(super) struct Rewriter<'a> {
    pub file: &'a File<'a>,
    pub glb: Glb,
    /// Accessors that nothing uses any more. New ones take their numbers, so that no other's changes.
    free: BTreeSet<usize>,
}

/// A number that refers to something.
pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_f64().map(|number| number as usize)
}

pub(super) fn entries(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl<'a> Rewriter<'a> {
    /// `document` is the JSON of `file`, which was read from `path`.
    pub fn new(
        file: &'a File<'a>,
        mut document: Value,
        path: &Path,
        mut free: BTreeSet<usize>,
    ) -> Result<Self> {
        mark_packed(&mut document, &mut free);
        let count = entries(&document["accessors"]).count();
        free.retain(|&number| number < count);
        for &number in &free {
            document["accessors"][number] =
                json!({ "componentType": 5126, "count": 1, "type": "SCALAR" });
        }
        visit(&mut document, &mut |key, value| match (key, value) {
            ("extensions", Value::Object(all)) => {
                all.retain(|name, _| !COMPRESSIONS.contains(&&**name))
            }
            ("extensionsUsed" | "extensionsRequired", Value::Array(names)) => {
                names.retain(|name| !COMPRESSIONS.iter().any(|it| name == it));
            }
            _ => {}
        });
        let views = document["bufferViews"].take();
        let mut rewriter = Self { file, glb: Glb::new(), free };
        rewriter.carry_views(&mut document, &views)?;
        rewriter.embed_images(&mut document, path)?;
        document["bufferViews"] = rewriter.glb.document["bufferViews"].take();
        rewriter.glb.document = document;
        Ok(rewriter)
    }

    /// Those that anything still refers to.
    fn carry_views(&mut self, document: &mut Value, views: &Value) -> Result<()> {
        let mut numbers = BTreeMap::new();
        let mut each = |see: &mut dyn FnMut(usize, &mut Value)| {
            visit(document, &mut |key, value| {
                index(value)
                    .filter(|_| key == "bufferView")
                    .into_iter()
                    .for_each(|it| see(it, value));
            });
        };
        each(&mut |old, _| _ = numbers.insert(old, 0));
        for (&old, new) in &mut numbers {
            *new = self.glb.view(self.file.view(old)?, views[old].clone());
        }
        each(&mut |old, value| *value = numbers[&old].into());
        Ok(())
    }

    /// One that is missing was drawn as white, and becomes so.
    fn embed_images(&mut self, document: &mut Value, path: &Path) -> Result<()> {
        let images = document["images"].as_array_mut().into_iter().flatten();
        for image in images.filter_map(Value::as_object_mut) {
            let Some(Value::String(uri)) = image.remove("uri") else { continue };
            let bytes = match follow(&uri, path)? {
                Encoded::Bytes(bytes) => bytes.into_owned(),
                Encoded::File(file) => read_bytes(file).unwrap_or_default(),
            };
            let known = MEDIA_TYPES.iter().find(|(start, _)| bytes.starts_with(start));
            let (bytes, kind) = match known {
                Some(&(_, kind)) => (bytes, kind),
                None => {
                    let white = || Image::from_rgba8(1, 1, vec![u8::MAX; 4]);
                    let picture = decode_image(&bytes).or_else(|_| white())?;
                    (encode_png(&picture, &[])?, "image/png")
                }
            };
            image.insert("bufferView".into(), self.glb.view(&bytes, json!({})).into());
            image.insert("mimeType".into(), kind.into());
        }
        Ok(())
    }

    /// The bytes of the file, in which the primitives that are still [`PACKED`] get plain data.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        let mut meshes = self.glb.document["meshes"].take();
        let all = meshes.as_array_mut().into_iter().flatten();
        for primitive in all.filter_map(|mesh| mesh["primitives"].as_array_mut()).flatten() {
            let Some(place) = primitive.as_object_mut().and_then(|it| it.remove(PACKED)) else {
                continue;
            };
            let [mesh, number] = [0, 1].map(|at| index(&place[at]).unwrap_or_default());
            let mesh = item(&self.file.document.meshes, mesh, "mesh")?;
            let read = item(&mesh.primitives, number, "primitive")?;
            let count = self.file.stored_count(read.attributes["POSITION"])?;
            let vertices: Vec<_> = (0..count as u32).map(|at| ([at; 3], Vec3::X)).collect();
            for (name, &accessor) in &read.attributes {
                let accessor = self.attribute(name, accessor, &vertices)?;
                primitive["attributes"][name] = self.add_accessor(accessor).into();
            }
            let accessor = self.glb.indices(&self.file.corners(read, count, 0)?);
            primitive["indices"] = self.add_accessor(accessor).into();
            primitive["mode"] = read.mode.unwrap_or(4).into();
        }
        self.glb.document["meshes"] = meshes;
        Ok(self.glb.into_bytes())
    }

    pub fn add_accessor(&mut self, accessor: Value) -> usize {
        let Some(number) = self.free.pop_first() else {
            return self.glb.add("accessors", accessor);
        };
        self.glb.document["accessors"][number] = accessor;
        number
    }

    /// Adds the data of an attribute at new vertices, stored as it was, and gives its accessor.
    pub fn attribute(&mut self, name: &str, accessor: usize, vertices: &[Blend]) -> Result<Value> {
        let old = self.values(accessor)?;
        let Accessor { component_type, normalized, shape, .. } =
            item(&self.file.document.accessors, accessor, "accessor")?;
        let width =
            ["VEC2", "VEC3", "VEC4"].iter().position(|it| shape == it).map_or(1, |it| it + 2);
        let (size, full) = match component_type {
            5120 => (1, Some(127.0)),
            5121 => (1, Some(255.0)),
            5122 => (2, Some(32767.0)),
            5123 => (2, Some(65535.0)),
            5125 => (4, Some(1.0)),
            _ => (4, None),
        };
        let scale = full.filter(|_| *normalized).unwrap_or(1.0);
        let stride = (size * width).next_multiple_of(4);
        let mut bytes = Vec::with_capacity(vertices.len() * stride);
        let [mut min, mut max] = [DVec4::INFINITY, DVec4::NEG_INFINITY];
        for vertex in vertices {
            let value = blended(name, &old, vertex) * scale;
            let value = if full.is_some() { value.round() } else { value.as_vec4().as_dvec4() };
            [min, max] = [min.min(value), max.max(value)];
            for number in value.to_array().into_iter().take(width) {
                let word =
                    if full.is_some() { number as i64 as u32 } else { (number as f32).to_bits() };
                bytes.extend(&word.to_le_bytes()[..size]);
            }
            bytes.resize(bytes.len().next_multiple_of(stride), 0);
        }
        let view = self.glb.view(&bytes, json!({ "target": ARRAY_BUFFER, "byteStride": stride }));
        let mut written = json!({
            "bufferView": view,
            "componentType": component_type,
            "normalized": *normalized && full.is_some(),
            "count": vertices.len(),
            "type": shape,
        });
        if name.ends_with("POSITION") {
            written["min"] = json!(min.to_array()[..width]);
            written["max"] = json!(max.to_array()[..width]);
        }
        Ok(written)
    }

    fn values(&self, accessor: usize) -> Result<Vec<DVec4>> {
        let mut values = vec![DVec4::ZERO; self.file.stored_count(accessor)?];
        self.file.read_into(accessor, 1, &mut values, |place, value| *place = value)?;
        Ok(values)
    }
}

/// Their accessors have no data of their own, and so are `free`.
fn mark_packed(document: &mut Value, free: &mut BTreeSet<usize>) {
    for (number, mesh) in document["meshes"].as_array_mut().into_iter().flatten().enumerate() {
        let primitives = mesh["primitives"].as_array_mut().into_iter().flatten();
        for (at, primitive) in
            primitives.filter(|it| !it["attributes"]["POSITION"].is_null()).enumerate()
        {
            let Some(packed) = primitive.get("extensions").and_then(|it| it.get(COMPRESSIONS[0]))
            else {
                continue;
            };
            let names = packed["attributes"].as_object().into_iter().flat_map(|all| all.keys());
            let accessors =
                names.map(|name| &primitive["attributes"][name]).chain(primitive.get("indices"));
            free.extend(accessors.filter_map(index));
            primitive[PACKED] = json!([number, at]);
        }
    }
}

/// What cannot be mixed is that of the nearest corner.
fn blended(name: &str, old: &[DVec4], &(corners, barycentrics): &Blend) -> DVec4 {
    let corners = corners.map(|at| old.get(at as usize).copied().unwrap_or_default());
    let nearest = corners[barycentrics.max_position()];
    if barycentrics.max_element() == 1.0
        || name.starts_with("JOINTS")
        || name.starts_with("WEIGHTS")
    {
        return nearest;
    }
    let mixed: DVec4 = (0..3).map(|at| corners[at] * f64::from(barycentrics[at])).sum();
    match name {
        "NORMAL" | "TANGENT" => mixed.truncate().normalize_or(nearest.truncate()).extend(nearest.w),
        _ => mixed,
    }
}
