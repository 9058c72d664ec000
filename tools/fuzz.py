"""Feeds the program damaged copies of good files, and reports every crash, hang and memory blow-up.

    python3 tools/fuzz.py PROGRAM KIND... [--seconds 600] [--project DIR] [--findings DIR]

A debug build also catches arithmetic overflow. `room` needs the folder of a small GameMaker project.
"""

import argparse
import collections
import random
import re
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOKEN = re.compile(rb'"[^"\n]*"|\d+\.?\d*|\w+|\s+|.', re.DOTALL)
NUMBERS = b"0 1 -1 2 3 0.0 0.5 255 256 65536 2147483647 2147483648 4294967296 1e-40 1e38 1e400".split()
FLOATS = [0.0, -0.0, 1.0, -1.0, 1e-42, 3e38, -3e38, float("inf"), float("nan")]
SMALL = ["--size", "24x16"]
PATIENCE = 30
MEMORY = 3 << 30

Mutation = Callable[[random.Random, bytes, bytes], bytes]


@dataclass
class Case:
    """A good file, and the commands that read it."""

    file: Path
    commands: list[list[str | Path]]
    mutate: Mutation


def mutate_text(rng: random.Random, text: bytes, other: bytes) -> bytes:
    """Mostly keeps the syntax, so that the damage reaches the code behind the parser."""
    tokens, spare = TOKEN.findall(text), TOKEN.findall(other)
    for _ in range(rng.choice([1, 1, 2, 4])):
        choice = rng.random()
        kind = rb"\d" if choice < 0.4 else rb'["\w]' if choice < 0.7 else rb"."
        places = [at for at, token in enumerate(tokens) if re.match(kind, token)]
        if not places:
            break
        at, start = rng.choice(places), rng.randrange(len(spare))
        if choice < 0.4:
            tokens[at] = rng.choice(NUMBERS)
        elif choice < 0.7:
            tokens[at] = rng.choice([it for it in spare + tokens if it[:1].isalpha() == tokens[at][:1].isalpha()])
        elif choice < 0.8:
            del tokens[at : at + rng.choice([1, 2, 8, 10**6])]
        elif choice < 0.9:
            tokens[at:at] = spare[start : start + rng.choice([1, 4, 30])]
        elif choice < 0.96:
            tokens[at:at] = tokens[at : at + rng.choice([1, 2, 5])] * rng.choice([1, 3, 3000])
        else:
            tokens[at] = rng.randbytes(2)
    return b"".join(tokens)


def mutate_bytes(rng: random.Random, data: bytes, _other: bytes) -> bytes:
    changed = bytearray(data)
    for _ in range(rng.choice([1, 2, 8])):
        at = rng.randrange(min(len(changed), rng.choice([64, 10**9]))) & ~3
        words = [struct.pack("<f", rng.choice(FLOATS)), struct.pack("<I", rng.randrange(40)), rng.randbytes(4)]
        changed[at : at + 4] = rng.choice(words)
    return bytes(changed[: rng.randrange(len(changed))] if rng.random() < 0.15 else changed)


def mutate_progress(rng: random.Random, data: bytes, other: bytes) -> bytes:
    """Mends the checksum, which would otherwise stop everything at the door."""
    body, state = mutate_bytes(rng, data[:-8], other), 0
    whole = len(body) // 8
    for word in (*struct.unpack(f"<{whole}Q", body[: whole * 8]), *body[whole * 8 :], len(body)):
        state = ((state ^ word) + 1) * 0x9E3779B97F4A7C15 % 2**64
        state ^= state >> 29
    return body + struct.pack("<Q", state)


def cases(kind: str, program: Path, folder: Path, project: Path | None) -> list[Case]:
    scenes, out = shutil.copytree(ROOT / "scenes", folder / "scenes"), folder / "out"
    files = sorted(scenes.rglob("*.toml"))

    def render(scene: Path) -> list[str | Path]:
        return ["render", scene, *SMALL, "-o", folder / "out.png"]

    def users(file: Path) -> list[list[str | Path]]:
        naming = [scene for scene in files if f"/{file.name}" in scene.read_text()]
        return [render(scene) for scene in naming[:1]] or [["check", file]]

    if kind == "scene":
        return [Case(file, [render(file)], mutate_text) for file in files]
    if kind == "glsl":
        return [Case(file, users(file), mutate_text) for file in sorted(scenes.rglob("*.[fv]sh"))]
    if kind == "buffer":
        return [Case(file, users(file), mutate_bytes) for file in sorted(scenes.rglob("*.vbuff"))]
    if kind == "progress":
        bake: list[str | Path] = ["bake", scenes / "bake/cornell.toml", "--atlas", "48x48", "--passes", "1", "-o", out]
        subprocess.run([program, *bake, "--shard", "1/1"], check=True, capture_output=True)
        return [Case(next(out.glob("*.progress")), [[*bake, "--merge"]], mutate_progress)]
    if project is None:
        sys.exit("`room` needs --project")
    game = shutil.copytree(project, folder / "game")
    room = min(game.glob("rooms/*/*.yy"))
    commands: list[list[str | Path]] = [["import", room, "-o", out], render(out / "scene.toml")]
    return [Case(file, commands, mutate_text) for file in [*sorted(game.rglob("*.yy*")), *[room] * 8]]


def outcome(program: Path, case: Case) -> str:
    """`accepted`, `refused`, or what went wrong."""
    for command in case.commands:
        try:
            done = subprocess.run(
                [program, *command, "--threads", "1"], capture_output=True, timeout=PATIENCE, check=False
            )
        except subprocess.TimeoutExpired:
            return "hang"
        if done.returncode == 2 and b"panicked" not in done.stderr:
            return "refused"
        if done.returncode != 0:
            place = re.search(rb"panicked at (\S+)", done.stderr)
            return f"panic at {place[1].decode()}" if place else f"exit status {done.returncode}"
    return "accepted"


def fuzz(kind: str, arguments: argparse.Namespace) -> bool:
    rng, counts = random.Random(arguments.seed), collections.Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        known = cases(kind, arguments.program, Path(folder), arguments.project)
        end = time.monotonic() + arguments.seconds
        while time.monotonic() < end:
            case, other = rng.choice(known), rng.choice(known).file.read_bytes()
            good = case.file.read_bytes()
            case.file.write_bytes(case.mutate(rng, good, other))
            result = outcome(arguments.program, case)
            counts[result] += 1
            if result not in ("accepted", "refused") and counts[result] <= 3:
                arguments.findings.mkdir(parents=True, exist_ok=True)
                kept = shutil.copy(case.file, arguments.findings / f"{kind}-{counts.total()}-{case.file.name}")
                print(f"{result}: {kept}", flush=True)
            case.file.write_bytes(good)
    print(f"{kind}: {dict(counts)}")
    return set(counts) <= {"accepted", "refused"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("kinds", nargs="+", choices=["scene", "glsl", "buffer", "room", "progress"])
    parser.add_argument("--seconds", type=float, default=600, help="for each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--findings", type=Path, default=ROOT / "target/fuzz")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    results = [fuzz(kind, arguments) for kind in arguments.kinds]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
