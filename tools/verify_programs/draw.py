"""Draws examples of pygfx on the Vulkan driver that the environment selects, perhaps with a bug.

draw.py OUT BUG SEED EXAMPLE.py...
"""

import os
import random
import re
import runpy
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

os.environ.update(RENDERCANVAS_FORCE_OFFSCREEN="1", WGPU_BACKEND_TYPE="Vulkan", PYGFX_DEFAULT_PPAA="none")
os.environ.update(IMAGEIO_NO_INTERNET="1", MESA_SHADER_CACHE_DISABLE="true")

import numpy as np  # type: ignore[import-not-found, import-untyped, unused-ignore]
from PIL import Image  # type: ignore[import-not-found, import-untyped, unused-ignore]
from wgpu.backends import wgpu_native  # type: ignore[import-not-found, import-untyped, unused-ignore]

Arguments = dict[str, Any]
FLOAT = re.compile(r"(?<![\w.])\d+\.\d+(?![\w.])")


def change_constant(arguments: Arguments, dice: random.Random) -> None:
    """One number after the start of the fragment shader is off by a quarter."""
    code = re.sub(r"//.*", "", arguments["code"])
    numbers = list(FLOAT.finditer(code, max(code.find("@fragment"), 0)))
    if numbers:
        number = dice.choice(numbers)
        changed = float(number[0]) * 0.75 or 0.25
        arguments["code"] = f"{code[: number.start()]}{changed}{code[number.end() :]}"


def swap_filters(arguments: Arguments, _: random.Random) -> None:
    for key in ["mag_filter", "min_filter"]:
        arguments[key] = "nearest" if arguments.get(key) == "linear" else "linear"


def change_blend(arguments: Arguments, _: random.Random) -> None:
    """Straight alpha is taken for premultiplied, or the other way round; what was opaque is added."""
    if arguments.get("fragment") and arguments.get("depth_stencil"):
        first, *others = arguments["fragment"]["targets"]
        blend = first.get("blend") or {"color": {}, "alpha": {}}
        source, destination = blend["color"].get("src_factor"), blend["color"].get("dst_factor", "zero")
        color = {
            "src_factor": "one" if source == "src-alpha" else "src-alpha",
            "dst_factor": "one" if destination == "zero" else destination,
        }
        first = {**first, "blend": {"color": color, "alpha": blend["alpha"]}}
        arguments["fragment"] = {**arguments["fragment"], "targets": [first, *others]}


def forget_srgb(arguments: Arguments) -> None:
    if arguments.get("format") == "rgba8unorm-srgb":
        arguments["format"] = "rgba8unorm"
    if fragment := arguments.get("fragment"):
        targets = [dict(target) for target in fragment["targets"]]
        for target in targets:
            forget_srgb(target)
        arguments["fragment"] = {**fragment, "targets": targets}


def altered(owner: Any, name: str, change: Callable[[Arguments], Any]) -> Any:
    """A patch that has `change` see a method's named arguments first."""
    original = getattr(owner, name)

    def method(self: Any, **arguments: Any) -> Any:
        change(arguments)
        return original(self, **arguments)

    return patch.object(owner, name, method)


def without_triangles() -> Any:
    """A draw of many triangles lacks the last eighth of them."""
    original = wgpu_native.GPURenderPassEncoder.draw

    def draw(self: Any, count: int, *rest: Any, **named: Any) -> None:
        original(self, count - max(count // 24, 1) * 3 if count > 4 else count, *rest, **named)

    return patch.object(wgpu_native.GPURenderPassEncoder, "draw", draw)


def patches(bug: str, dice: random.Random) -> list[Any]:
    device = wgpu_native.GPUDevice
    formats = [(device, "create_texture"), (device, "create_render_pipeline"), (wgpu_native.GPUTexture, "create_view")]
    return {
        "none": [],
        "constant": [altered(device, "create_shader_module", lambda it: change_constant(it, dice))],
        "filter": [altered(device, "create_sampler", lambda it: swap_filters(it, dice))],
        "triangles": [without_triangles()],
        "blend": [altered(device, "create_render_pipeline", lambda it: change_blend(it, dice))],
        "format": [altered(*method, forget_srgb) for method in formats],
    }[bug]


def draw(example: Path) -> Any:
    np.random.seed(1)
    random.seed(1)
    names = runpy.run_path(str(example), run_name="example")
    canvas = names["renderer"].target
    if "animate" in names:
        canvas.request_draw(names["animate"])
    return np.array(canvas.draw(), np.uint8)


def main() -> None:
    out, bug, seed, *examples = sys.argv[1:]
    del sys.argv[1:]
    Path(out).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for one in [patch("time.time", lambda: 1.23456), *patches(bug, random.Random(seed))]:
            stack.enter_context(one)
        for example in map(Path, examples):
            try:
                Image.fromarray(draw(example)).save(Path(out, f"{example.stem}.png"))
            except Exception as error:  # noqa: BLE001
                print(f"{example.stem} with the bug {bug}: {error!r:.200}", file=sys.stderr)


if __name__ == "__main__":
    main()
