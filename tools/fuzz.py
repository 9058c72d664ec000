"""Feeds the program damaged copies of good files, and reports every crash, hang and memory blow-up.

    python3 tools/fuzz.py PROGRAM KIND... [--seconds 600] [--findings DIR]

A debug build also catches arithmetic overflow. A case is timed by the processor, so a busy machine makes no findings.
"""

import argparse
import collections
import os
import random
import re
import resource
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOKEN = re.compile(rb'"[^"\n]*"|\d+\.?\d*|\w+|[-+*/<>=!&|]+|\s+|.', re.DOTALL)
WHOLE = b"0 1 2 3 7 255 256 16384 65536 2147483647 2147483648 4294967296".split()
REAL = b"0.0 0.5 1.0 180.0 1e-40 1e-9 1e9 1e38 1e400".split()
ALIKE = [
    words.split()
    for words in (b"true false", b"+ - * /", b"= += *= /=", b"< > <= >= == !=", b"break continue return discard")
]
FLOATS = [0.0, -0.0, 1.0, -1.0, 1e-42, 3e38, -3e38, float("inf"), float("nan")]
SMALL = ["--size", "24x16"]
# Seconds of processor time and bytes: for any case, and for one that is refused.
PATIENCE, MEMORY = 20, 3 << 30
REFUSAL_PATIENCE, REFUSAL_MEMORY = 1, 200_000_000
# How the program words a fault that its parser's first stage finds.
SYNTAX = re.compile(rb"expected .*, not |is missing after|not a? ?valid|not a text file")
HARMLESS = {"accepted", "refused", "refused for its syntax"}

Mutation = Callable[[random.Random, bytes, bytes], bytes]


@dataclass
class Case:
    """A good file, and the commands that read it."""

    file: Path
    commands: list[list[str | Path]]
    mutate: Mutation


