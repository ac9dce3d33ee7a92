"""The notices that a bundle's libraries and datasets require, gathered from what it really holds."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from importlib.resources import files
from pathlib import Path

_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_OPENING = """Perceptory is bundled with the libraries and datasets below, each under its owner's terms.

Qt and PySide6 are used unchanged, under version 3 of the GNU Lesser General Public License. They are
separate files in the folder lib/PySide6, and you may replace them with your own build. Their source, with the
notices of the code that Qt itself includes, is at https://download.qt.io/official_releases/."""


def text(sources: list[str], root: Path) -> str:
    """`sources` are the paths of the modules and binaries in the bundle."""
    taken = {os.path.normpath(source) for source in sources if source}
    python = (Path(sysconfig.get_path("stdlib")) / "LICENSE.txt", *Path(sys.base_prefix).glob("LICENSE*.txt"))
    sections = {
        "Notices": _OPENING,
        "Datasets": _read(root / "resources" / "datasets" / "README.md"),
        f"Python {sys.version.split()[0]}": _read(next(filter(Path.exists, python))),
        **dict(_libraries(taken)),
        **dict(_system_libraries(taken)),
    }
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{body.strip()}" for title, body in sections.items())


def _libraries(taken: set[str]) -> Iterator[tuple[str, str]]:
    """A library that carries no text of its licence gets the standard one."""
    standard = set()
    for library in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        paths = [Path(os.path.normpath(file.locate())) for file in library.files or ()]
        if library.name == "perceptory" or taken.isdisjoint(map(str, paths)):
            continue
        about = library.metadata
        terms = about.get("License-Expression") or about.get("License", "").partition("\n")[0]
        own = [path for path in paths if _NOTICE.search(path.name) and path.suffix in ("", ".txt", ".md")]
        if not own:
            standard.update(re.findall(r"L?GPL-3\.0|MIT|Apache-2\.0|BSD-\d-Clause", terms))
        credit = about.get("Author") or about.get("Author-email") or "its authors"
        yield f"{library.name} {library.version}", "\n\n".join([f"By {credit}. {terms}", *map(_read, own)])
    for name in sorted(standard):
        yield name, (files("spdx") / "data" / f"{name}.txt").read_text("utf-8")


def _system_libraries(taken: set[str]) -> Iterator[tuple[str, str]]:
    """On Debian and its kin, these are the packages of the few system libraries that were copied."""
    names = [f"*/{Path(path).name}" for path in taken if re.match(r"(/usr)?/lib/[^/]+/lib[^/]+$", path)]
    if names and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _read(notice)


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")
