//! Unpacking a primitive that Draco compressed.

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use goldraster_base::{Error, Result, limits};

use super::schema::compression::Draco;

const UNSIGNED_INT: u32 = 5125;
const SHAPES: [&str; 4] = ["SCALAR", "VEC2", "VEC3", "VEC4"];

/// The elements of an accessor, one after another.
pub(super) struct Elements {
    pub bytes: Vec<u8>,
    pub count: usize,
    pub component_type: u32,
    pub shape: &'static str,
}

pub(super) struct Unpacked {
    pub attributes: Vec<(String, Elements)>,
    /// Those of triangles. A cloud of points has none.
    pub indices: Option<Elements>,
}

impl Unpacked {
    pub fn bytes(&self) -> u64 {
        let all = self.attributes.iter().map(|(_, elements)| elements).chain(&self.indices);
        all.map(|elements| elements.bytes.len() as u64).sum()
    }
}

/// An attribute that no accessor could hold is left out.
pub(super) fn unpack(keys: &Draco, packed: &[u8]) -> Result<Unpacked> {
    let most = DecodeLimits::default()
        .with_max_points(limits::VERTICES as u64)
        .with_max_faces(limits::INDICES as u64 / 3)
        .with_max_decoded_bytes(limits::UNPACKED_BYTES);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(packed).with_limits(most), &mut mesh)
        .map_err(|fault| Error::new(fault.message()))?;
    let count = mesh.num_points();
    let mut attributes = Vec::new();
    let mut bytes = 0;
    for (name, &id) in &keys.attributes {
        let missing = || Error::new(format!("its stream has no attribute {id}, for {name}"));
        let attribute = mesh.attribute_by_unique_id(id).ok_or_else(missing)?;
        bytes += count as u64 * attribute.byte_stride().unsigned_abs();
        if bytes > limits::UNPACKED_BYTES {
            return Err(Error::new("its attributes are too large"));
        }
        attributes.extend(elements(attribute, count).map(|elements| (name.clone(), elements)));
    }
    let corners = mesh.faces().iter().flatten();
    let indices = (mesh.num_faces() > 0).then(|| Elements {
        bytes: corners.flat_map(|corner| corner.0.to_le_bytes()).collect(),
        count: 3 * mesh.num_faces(),
        component_type: UNSIGNED_INT,
        shape: SHAPES[0],
    });
    Ok(Unpacked { attributes, indices })
}

/// A stream keeps each different value once, and an accessor has one for each point.
fn elements(attribute: &PointAttribute, count: usize) -> Option<Elements> {
    let component_type = match attribute.data_type() {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Int32 | DataType::Uint32 => UNSIGNED_INT,
        DataType::Float32 => 5126,
        _ => return None,
    };
    let components = usize::from(attribute.num_components());
    let shape = SHAPES.get(components.checked_sub(1)?)?;
    let size = components * attribute.data_type().byte_length();
    let stride = usize::try_from(attribute.byte_stride()).ok()?;
    let values = attribute.buffer().data();
    let mut bytes = Vec::with_capacity(count * size);
    for point in 0..count as u32 {
        let value = attribute.mapped_index(PointIndex(point)).0 as usize;
        bytes.extend_from_slice(values.get(value.checked_mul(stride)?..)?.get(..size)?);
    }
    Some(Elements { bytes, count, component_type, shape })
}
