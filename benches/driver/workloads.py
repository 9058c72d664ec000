"""The programs of the race. Each has a shader of its name, beside this file."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np  # type: ignore[import-not-found]
import wgpu  # type: ignore[import-not-found]

WIDTH, HEIGHT = 1280, 720
BY_ALPHA = {"color": {"src_factor": "src-alpha", "dst_factor": "one-minus-src-alpha"}, "alpha": {}}
DEPTH = {"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"}


@dataclass
class Workload:
    record: Callable[[Any], None]
    read: Callable[[], Any]


class Gpu:
    def __init__(self) -> None:
        self.device = wgpu.gpu.request_adapter_sync().request_device_sync()
        self.random = np.random.default_rng(1)
        self.fence = self.buffer(np.zeros(1, "u4"))

    def run(self, workload: Workload) -> float:
        """The seconds of one frame. wgpu records the driver's commands in `finish`."""
        encoder = self.device.create_command_encoder()
        workload.record(encoder)
        start = time.perf_counter()
        self.device.queue.submit([encoder.finish()])
        self.device.queue.read_buffer(self.fence)
        return time.perf_counter() - start

    def shader(self, name: str) -> Any:
        return self.device.create_shader_module(code=Path(__file__).with_name(f"{name}.wgsl").read_text())

    def buffer(self, data: Any) -> Any:
        return self.device.create_buffer_with_data(data=data, usage="STORAGE|UNIFORM|VERTEX|INDEX|COPY_SRC")

    def texture(self, format: str, size: tuple[int, int] = (WIDTH, HEIGHT), samples: int = 1) -> Any:
        usage = "TEXTURE_BINDING|RENDER_ATTACHMENT|COPY_SRC|COPY_DST"
        return self.device.create_texture(size=(*size, 1), format=format, usage=usage, sample_count=samples)

    def noise(self, width: int, height: int) -> Any:
        texture = self.texture("rgba8unorm", (width, height))
        texels = self.random.integers(0, 256, width * height * 4, "u1")
        self.device.queue.write_texture({"texture": texture}, texels, {"bytes_per_row": width * 4}, texture.size)
        return texture.create_view()

    def sampler(self, **more: str) -> Any:
        return self.device.create_sampler(mag_filter="linear", min_filter="linear", **more)

    def pipeline(self, module: Any, entry: str, target: dict[str, Any], buffers: Any = (), **more: Any) -> Any:
        vertex = {"module": module, "entry_point": "vs", "buffers": list(buffers)}
        fragment = {"module": module, "entry_point": entry, "targets": [target]}
        return self.device.create_render_pipeline(layout="auto", vertex=vertex, fragment=fragment, **more)

    def group(self, pipeline: Any, *resources: Any, number: int = 0) -> Any:
        entries = [{"binding": binding, "resource": resource} for binding, resource in enumerate(resources)]
        return self.device.create_bind_group(layout=pipeline.get_bind_group_layout(number), entries=entries)

    def picture(self, texture: Any) -> Callable[[], Any]:
        layout = {"bytes_per_row": WIDTH * 4}
        return lambda: np.frombuffer(self.device.queue.read_texture({"texture": texture}, layout, texture.size), "u1")

    def compute(self, name: str, steps: dict[str, tuple[int, ...]], result: Any, *others: Any) -> Workload:
        """Dispatches each entry point of `steps`. All have the same resources, and `result` is the first."""
        module = self.shader(name)
        stages = [{"module": module, "entry_point": entry} for entry in steps]
        pipelines = [self.device.create_compute_pipeline(layout="auto", compute=stage) for stage in stages]
        groups = [self.group(pipeline, result, *others) for pipeline in pipelines]

        def record(encoder: Any) -> None:
            commands = encoder.begin_compute_pass()
            for pipeline, group, counts in zip(pipelines, groups, steps.values()):
                commands.set_pipeline(pipeline)
                commands.set_bind_group(0, group)
                commands.dispatch_workgroups(*counts)
            commands.end()

        return Workload(record, lambda: np.frombuffer(self.device.queue.read_buffer(result), "f4"))


