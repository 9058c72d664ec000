"""Makes format-1.grc and format-1.png. Every later goldraster must open that file, so it is never made again.

goldraster run --capture format-1.grc -- python lanterns.py format-1.png
"""

import sys

import numpy as np
import wgpu
from PIL import Image
from wgpu.backends.wgpu_native.extras import set_instance_extras

SIZE = (96, 64, 1)
CODE = """
@group(0) @binding(0) var<storage, read_write> placed: array<vec2f>;
@compute @workgroup_size(3) fn place(@builtin(local_invocation_index) i: u32) {
    placed[i] = vec2f(f32(i) * 0.6 - 0.6, 0.3 * sin(f32(i) * 2.0));
}

struct Lantern { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) @interpolate(flat) number: u32 }
@vertex fn lantern(@location(0) middle: vec2f, @builtin(vertex_index) i: u32, @builtin(instance_index) n: u32) -> Lantern {
    let uv = vec2f(f32(i & 1u), f32(i >> 1u));
    return Lantern(vec4f(middle + (uv - 0.5) * vec2f(0.7 + 0.1 * uv.y, 1.0), 0.2 + 0.2 * f32(n), 1.0), uv, n);
}
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;
struct Lit { @location(0) glow: vec4f }
@fragment fn paper(it: Lantern) -> Lit {
    // The last lantern's lower part takes the root of a negative number.
    let flaw = select(1.0, sqrt(4.0 * it.uv.y - 1.0), it.number == 2u);
    return Lit(vec4f(textureSample(image, filtering, it.uv).rgb * 3.0 * flaw, 1.0));
}

@vertex fn screen(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
@fragment fn tone(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let light = textureLoad(image, vec2i(at.xy), 0).rgb;
    return vec4f(light / (light + 1.0), 1.0);
}
"""

set_instance_extras(flags=["Debug"])
device = wgpu.gpu.request_adapter_sync().request_device_sync()
module = device.create_shader_module(code=CODE)


def texture(label, format, usage, size=SIZE, samples=1):
    return device.create_texture(label=label, size=size, format=format, usage=usage, sample_count=samples)


def group(pipeline, *resources):
    entries = [{"binding": number, "resource": it} for number, it in enumerate(resources)]
    return device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)


def color(target, **more):
    return {"view": target.create_view(), "load_op": "clear", "store_op": "store", **more}


samples = texture("samples", "rgba16float", "RENDER_ATTACHMENT", samples=4)
depth = texture("depth", "depth32float", "RENDER_ATTACHMENT", samples=4)
light = texture("light", "rgba16float", "RENDER_ATTACHMENT|TEXTURE_BINDING")
picture = texture("picture", "rgba8unorm-srgb", "RENDER_ATTACHMENT|COPY_SRC")
paper = texture("paper", "rgba8unorm", "TEXTURE_BINDING|COPY_DST", size=(4, 4, 1))
stripes = np.array([[[250, 40 + 60 * x, 200 * (y % 2), 255] for x in range(4)] for y in range(4)], "u1")
device.queue.write_texture({"texture": paper}, stripes, {"bytes_per_row": 16}, (4, 4, 1))
places = device.create_buffer(size=24, usage="STORAGE|VERTEX")

place = device.create_compute_pipeline(layout="auto", compute={"module": module})
middles = {"array_stride": 8, "step_mode": "instance"}
middles["attributes"] = [{"format": "float32x2", "offset": 0, "shader_location": 0}]
lanterns = device.create_render_pipeline(
    label="paper",
    layout="auto",
    vertex={"module": module, "entry_point": "lantern", "buffers": [middles]},
    primitive={"topology": "triangle-strip"},
    depth_stencil={"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"},
    multisample={"count": 4},
    fragment={"module": module, "entry_point": "paper", "targets": [{"format": "rgba16float"}]},
)
tone = device.create_render_pipeline(
    layout="auto",
    vertex={"module": module, "entry_point": "screen"},
    fragment={"module": module, "entry_point": "tone", "targets": [{"format": "rgba8unorm-srgb"}]},
)

encoder = device.create_command_encoder()
compute = encoder.begin_compute_pass(label="placing")
compute.set_pipeline(place)
compute.set_bind_group(0, group(place, {"buffer": places}))
compute.dispatch_workgroups(1)
compute.end()
scene = encoder.begin_render_pass(
    label="scene",
    color_attachments=[color(samples, resolve_target=light.create_view(), clear_value=(0.02, 0.03, 0.1, 1))],
    depth_stencil_attachment={
        "view": depth.create_view(),
        "depth_clear_value": 1.0,
        "depth_load_op": "clear",
        "depth_store_op": "discard",
    },
)
scene.set_pipeline(lanterns)
scene.set_vertex_buffer(0, places)
scene.set_bind_group(0, group(lanterns, paper.create_view(), device.create_sampler(mag_filter="linear")))
for number, name in enumerate(["left", "middle", "right"]):
    scene.push_debug_group(name)
    scene.draw(4, 1, 0, number)
    scene.pop_debug_group()
scene.end()
post = encoder.begin_render_pass(label="tone curve", color_attachments=[color(picture)])
post.set_pipeline(tone)
post.set_bind_group(0, group(tone, light.create_view()))
post.draw(3)
post.end()
device.queue.submit([encoder.finish()])
pixels = device.queue.read_texture({"texture": picture}, {"bytes_per_row": 4 * SIZE[0]}, SIZE)
Image.frombytes("RGBA", SIZE[:2], bytes(pixels)).save(sys.argv[1])
