//! Look-ups, fetches, queries and storage images.

use std::ops::Range;
use std::sync::Mutex;

use goldraster_core::glam::{UVec3, Vec4, uvec3};
use goldraster_core::lanes::ones;
use goldraster_core::{
    Compare, Device, Dimension, Filter, Format, Ints, Sampler, TextureDescriptor, TextureStorage,
    TextureView, Vec4s, Wrap,
};
use goldraster_shader::spirv::{Binding, Texels};

use crate::assembler::Kernel;
use crate::{DEVICES, Run, floats, link, wgsl};

/// 4 texels wide, with all its levels. A texel's digits are its level, layer or slice, y and x.
pub fn numbered(dimension: Dimension, layers: u32) -> TextureView {
    let height = if dimension == Dimension::D1 { 1 } else { 4 };
    let mut flat = TextureDescriptor::new(Format::R32f, 4, height);
    flat.dimension = dimension;
    flat.layers = if dimension == Dimension::D3 { 1 } else { layers };
    let descriptor = match dimension {
        Dimension::D3 => flat.depth(layers).all_levels(),
        _ => flat.all_levels(),
    };
    let mut storage = TextureStorage::new(descriptor).unwrap();
    for level in 0..descriptor.levels {
        let size = descriptor.level_size(level);
        for layer in 0..descriptor.level_layers(level) {
            let texel = |at| (1000 * level + 100 * layer + 10 * (at / size.x) + at % size.x) as f32;
            let texels: Vec<_> = (0..size.x * size.y).map(texel).collect();
            storage.write(level, layer, bytemuck::cast_slice(&texels)).unwrap();
        }
    }
    (&storage).into()
}

pub fn sampler() -> Sampler {
    let mut sampler = Sampler::new().filter(Filter::Trilinear).wrap(Wrap::Clamp);
    sampler.comparison = Compare::Less;
    sampler
}

/// Four floats, from an expression of the texture `t` and the sampler `s`.
fn read(ty: &str, view: &TextureView, expression: &str) -> Vec<f32> {
    let kind = if expression.contains("Compare") { "sampler_comparison" } else { "sampler" };
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> out: vec4f;
        @group(0) @binding(1) var t: {ty}; @group(0) @binding(2) var s: {kind};
        @compute @workgroup_size(1) fn main() {{ out = vec4f({expression}); }}"
    );
    let others = [Binding::Texture(view), Binding::Sampler(&sampler())];
    let run = Run { buffers: &[vec![0; 4]], others: &others, counts: [1; 3], ..Run::default() };
    floats(&run.everywhere(&link(&wgsl(&text)).unwrap())[0])
}

#[test]
fn each_kind_of_read_finds_its_texel() {
    let line = ("texture_1d<f32>", &numbered(Dimension::D1, 1));
    let layers = numbered(Dimension::D2, 3);
    let array = ("texture_2d_array<f32>", &layers);
    let depths = ("texture_depth_2d_array", &layers);
    let volume = ("texture_3d<f32>", &numbered(Dimension::D3, 2));
    let cubes = ("texture_cube_array<f32>", &numbered(Dimension::Cube, 12));
    for ((ty, view), expression, expected) in [
        (line, "textureLoad(t, 3, 0)", [3.0, 0.0, 0.0, 1.0]),
        (array, "textureLoad(t, vec2(1, 0), 2, 1).x", [1201.0; 4]),
        (array, "textureLoad(t, vec2(2, 0), 2, 1)", [0.0, 0.0, 0.0, 1.0]),
        (volume, "textureLoad(t, vec3(1, 2, 1), 0).x", [121.0; 4]),
        (array, "textureSampleLevel(t, s, vec2(0.5, 0.375), 1, 0).x", [111.5; 4]),
        (array, "textureSampleLevel(t, s, vec2(0.125), 0, 0, vec2(2, 1)).x", [12.0; 4]),
        (array, "textureSampleGrad(t, s, vec2(0.25), 2, vec2(0.5, 0), vec2(0)).x", [1200.0; 4]),
        (volume, "textureSampleLevel(t, s, vec3(0.125, 0.375, 0.5), 0).x", [60.0; 4]),
        (cubes, "textureSampleLevel(t, s, vec3(0, -1, 0), 1, 2).x", [2900.0; 4]),
        (array, "textureGather(0, t, s, vec2(0.5), 1)", [121.0, 122.0, 112.0, 111.0]),
        (depths, "textureGatherCompare(t, s, vec2(0.25), 0, 0.5)", [1.0, 1.0, 1.0, 0.0]),
        (depths, "textureSampleCompareLevel(t, s, vec2(0.25), 0, 0.5)", [0.75; 4]),
        (
            array,
            "vec4(textureDimensions(t, 1), textureNumLayers(t), textureNumLevels(t))",
            [2.0, 2.0, 3.0, 3.0],
        ),
        (volume, "textureDimensions(t).xyzz", [4.0, 4.0, 2.0, 2.0]),
        (cubes, "vec4(textureDimensions(t), vec2(textureNumLayers(t)))", [4.0, 4.0, 2.0, 2.0]),
    ] {
        assert_eq!(read(ty, view, expression), expected, "{expression}");
    }
}

