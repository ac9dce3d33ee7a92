# What PyInstaller puts in a bundle. `python -m scripts.package` runs this.

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_all, collect_submodules, copy_metadata

ROOT, WORK = Path(SPECPATH).parents[1], Path(os.environ["PERCEPTORY_WORK"])
sys.path.insert(0, str(ROOT))

from core.base.version import VERSION
from core.files.export import DIALECTS
from scripts.package import notices, pruning


def data(folder, place):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc"))
    return [(str(path), str(place / path.parent.relative_to(folder))) for path in files]


# These are imported by name, or from compiled code, where PyInstaller cannot see it.
detector_data, _, detector_modules = collect_all("chardet", include_py_files=False)
hidden = [*detector_modules, *(f"sqlglot.dialects.{name}" for name in DIALECTS), "scipy.sparse"]
hidden += ["huggingface_hub.file_download"]
for package in ("core", "gui", "selectolax", "arro3", "rich._unicode_data"):
    hidden += collect_submodules(package, filter=lambda name: name != "core.estimator")

found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[*data(ROOT / "resources", Path("resources")), *data(ROOT / "docs", Path("resources/docs"))]
    + detector_data
    # The HTTP client reads its own version from there.
    + [*copy_metadata("httpx2"), *copy_metadata("httpcore2")],
    hiddenimports=hidden,
    # Exported Python gets the source of the functions that read a cell.
    module_collection_mode={"core": "pyz+py"},
    excludes=pruning.unused_modules(),
)
found.binaries, found.datas = pruning.needed(found.binaries, found.datas)
sources = [source for _, source, _ in (*found.pure, *found.binaries)]
(WORK / "NOTICES.txt").write_text(notices.text(sources, ROOT), "utf-8")
found.datas.append(("NOTICES.txt", str(WORK / "NOTICES.txt"), "DATA"))

modules = PYZ(found.pure)


def program(name, console):
    icon = {"win32": WORK / "perceptory.ico"}.get(sys.platform)
    return EXE(
        modules, found.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False,
        contents_directory="lib",
    )


# A Windows program has a console or has none, so the commands and the window need one each.
programs = [program("perceptory", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("perceptoryw", console=False))
folder = COLLECT(*programs, found.binaries, found.datas, name="perceptory", upx=False)
(Path(folder.name) / "NOTICES.txt").write_bytes((WORK / "NOTICES.txt").read_bytes())

if sys.platform == "darwin":
    saved_file = {
        "CFBundleTypeName": "Perceptory experiment",
        "CFBundleTypeExtensions": ["perceptory"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder, name="Perceptory.app", icon=str(WORK / "perceptory.icns"), version=VERSION,
        bundle_identifier="perceptory.workbench",
        info_plist={"CFBundleDocumentTypes": [saved_file], "LSMinimumSystemVersion": "14.0"},
    )
