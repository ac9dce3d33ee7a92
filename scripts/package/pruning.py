"""What a bundle leaves out: much of Qt, and whatever else is installed beside Perceptory's own libraries."""

import re
import sys
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_UNUSED = (
    *("tkinter", "readline", "curses", "pygments", "markdown_it"),
    *(
        "scipy.stats",
        "scipy.integrate",
        "scipy.signal",
        "scipy.io",
        "PIL._avif",
        "PIL.ImageTk",
        "PIL.ImageQt",
    ),
    *("PIL._imagingft", "PIL._imagingcms", "pyqtgraph.examples", "pyqtgraph.opengl"),
    *("hf_xet", *(f"onnxruntime.{name}" for name in ("backend", "quantization", "tools", "transformers"))),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Sql", "DBus", "PrintSupport", "UiTools")),
)
_UNUSED_FILES = re.compile(
    r"translations|opengl32sw|Qt6?(Network|Qml|Quick|Pdf|Virtual|EglF)|pyqtgraph.icons.peegee|\.(c|pyx|pxd|pxi|pyi|lib)$"
    r"|plugins.(tls|network|generic|egl|platforms.(lib)?q(eglfs|linuxfb|minimal|vk|vnc|direct2d))"
    r"|libonnxruntime\.(so|\d.*dylib)"  # the library for C programs, which the Python module does not load
    r"|plugins.platformthemes.libqgtk|plugins.imageformats.(?!(lib)?q(svg|jpeg|gif|ico)\.)"
)
_SYSTEM_FOLDERS = ("/lib", "/usr/lib")
_OFTEN_MISSING = re.compile(
    r"lib(python|ffi|bz2|lzma|ssl|crypto\.|xkbcommon|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb))"
)
"""Of Linux's own libraries, only these are taken. The others belong to the desktop and its drivers."""


def dependencies(name: str = "perceptory", extra: str = "") -> set[str]:
    """Gives the names of all the distributions that this one needs, with at most one of its extras."""
    direct = map(Requirement, metadata.requires(name) or ())
    names = {canonicalize_name(r.name) for r in direct if not r.marker or r.marker.evaluate({"extra": extra})}
    return names.union(*map(dependencies, names))


def unused_modules() -> list[str]:
    """Libraries import others if they can, so a developer's pandas would otherwise be taken along."""
    ours = {*dependencies(extra="encoders"), "perceptory"}
    strangers = [
        module
        for module, owners in metadata.packages_distributions().items()
        if ours.isdisjoint(map(canonicalize_name, owners)) and module not in sys.stdlib_module_names
    ]
    return [*_UNUSED, *filter(str.isidentifier, strangers)]


def needed(binaries: list, datas: list) -> tuple[list, list]:
    """Takes and gives PyInstaller's lists, in which an entry is a name, a source and a kind."""

    def is_needed(name: str, source: str, kind: str) -> bool:
        of_the_system = source.startswith(_SYSTEM_FOLDERS) and "/python3" not in source
        if kind == "BINARY" and of_the_system and not _OFTEN_MISSING.match(Path(name).name):
            return False
        return not _UNUSED_FILES.search(name)

    return tuple([entry for entry in entries if is_needed(*entry)] for entries in (binaries, datas))
