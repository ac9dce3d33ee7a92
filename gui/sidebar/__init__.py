"""The recipe: data, features and model. A change here retrains at once."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.features.extractor import GROUPS
from gui.sidebar.data import DataCard
from gui.sidebar.features import FeaturesCard
from gui.sidebar.model import ModelCard
from gui.state.controller import Controller
from gui.widgets.layout import GAP, column, scrolling
from gui.widgets.more import More
from gui.widgets.settings_form import SettingField


class Sidebar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        more = More("recipe", "Every model and setting, the split, the metric and costs.", "More settings")
        more.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        data, features, model = (card(controller, more) for card in (DataCard, FeaturesCard, ModelCard))
        area = scrolling(column(data, features, (model, 1), spacing=GAP))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setEnabled(not controller.exported)
        area.setMinimumHeight(100)
        self.setLayout(column((area, 1), more, spacing=6))
        self._controller, self._area, self._model, self._more = controller, area, model, more
        self._to_note = QTimer(self, singleShot=True, interval=0)
        self._to_note.timeout.connect(self._show_what_the_note_names)
        area.verticalScrollBar().rangeChanged.connect(self._follow_note)
        controller.stops.changed.connect(self._follow_note)

    def _follow_note(self) -> None:
        if self._controller.stops.all and not self._more.is_open:
            self._to_note.start()

    def _show_what_the_note_names(self) -> None:
        """Bring the controls that a lesson's note names in bold into view, or else the model."""
        note = self._controller.stops.note
        named = [each for each in self._area.findChildren(QWidget) if f"**{each.accessibleName()}**" in note]
        for control in named:
            is_setting = isinstance(control, SettingField) and control.setting.applies(
                self._controller.settings
            )
            if is_setting or control.objectName() in GROUPS:
                self._more.tuck(control, changed=True)
        self._area.verticalScrollBar().setValue(self._model.y())
        for control in filter(QWidget.isVisible, named):
            self._area.ensureWidgetVisible(control, 0, 16)
