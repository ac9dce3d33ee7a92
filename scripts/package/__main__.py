"""Builds this system's bundle into `dist/`: `python -m scripts.package [linux | windows | mac]`.

It needs the `package` extra, and on Windows also NSIS, with `makensis` on the path. Under Wine, take
`--step freeze` with Windows Python, and then `windows --step pack` on the host.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path, PureWindowsPath

from core.base.version import VERSION

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DIST = ROOT / "dist"
FOLDER = DIST / "perceptory"
SYSTEM = {"win32": "windows", "darwin": "mac"}.get(sys.platform, sys.platform)
RELEASE = f"perceptory-{VERSION}-{{}}-{platform.machine().lower()}"
MOST_MEGABYTES = 375  # a larger bundle has taken along some library that it does not need


def draw_icons(work: Path) -> None:
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "app.svg")).render(painter)
    image.save(str(work / "perceptory.png"))
    for suffix in ("ico", "icns"):
        Image.open(work / "perceptory.png").save(work / f"perceptory.{suffix}")


def freeze(work: Path) -> None:
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={work}"]
    command = [sys.executable, "-m", "PyInstaller", *options, str(HERE / "perceptory.spec")]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"PERCEPTORY_WORK": str(work)}, check=True)
    if SYSTEM == "linux":
        # Stripping may break the shared libraries that wheels carry, so it is kept to Python and its modules.
        found = [*(FOLDER / "lib").glob("libpython*"), *(FOLDER / "lib").rglob("*.cpython-*.so")]
        subprocess.run(["strip", "--strip-unneeded", *found], check=True)


def linux(work: Path) -> Path:
    shutil.copy(ROOT / "resources" / "icons" / "app.svg", FOLDER / "perceptory.svg")
    for name in ("perceptory.desktop", "perceptory.xml", "add-to-menu"):
        shutil.copy(HERE / "linux" / name, FOLDER)
    return Path(shutil.make_archive(str(DIST / RELEASE.format("linux")), "gztar", DIST, FOLDER.name))


def windows(work: Path) -> Path:
    """The uninstaller is given the name of every file, so that it never deletes one of the user's."""
    inner_first = sorted(FOLDER.rglob("*"), reverse=True)
    removals = [
        f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{PureWindowsPath(path.relative_to(FOLDER))}"'
        for path in inner_first
    ]
    (work / "removals.nsh").write_text("\n".join(removals), "utf-8-sig")
    installer = DIST / f"perceptory-{VERSION}-windows-setup.exe"
    defined = {"VERSION": VERSION, "FOLDER": FOLDER, "WORK": work, "OUT": installer}
    definitions = [f"-D{name}={value}" for name, value in defined.items()]
    subprocess.run(["makensis", "-V2", *definitions, str(HERE / "installer.nsi")], check=True)
    return installer


def mac(work: Path) -> Path:
    """`ditto` keeps the links and signatures inside an application, which a plain zip loses."""
    archive = DIST / f"{RELEASE.format('mac')}.zip"
    subprocess.run(["ditto", "-c", "-k", "--keepParent", DIST / "Perceptory.app", archive], check=True)
    return archive


def main() -> None:
    finishers = {"linux": linux, "windows": windows, "mac": mac}
    parser = argparse.ArgumentParser(prog="python -m scripts.package", description=__doc__)
    parser.add_argument("system", nargs="?", choices=finishers, default=SYSTEM)
    parser.add_argument("--step", choices=("freeze", "pack"), help="only make the folder, or only pack it")
    arguments = parser.parse_args()
    wanted, freezes, packs = arguments.system, arguments.step != "pack", arguments.step != "freeze"
    if freezes and wanted != SYSTEM:
        parser.error(f"the bundle for {wanted} has to be frozen by Python for {wanted}")
    if freezes and not all(map(find_spec, ("PyInstaller", "spdx", "onnxruntime", "huggingface_hub"))):
        parser.error('install its tools first: pip install -e ".[package]"')
    if packs and wanted == "windows" and not shutil.which("makensis"):
        parser.error("install NSIS first, and put makensis on the path")
    with tempfile.TemporaryDirectory() as scratch:
        draw_icons(Path(scratch))
        if freezes:
            freeze(Path(scratch))
        files = [path for path in FOLDER.rglob("*") if path.is_file() and not path.is_symlink()]
        megabytes = sum(path.stat().st_size for path in files) / 1e6
        if not 0 < megabytes < MOST_MEGABYTES:
            sys.exit(f"{FOLDER} holds {megabytes:.0f} MB, and a bundle may take up to {MOST_MEGABYTES}.")
        print(f"{finishers[wanted](Path(scratch)) if packs else FOLDER}: {megabytes:.0f} MB installed")


if __name__ == "__main__":
    main()
