#!/usr/bin/env python3
"""Holds what a bake writes against other programs: Khronos's validator, and three.js in Chromium.

tools/engines.py PROGRAM FOLDER

FOLDER is where `npm install three gltf-validator` was run. It needs playwright and Chromium too.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT, FOV = 480, 360, 60

# three.js has no highlights here, since the baked lights are off, and no probes.
MOST_FLIP = 0.04


@dataclass
class Level:
    name: str
    scene: str
    position: str
    target: str
    settings: tuple[str, ...] = ()


LEVELS = [
    Level("cornell", "scenes/bake/cornell.toml", "0,1,2.6", "0,1,0"),
    Level(
        "interior",
        "scenes/bake/interior.toml",
        "1.3,1.55,2.8",
        "-0.4,1.15,-2",
        ("nodes.ball.visible=false", "materials.fern.color=[1, 1, 1]"),
    ),
    Level("room", "scenes/assets/room/room.glb", "1.5,1.6,2.2", "-0.5,1,-1"),
]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def run(*words: str | Path) -> None:
    subprocess.run(words, check=True)


def compare(program: Path, page: Page, address: str, site: Path, level: Level) -> None:
    ours, theirs = site / f"{level.name}.ours.png", site / f"{level.name}.three.png"
    camera = f"camera={{kind='perspective', position=[{level.position}], target=[{level.target}], fov={FOV}}}"
    settings = [camera, "output.samples=1", "output.clear=#000000"]
    flags = [word for setting in settings for word in ("--set", setting)]
    run(program, "render", site / level.name / "scene.toml", "-o", ours, "--size", f"{WIDTH}x{HEIGHT}", *flags)
    page.goto(f"{address}?bake={level.name}&position={level.position}&target={level.target}&fov={FOV}")
    page.wait_for_selector("body.drawn")
    page.screenshot(path=theirs)
    run(program, "compare", ours, theirs, "--max-flip-mean", str(MOST_FLIP))


def check(program: Path, modules: Path, site: Path) -> None:
    shutil.copytree(ROOT / "examples/three", site, dirs_exist_ok=True)
    (site / "node_modules").symlink_to(modules)
    for level in LEVELS:
        flags = [word for setting in level.settings for word in ("--set", setting)]
        run(program, "bake", ROOT / level.scene, "-o", site / level.name, "--atlas", "192", "--passes", "2", *flags)
    run(program, "import", ROOT / LEVELS[-1].scene, "-o", site / "imported")
    os.environ["NODE_PATH"] = str(modules)
    run("node", ROOT / "tools/validate_gltf.js", *site.glob("*/*.glb"), *site.glob("*/*/*.glb"))

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(site)))
    with server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.on("pageerror", lambda error: print(f"the page threw: {error}", file=sys.stderr))
        for level in LEVELS:
            compare(program, page, f"http://127.0.0.1:{server.server_port}/", site, level)
        server.shutdown()


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, folder = (Path(word).resolve() for word in sys.argv[1:])
    # It stays if a check fails, with the pictures to look at.
    site = Path(tempfile.mkdtemp(dir=folder))
    check(program, folder / "node_modules", site)
    shutil.rmtree(site)


if __name__ == "__main__":
    main()