def layout(*formats: str, step_mode: str = "vertex") -> dict[str, Any]:
    """Attributes of floats, one after another."""
    offsets = np.cumsum([0] + [4 * int(format[-1]) for format in formats]).tolist()
    attributes = [{"format": it, "offset": offsets[at], "shader_location": at} for at, it in enumerate(formats)]
    return {"array_stride": offsets[-1], "step_mode": step_mode, "attributes": attributes}


def begin(encoder: Any, pipeline: Any, group: Any, color: Any, depth: Any = None, **more: Any) -> Any:
    """A pass that clears its attachments."""
    colors = [{"view": color.create_view(), "load_op": "clear", "store_op": "store", **more}] if color else []
    cleared = {"depth_load_op": "clear", "depth_clear_value": 1, "depth_store_op": "store"}
    depth = depth and {"view": depth.create_view(), **cleared}
    commands = encoder.begin_render_pass(color_attachments=colors, depth_stencil_attachment=depth)
    commands.set_pipeline(pipeline)
    commands.set_bind_group(0, group)
    return commands


def draws(gpu: Gpu) -> Workload:
    """10,000 quads of 12 pixels a side, each with a bind group of its own."""
    target = {"format": "rgba8unorm", "blend": BY_ALPHA}
    pipeline = gpu.pipeline(gpu.shader("draws"), "fs", target, [layout("float32x2")])
    numbers = np.zeros((10_000, 64), "f4")
    numbers[:, [0, 5, 15]] = 24 / WIDTH, 24 / HEIGHT, 1
    numbers[:, 12:14] = gpu.random.uniform(-1, 1, (len(numbers), 2))
    numbers[:, 16:20] = gpu.random.uniform(0, 1, (len(numbers), 4))
    uniforms = gpu.buffer(numbers)
    ranges = ({"buffer": uniforms, "offset": 256 * at, "size": 80} for at in range(len(numbers)))
    groups = [gpu.group(pipeline, it, number=1) for it in ranges]
    shared = gpu.group(pipeline, gpu.noise(16, 16), gpu.sampler())
    corners = gpu.buffer(np.array([0, 0, 1, 0, 0, 1, 1, 1], "f4"))
    indices = gpu.buffer(np.array([0, 1, 2, 2, 1, 3], "u2"))
    color = gpu.texture("rgba8unorm")

    def record(encoder: Any) -> None:
        commands = begin(encoder, pipeline, shared, color)
        commands.set_vertex_buffer(0, corners)
        commands.set_index_buffer(indices, "uint16")
        for group in groups:
            commands.set_bind_group(1, group)
            commands.draw_indexed(6)
        commands.end()

    return Workload(record, gpu.picture(color))


def panels(gpu: Gpu) -> Workload:
    """An interface: 2,000 rounded panels, blended into sRGB."""
    target = {"format": "rgba8unorm-srgb", "blend": BY_ALPHA}
    instances = layout("float32x4", "float32x4", step_mode="instance")
    pipeline = gpu.pipeline(gpu.shader("panels"), "fs", target, [instances], primitive={"topology": "triangle-strip"})
    most = [WIDTH, HEIGHT, 120, 40, 1, 1, 1, 2]
    boxes = gpu.buffer((gpu.random.uniform(0.1, 1, (2000, 8)) * most).astype("f4"))
    group = gpu.group(pipeline, gpu.noise(256, 256), gpu.sampler())
    color = gpu.texture("rgba8unorm-srgb")

    def record(encoder: Any) -> None:
        commands = begin(encoder, pipeline, group, color)
        commands.set_vertex_buffer(0, boxes)
        commands.draw(4, 2000)
        commands.end()

    return Workload(record, gpu.picture(color))


