#!/usr/bin/env python3
"""Takes the README's two pictures of reports: a failing golden, and a verdict with its cause.

tools/report_pictures.py

It needs `goldraster` on the PATH, playwright, Chromium and an OpenGL driver.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
HALL = "scenes/interior.toml"


def run(project: Path, command: str, status: int) -> None:
    if subprocess.run(["goldraster", *command.split()], cwd=project, check=False).returncode != status:
        sys.exit(f"`{command}` should have ended with status {status}")


def shoot(page: Page, project: Path, name: str) -> None:
    report = project / "goldraster-report"
    page.goto((report / "report.html").as_uri())
    page.screenshot(path=ROOT / "docs/pictures" / name)
    shutil.rmtree(report)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        project = Path(scratch)
        shutil.copytree(ROOT / "scenes/assets", project / "scenes/assets")
        shutil.copy(ROOT / HALL, project / HALL)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 520}, color_scheme="dark")

        run(project, "test --update", 0)
        run(project, "test --set nodes.flashlight.position.0=2", 1)
        shoot(page, project, "report.png")

        run(project, f"render {HALL} -o shot.png --backend gl --set nodes.moonlight.light.active=false", 0)
        run(project, f"verify {HALL} shot.png", 1)
        shoot(page, project, "verdict.png")


if __name__ == "__main__":
    main()
