//! The features that only closures reach, each held against the same thing in the driver's GLSL.

use glam::{UVec2, Vec2, Vec4, vec2, vec4};
use glow::HasContext;
use goldraster_core::{
    Blend, Centroid, Compare, Filter, Format, Fragment, Image, Pass, Sampler, State, Target,
    Texture, Vec2s, Vec4s,
};

use super::context::{Context, Gl};
use super::framebuffer::{Buffers, Framebuffer};
use super::program::{GlProgram, ProgramText};
use super::texture::GlTexture;
use goldraster_judge::{Profile, Verifier};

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

type Shade<'a> = &'a (dyn Fn(&Fragment<(Vec2, Centroid<Vec2>)>) -> [Vec4s; 2] + Sync);

struct Rig {
    state: State,
    samples: u32,
    instances: usize,
    sampler: Sampler,
    /// Whether the texture is the triangle's own depth, to be compared with.
    is_shadow: bool,
}

impl Rig {
    fn new() -> Self {
        let sampler = Sampler::new().filter(Filter::Trilinear);
        Self { state: State::new(), samples: 1, instances: 1, sampler, is_shadow: false }
    }

    /// Floats, which the driver filters at full precision.
    fn image() -> Image {
        let texel = |at: u32| {
            [at % 64 / 2 % 2, at / 64 / 8 % 2, at * at % 7 / 4, 1].map(|level| level as f32)
        };
        Image::from_rgba32f(64, 64, (0..64 * 64).flat_map(texel).collect()).unwrap()
    }

    fn texture(&self) -> Texture {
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
            void main() {{ {body} }}"
        );
        GlProgram::new(gl, &ProgramText { vertex: VERTEX.into(), fragment }).unwrap().bind(gl);
        gl.draw_on(2);
        gl.set_state(&self.state, buffers.size).unwrap();
        texture.bind(gl, 0);
        // SAFETY: no call takes memory, and the shader reads no attribute.
        unsafe {
            if self.is_shadow {
                gl.tex_parameter_i32(
                    glow::TEXTURE_2D,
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

    fn shots(&self, body: &str) -> [Image; 2] {
        let context = Context::open().unwrap();
        let gl = context.enter().unwrap();
        self.theirs(&gl, body).map(|target| target.read(&gl, None))
    }

    /// The largest difference in either target.
    fn difference(&self, shots: &[Image; 2], shade: Shade) -> f32 {
        let theirs = shots.each_ref().map(|shot| shot.to_rgba32f().into_owned());
        let ours = self.ours(shade).map(|target| target.to_image().to_rgba32f().into_owned());
        assert!(ours.iter().all(|floats| floats.iter().any(|&value| value > 0.2)));
        ours.concat().iter().zip(theirs.concat()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }

    #[track_caller]
    fn agrees(&self, within: f32, body: &str, shade: Shade) {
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

fn shown(uv: Vec2s) -> Vec4s {
    uv.extend(0.0).extend(0.5)
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn instances_blend_in_order_into_two_targets() {
    let rig = Rig { instances: 3, state: State::new().blend(Blend::NORMAL), ..Rig::new() };
    rig.agrees(1e-5, "first = vec4(uv, 0, 0.5); second = 1.0 - first;", &|f| {
        [shown(f.0), 1.0 - shown(f.0)]
    });
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_closures_depth_decides_what_is_seen() {
    let rig = Rig { instances: 3, state: State::new().sets_depth(true), ..Rig::new() };
    rig.agrees(1e-5, "first = second = vec4(uv, 0, 0.5); gl_FragDepth = abs(uv.y - 0.41);", &|f| {
        f.set_depth((f.0.y - 0.41).abs());
        [shown(f.0); 2]
    });
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn centroids_are_the_first_covered_sample() {
    let body = "first = vec4(inner, 0, 0.5); second = vec4(uv, 0, 0.5);";
    Rig { samples: 4, ..Rig::new() }.agrees(1e-5, body, &|f| [shown(f.1), shown(f.0)]);
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn levels_bias_gradients_and_fetch_read_the_same_texels() {
    let rig = Rig::new();
    let map = Rig::new().texture();
    let body = "first = textureLod(map, uv, 1.25); second = texelFetch(map, ivec2(gl_FragCoord.xy) / 2, 2);";
    rig.agrees(1e-3, body, &|f| {
        let at = f.position() / 2.0;
        [map.sample_level(f.0, 1.25), map.fetch(at.x.as_ints(), at.y.as_ints(), 2)]
    });
    // The driver's logarithm is exact only at powers of two.
    let body = "first = texture(map, uv, 1.0); second = textureGrad(map, uv, vec2(0.125, 0), vec2(0, 0.01));";
    rig.agrees(1e-3, body, &|f| {
        [
            map.sample_bias(f.0, 1.0),
            map.sample_gradients(f.0, vec2(0.125, 0.0).into(), vec2(0.0, 0.01).into()),
        ]
    });
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_shadow_map_is_compared_and_then_filtered() {
    let rig = Rig { is_shadow: true, sampler: Sampler::new().border(Vec4::ONE), ..Rig::new() };
    let map = rig.texture();
    let body = "first = vec4(texture(map, vec3(uv * 1.3 - 0.2, 0.6))); second = vec4(texture(map, vec3(uv.yx * 0.7, 0.3)));";
    rig.agrees(1e-3, body, &|f| {
        let reads = [(f.0 * 1.3 - 0.2, 0.6), (Vec2s::new(f.0.y, f.0.x) * 0.7, 0.3)];
        reads.map(|(uv, depth)| map.compare(uv, Compare::LessEqual, depth).into())
    });
}

/// Every driver has a formula of its own, so this asks only that both keep the stripes that lie
/// along the footprint, which the trilinear filter turns to grey.
#[test]
#[ignore = "needs an OpenGL driver"]
fn anisotropy_keeps_what_the_driver_keeps() {
    let rig = Rig { sampler: Rig::new().sampler.anisotropy(16), ..Rig::new() };
    let body = "first = second = texture(map, uv * vec2(0.125, 2.0)).rrra;";
    let [sharp, blurred] = [rig.texture(), Rig::new().texture()].map(|map| {
        rig.difference(&rig.shots(body), &|f| {
            [Vec4s::from(map.sample_red(f.0 * vec2(0.125, 2.0))).xyz().extend(1.0); 2]
        })
    });
    assert!(sharp < 0.2 && blurred > 0.45, "{sharp} and {blurred}");
}
