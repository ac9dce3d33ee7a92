"""The label that says which of the data's items is on the Try page, with its class and part."""

from core.base.formatting import quoted
from core.data.split import Part
from gui.state.controller import Controller
from gui.widgets.labels import Elided

_PARTS = {Part.TRAIN: "training", Part.VALIDATION: "validation", Part.TEST: "the test part"}


class OpenedItem(Elided):
    def __init__(self, controller: Controller) -> None:
        super().__init__(role="muted")
        self.setObjectName("opened")
        self._controller = controller
        controller.probe_changed.connect(self.refresh)
        controller.choices_changed.connect(self.refresh)

    def refresh(self) -> None:
        controller = self._controller
        dataset, split, probe = controller.dataset, controller.split, controller.probe
        row = controller.row_of(probe) if probe is not None and controller.page == "Try" else None
        if dataset is None or not split or row is None:
            self.setText("")
            return
        name, part = dataset.classes[dataset.labels[row]], _PARTS[Part(split.parts[row])]
        self.setText(f"Labelled {quoted(name)} · {dataset.noun} {row + 1:,}, in {part}")
