//! An ordinary wgpu renderer: a compute pass, a shadow map, and a multisampled picture.

use std::error::Error;

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

pub const WIDTH: u32 = 384;
pub const HEIGHT: u32 = 288;

const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
const SHADOW_SIDE: u32 = 1024;

// As in scene.wgsl.
const SIDE: u32 = 12;
const BOXES: u32 = SIDE * SIDE + 1;
const BOX_BYTES: u64 = 48;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Renderer {
    pub adapter: wgpu::AdapterInfo,
    device: wgpu::Device,
    queue: wgpu::Queue,
    raise: wgpu::ComputePipeline,
    shadow: wgpu::RenderPipeline,
    scene: wgpu::RenderPipeline,
}

impl Renderer {
    /// Opens whichever adapter wgpu prefers.
    pub fn new() -> Result<Self> {
        let options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::Instance::new(options);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let module = device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let raise = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("raise"),
            layout: None,
            module: &module,
            entry_point: Some("raise"),
            compilation_options: Default::default(),
            cache: None,
        });
        let bias = wgpu::DepthBiasState { constant: 64, slope_scale: 2.0, clamp: 0.0 };
        let shadow = box_pipeline(&device, &module, "cast_shadow", None, 1, bias);
        let scene =
            box_pipeline(&device, &module, "project", Some("shade"), SAMPLES, Default::default());
        Ok(Self { adapter: adapter.get_info(), device, queue, raise, shadow, scene })
    }

    /// The picture at `time`, as rows of sRGB bytes with alpha.
    pub fn render(&self, time: f32) -> Result<Vec<u8>> {
        let boxes =
            self.buffer(u64::from(BOXES) * BOX_BYTES, BufferUsages::STORAGE | BufferUsages::VERTEX);
        let shadow_map = self.target(DEPTH, [SHADOW_SIDE; 2], 1, TextureUsages::TEXTURE_BINDING);
        let picture = self.target(COLOR, [WIDTH, HEIGHT], 1, TextureUsages::COPY_SRC);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.raise_boxes(&mut encoder, &boxes, time);
        self.draw_shadows(&mut encoder, &boxes, &shadow_map);
        self.draw_scene(&mut encoder, &boxes, &shadow_map, &picture);
        self.finish_and_read(encoder, picture.texture())
    }

    fn raise_boxes(&self, encoder: &mut wgpu::CommandEncoder, boxes: &wgpu::Buffer, time: f32) {
        let time = self.device.create_buffer_init(&BufferInitDescriptor {
            label: Some("time"),
            contents: &time.to_le_bytes(),
            usage: BufferUsages::UNIFORM,
        });
        let group = self.group(
            &self.raise.get_bind_group_layout(0),
            [(0, time.as_entire_binding()), (1, boxes.as_entire_binding())],
        );
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.raise);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(SIDE / 4, SIDE / 4, 1);
    }

    fn draw_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        boxes: &wgpu::Buffer,
        shadow_map: &wgpu::TextureView,
    ) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(cleared_depth(shadow_map, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        pass.set_pipeline(&self.shadow);
        pass.set_vertex_buffer(0, boxes.slice(..));
        pass.draw(0..36, 0..BOXES);
    }

    fn draw_scene(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        boxes: &wgpu::Buffer,
        shadow_map: &wgpu::TextureView,
        picture: &wgpu::TextureView,
    ) {
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let group = self.group(
            &self.scene.get_bind_group_layout(0),
            [
                (2, BindingResource::TextureView(shadow_map)),
                (3, BindingResource::Sampler(&sampler)),
            ],
        );
        let [color, depth] = [COLOR, DEPTH]
            .map(|format| self.target(format, [WIDTH, HEIGHT], SAMPLES, TextureUsages::empty()));
        let sky = wgpu::Color { r: 0.02, g: 0.03, b: 0.06, a: 1.0 };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: Some(picture),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(sky),
                    store: wgpu::StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: Some(cleared_depth(&depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_pipeline(&self.scene);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, boxes.slice(..));
        pass.draw(0..36, 0..BOXES);
    }

    fn finish_and_read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        picture: &wgpu::Texture,
    ) -> Result<Vec<u8>> {
        // A row must be a multiple of 256 bytes, as this one is.
        let row_bytes = 4 * WIDTH;
        let buffer = self
            .buffer((row_bytes * HEIGHT).into(), BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(picture.as_image_copy(), target, picture.size());
        self.queue.submit([encoder.finish()]);
        // If this fails, so does `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    fn target(
        &self,
        format: TextureFormat,
        [width, height]: [u32; 2],
        sample_count: u32,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    fn group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [(u32, BindingResource); 2],
    ) -> wgpu::BindGroup {
        let entries =
            &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }
}

/// A pipeline that draws one box for each instance.
fn box_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    vertex: &str,
    fragment: Option<&str>,
    samples: u32,
    bias: wgpu::DepthBiasState,
) -> wgpu::RenderPipeline {
    let targets = [Some(COLOR.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(vertex),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: BOX_BYTES,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
            })],
        },
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias,
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: fragment.map(|entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn cleared_depth(
    view: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
