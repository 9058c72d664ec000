"""Bakes with Cycles what `goldraster bake` wrote to a folder, on the same lightmap coordinates.

    blender -b -P cycles.py -- FOLDER SIDE

It knows plain colours and emission. It writes two bakes of 32 samples as raw floats, and the seconds
that the faster one took.
"""

import sys
import time
import tomllib
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]
import numpy as np  # type: ignore[import-not-found]
from mathutils import Euler  # type: ignore[import-not-found]

VERTEX = np.dtype([("position", "<3f4"), ("normal", "<3f4"), ("uv", "<2f4"), ("color", "4u1"), ("lightmap_uv", "<2f4")])


def placed(node: dict[str, Any], vertices: np.ndarray) -> np.ndarray:
    turn = np.array(Euler(np.radians(node.get("rotation", [0, 0, 0]))).to_matrix())
    return (vertices["position"] * node.get("scale", 1)) @ turn.T + node.get("position", 0)


def matt(keys: dict[str, Any], lightmap: Any) -> Any:
    """A material whose back is black."""
    material = bpy.data.materials.new("matt")
    material.use_nodes = True
    tree = material.node_tree
    kinds = ["BsdfDiffuse", "Emission", "AddShader", "NewGeometry", "MixShader", "TexImage"]
    diffuse, emission, front, geometry, sides, image = (tree.nodes.new(f"ShaderNode{kind}") for kind in kinds)
    diffuse.inputs[0].default_value = [*keys["color"], 1]
    emission.inputs[0].default_value = [*keys.get("emission", [0, 0, 0]), 1]
    for source, target in [
        (diffuse.outputs[0], front.inputs[0]),
        (emission.outputs[0], front.inputs[1]),
        (geometry.outputs["Backfacing"], sides.inputs[0]),
        ((front if "emission" in keys else diffuse).outputs[0], sides.inputs[1]),
        (sides.outputs[0], tree.nodes["Material Output"].inputs[0]),
    ]:
        tree.links.new(source, target)
    image.image = lightmap
    tree.nodes.active = image
    return material


def level(folder: Path, lightmap: Any) -> Any:
    """All nodes as one object, which spares Cycles a start for each."""
    scene = tomllib.loads((folder / "scene.toml").read_text())
    models = [np.fromfile(folder / "models" / f"{node['name']}.vbuff", VERTEX) for node in scene["nodes"]]
    corners = np.concatenate([placed(node, model) for node, model in zip(scene["nodes"], models)])
    mesh = bpy.data.meshes.new("level")
    mesh.from_pydata(corners.tolist(), [], np.arange(len(corners)).reshape(-1, 3).tolist())
    mesh.uv_layers.new().data.foreach_set("uv", np.concatenate(models)["lightmap_uv"].ravel())
    slots = [slot for slot, model in enumerate(models) for _ in model[::3]]
    mesh.polygons.foreach_set("material_index", slots)
    for node in scene["nodes"]:
        mesh.materials.append(matt(scene["materials"][node["material"]], lightmap))
    return bpy.data.objects.new("level", mesh)


def main(folder: Path, side: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    lightmap = bpy.data.images.new("lightmap", side, side, alpha=True, float_buffer=True, is_data=True)
    whole = level(folder, lightmap)
    scene.collection.objects.link(whole)
    bpy.context.view_layer.objects.active = whole
    whole.select_set(True)
    scene.render.engine = "CYCLES"
    settings = {
        "samples": 32,
        "use_denoising": False,
        "use_adaptive_sampling": False,
        "max_bounces": 32,
        "diffuse_bounces": 32,
    }
    for key, value in {**settings, "sample_clamp_indirect": 0, "light_sampling_threshold": 0}.items():
        setattr(scene.cycles, key, value)
    times = []
    for seed in (0, 1):
        scene.cycles.seed = seed
        start = time.perf_counter()
        bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
        times.append(time.perf_counter() - start)
        np.array(lightmap.pixels[:], "<f4").tofile(folder / f"cycles-{seed}.f32")
    (folder / "cycles-seconds").write_text(str(min(times)))


main(Path(sys.argv[-2]), int(sys.argv[-1]))
