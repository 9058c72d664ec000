#!/usr/bin/env python3
"""Holds a goldraster build against outside GLSL suites. It needs only Python.

FOLDER holds checkouts, under any names: KhronosGroup/VK-GL-CTS, whose cases in data/gles2/shaders
are run, and GameMaker projects, whose shaders are compiled and linked. The exit status is 1 if
under 99% of either kind pass.
"""

import argparse
import json
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deqp_cases import Case, Shaders, read_cases

GOAL = 0.99
FILES_PER_CALL = 500

# These demand an error where GameMaker gives none.
SET_ASIDE = {
    r"preprocessor\..*after_non_preprocessing_tokens": "late #extension lines are allowed",
    r"fragdata\.invalid_assign_to_1": "there are four targets",
    r"linkage\.uniform_struct_precision_conflict": "desktop builds define precision away",
}


@dataclass
class Tally:
    passed: int = 0
    failures: list[tuple[str, str]] = field(default_factory=list)

    def add(self, name: str, failure: str | None) -> None:
        if failure is None:
            self.passed += 1
        else:
            self.failures.append((name, failure))

    def show(self, title: str) -> bool:
        """Prints it, and says whether it meets the goal."""
        total = self.passed + len(self.failures)
        for name, failure in self.failures:
            print(f"FAIL {name}: " + failure.strip().replace("\n", "\n    "))
        print(f"{title}: {self.passed} of {total} pass ({self.passed / total:.2%})")
        return self.passed >= GOAL * total


def run(binary: Path, *words: str | Path) -> Any:
    done = subprocess.run([binary, *words, "--json"], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 2):
        sys.exit(f"goldraster crashed:\n{done.stderr}")
    return json.loads(done.stdout)


def errors_of(binary: Path, files: list[Path]) -> Iterator[str | None]:
    """What `check` says of each file."""
    for start in range(0, len(files), FILES_PER_CALL):
        report = run(binary, "check", *files[start : start + FILES_PER_CALL])
        yield from (entry["error"] for entry in report["files"])


def material(vertex: Path, fragment: Path) -> str:
    return (
        f'[materials.m]\nshader = "glsl"\nvertex = {json.dumps(str(vertex))}\n'
        f'fragment = {json.dumps(str(fragment))}\nblend = "none"\nunset_uniforms = "zero"\n'
    )


def white_png(width: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, 1, 8, 2, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(b"\0" + b"\xff" * 3 * width)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")


def write_scene(case: Case, shaders: Shaders, folder: Path) -> Path:
    """A row of points, one for each set of values. Each is white if its outputs are right.

    Unless their uniforms differ they are one draw, so that the lanes of a batch part ways.
    """
    folder.mkdir(parents=True, exist_ok=True)
    vertex, fragment = folder / f"{shaders.name}.vsh", folder / f"{shaders.name}.fsh"
    vertex.write_text(shaders.vertex, "latin-1")
    fragment.write_text(shaders.fragment, "latin-1")
    text = f"format = 1\n[output]\nsize = [{case.sets}, 1]\n{material(vertex, fragment)}"
    sets = list(range(case.sets))
    for draw in [[at] for at in sets] if case.of("uniform") else [sets]:
        floats = [x for at in draw for x in [(2 * at + 1) / case.sets - 1, 0, 0.5, *case.attributes(at)]]
        layout = ["position"] + ["float4"] * (len(case.attributes(0)) // 4)
        mesh = f"{shaders.name}-{draw[0]}.vbuff"
        (folder / mesh).write_bytes(struct.pack(f"<{len(floats)}f", *floats))
        text += f'[meshes.p{draw[0]}]\nfile = "{mesh}"\nlayout = {layout}\ntopology = "points"\n'
        text += f'[[nodes]]\nmesh = "p{draw[0]}"\nmaterial = "m"\n'
        for name, numbers in case.uniforms(draw[0], shaders).items():
            text += f'uniforms."{name}" = {numbers}\n'
    scene = folder / f"{shaders.name}.toml"
    scene.write_text(text)
    return scene


def run_deqp(binary: Path, folder: Path, scratch: Path) -> bool:
    tally, aside = Tally(), 0
    built: list[tuple[Case, str, Path]] = []
    (scratch / "golden").mkdir(parents=True)
    for case in (case for file in sorted(folder.glob("*.test")) for case in read_cases(file)):
        for shaders in case.variants():
            if any(re.match(pattern, shaders.name) for pattern in SET_ASIDE):
                aside += 1
            elif case.expect == "pass":
                write_scene(case, shaders, scratch / "drawn")
                (scratch / "golden" / f"{shaders.name}.png").write_bytes(white_png(case.sets))
            else:
                built.append((case, shaders.name, write_scene(case, shaders, scratch / "built")))

    for (case, name, _), error in zip(built, errors_of(binary, [scene for *_, scene in built]), strict=True):
        if case.expect == "build_successful":
            tally.add(name, error)
        else:
            tally.add(name, None if error else "it must be refused, but is accepted")
    places = ["--golden", str(scratch / "golden"), "--report", str(scratch / "report")]
    for test in run(binary, "test", scratch / "drawn", *places)["tests"]:
        tally.add(test["name"], None if test["outcome"] == "passed" else str(test["message"]))
    return tally.show(f"dEQP, with {aside} set aside")


def is_complete_glsl_es(fragment: Path) -> bool:
    """Some shaders are HLSL, and some are snippets that a tool pastes into others."""
    resource, vertex = fragment.with_suffix(".yy"), fragment.with_suffix(".vsh")
    if not (resource.exists() and vertex.exists()):
        return False
    has_main = all(re.search(rb"\bmain\s*\(", file.read_bytes()) for file in (vertex, fragment))
    return has_main and re.search(rb'"type":\s*1\b', resource.read_bytes()) is not None


def run_projects(binary: Path, folder: Path, fragments: list[Path], scratch: Path) -> bool:
    complete = [fragment for fragment in fragments if is_complete_glsl_es(fragment)]
    scenes = [scratch / f"{number}.toml" for number in range(len(complete))]
    for scene, fragment in zip(scenes, complete, strict=True):
        scene.write_text("format = 1\n" + material(fragment.with_suffix(".vsh"), fragment))
    tally = Tally()
    for fragment, error in zip(complete, errors_of(binary, scenes), strict=True):
        tally.add(str(fragment.relative_to(folder).parent), error)
    return tally.show(f"GameMaker shaders, with {len(fragments) - len(complete)} that are not complete GLSL ES")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    binary, folder = arguments.binary.resolve(), arguments.folder.resolve()
    cases, fragments = sorted(folder.glob("*/data/gles2/shaders")), sorted(folder.rglob("*.fsh"))
    if not cases and not fragments:
        parser.error(f"{folder} holds neither dEQP's cases nor GameMaker shaders")
    with tempfile.TemporaryDirectory() as scratch:
        results = [run_deqp(binary, first, Path(scratch) / "deqp") for first in cases[:1]]
        if fragments:
            results.append(run_projects(binary, folder, fragments, Path(scratch)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
