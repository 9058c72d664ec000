"""Writes LICENSE-THIRD-PARTY, with the licences of all that is linked into the program. Wheels and archives take it.

python3 tools/notices.py TARGET
"""

import argparse
import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILES = ("licen", "unlicen", "copying", "copyright", "notice")
FONT = """The window's text is Noto Sans Mono, copyright The Noto Project Authors.
It is licensed under the SIL Open Font License, Version 1.1: https://openfontlicense.org"""


def cargo(*words: str) -> str:
    return subprocess.check_output(["cargo", *words, "--locked"], cwd=ROOT, encoding="utf-8")


def notices(target: str) -> str:
    """Each linked crate's name, authors and licence, with the licence files that it brings."""
    tree = cargo("tree", "-p", "goldraster", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    parts = [FONT]
    for crate in json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]:
        is_ours = crate["source"] is None
        if not is_ours and (crate["name"], "v" + crate["version"]) in linked:
            facts = [f"{crate['name']} {crate['version']}", crate["license"], crate["repository"], *crate["authors"]]
            parts.append("\n".join(["=" * 80, *filter(None, facts)]))
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            licences = [file for file in files if file.is_file() and file.name.lower().startswith(LICENCE_FILES)]
            parts += [file.read_text("utf-8", "replace") for file in licences]
    return "\n\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    (ROOT / "LICENSE-THIRD-PARTY").write_text(notices(parser.parse_args().target), "utf-8")


if __name__ == "__main__":
    main()