def rings(gpu: Gpu) -> Workload:
    """100,000 triangles with a shadow map, four lights and four samples."""
    module = gpu.shader("rings")
    buffers = [layout("float32x3", "float32x3", "float32x2")]
    state = {"depth_stencil": DEPTH, "primitive": {"cull_mode": "back"}}
    pipeline = gpu.pipeline(module, "fs", {"format": "rgba8unorm"}, buffers, multisample={"count": 4}, **state)
    from_sun = {"module": module, "entry_point": "from_sun", "buffers": buffers}
    shadows = gpu.device.create_render_pipeline(layout="auto", vertex=from_sun, **state)
    u, v = (it.ravel() for it in np.meshgrid(np.linspace(0, 1, 65), np.linspace(0, 1, 33)))
    out = np.stack([np.cos(u * 2 * np.pi), np.sin(u * 2 * np.pi), 0 * u], 1)
    normals = out * np.cos(v * 2 * np.pi)[:, None] + np.outer(np.sin(v * 2 * np.pi), [0, 0, 1])
    vertices = gpu.buffer(np.column_stack([out + 0.4 * normals, normals, u, v]).astype("f4"))
    cells = np.add.outer(np.arange(32) * 65, np.arange(64)).ravel()
    indices = gpu.buffer(np.add.outer(cells, [0, 1, 65, 65, 1, 66]).astype("u4"))
    lights = gpu.buffer(gpu.random.uniform(0.2, 1, 32).astype("f4"))
    sun, depth = gpu.texture("depth32float", (1024, 1024)), gpu.texture("depth32float", samples=4)
    samples, color = gpu.texture("rgba8unorm", samples=4), gpu.texture("rgba8unorm")
    textures = gpu.noise(64, 64), gpu.sampler(), sun.create_view(), gpu.sampler(compare="less")
    groups = gpu.group(shadows, lights), gpu.group(pipeline, lights, *textures)

    def draw(commands: Any) -> None:
        commands.set_vertex_buffer(0, vertices)
        commands.set_index_buffer(indices, "uint32")
        commands.draw_indexed(6 * len(cells), 25)
        commands.end()

    def record(encoder: Any) -> None:
        draw(begin(encoder, shadows, groups[0], None, sun))
        draw(begin(encoder, pipeline, groups[1], samples, depth, resolve_target=color.create_view()))

    return Workload(record, gpu.picture(color))


def bloom(gpu: Gpu) -> Workload:
    """Three passes over the whole picture, through half floats."""
    module = gpu.shader("bloom")
    formats = {"across": "rgba16float", "down": "rgba16float", "tone": "rgba8unorm-srgb"}
    pipelines = [gpu.pipeline(module, entry, {"format": format}) for entry, format in formats.items()]
    targets = [gpu.texture(format) for format in formats.values()]
    sources = [gpu.noise(WIDTH, HEIGHT), *(target.create_view() for target in targets)]
    groups = [gpu.group(pipeline, source, gpu.sampler()) for pipeline, source in zip(pipelines, sources)]

    def record(encoder: Any) -> None:
        for pipeline, group, target in zip(pipelines, groups, targets):
            commands = begin(encoder, pipeline, group, target)
            commands.draw(3)
            commands.end()

    return Workload(record, gpu.picture(targets[-1]))


def floats(gpu: Gpu, count: int) -> Any:
    return gpu.buffer(gpu.random.uniform(0, 1, count).astype("f4"))


def blur(gpu: Gpu) -> Workload:
    """A box of 5×5 texels, in a compute shader."""
    result = floats(gpu, WIDTH * HEIGHT * 4)
    return gpu.compute("blur", {"main": (WIDTH // 8, HEIGHT // 8)}, result, gpu.noise(WIDTH, HEIGHT))


def prefix_sum(gpu: Gpu) -> Workload:
    """Of a million numbers, in blocks of 256."""
    steps: dict[str, tuple[int, ...]] = {"within_blocks": (4096,), "of_blocks": (1,), "add": (4096,)}
    return gpu.compute("prefix-sum", steps, floats(gpu, 1 << 20), floats(gpu, 1 << 20), floats(gpu, 4096))


def matrices(gpu: Gpu) -> Workload:
    """A product of 384×384, in tiles of 16×16."""
    return gpu.compute("matrices", {"main": (24, 24)}, *(floats(gpu, 384 * 384) for _ in range(3)))


def particles(gpu: Gpu) -> Workload:
    """250,000 of them, under eight attractors."""
    return gpu.compute("particles", {"main": (4096,)}, floats(gpu, 8 << 18), floats(gpu, 32))


WORKLOADS = {
    it.__name__.replace("_", "-"): it for it in [draws, panels, rings, bloom, blur, prefix_sum, matrices, particles]
}
