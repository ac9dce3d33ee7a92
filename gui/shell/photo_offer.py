"""The offer of the pretrained encoder, above every page of a tab of photographs that goes without it."""

from typing import cast

from PySide6.QtWidgets import QWidget

from core.encoders import store
from core.encoders.catalogue import ENCODERS
from gui.state import encoders
from gui.state.controller import Controller
from gui.widgets.encoders import EncoderOffer

_NAME = "photo"
_BETTER = "It sees only colours and rough shapes. A pretrained encoder sees what a picture shows."
_MISSING = "This model reads pictures with an encoder that is not on this computer. New pictures need it."


class PhotoOffer(EncoderOffer):
    def __init__(self, controller: Controller) -> None:
        super().__init__(_NAME, "Use the encoder", self._use)
        self.setParent(cast(QWidget, controller.parent()))  # or it would first show as a window of its own
        self._controller = controller
        controller.choices_changed.connect(self.refresh)
        encoders.events().changed.connect(self.refresh)

    def refresh(self) -> None:
        controller = self._controller
        if _NAME in controller.recipe.features:
            self.offer("" if store.is_usable(ENCODERS[_NAME]) else _MISSING)
        else:
            is_fixed = controller.exported or controller.stops.all
            self.offer(_BETTER if controller.kind == "photo" and not is_fixed else "")

    def _use(self) -> None:
        if _NAME not in (recipe := self._controller.recipe).features:
            self._controller.set_recipe(recipe.changed(features=(_NAME,)), "Use the encoder")
