"""Plays a WebGL page for some frames with a fixed clock and seed, and saves its canvas.

goldraster run -- python shoot.py FOLDER OUT.png

It needs `pip install playwright`, and Chromium. The page can reach nothing but FOLDER.
"""

import argparse
import base64
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, Request, sync_playwright

HOOKS = Path(__file__).with_name("hooks.js")
# Playwright's clock gives an animation frame every 16 ms.
FRAME_MS = 16
START = "2030-01-01T00:00:00Z"
FLAGS = [
    "--use-angle=vulkan",
    "--ignore-gpu-blocklist",
    "--disable-gpu-compositing",
    "--disable-gpu-watchdog",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Hold:
    """A key, or the mouse's button at a place, that is down for some frames."""

    def __init__(self, text: str) -> None:
        self.what, frames = text.rsplit("@", 1)
        first, _, last = frames.partition("-")
        self.frames = range(int(first), int(last or first) + 1)

    def apply(self, page: Page, frame: int) -> None:
        if frame not in (self.frames.start, self.frames.stop):
            return
        is_down = frame in self.frames
        if place := re.fullmatch(r"(\d+),(\d+)", self.what):
            page.mouse.move(int(place[1]), int(place[2]))
            (page.mouse.down if is_down else page.mouse.up)()
        else:
            (page.keyboard.down if is_down else page.keyboard.up)(self.what)


class Arguments(argparse.Namespace):
    folder: Path
    output: Path
    page: str
    frames: int
    seed: int
    hold: list[Hold]
    chromium: str | None
    device: str


def parse_arguments() -> Arguments:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--page", default="index.html", help="the page in the folder")
    parser.add_argument("--frames", type=int, default=60, help=f"how many to play, of {FRAME_MS} ms each")
    parser.add_argument("--seed", type=int, default=1, help="of Math.random")
    parser.add_argument("--hold", type=Hold, action="append", default=[], help="such as ArrowUp@10-40, or 640,360@5")
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="the browser's program")
    parser.add_argument("--device", default="goldraster", help="a word that the WebGL renderer's name must hold")
    return parser.parse_args(namespace=Arguments())


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """Gives the folder's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def new_page(browser: Browser, address: str, seed: int) -> Page:
    page = browser.new_page(service_workers="block", locale="en-US", timezone_id="UTC")
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())
    page.route_web_socket("**", lambda socket: socket.close())
    page.on("pageerror", lambda error: print(f"the page threw: {error}", file=sys.stderr))
    page.add_init_script(f"({HOOKS.read_text()})({seed})")
    page.clock.pause_at(START)
    return page


class Loads:
    """The page's requests. Its clock stands while any is open, so the machine's speed cannot show."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.open: set[Request] = set()
        self.has_news = False
        page.on("request", self.begin)
        page.on("requestfinished", lambda request: self.open.discard(request))
        page.on("requestfailed", lambda request: self.open.discard(request))

    def begin(self, request: Request) -> None:
        # Streamed sound stays open for as long as it plays.
        if request.resource_type != "media":
            self.open.add(request)
        self.has_news = True

    def finish(self) -> None:
        while self.page.evaluate("goldraster.decoding") or self.open or self.has_news:
            self.has_news = False
            # What has arrived is handed to the page a little later, and may ask for more.
            self.page.wait_for_timeout(500)


def play(page: Page, address: str, arguments: Arguments) -> None:
    loads = Loads(page)
    response = page.goto(address + arguments.page)
    if not (response and response.ok):
        sys.exit(f"{arguments.folder} has no {arguments.page}")
    for frame in range(arguments.frames):
        loads.finish()
        for hold in arguments.hold:
            hold.apply(page, frame)
        page.clock.run_for(FRAME_MS)


def main() -> None:
    arguments = parse_arguments()
    with serve(arguments.folder) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=arguments.chromium, args=FLAGS)
        page = new_page(browser, address, arguments.seed)
        play(page, address, arguments)
        shot = page.evaluate("goldraster.shoot()")
        browser.close()
    if not shot:
        sys.exit("the page has no working WebGL canvas; in GameMaker, set WebGL to Required in the HTML5 options")
    # Chromium falls back to a driver of its own in silence.
    if arguments.device not in shot["renderer"]:
        sys.exit(f"the page was drawn by {shot['renderer']}; start this script with `goldraster run --`")
    arguments.output.write_bytes(base64.b64decode(shot["png"].partition(",")[2]))


if __name__ == "__main__":
    main()
