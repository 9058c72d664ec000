"""Builds a room in Blender, exports it, and renders it there for comparison.

    blender -b --factory-startup -P tools/blender_room.py -- FOLDER [--lit]

Writes room.glb, room.obj with its .mtl and textures, and objects.png, in which each object has
one flat colour. --lit adds cycles.png, the room in Blender's own light.
"""

import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]
from mathutils import Vector  # type: ignore[import-not-found]

Triple = tuple[float, float, float]
Painter = Callable[[float, float], Triple]

FOLDER = Path(sys.argv[sys.argv.index("--") + 1]).resolve()
SCENE = bpy.context.scene
EXIT = ["### # # # ###", "#   # # #  # ", "##   #  #  # ", "#   # # #  # ", "### # # #  # "]


def image(name: str, size: int, paint: Painter, is_data: bool = False) -> Any:
    picture = bpy.data.images.new(name, size, size, is_data=is_data)
    centres = [(i + 0.5) / size for i in range(size)]
    picture.pixels = [c for v in centres for u in centres for c in (*paint(u, v), 1.0)]
    picture.filepath_raw = str(FOLDER / f"{name}.png")
    picture.file_format = "PNG"
    picture.save()
    return picture


def brick_height(u: float, v: float) -> float:
    across, up = (u * 2 + math.floor(v * 4) / 2) % 1, v * 4 % 1
    return min(1.0, min(across, 1 - across) * 16, min(up, 1 - up) * 8)


def brick_color(u: float, v: float) -> Triple:
    return (0.72, 0.45, 0.36) if brick_height(u, v) > 0.3 else (0.75, 0.73, 0.68)


def brick_normal(u: float, v: float) -> Triple:
    step = 1 / 128
    along_u = brick_height(u - step, v) - brick_height(u + step, v)
    along_v = brick_height(u, v - step) - brick_height(u, v + step)
    x, y, z = Vector((along_u, along_v, 0.6)).normalized()
    return (x / 2 + 0.5, y / 2 + 0.5, z / 2 + 0.5)


def planks(u: float, v: float) -> Triple:
    shade = 0.6 if v * 4 % 1 < 0.06 else 0.85 + 0.05 * (math.floor(v * 4) * 3 % 4)
    return (0.78 * shade, 0.6 * shade, 0.4 * shade)


def letters(u: float, v: float) -> Triple:
    column, row = math.floor(u * 16 - 1.5), math.floor((1 - v) * 8 - 1.5)
    is_lit = 0 <= row < 5 and 0 <= column < 13 and EXIT[row][column] == "#"
    return (0.3, 1.0, 0.45) if is_lit else (0.0, 0.12, 0.03)


def material(name: str, color: Triple, roughness: float = 0.8, **maps: Any) -> Any:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    nodes, links = made.node_tree.nodes, made.node_tree.links
    inputs = nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value = roughness
    sockets = {"base": inputs["Base Color"], "glow": inputs["Emission"]}
    if "normal" in maps:
        bump = nodes.new("ShaderNodeNormalMap")
        links.new(bump.outputs[0], inputs["Normal"])
        sockets["normal"] = bump.inputs["Color"]
    if "glow" in maps:
        inputs["Emission Strength"].default_value = 3
    for purpose, picture in maps.items():
        texture = nodes.new("ShaderNodeTexImage")
        texture.image = picture
        links.new(texture.outputs["Color"], sockets[purpose])
    return made


def latest(name: str, worn: Any, is_smooth: bool = False) -> Any:
    """Names and dresses the object that was just added."""
    thing = bpy.context.object
    thing.name = name
    thing.data.materials.append(worn)
    for face in thing.data.polygons:
        face.use_smooth = is_smooth
    return thing


def box(name: str, low: Triple, high: Triple, worn: Any) -> Any:
    """A box whose texture repeats each metre, and is mirrored on opposite faces."""
    bpy.ops.mesh.primitive_cube_add(size=1)
    thing = latest(name, worn)
    mesh = thing.data
    for vertex in mesh.vertices:
        vertex.co = [a if c < 0 else b for a, b, c in zip(low, high, vertex.co)]
    mesh.update()
    for face in mesh.polygons:
        axes = [axis for axis in range(3) if abs(face.normal[axis]) < 0.5]
        for loop, vertex in zip(face.loop_indices, face.vertices):
            mesh.uv_layers[0].data[loop].uv = [mesh.vertices[vertex].co[axis] for axis in axes]
    return thing


def aimed(name: str, data: Any, place: Triple, target: Triple) -> Any:
    thing = bpy.data.objects.new(name, data)
    thing.location = place
    thing.rotation_euler = (Vector(target) - Vector(place)).to_track_quat("-Z", "Y").to_euler()
    SCENE.collection.objects.link(thing)
    return thing


def light(kind: str, watts: float, color: Triple) -> Any:
    data = bpy.data.lights.new(kind.lower(), kind)
    data.energy, data.color, data.shadow_soft_size = watts, color, 0.01
    return data


