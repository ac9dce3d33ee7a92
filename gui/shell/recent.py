"""The files that were last opened or saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from gui.base import preferences
from gui.widgets.labels import literal, tooltip

MOST = 10


def paths() -> list[Path]:
    stored = preferences.stored().value("recent", [], list)
    return [Path(str(path)) for path in stored] if isinstance(stored, list) else []


def add(path: Path) -> None:
    _keep([path, *(other for other in paths() if other != path)])


def remove(path: Path) -> None:
    _keep([other for other in paths() if other != path])


def _keep(recent: list[Path]) -> None:
    preferences.stored().setValue("recent", [str(path) for path in recent[:MOST]])


def fill(menu: QMenu, open_path: Callable[[Path], None]) -> None:
    menu.clear()
    menu.setToolTipsVisible(True)
    for place, path in enumerate(recent := paths(), 1):
        text = f"&{place % 10}  {literal(f'{path.name} ({path.parent.name})')}"
        menu.addAction(text, partial(open_path, path)).setToolTip(tooltip(str(path)))
    menu.addSeparator()
    clear = menu.addAction("&Clear the list" if recent else "Nothing yet", partial(_keep, []))
    clear.setEnabled(bool(recent))
