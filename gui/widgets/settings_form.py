"""A form made from declared settings."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy, QWidget

from core.base.settings import Setting, Settings, Value
from gui.base import theme
from gui.widgets.controls import Choice, Slider
from gui.widgets.labels import Elided, literal, name
from gui.widgets.layout import column, empty, row

_TITLES = {"lbfgs": "L-BFGS", "rbf": "RBF", "relu": "ReLU", "gain-ratio": "Gain ratio"}


class SettingField(QWidget):
    """The labelled control for one setting, whose object name is the setting's name."""

    changed = Signal(str, object)

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting = setting
        self._control: QCheckBox | Choice | QLineEdit
        self._slider = Slider(self)
        self._slider.setMaximum(len(setting.stops) - 1)
        self._slider.setPageStep(1)
        self._slider.setVisible(bool(setting.stops))
        if isinstance(setting.default, bool):
            self._control = QCheckBox(literal(setting.label))
            self._control.clicked.connect(self._emit)
            self.setLayout(row(self._control))
        elif isinstance(setting.default, str) and not setting.parse:
            self._control = Choice(setting.label, characters=min(max(map(len, setting.choices)) - 2, 9))
            self._control.chosen.connect(self._emit)
            self.setLayout(row((Elided(setting.label), 1), self._control))
        else:
            self._control = self._number()
            self.setLayout(column(row(Elided(setting.label), (self._control, 1)), self._slider, spacing=0))
        self._control.setObjectName(setting.name)
        for widget in (self, self._control, self._slider):
            name(widget, setting.label, setting.help)

    def _number(self) -> QLineEdit:
        typed = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        typed.setProperty("role", "value")
        typed.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        typed.setMinimumWidth(theme.pixels(56))
        typed.editingFinished.connect(lambda: self._emit(typed.text()) if typed.isModified() else None)
        self._slider.valueChanged.connect(lambda place: self._emit(self.setting.stops[place]))
        return typed

    def _emit(self, value: Value) -> None:
        self.changed.emit(self.setting.name, value)

    def show_value(self, value: Value) -> None:
        if isinstance(self._control, QCheckBox):
            self._control.setChecked(bool(value))
        elif isinstance(self._control, Choice):
            self._control.offer(
                [(key, _TITLES.get(key, key.capitalize())) for key in self.setting.choices], value
            )
        else:
            self._control.setText(value if isinstance(value, str) else f"{value:.10g}")
            if stops := self.setting.stops:
                self._slider.blockSignals(True)
                self._slider.setValue(min(range(len(stops)), key=lambda i: abs(stops[i] - float(value))))
                self._slider.blockSignals(False)


class SettingsForm(QWidget):
    changed = Signal(str, object)
    """Carries a setting's name, and its new value or the text typed for it."""

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[Setting, SettingField] = {}
        self._column = column(spacing=7)
        self.setLayout(self._column)

    def show_settings(self, settings: Sequence[Setting], values: Settings) -> None:
        if list(settings) != list(self.fields):
            empty(self._column)
            self.fields = {setting: SettingField(setting) for setting in settings}
            for field in self.fields.values():
                field.changed.connect(self.changed)
                self._column.addWidget(field)
        for setting, field in self.fields.items():
            field.show_value(values[setting.name])
            field.setVisible(setting.applies(values))
        self.setVisible(bool(settings))
