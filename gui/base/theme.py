"""The light and dark themes: colours, fonts, icons and the style sheet, made from named colour tokens."""

import re
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from gui.base.restyling import Restyler


@dataclass(frozen=True)
class Tokens:
    window: str
    card: str
    well: str
    """The colour behind formulas, and of the empty part of a bar."""
    line: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    accent_wash: str
    warning: str
    warning_wash: str
    error: str
    error_wash: str
    classes: tuple[str, ...]


LIGHT = Tokens(
    window="#f2f4f8", card="#ffffff", well="#f4f5f9", line="#e1e4eb", border="#cdd2dc",
    text="#1d2330", muted="#5d6779", faint="#8d95a5",
    accent="#4b4fd8", on_accent="#ffffff", accent_wash="#e9eafc",
    warning="#7a5200", warning_wash="#fff4d6", error="#a3261c", error_wash="#fdeae8",
    classes=("#2f7ed8", "#e8710a", "#109d70", "#b5479b", "#a98500",
             "#169bbd", "#c73a3a", "#7a5cd6", "#668a14", "#66748a"),
)  # fmt: skip
DARK = Tokens(
    window="#14161d", card="#1e212b", well="#282c39", line="#2f3442", border="#434a5c",
    text="#e8eaf0", muted="#a3abbd", faint="#778096",
    accent="#8b8fff", on_accent="#12132b", accent_wash="#30335a",
    warning="#f2ce7a", warning_wash="#3a3019", error="#ffaaa0", error_wash="#442426",
    classes=("#5ea5f5", "#ff9838", "#34c99a", "#e27ac8", "#dcbc3c",
             "#55cbe8", "#f26f6f", "#a98ff7", "#9cc445", "#9aa8be"),
)  # fmt: skip
MARKERS = ("o", "t1", "s", "d", "t", "p", "+", "star", "x", "h")
"""The classes' marker shapes, by pyqtgraph's names."""
TEXT_SCALES = (1.0, 1.15, 1.3, 1.5)
_RULE, _FONT_SIZE = re.compile(r"([^{}]+)\{([^{}]*)\}"), re.compile(r"font-size: \d+px;")
_SIZES = {"tiny": 11, "small": 12, "base": 13, "large": 18, "huge": 30}  # pixels


class _Events(QObject):
    changed = Signal()
    applied = Signal()
    """The user chose a theme or a text size, which has ended any magnification."""

    def __init__(self) -> None:
        super().__init__()
        self.restyler = Restyler()
        self.restyler.finished.connect(self.changed)  # the hidden widgets now have their new sizes


events = cache(_Events)
tokens = LIGHT
scale = chosen_scale = 1.0
"""The text scale in force, and the one that the user chose. They differ while a card is enlarged."""


def apply(dark: bool, text_scale: float = 1.0) -> None:
    global tokens, scale, chosen_scale
    tokens, scale, chosen_scale = DARK if dark else LIGHT, text_scale, text_scale
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.style().name() != "fusion":
        application.setStyle("Fusion")  # the native styles ignore a palette
    application.setPalette(_palette())
    application.setFont(font())
    if windows := [window for window in application.topLevelWidgets() if window.property("scale")]:
        for window in windows:
            _select_look(window)
        events().restyler.restyle(windows)
    events().changed.emit()
    events().applied.emit()


def magnify(widget: QWidget, factor: float) -> None:
    """Enlarge the text within `widget`, and all text that is painted by hand. A factor of 1 ends that."""
    global scale
    scale = chosen_scale * factor
    sheet = f"* {{ font-size: {pixels(_SIZES['base'])}px; }}{_sheet(tokens, scale)}"
    widget.setStyleSheet(sheet if factor > 1 else "")
    events().changed.emit()


def dress(window: QWidget) -> None:
    """Give a window one style sheet for every theme and text size, among which `_select_look` chooses.

    Qt would answer a new sheet by restyling every widget in one call. A sheet on the application would
    restyle a widget whenever it, or anything around it, is put in a layout.
    """
    sheets = [_sheet(LIGHT, 1), _within("#dark", _FONT_SIZE.sub("", _sheet(DARK, 1)))]
    for each in TEXT_SCALES[1:]:
        rules = _RULE.findall(_sheet(LIGHT, each))
        sizes = "".join(f"{names}{{{size}}}" for names, body in rules for size in _FONT_SIZE.findall(body))
        sheets.append(_within(f'QMainWindow[scale="{each}"]', sizes))
    _select_look(window)
    window.setStyleSheet("".join(sheets))


def _select_look(window: QWidget) -> None:
    window.setObjectName("dark" if tokens is DARK else "light")
    window.setProperty("scale", str(chosen_scale))


def _within(ancestor: str, sheet: str) -> str:
    """Limit a style sheet's rules to the widgets inside one that matches the selector `ancestor`."""
    return _RULE.sub(lambda rule: f"{ancestor} {rule[1].replace(',', f', {ancestor} ')}{{{rule[2]}}}", sheet)


def _sheet(colours: Tokens, text_scale: float) -> str:
    sizes = {name: round(size * text_scale) for name, size in _SIZES.items()}
    template = Template((files("resources") / "style.qss").read_text("utf-8"))
    icons = str(files("resources") / "icons").replace("\\", "/")
    return template.substitute(asdict(colours), icons=icons, **sizes)


def pixels(size: float) -> int:
    """Scales a length, so that it grows with the text."""
    return round(size * scale)


def font(size: float = _SIZES["base"], bold: bool = False) -> QFont:
    """The system font at a size that follows the text scale, with numerals of equal width."""
    return QFont(_font(pixels(size), bold))


@cache
def _font(size: int, bold: bool) -> QFont:
    """Build a font once for each size and weight, since its engine is slow to look up."""
    chosen = QApplication.font()
    chosen.setPixelSize(size)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


def colour(token: str, opacity: float = 1) -> QColor:
    return faded(QColor(getattr(tokens, token)), opacity)


def faded(base: QColor, opacity: float) -> QColor:
    copy = QColor(base)
    copy.setAlphaF(opacity)
    return copy


def class_colour(slot: int) -> QColor:
    if slot < len(tokens.classes):
        return QColor(tokens.classes[slot])
    # Lighter or darker than all of those, with hues a golden angle apart.
    return QColor.fromHslF((0.93 + (slot - 10) * 0.618) % 1, 0.65, 0.8 if tokens is DARK else 0.3)


def icon(name: str, token: str = "text") -> QIcon:
    return _icon(name, getattr(tokens, token))


@cache
def _icon(name: str, ink: str) -> QIcon:
    drawing = (files("resources") / "icons" / f"{name}.svg").read_text("utf-8")
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace("currentColor", ink).encode()).render(painter)
    return QIcon(pixmap)


def _palette() -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(colour("card"), colour("window"))
    for token, roles in {
        "card": (role.Base, role.Button, role.ToolTipBase),
        "well": (role.AlternateBase,),
        "text": (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText),
        "faint": (role.PlaceholderText,),
        "accent": (role.Link, role.Accent),
        "accent_wash": (role.Highlight,),
    }.items():
        for each in roles:
            palette.setColor(each, colour(token))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("faint"))
    return palette
