//! Compiles GLSL, and sets its uniforms.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use glow::HasContext;
use goldraster_core::Result;
use goldraster_shader::{Scalar, Type};

use super::context::Gl;
use super::geometry::{ATTRIBUTES, Attributes, VertexInput};

pub type Location = glow::UniformLocation;

/// The text of both stages.
#[derive(PartialEq, Eq, Hash)]
pub struct ProgramText {
    pub vertex: String,
    pub fragment: String,
}

/// A uniform's value.
#[derive(Clone, Copy)]
pub enum UniformValue {
    Unit(u32),
    Float(f32),
    Vec2(Vec2),
    Vec3(Vec3),
    Vec4(Vec4),
    Mat3(Mat3),
    Mat4(Mat4),
}

#[derive(Clone, Copy)]
pub struct GlProgram {
    name: glow::Program,
    /// Those that it reads.
    pub attributes: Attributes,
}

impl GlProgram {
    pub fn new(gl: &Gl, source: &ProgramText) -> Result<Self> {
        let stages =
            [(glow::VERTEX_SHADER, &source.vertex), (glow::FRAGMENT_SHADER, &source.fragment)];
        // SAFETY: glow passes every string with its length or a terminator.
        unsafe {
            let name = gl.created(gl.create_program())?;
            for (stage, text) in stages {
                gl.attach_shader(name, compile(gl, stage, text)?);
            }
            for (location, input) in (0..).zip(ATTRIBUTES) {
                gl.bind_attrib_location(name, location, input.name);
            }
            gl.link_program(name);
            if !gl.get_program_link_status(name) {
                return Err(gl.cannot(format!("link a shader:\n{}", gl.get_program_info_log(name))));
            }
            let is_read = |input: VertexInput| gl.get_attrib_location(name, input.name).is_some();
            Ok(Self { name, attributes: ATTRIBUTES.map(is_read) })
        }
    }

    /// `None` if the program has no use for that uniform.
    pub fn location(self, gl: &Gl, uniform: &str) -> Option<Location> {
        // SAFETY: glow terminates the string.
        unsafe { gl.get_uniform_location(self.name, uniform) }
    }

    pub fn bind(self, gl: &Gl) {
        // SAFETY: it takes no memory.
        unsafe { gl.use_program(Some(self.name)) };
    }
}

fn compile(gl: &Gl, stage: u32, text: &str) -> Result<glow::Shader> {
    // SAFETY: glow passes the text with its length.
    unsafe {
        let shader = gl.created(gl.create_shader(stage))?;
        gl.shader_source(shader, text);
        gl.compile_shader(shader);
        if gl.get_shader_compile_status(shader) {
            return Ok(shader);
        }
        Err(gl.cannot(format!("compile a shader:\n{}", gl.get_shader_info_log(shader))))
    }
}

impl Gl<'_> {
    /// Sets a uniform of the program in use.
    pub fn set_uniform(&self, location: &Location, value: UniformValue) {
        let at = Some(location);
        // SAFETY: each matrix is passed whole.
        unsafe {
            match value {
                UniformValue::Unit(unit) => self.uniform_1_i32(at, unit as i32),
                UniformValue::Float(x) => self.uniform_1_f32(at, x),
                UniformValue::Vec2(v) => self.uniform_2_f32(at, v.x, v.y),
                UniformValue::Vec3(v) => self.uniform_3_f32(at, v.x, v.y, v.z),
                UniformValue::Vec4(v) => self.uniform_4_f32(at, v.x, v.y, v.z, v.w),
                UniformValue::Mat3(m) => {
                    self.uniform_matrix_3_f32_slice(at, false, &m.to_cols_array())
                }
                UniformValue::Mat4(m) => {
                    self.uniform_matrix_4_f32_slice(at, false, &m.to_cols_array())
                }
            }
        }
    }

    /// Sets a uniform, or an array of them, from the bits of its numbers.
    pub fn set_uniform_array(&self, location: &Location, element: &Type, words: &[u32]) {
        let at = Some(location);
        let floats = bytemuck::cast_slice(words);
        let ints = bytemuck::cast_slice(words);
        // SAFETY: glow counts the elements from the slice's length.
        unsafe {
            match element {
                Type::Vector(Scalar::Float, 1) => self.uniform_1_f32_slice(at, floats),
                Type::Vector(Scalar::Float, 2) => self.uniform_2_f32_slice(at, floats),
                Type::Vector(Scalar::Float, 3) => self.uniform_3_f32_slice(at, floats),
                Type::Vector(Scalar::Float, _) => self.uniform_4_f32_slice(at, floats),
                Type::Matrix(2) => self.uniform_matrix_2_f32_slice(at, false, floats),
                Type::Matrix(3) => self.uniform_matrix_3_f32_slice(at, false, floats),
                Type::Matrix(_) => self.uniform_matrix_4_f32_slice(at, false, floats),
                Type::Vector(_, 2) => self.uniform_2_i32_slice(at, ints),
                Type::Vector(_, 3) => self.uniform_3_i32_slice(at, ints),
                Type::Vector(_, 4) => self.uniform_4_i32_slice(at, ints),
                _ => self.uniform_1_i32_slice(at, ints),
            }
        }
    }

    /// Fills the uniform block of every program that has one.
    pub fn set_uniform_block(&self, floats: &[f32]) -> Result<()> {
        let buffer = self.bind_new_buffer(glow::UNIFORM_BUFFER, bytemuck::cast_slice(floats))?;
        // SAFETY: it takes no memory.
        unsafe { self.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(buffer)) };
        Ok(())
    }
}
