//! Meshes in static buffers, one for each attribute that some program reads.

use glam::Vec4;
use glow::HasContext;
use goldraster_core::{Result, Topology};

use super::context::Gl;
use crate::{Mesh, Vertex};

/// An attribute of the twins' vertex shader.
pub(super) struct VertexInput {
    pub name: &'static str,
    /// How many floats it has.
    width: usize,
    /// Those floats, with padding.
    read: fn(&Vertex) -> [f32; 4],
}

/// In the order of their locations.
#[rustfmt::skip]
pub(super) const ATTRIBUTES: [VertexInput; 7] = [
    VertexInput { name: "in_Position", width: 3, read: |v| v.position.extend(0.0).into() },
    VertexInput { name: "in_Normal", width: 3, read: |v| v.normal.extend(0.0).into() },
    VertexInput { name: "in_Tangent", width: 4, read: |v| v.tangent.into() },
    VertexInput { name: "in_TextureCoord", width: 2, read: |v| [v.uv.x, v.uv.y, 0.0, 0.0] },
    VertexInput { name: "in_LightmapCoord", width: 2, read: |v| [v.lightmap_uv.x, v.lightmap_uv.y, 0.0, 0.0] },
    VertexInput { name: "in_Colour", width: 4, read: |v| v.color.into() },
    VertexInput { name: "in_tile", width: 4, read: |v| v.uv_bounds.into() },
];

/// Some of [`ATTRIBUTES`].
pub(super) type Attributes = [bool; ATTRIBUTES.len()];

pub struct Geometry<'a> {
    mesh: &'a Mesh,
    array: glow::VertexArray,
    uploaded: Attributes,
    /// Whether any vertex is not white.
    pub has_colors: bool,
}

impl<'a> Geometry<'a> {
    pub fn new(gl: &Gl, mesh: &'a Mesh) -> Result<Self> {
        // SAFETY: no call takes memory.
        let array = unsafe {
            let array = gl.created(gl.create_vertex_array())?;
            gl.bind_vertex_array(Some(array));
            array
        };
        if let Some(indices) = mesh.indices() {
            gl.bind_new_buffer(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices))?;
        }
        let has_colors = mesh.vertices().iter().any(|vertex| vertex.color != Vec4::ONE);
        Ok(Self { mesh, array, uploaded: Attributes::default(), has_colors })
    }

    /// Draws with the program in use, which reads `attributes`.
    pub fn draw(&mut self, gl: &Gl, attributes: Attributes) -> Result<()> {
        // SAFETY: it takes no memory.
        unsafe { gl.bind_vertex_array(Some(self.array)) };
        for (location, is_read) in attributes.into_iter().enumerate() {
            if is_read && !self.uploaded[location] {
                self.upload(gl, location)?;
            }
        }
        let mode = mode(self.mesh.topology());
        // SAFETY: the buffers hold all of the mesh, and every index of a mesh is in range.
        unsafe {
            match self.mesh.indices() {
                Some(all) => gl.draw_elements(mode, all.len() as i32, glow::UNSIGNED_INT, 0),
                None => gl.draw_arrays(mode, 0, self.mesh.vertices().len() as i32),
            }
        }
        Ok(())
    }

    fn upload(&mut self, gl: &Gl, location: usize) -> Result<()> {
        let VertexInput { width, read, .. } = ATTRIBUTES[location];
        let vertices = self.mesh.vertices();
        let mut floats = Vec::with_capacity(vertices.len() * width);
        vertices.iter().for_each(|vertex| floats.extend_from_slice(&read(vertex)[..width]));
        gl.set_attribute(location, width, &floats)?;
        self.uploaded[location] = true;
        Ok(())
    }
}

impl Gl<'_> {
    /// Gives the geometry that was made or drawn last `width` floats for each of its vertices.
    pub fn set_attribute(&self, location: usize, width: usize, floats: &[f32]) -> Result<()> {
        self.bind_new_buffer(glow::ARRAY_BUFFER, bytemuck::cast_slice(floats))?;
        // SAFETY: a buffer is bound, so the offset is no pointer.
        unsafe {
            self.vertex_attrib_pointer_f32(location as u32, width as i32, glow::FLOAT, false, 0, 0);
            self.enable_vertex_attrib_array(location as u32);
        }
        Ok(())
    }

    pub(super) fn bind_new_buffer(&self, target: u32, bytes: &[u8]) -> Result<glow::Buffer> {
        // SAFETY: the driver is given the slice's own length.
        let buffer = unsafe {
            let buffer = self.created(self.create_buffer())?;
            self.bind_buffer(target, Some(buffer));
            self.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            buffer
        };
        self.check().map(|()| buffer)
    }
}

fn mode(topology: Topology) -> u32 {
    match topology {
        Topology::Triangles => glow::TRIANGLES,
        Topology::TriangleStrip => glow::TRIANGLE_STRIP,
        Topology::TriangleFan => glow::TRIANGLE_FAN,
        Topology::Lines => glow::LINES,
        Topology::LineStrip => glow::LINE_STRIP,
        Topology::Points => glow::POINTS,
    }
}
