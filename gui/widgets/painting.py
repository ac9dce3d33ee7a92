"""Alignment flags and eliding, for text in custom-painted widgets."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from core.base.bidi import isolated

LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


def elided(metrics: QFontMetrics, text: str, width: int) -> str:
    return metrics.elidedText(isolated(text), Qt.TextElideMode.ElideRight, width)
