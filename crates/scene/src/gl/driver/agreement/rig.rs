//! One triangle, drawn by a closure and by the driver.

use glam::{UVec2, Vec2, Vec4, vec2, vec4};
use glow::HasContext;
use goldraster_core::{
    Centroid, Filter, Format, Fragment, Image, Pass, Sampler, State, Target, Texture, Vec4s,
};
use goldraster_judge::{Profile, Verifier};

use crate::gl::driver::context::{Context, Gl};
use crate::gl::driver::framebuffer::{Buffers, Framebuffer};
use crate::gl::driver::program::{GlProgram, ProgramText};
use crate::gl::driver::texture::GlTexture;
use crate::gl::tiles::{FILTER, INSET};

const SIDE: u32 = 32;

/// A triangle whose corners lie on whole pixels, moved a little for each instance. It stays on the
/// target, since the driver would clip it and snap it again.
const VERTEX: &str = "#version 330 core
    out vec2 uv;
    centroid out vec2 inner;
    void main() {
        inner = uv = vec2[](vec2(1, 2), vec2(27, 5), vec2(7, 26))[gl_VertexID] / 32.0;
        gl_Position = vec4((uv + gl_InstanceID / 16.0) * 2.0 - 1.0, uv.x, 1.0);
    }";
const CORNERS: [Vec2; 3] = [vec2(1.0, 2.0), vec2(27.0, 5.0), vec2(7.0, 26.0)];

pub type Shade<'a> = &'a (dyn Fn(&Fragment<(Vec2, Centroid<Vec2>)>) -> [Vec4s; 2] + Sync);

pub struct Rig {
    pub state: State,
    pub samples: u32,
    pub instances: usize,
    pub sampler: Sampler,
    /// Whether the texture is the triangle's own depth, to be compared with.
    pub is_shadow: bool,
    /// Whether the driver has the texture as a tile sheet.
    pub is_sheet: bool,
}

impl Rig {
    pub fn new() -> Self {
        let sampler = Sampler::new().filter(Filter::Trilinear);
        Self {
            state: State::new(),
            samples: 1,
            instances: 1,
            sampler,
            is_shadow: false,
            is_sheet: false,
        }
    }

    /// Floats, which the driver filters at full precision.
    fn image() -> Image {
        let texel = |at: u32| {
            [at % 64 / 2 % 2, at / 64 / 8 % 2, at * at % 7 / 4, 1].map(|level| level as f32)
        };
        Image::from_rgba32f(64, 64, (0..64 * 64).flat_map(texel).collect()).unwrap()
    }

    pub fn texture(&self) -> Texture {
        match self.is_shadow {
            true => Self::new().ours(&|_| [Vec4s::from(0.0); 2])[0].to_depth_texture(self.sampler),
            false => Texture::new(Self::image(), self.sampler),
        }
    }

    fn ours(&self, shade: Shade) -> [Target; 2] {
        let instances: Vec<_> = (0..self.instances).collect();
        let mut pass = Pass::new();
        let vertex = |&corner: &Vec2, &instance: &usize| {
            let uv = corner / 32.0;
            let at = (uv + instance as f32 / 16.0) * 2.0 - 1.0;
            (vec4(at.x, -at.y, uv.x, 1.0), (uv, Centroid(uv)))
        };
        pass.draw_instanced(&CORNERS, &instances, self.state, vertex, shade);
        let mut targets = [(); 2]
            .map(|()| Target::with_format(SIDE, SIDE, Format::Rgba32f, self.samples).unwrap());
        pass.render_all(&mut targets.each_mut()).unwrap();
        targets
    }

    fn theirs(&self, gl: &Gl, body: &str) -> [Framebuffer; 2] {
        let buffers = Buffers {
            size: UVec2::splat(SIDE),
            format: Format::Rgba32f,
            samples: self.samples,
            sampler: Sampler::new(),
            depth_sampler: Some(self.sampler.filter(Filter::Linear)),
            has_stencil: false,
        };
        let texture = match self.is_shadow {
            true => Self { is_shadow: false, ..*self }.theirs(gl, "")[0].depth.unwrap(),
            false => GlTexture::upload(gl, &[Self::image()], self.sampler).unwrap(),
        };
        let targets = [(); 2].map(|()| Framebuffer::new(gl, buffers).unwrap());
        targets.iter().for_each(|target| target.clear(gl, Vec4::ZERO, Some(1.0)));
        targets[0].begin(gl, &targets[1..]);
        let kind = if self.is_shadow { "sampler2DShadow" } else { "sampler2D" };
        let fragment = format!(
            "#version 330 core\nin vec2 uv; centroid in vec2 inner; uniform {kind} map;
            layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
            {INSET}{FILTER}void main() {{ {body} }}"
        );
        GlProgram::new(gl, &ProgramText { vertex: VERTEX.into(), fragment }).unwrap().bind(gl);
        gl.draw_on(2);
        gl.set_state(&self.state, buffers.size).unwrap();
        let texture = if self.is_sheet { texture.for_own_filtering() } else { texture };
        texture.bind(gl, 0);
        // SAFETY: no call takes memory, and the shader reads no attribute.
        unsafe {
            if self.is_shadow {
                gl.sampler_parameter_i32(
                    texture.sampler_object,
                    glow::TEXTURE_COMPARE_MODE,
                    glow::COMPARE_REF_TO_TEXTURE as i32,
                );
            }
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            gl.draw_arrays_instanced(glow::TRIANGLES, 0, 3, self.instances as i32);
        }
        targets.iter().for_each(|target| target.finish(gl));
        gl.check().unwrap();
        targets
    }

    pub fn shots(&self, body: &str) -> [Image; 2] {
        let context = Context::open().unwrap();
        let gl = context.enter().unwrap();
        self.theirs(&gl, body).map(|target| target.read(&gl, None))
    }

    /// The largest difference in either target.
    pub fn difference(&self, shots: &[Image; 2], shade: Shade) -> f32 {
        let theirs = shots.each_ref().map(|shot| shot.to_rgba32f().into_owned());
        let ours = self.ours(shade).map(|target| target.to_image().to_rgba32f().into_owned());
        assert!(ours.iter().all(|floats| floats.iter().any(|&value| value > 0.2)));
        ours.concat().iter().zip(theirs.concat()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }

    #[track_caller]
    pub fn agrees(&self, within: f32, body: &str, shade: Shade) {
        let shots = self.shots(body);
        let difference = self.difference(&shots, shade);
        assert!(difference <= within, "{difference}");
        for (target, shot) in shots.iter().enumerate() {
            let verifier = Verifier::new().profile(Profile::D3d11);
            let found = verifier.verify(shot, || Ok(self.ours(shade)[target].to_image())).unwrap();
            assert!(found.conforms, "{found}");
        }
    }
}