def mutate_text(rng: random.Random, text: bytes, other: bytes) -> bytes:
    """Mostly keeps the syntax, so that the damage reaches the code behind the parser."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        change = rng.choices([change_number, change_word, change_line, break_syntax], [8, 5, 5, 1])[0]
        text = change(rng, text or other, other)
    return text


def mutate_scene(rng: random.Random, text: bytes, other: bytes) -> bytes:
    """A crate parses the TOML, so most of what is not TOML is tried again."""
    while True:
        changed = mutate_text(rng, text, other)
        try:
            tomllib.loads(changed.decode())
        except (ValueError, RecursionError):
            if rng.random() > 0.05:
                continue
        return changed


def change_number(rng: random.Random, text: bytes, _other: bytes) -> bytes:
    numbers = list(re.finditer(rb"(?<![\w#.])-?\d+(\.\d*)?", text))
    if not numbers:
        return text
    old = rng.choice(numbers)
    is_real = bool(old[1]) or rng.random() < 0.2
    new = rng.choice([b"", b"", b"-"]) + rng.choice(REAL if is_real else WHOLE)
    return text[: old.start()] + new + text[old.end() :]


def change_word(rng: random.Random, text: bytes, other: bytes) -> bytes:
    """Puts in a word of the same family, or one that follows the same two words somewhere."""
    tokens = TOKEN.findall(text)
    followers = collections.defaultdict[bytes, set[bytes]](set)
    for words in (tokens, TOKEN.findall(other)):
        for at, word in enumerate(words):
            followers[context(words, at)].add(word)
    for at in rng.sample(range(len(tokens)), len(tokens)):
        family = next((set(it) for it in ALIKE if tokens[at] in it), followers[context(tokens, at)])
        if others := sorted(family - {tokens[at]}):
            tokens[at] = rng.choice(others)
            break
    return b"".join(tokens)


def context(tokens: list[bytes], at: int) -> bytes:
    shape = re.sub(rb"\d", b"0", re.sub(rb"[A-Za-z_]", b"a", tokens[at][:1]))
    return b"".join(tokens[max(at - 4, 0) : at]) + shape


def change_line(rng: random.Random, text: bytes, other: bytes) -> bytes:
    """Drops, repeats, moves or borrows a line, or a paragraph such as a table or a function."""
    gap = rng.choice([b"\n", b"\n\n"])
    parts = text.split(gap)
    at, choice = rng.randrange(len(parts)), rng.random()
    if choice < 0.35:
        del parts[at]
    elif choice < 0.55:
        parts[at:at] = [parts[at]] * rng.choice([1, 1, 3, 300])
    elif choice < 0.7:
        parts.insert(rng.randrange(len(parts)), parts.pop(at))
    else:
        parts.insert(at, rng.choice(other.split(gap)))
    return gap.join(parts)


def break_syntax(rng: random.Random, text: bytes, other: bytes) -> bytes:
    tokens, spare = TOKEN.findall(text), TOKEN.findall(other)
    at, start = rng.randrange(len(tokens)), rng.randrange(len(spare))
    repeated = tokens[at : at + rng.choice([1, 2, 5])] * 3000
    new = rng.choice([[], spare[start : start + rng.choice([1, 4, 30])], repeated, [rng.randbytes(2)]])
    tokens[at : at + rng.choice([0, 1, 8, 10**6])] = new
    return b"".join(tokens)


def mutate_bytes(rng: random.Random, data: bytes, _other: bytes) -> bytes:
    changed = bytearray(data)
    for _ in range(rng.choice([1, 2, 8])):
        at = rng.randrange(min(len(changed), rng.choice([64, 10**9]))) & ~3
        words = [struct.pack("<f", rng.choice(FLOATS)), struct.pack("<I", rng.randrange(40)), rng.randbytes(4)]
        changed[at : at + 4] = rng.choice(words)
    return bytes(changed[: rng.randrange(len(changed))] if rng.random() < 0.15 else changed)


def mutate_glb(rng: random.Random, data: bytes, other: bytes) -> bytes:
    """Changes the numbers of its JSON, and mends the lengths in its header."""
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    text, rest = data[20:end], data[end:] if rng.random() < 0.7 else mutate_bytes(rng, data[end:], other)
    for _ in range(rng.choice([1, 2, 4])):
        text = change_number(rng, text, other)
    return data[:8] + struct.pack("<II", 20 + len(text) + len(rest), len(text)) + b"JSON" + text + rest


def mutate_progress(rng: random.Random, data: bytes, other: bytes) -> bytes:
    """Mends the checksum, which would otherwise stop everything at the door."""
    body, state = mutate_bytes(rng, data[:-8], other), 0
    whole = len(body) // 8
    for word in (*struct.unpack(f"<{whole}Q", body[: whole * 8]), *body[whole * 8 :], len(body)):
        state = ((state ^ word) + 1) * 0x9E3779B97F4A7C15 % 2**64
        state ^= state >> 29
    return body + struct.pack("<Q", state)


def cases(kind: str, program: Path, folder: Path) -> list[Case]:
    scenes, out = shutil.copytree(ROOT / "scenes", folder / "scenes"), folder / "out"
    files = sorted(scenes.rglob("*.toml"))

    def render(scene: Path) -> list[str | Path]:
        return ["render", scene, *SMALL, "-o", folder / "out.png"]

    def variants(scene: Path) -> list[list[str | Path]]:
        names = sorted(set(re.findall(r"^\[variants\.([\w-]+)", scene.read_text(), re.MULTILINE)))
        return [[], *(["--variant", name] for name in names)]

    def users(file: Path) -> list[list[str | Path]]:
        naming = [scene for scene in files if f"/{file.name}" in scene.read_text()]
        return [render(scene) for scene in naming[:1]] or [["check", file]]

    if kind == "scene":
        return [Case(file, [render(file) + flags], mutate_scene) for file in files for flags in variants(file)]
    if kind == "glsl":
        return [Case(file, users(file), mutate_text) for file in sorted(scenes.rglob("*.[fv]sh"))]
    if kind == "buffer":
        return [Case(file, users(file), mutate_bytes) for file in sorted(scenes.rglob("*.vbuff"))]
    if kind == "model":
        saved = shutil.copytree(ROOT / "tests/data/saved", folder / "saved")
        texts = [file for file in sorted(saved.rglob("*")) if file.suffix in (".obj", ".mtl", ".gltf", ".csv", ".json")]
        models = sorted(scenes.glob("assets/**/*.glb"))
        return [Case(file, [render(saved / "scene.toml")], mutate_text) for file in texts] + [
            Case(file, [render(file)], mutate_glb) for file in models * 2
        ]
    if kind == "progress":
        bake: list[str | Path] = ["bake", scenes / "bake/cornell.toml", "--atlas", "48x48", "--passes", "1", "-o", out]
        subprocess.run([program, *bake, "--shard", "1/1"], check=True, capture_output=True)
        return [Case(next(out.glob("*.progress")), [[*bake, "--merge"]], mutate_progress)]
    game = shutil.copytree(ROOT / "tests/data/game", folder / "game")
    commands: list[list[str | Path]] = [
        ["import", game / "MyGame.yyp", "--view", "-o", out],
        render(out / "Room1/scene.toml"),
    ]
    rooms = sorted(game.glob("rooms/*/*.yy"))
    return [Case(file, commands, mutate_text) for file in sorted(game.rglob("*.yy*")) + rooms * 5]


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE, PATIENCE + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A deadlock takes no processor time.
    signal.alarm(30 * PATIENCE)


def outcome(program: Path, case: Case) -> str:
    """One of `HARMLESS`, or what went wrong."""
    for command in case.commands:
        words = [program, *command, "--threads", "1"]
        pipes = subprocess.DEVNULL, subprocess.PIPE
        with subprocess.Popen(words, stdout=pipes[0], stderr=pipes[1], preexec_fn=confine) as child:  # noqa: PLW1509
            said = child.stderr.read() if child.stderr else b""
            _, ending, used = os.wait4(child.pid, 0)
            status = child.returncode = os.waitstatus_to_exitcode(ending)
        if place := re.search(rb"panicked at (\S+)", said):
            return f"panic at {place[1].decode()}"
        if status in (-signal.SIGXCPU, -signal.SIGALRM):
            return "hang"
        if status == 2 and (used.ru_utime + used.ru_stime > REFUSAL_PATIENCE or used.ru_maxrss << 10 > REFUSAL_MEMORY):
            return "refused at too high a cost"
        if status == 2:
            return "refused for its syntax" if SYNTAX.search(said) else "refused"
        if status != 0:
            return f"exit status {status}"
    return "accepted"


def fuzz(kind: str, arguments: argparse.Namespace) -> bool:
    rng, counts = random.Random(arguments.seed), collections.Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        known = cases(kind, arguments.program, Path(folder))
        if outcome(arguments.program, known[0]) != "accepted":
            sys.exit(f"the program does not accept {known[0].file.name}, even undamaged")
        end = time.monotonic() + arguments.seconds
        while time.monotonic() < end:
            case, other = rng.choice(known), rng.choice(known).file.read_bytes()
            good = case.file.read_bytes()
            case.file.write_bytes(case.mutate(rng, good, other))
            result = outcome(arguments.program, case)
            counts[result] += 1
            if result not in HARMLESS and counts[result] <= 8:
                arguments.findings.mkdir(parents=True, exist_ok=True)
                kept = shutil.copy(case.file, arguments.findings / f"{kind}-{counts.total()}-{case.file.name}")
                print(f"{result}: {kept}", flush=True)
            case.file.write_bytes(good)
    print(f"{kind}: {counts.total()} cases, {dict(counts)}", flush=True)
    return set(counts) <= HARMLESS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("kinds", nargs="+", choices=["scene", "glsl", "buffer", "model", "room", "progress"])
    parser.add_argument("--seconds", type=float, default=600, help="for each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--findings", type=Path, default=ROOT / "target/fuzz")
    arguments = parser.parse_args()
    results = [fuzz(kind, arguments) for kind in arguments.kinds]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
