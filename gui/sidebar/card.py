"""The base class of the recipe's three cards, and the form for their settings."""

from collections.abc import Collection, Sequence

from PySide6.QtWidgets import QApplication, QSlider

from core.base.settings import Setting, Value
from core.models.linear.perceptron import ZERO_MISTAKE, ZERO_POSITIVE
from gui.state.controller import Controller
from gui.widgets.layout import Card
from gui.widgets.more import More
from gui.widgets.settings_form import SettingsForm


def chosen_on_folds(controller: Controller) -> dict[str, Value]:
    """The settings that the latest training chose, of those that the recipe still leaves to folds."""
    chosen = frame.setup.chosen if (frame := controller.player.frame) else {}
    return {name: chosen[name] for name in controller.recipe.left_to_folds if name in chosen}


_AT_ZERO: dict[Value, dict[str, Value]] = {
    "predict +1": {ZERO_POSITIVE.name: True, ZERO_MISTAKE.name: False},
    "predict −1": {ZERO_POSITIVE.name: False, ZERO_MISTAKE.name: False},
    "a mistake": {ZERO_POSITIVE.name: True, ZERO_MISTAKE.name: True},
}
AT_ZERO = Setting(
    "at-zero", "At z = 0", "predict +1", "A score of 0 predicts one class, or always updates: y z ≤ 0.",
    choices=tuple(map(str, _AT_ZERO)),
)  # fmt: skip
"""One choice in the form, which stands for the perceptron's two settings on ties."""


class RecipeForm(SettingsForm):
    """A form for some of the recipe's settings, which hides those at their defaults under `more`."""

    def __init__(self, controller: Controller, more: More) -> None:
        super().__init__()
        self._controller, self._more = controller, more
        self.changed.connect(self._set)

    def offer(self, settings: Sequence[Setting], main: Collection[str] = ()) -> None:
        """Show these settings. Those named in `main` stay in sight even while More is closed."""
        controller, values = self._controller, self._controller.settings | chosen_on_folds(self._controller)
        training_rows = controller.split.sizes()[0] if controller.split else 0
        defaults = controller.recipe.defaults(controller.kind, training_rows)
        changed = {each.name for each in defaults if values[each.name] != each.default}
        if ZERO_MISTAKE in settings:
            settings = [
                AT_ZERO if each is ZERO_MISTAKE else each for each in settings if each is not ZERO_POSITIVE
            ]
            place = 2 if values[ZERO_MISTAKE.name] else 0 if values[ZERO_POSITIVE.name] else 1
            values = values | {AT_ZERO.name: AT_ZERO.choices[place]}
            changed |= {AT_ZERO.name} if place else set()
        self.show_settings(settings, values)
        for setting, field in self.fields.items():
            if setting.name not in main:
                self._more.tuck(field, offered=setting.applies(values), changed=setting.name in changed)
        self.setVisible(not all(field.isHidden() for field in self.fields.values()))

    def _set(self, name: str, value: Value) -> None:
        sliding = isinstance(QApplication.focusWidget(), QSlider)
        self._controller.set_settings(
            _AT_ZERO[value] if name == AT_ZERO.name else {name: value}, gesture=name if sliding else None
        )


class RecipeCard(Card):
    def __init__(self, controller: Controller, title: str, more: More) -> None:
        super().__init__(title, spacing=7)
        self.controller, self.more = controller, more
        controller.choices_changed.connect(self.refresh)
        more.changed.connect(self.refresh)
        self._chosen: dict[str, Value] = {}
        controller.frame_changed.connect(self._follow_folds)

    def _follow_folds(self) -> None:
        if (chosen := chosen_on_folds(self.controller)) != self._chosen:
            self._chosen = chosen
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def add_section(self, key: str, title: str, tip: str) -> More:
        """Add a button to the header, for a group of settings that stays folded even under More."""
        section = More(key, tip, title, within=self.more)
        section.changed.connect(self.refresh)
        self.header.addWidget(section)
        return section
