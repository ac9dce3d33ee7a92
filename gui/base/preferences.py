"""What the application remembers between runs."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QGuiApplication

from gui.base import theme
from gui.base.problems import data_folder
from gui.base.theme import TEXT_SCALES

THEMES = ("System", "Light", "Dark")


def stored() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def flag(key: str, default: bool) -> bool:
    return bool(stored().value(key, default, bool))


def number(key: str) -> int:
    """The whole number stored under `key`, or 0 if there is none."""
    text = str(stored().value(key))
    return int(text) if text.isdecimal() else 0


def theme_name() -> str:
    name = str(stored().value("theme"))
    return name if name in THEMES else THEMES[0]


def text_size() -> int:
    """The chosen text size, as an index into TEXT_SCALES."""
    return min(number("text-size"), len(TEXT_SCALES) - 1)


def set_theme(name: str) -> None:
    stored().setValue("theme", name)
    apply()


def set_text_size(size: int) -> None:
    stored().setValue("text-size", min(max(size, 0), len(TEXT_SCALES) - 1))
    apply()


def apply() -> None:
    system = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme.apply({"Light": False, "Dark": True}.get(theme_name(), system), TEXT_SCALES[text_size()])
