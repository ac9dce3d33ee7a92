"""Shortcuts, with others in place of those that a Mac keeps for itself.

On a Mac, Qt's Ctrl is the Command key, its Alt is Option, and its Meta is Control.
"""

import sys

from PySide6.QtGui import QKeySequence

ON_A_MAC = {
    "F1": "Ctrl+Alt+/",
    "F5": "Ctrl+R",
    "F6": "Ctrl+Alt+Left",
    "F7": "Ctrl+Alt+Right",
    "Shift+F6": "Ctrl+Alt+Up",
    "Shift+F7": "Ctrl+Alt+Down",
    "F8": "Ctrl+Shift+R",
    "F9": "Meta+Ctrl+S",
    "Shift+F9": "Meta+Ctrl+T",
    "Ctrl+F9": "Meta+Ctrl+P",
    "F11": "Meta+Ctrl+F",
    "Ctrl+Tab": "Meta+Tab",
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
}
replaced = ON_A_MAC if sys.platform == "darwin" else {}


def shortcut(keys: str) -> QKeySequence:
    return QKeySequence(replaced.get(keys, keys))


def spelt(keys: str) -> str:
    """Spell a shortcut as this operating system displays it."""
    return shortcut(keys).toString(QKeySequence.SequenceFormat.NativeText)
