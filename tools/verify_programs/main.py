#!/usr/bin/env python3
"""Measures `goldraster verify` on captures of pygfx's validation examples, and prints a table.

    pip install pygfx==0.17.0 wgpu==0.33.0 imageio trimesh gltflib
    tools/verify_programs/main.py GOLDRASTER pygfx/examples/validation WORK lavapipe=lvp_icd.json SwiftShader=...

Each driver is a name and its manifest. Its pictures should be accepted, and those that the first one draws with a bug
refused. Pictures that are in WORK already are not drawn again. It fails below 95% accepted or 90% refused.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np  # type: ignore[import-not-found, import-untyped, unused-ignore]
from PIL import Image  # type: ignore[import-not-found, import-untyped, unused-ignore]

DRAW = Path(__file__).with_name("draw.py")
BUGS = ["constant", "filter", "triangles", "blend", "format"]
# The first two download their data, and the last reads back many pictures of its own.
LEFT_OUT = ["validate_send_data", "validate_tiny_image", "validate_streamed_blending"]
# A bug is visible if so many pixels are off by over so many levels.
VISIBLE_PIXELS, VISIBLE_LEVELS = 100, 8


class Arguments(argparse.Namespace):
    goldraster: Path
    examples: Path
    work: Path
    drivers: list[str]
    seed: int


def pixels(picture: Path) -> np.ndarray:
    return np.asarray(Image.open(picture).convert("RGBA"), int)


def draw(out: Path, examples: list[Path], manifest: str, bug: str, seed: int) -> None:
    if not out.exists():
        command = [sys.executable, str(DRAW), str(out), bug, str(seed), *map(str, examples)]
        subprocess.run(command, env=os.environ | {"VK_DRIVER_FILES": manifest}, check=True, stdout=subprocess.DEVNULL)


def capture(arguments: Arguments, examples: list[Path]) -> int:
    """Captures each example, and counts those that `render` draws with the bits that the program got."""
    folder, own = arguments.work / "captures", arguments.work / "goldraster"
    same = 0
    for example in examples:
        file, replayed = folder / f"{example.stem}.grc", arguments.work / "replayed.png"
        if not file.exists():
            program = [sys.executable, str(DRAW), str(own), "none", "0", str(example)]
            subprocess.run([str(arguments.goldraster), "run", "--capture", str(file), "--", *program], check=True)
        subprocess.run([arguments.goldraster, "render", file, "-o", replayed], check=True, stdout=subprocess.DEVNULL)
        same += np.array_equal(pixels(replayed), pixels(own / f"{example.stem}.png"))
    return same


def accepted(arguments: Arguments, shots: Path, names: list[str]) -> list[str]:
    command = [str(arguments.goldraster), "test", str(arguments.work / "captures"), "--shots", str(shots)]
    command += ["--no-hints", "--json", "--report", f"{shots}-report", *(f"--only={name}" for name in names)]
    tests = json.loads(subprocess.run(command, check=False, capture_output=True).stdout)["tests"] if names else []
    if broken := [test["message"] for test in tests if test["outcome"] not in ("passed", "nonconforming")]:
        sys.exit("\n".join(broken))
    return [test["name"] for test in tests if test["outcome"] == "passed"]


def is_visible(faulty: Path, right: Path) -> bool:
    off = np.abs(pixels(faulty) - pixels(right)).max(axis=2) > VISIBLE_LEVELS
    return bool(off.sum() >= VISIBLE_PIXELS)


def print_row(title: str, names: list[str], missed: list[str]) -> None:
    short = ", ".join(name.removeprefix("validate_") for name in missed)
    print(f"| {title} | {len(names) - len(missed)} of {len(names)} | {short} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ["goldraster", "examples", "work"]:
        parser.add_argument(name, type=Path)
    parser.add_argument("drivers", nargs="+", metavar="NAME=MANIFEST")
    parser.add_argument("--seed", type=int, default=1, help="which constants are changed")
    arguments = parser.parse_args(namespace=Arguments())
    examples = sorted(it for it in arguments.examples.glob("validate_*.py") if it.stem not in LEFT_OUT)
    names = [example.stem for example in examples]
    drivers = [driver.split("=", 1) for driver in arguments.drivers]

    same = capture(arguments, examples)
    print(
        f"| pictures | as they should be | not |\n|---|--:|---|\n| replayed to the same bits | {same} of {len(names)} | |"
    )
    right, wrong = [0, 0], [0, 0]
    for name, manifest in drivers:
        draw(arguments.work / name, examples, manifest, "none", 0)
        passed = accepted(arguments, arguments.work / name, names)
        print_row(f"accepted from {name}", names, [it for it in names if it not in passed])
        right = [right[0] + len(passed), right[1] + len(names)]
    name, manifest = drivers[0]
    for bug in BUGS:
        shots = arguments.work / f"{name}-{bug}-{arguments.seed}"
        draw(shots, examples, manifest, bug, arguments.seed)
        visible = [it.stem for it in sorted(shots.glob("*.png")) if is_visible(it, arguments.work / name / it.name)]
        passed = accepted(arguments, shots, visible)
        print_row(f"refused with a visible bug: {bug}", visible, passed)
        wrong = [wrong[0] + len(visible) - len(passed), wrong[1] + len(visible)]
    print(f"accepted {right[0]} of {right[1]}, refused {wrong[0]} of {wrong[1]}")
    sys.exit(same < len(names) or right[0] < 0.95 * right[1] or wrong[0] < 0.9 * wrong[1])


if __name__ == "__main__":
    main()
