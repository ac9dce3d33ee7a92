"""What the recipe's three cards share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from core.base.settings import Value
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.layout import Card
from gui.widgets.settings_form import SettingsForm


class RecipeCard(Card):
    def __init__(self, controller: Controller, title: str) -> None:
        super().__init__(title, spacing=7)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.controller, self.form = controller, SettingsForm()
        self.form.changed.connect(self._set)
        controller.choices_changed.connect(self.refresh)

    def refresh(self) -> None:
        raise NotImplementedError

    def fold(self, part: QWidget, title: str, tip: str) -> None:
        """Adds a button to the header, which shows or hides the card's rarer settings."""
        self._folded, self._title = part, title
        self._toggle = button(f"{title} ▸", lambda: self.unfold(part.isHidden()), tip, "flat")
        self._toggle.setObjectName(title.lower())
        self.header.addWidget(self._toggle)

    def unfold(self, shown: bool) -> None:
        self._folded.setVisible(shown)
        self._toggle.setText(f"{self._title} {'▾' if shown else '▸'}")

    def _set(self, name: str, value: Value) -> None:
        sliding = isinstance(QApplication.focusWidget(), QSlider)
        self.controller.set_settings({name: value}, gesture=name if sliding else None)
