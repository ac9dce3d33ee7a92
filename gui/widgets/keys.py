"""Keys that mean the same in every widget."""

from PySide6.QtCore import Qt

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
"""The (right, down) step of each arrow key."""
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
