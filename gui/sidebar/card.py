"""What the recipe's three cards share."""

from PySide6.QtWidgets import QApplication, QSlider

from core.base.settings import Value
from gui.state.controller import Controller
from gui.widgets.layout import Card
from gui.widgets.settings_form import SettingsForm


class RecipeCard(Card):
    def __init__(self, controller: Controller, title: str) -> None:
        super().__init__(title, spacing=7)
        self.controller, self.form = controller, SettingsForm()
        self.form.changed.connect(self._set)
        controller.choices_changed.connect(self.refresh)

    def refresh(self) -> None:
        raise NotImplementedError

    def _set(self, name: str, value: Value) -> None:
        sliding = isinstance(QApplication.focusWidget(), QSlider)
        self.controller.set_settings({name: value}, gesture=name if sliding else None)