def build_shell(wood: Any) -> None:
    bumps = image("bricks_normal", 128, brick_normal, is_data=True)
    brick = material("brick", (1, 1, 1), base=image("bricks", 128, brick_color), normal=bumps)
    plaster = material("plaster", (0.75, 0.73, 0.68), 0.9)
    box("floor", (-3.2, -2.7, -0.2), (3.2, 2.7, 0), wood)
    box("ceiling", (-3.2, -2.7, 3), (3.2, 2.7, 3.2), plaster)
    box("back wall", (-3.2, 2.5, 0), (3.2, 2.7, 3), brick)
    box("front wall", (-3.2, -2.7, 0), (3.2, -2.5, 3), plaster)
    box("right wall", (3, -2.5, 0), (3.2, 2.5, 3), plaster)
    box("below window", (-3.2, -2.5, 0), (-3, 2.5, 1), plaster)
    box("above window", (-3.2, -2.5, 2.3), (-3, 2.5, 3), plaster)
    box("before window", (-3.2, -2.5, 1), (-3, 0, 2.3), plaster)
    box("behind window", (-3.2, 1.7, 1), (-3, 2.5, 2.3), plaster)
    box("mullion", (-3.14, 0.8, 1), (-3.06, 0.9, 2.3), wood)


def build_props(wood: Any) -> None:
    crate = box("crate", (-0.35, -0.35, 0), (0.35, 0.35, 0.7), wood)
    crate.location, crate.rotation_euler = (1.9, 1.7, 0), (0, 0, 0.4)
    small = bpy.data.objects.new("mirrored crate", crate.data)
    small.parent, small.location, small.rotation_euler = crate, (0.05, 0, 0.7), (0, 0, 0.5)
    small.scale = (-0.6, 0.6, 0.5)
    SCENE.collection.objects.link(small)
    add = bpy.ops.mesh
    add.primitive_cylinder_add(vertices=12, radius=0.35, depth=0.8, location=(0.2, 1.3, 0.4))
    latest("pedestal", material("stone", (0.5, 0.52, 0.56)))
    add.primitive_uv_sphere_add(segments=20, ring_count=10, radius=0.3, location=(0.2, 1.3, 1.1))
    latest("ball", material("lacquer", (0.7, 0.05, 0.04), 0.3), is_smooth=True)
    add.primitive_cone_add(vertices=10, radius1=0.3, depth=0.9, location=(-1.9, 1.8, 0.45))
    latest("cone", material("paint", (0.08, 0.25, 0.7), 0.5))
    add.primitive_plane_add(size=1, location=(-1, 2.48, 2.1), rotation=(math.pi / 2, 0, 0))
    sign = latest("sign", material("sign", (0.02, 0.02, 0.02), glow=image("sign", 32, letters)))
    sign.scale = (1.1, 0.45, 1)


def build() -> None:
    for thing in list(bpy.data.objects):
        bpy.data.objects.remove(thing)
    wood = material("wood", (1, 1, 1), 0.6, base=image("planks", 64, planks))
    build_shell(wood)
    build_props(wood)
    aimed("lamp", light("POINT", 70, (1, 0.85, 0.65)), (0.6, -0.2, 2.3), (0.6, -0.2, 0))
    spot = light("SPOT", 250, (0.7, 0.8, 1))
    spot.spot_size, spot.spot_blend = math.radians(40), 0.3
    aimed("spot", spot, (1.4, -0.4, 2.8), (1.9, 1.9, 0.7))
    aimed("sun", light("SUN", 2.5, (1, 0.95, 0.85)), (-6, 1, 4), (-0.8, 0.5, 0))
    camera = bpy.data.cameras.new("camera")
    camera.lens = 22
    SCENE.camera = aimed("camera", camera, (1.5, -2.2, 1.6), (-0.4, 1.6, 1.1))
    SCENE.render.resolution_x, SCENE.render.resolution_y = 640, 360


def render(name: str, samples: int) -> None:
    SCENE.render.engine = "CYCLES"
    SCENE.cycles.samples, SCENE.cycles.use_denoising = samples, False
    SCENE.view_settings.view_transform = "Standard"
    SCENE.render.dither_intensity = 0
    SCENE.render.filepath = str(FOLDER / name)
    bpy.ops.render.render(write_still=True)


def render_objects() -> None:
    flat = bpy.data.materials.new("flat")
    flat.use_nodes = True
    nodes = flat.node_tree.nodes
    color = nodes.new("ShaderNodeObjectInfo").outputs["Color"]
    flat.node_tree.links.new(color, nodes["Material Output"].inputs["Surface"])
    for number, thing in enumerate(SCENE.objects, start=1):
        thing.color = (number % 3 / 2, number // 3 % 3 / 2, number // 9 / 2, 1)
    bpy.context.view_layer.material_override = flat
    SCENE.cycles.filter_width = 0.01
    render("objects.png", 1)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    build()
    glb, obj = str(FOLDER / "room.glb"), str(FOLDER / "room.obj")
    bpy.ops.export_scene.gltf(filepath=glb, export_cameras=True, export_lights=True)
    bpy.ops.wm.obj_export(filepath=obj, path_mode="STRIP")
    if "--lit" in sys.argv:
        render("cycles.png", 16)
    render_objects()


main()
