"""The recipe: data, features and model. A change here retrains at once."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from gui import theme
from gui.controller import Controller
from gui.sidebar.data import DataCard
from gui.sidebar.features import FeaturesCard
from gui.sidebar.model import ModelCard
from gui.widgets.basics import GAP, column, scrolling


def sidebar(controller: Controller) -> QScrollArea:
    cards = DataCard(controller), FeaturesCard(controller), ModelCard(controller)
    area = scrolling(column(cards[0], cards[1], (cards[2], 1), spacing=GAP))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFixedWidth(theme.pixels(264))
    area.setEnabled(not controller.exported)
    return area
