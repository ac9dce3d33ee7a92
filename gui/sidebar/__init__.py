"""The recipe: data, features and model. A change here retrains at once."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from gui.sidebar.data import DataCard
from gui.sidebar.features import FeaturesCard
from gui.sidebar.model import ModelCard
from gui.state.controller import Controller
from gui.widgets.layout import GAP, column, scrolling


def sidebar(controller: Controller) -> QScrollArea:
    data, features, model = DataCard(controller), FeaturesCard(controller), ModelCard(controller)
    area = scrolling(column(data, features, (model, 1), spacing=GAP))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setEnabled(not controller.exported)
    return area
