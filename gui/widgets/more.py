"""The More button, which keeps a panel's rarer controls out of sight until they are wanted."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from gui.base import preferences
from gui.widgets.controls import saved_as
from gui.widgets.labels import name

_KEPT = "keptInSight"


class More(QPushButton):
    """A toggle button that shows or hides a panel's rarer controls, and is remembered under `key`.

    Its panel passes each rare control to `tuck` as it refreshes, and refreshes when `changed` fires. A More
    that stands `within` another is open only while that one is too.
    """

    changed = Signal()

    def __init__(self, key: str, tip: str, title: str = "More", within: "More | None" = None) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        self._key, self._title, self._within = f"more/{key}", title, within
        self._toggles = 1
        self.setObjectName(f"more-{key}")
        self.setProperty("role", "more")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        name(self, title, tip)
        saved_as(self, "")
        self.setChecked(preferences.flag(self._key, False))
        self._retitle()
        self.toggled.connect(self._toggled)

    @property
    def is_open(self) -> bool:
        return self.isChecked() and (self._within is None or self._within.is_open)

    def tuck(self, control: QWidget, *, offered: bool = True, changed: bool = False) -> None:
        """Show an `offered` control while More is open, or once it has `changed` from its default.

        A changed control stays until More is next pressed, so that it cannot vanish under the user's hand.
        """
        if changed:
            control.setProperty(_KEPT, self._toggles)
        control.setVisible(offered and (self.is_open or control.property(_KEPT) == self._toggles))

    def _toggled(self) -> None:
        self._toggles += 1
        preferences.stored().setValue(self._key, self.isChecked())
        self._retitle()
        self.changed.emit()

    def _retitle(self) -> None:
        self.setText(f"{self._title} {'▾' if self.isChecked() else '▸'}")

    def showEvent(self, event: QShowEvent) -> None:
        self.setChecked(preferences.flag(self._key, False))