#[test]
fn projections_and_offsets_that_differ_between_lanes() {
    let view = numbered(Dimension::D2, 1);
    for (instruction, expected) in [
        ("ImageSampleProjExplicitLod %vec4 %both %projected 2 #0.0", [5.5, 5.5, 5.5]),
        ("ImageGather %vec4 %both %at #0 16 %offset", [10.0, 21.0, 32.0]),
        ("ImageGather %vec4 %both %at #0 32 %offsets", [21.0; 3]),
    ] {
        let body = format!(
            "%i = Load %image %t; %j = Load %sampler %s; %both = SampledImage %sampled %i %j
            %offset = CompositeConstruct %uvec2 %id %id; %texel = {instruction}
            %x = CompositeExtract %float %texel 0; %bits = Bitcast %uint %x
            %to = AccessChain %word %out #0 %id; Store %to %bits; Return"
        );
        let kernel = Kernel {
            decorations: "Decorate %t Binding 2; Decorate %s Binding 3",
            globals: "%vec2 = TypeVector %float 2; %vec3 = TypeVector %float 3; %vec4 = TypeVector %float 4
                %uvec2 = TypeVector %uint 2; %four = TypeArray %uvec2 #4; %one = ConstantComposite %uvec2 #1 #2
                %offsets = ConstantComposite %four %one %one %one %one
                %at = ConstantComposite %vec2 #0.25 #0.25; %projected = ConstantComposite %vec3 #1.0 #1.0 #4.0
                %image = TypeImage %float Dim2D 0 0 0 1 0; %sampler = TypeSampler; %sampled = TypeSampledImage %image
                %to_image = TypePointer UniformConstant %image; %t = Variable %to_image UniformConstant
                %to_sampler = TypePointer UniformConstant %sampler; %s = Variable %to_sampler UniformConstant",
            body: &body,
            ..Kernel::default()
        };
        let others = [Binding::Texture(&view), Binding::Sampler(&sampler())];
        let run = Run {
            buffers: &[vec![], vec![0; 3]],
            others: &others,
            counts: [1; 3],
            ..Run::default()
        };
        assert_eq!(
            floats(&run.everywhere(&link(&kernel.words()).unwrap())[1]),
            expected,
            "{instruction}"
        );
    }
}

/// 10×10 texels of one integer.
struct Grid(Mutex<[u32; 100]>);

impl Texels for Grid {
    fn size(&self) -> UVec3 {
        uvec3(10, 10, 1)
    }

    fn format(&self) -> Format {
        Format::R32Uint
    }

    fn addresses(&self) -> Range<usize> {
        let first = std::ptr::from_ref(self).addr();
        first..first + size_of::<Self>()
    }

    fn read(&self, _: &Device, [x, y, _]: &[Ints; 3], lanes: u64, texels: &mut Vec4s) {
        *texels = Vec4::NAN.into();
        for lane in ones(lanes) {
            let word = self.0.lock().unwrap()[(10 * y.lane(lane) + x.lane(lane)) as usize];
            texels.x.set_lane(lane, f32::from_bits(word));
        }
    }

    fn write(&self, _: &Device, [x, y, _]: &[Ints; 3], lanes: u64, texels: &Vec4s) {
        for lane in ones(lanes) {
            self.0.lock().unwrap()[(10 * y.lane(lane) + x.lane(lane)) as usize] =
                texels.x.lane(lane).to_bits();
        }
    }
}

#[test]
fn storage_images_are_written_in_order_and_only_inside() {
    type Case = (&'static str, &'static str, fn(u32, u32) -> u32);
    let cases: [Case; 4] = [
        // Outside, red is 0 and the alpha that the format lacks is 1.
        (
            "read_write",
            "let far = textureLoad(t, at + 10); textureStore(t, at, vec4(far.x + 7 * far.w));",
            |_, _| 7,
        ),
        ("write", "textureStore(t, at, vec4(id.x));", |x, y| 64_000 - 400 + 20 * y + x),
        ("atomic", "textureAtomicAdd(t, at, textureDimensions(t).y);", |_, _| 1601),
        (
            "read_write",
            "textureStore(t, at, textureLoad(t, at) + textureLoad(t, at + 10) + 2);",
            |_, _| 321,
        ),
    ];
    for (access, body, expected) in cases {
        let text = format!(
            "@group(0) @binding(0) var t: texture_storage_2d<r32uint, {access}>;
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                let at = vec2(id.x, id.x / 20) % 20; {body}
            }}"
        );
        let program = link(&wgsl(&text)).unwrap();
        for device in DEVICES.iter() {
            let grid = Grid(Mutex::new([1; 100]));
            Run { others: &[Binding::Texels(&grid)], counts: [1000, 1, 1], ..Run::default() }
                .on(&program, device)
                .unwrap();
            assert_eq!(
                grid.0.into_inner().unwrap(),
                std::array::from_fn(|at| expected(at as u32 % 10, at as u32 / 10)),
                "{body}"
            );
        }
    }
}
