"""Packs a built program for download, with its manual and the licences of all that is linked into it.

python3 tools/archive.py PROGRAM TARGET FOLDER
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from notices import ROOT, notices


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("target")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    version = subprocess.check_output([arguments.program.resolve(), "--version"], text=True).split()[-1]
    name = f"goldraster-{version}-{arguments.target}"
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, name)
        # The manual's commands and pictures use these scenes and goldens.
        for folder in ["docs", "golden", "scenes", "schema"]:
            shutil.copytree(ROOT / folder, contents / folder)
        for file in [arguments.program, ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("LICENSE-*")]:
            shutil.copy(file, contents)
        (contents / "LICENSE-THIRD-PARTY").write_text(notices(arguments.target), "utf-8")
        kind = "zip" if "windows" in arguments.target else "gztar"
        print(shutil.make_archive(str(arguments.folder.resolve() / name), kind, scratch, name))


if __name__ == "__main__":
    main()
