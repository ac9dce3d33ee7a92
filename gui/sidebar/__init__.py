"""The recipe: data, features and model. A change here retrains at once."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.sidebar.data import DataCard
from gui.sidebar.features import FeaturesCard
from gui.sidebar.model import ModelCard
from gui.state.controller import Controller
from gui.widgets.layout import GAP, column, scrolling
from gui.widgets.more import More


class Sidebar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        more = More("recipe", "Every model and setting, the split, the metric and costs.", "More settings")
        more.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        data, features, model = (card(controller, more) for card in (DataCard, FeaturesCard, ModelCard))
        area = scrolling(column(data, features, (model, 1), spacing=GAP))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setEnabled(not controller.exported)
        self.setLayout(column((area, 1), more, spacing=6))
