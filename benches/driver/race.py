#!/usr/bin/env python3
"""Races Vulkan drivers on wgpu programs of our own, and prints a table.

    pip install wgpu==0.33.0 numpy
    benches/driver/race.py goldraster=goldraster_icd.json lavapipe=lvp_icd.json SwiftShader=vk_swiftshader_icd.json

Each driver is a name and its manifest. They take turns, so that a busy spell of the machine slows them all, and the
others' results must be close to the first's.
"""

import argparse
import os
import pickle
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

import numpy as np  # type: ignore[import-not-found]
from workloads import WORKLOADS, Gpu

FRAMES = 5

# Drivers differ at edges, so results are compared by the means of so many numbers.
RUN = 256

# Of the mean difference between those, as a share of their mean.
TOLERANCE = 0.02


@dataclass
class Turn:
    first: float
    frame: float
    result: list[float]


def take_turn(name: str) -> Turn:
    """Times the way to the first result, and then the best later frame, without Python's part of it."""
    gpu = Gpu()
    start = time.perf_counter()
    workload = WORKLOADS[name](gpu)
    gpu.run(workload)
    first = time.perf_counter() - start
    frame = min(gpu.run(workload) for _ in range(FRAMES))
    return Turn(first, frame, workload.read().reshape(-1, RUN).mean(axis=1).tolist())


def on_driver(manifest: str, name: str) -> Turn:
    selection = {"VK_DRIVER_FILES": manifest, "VK_ICD_FILENAMES": manifest, "WGPU_BACKEND_TYPE": "Vulkan"}
    environment = os.environ | selection | {"MESA_SHADER_CACHE_DISABLE": "true"}
    command = [sys.executable, __file__, "--turn", name]
    child = subprocess.run(command, env=environment, capture_output=True, check=False)
    if child.returncode != 0:
        sys.exit(f"{name} failed on {manifest}:\n{child.stderr.decode()}")
    turn: Turn = pickle.loads(child.stdout)
    return turn


def race(drivers: dict[str, str], name: str, rounds: int) -> list[Turn]:
    """Each driver's best times."""
    turns = [[on_driver(manifest, name) for manifest in drivers.values()] for _ in range(rounds)]
    ours = np.array(turns[0][0].result)
    for driver, turn in zip(drivers, turns[0]):
        if not np.abs(ours - turn.result).mean() < TOLERANCE * np.abs(ours).mean():
            sys.exit(f"{driver} gives another result for {name}")
    return [Turn(min(it.first for it in own), min(it.frame for it in own), []) for own in zip(*turns)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("drivers", nargs="*", metavar="NAME=MANIFEST")
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), help="the workloads")
    parser.add_argument("--rounds", type=int, default=2, help="turns for each driver; its best counts")
    parser.add_argument("--turn", choices=WORKLOADS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.turn:
        sys.stdout.buffer.write(pickle.dumps(take_turn(options.turn)))
        return
    if len(options.drivers) < 2 or options.rounds < 1 or not all("=" in it for it in options.drivers):
        parser.error("give at least one round, and two drivers as NAME=MANIFEST")
    drivers = {name: os.path.abspath(path) for name, path in (it.split("=", 1) for it in options.drivers)}

    ours, *others = drivers
    print(f"| workload | {ours}, ms |", *(f"{other}, ms | ratio | to the first result |" for other in others))
    print("|---|--:|" + "--:|--:|--:|" * len(others))
    ratios = []
    for name in options.only:
        own, *theirs = race(drivers, name, options.rounds)
        ratios.append([(it.frame / own.frame, it.first / own.first) for it in theirs])
        cells = (
            f"{it.frame * 1e3:.1f} | {frame:.2f} | {first:.2f} |" for it, (frame, first) in zip(theirs, ratios[-1])
        )
        print(f"| {name} | {own.frame * 1e3:.1f} |", *cells, flush=True)
    means = ([statistics.geometric_mean(column) for column in zip(*driver)] for driver in zip(*ratios))
    print("| geometric mean | |", *(f"| {frame:.2f} | {first:.2f} |" for frame, first in means))


if __name__ == "__main__":
    main()
