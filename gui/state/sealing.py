"""One tab's record of the test items and test figures that have been seen."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.identity import contained
from core.data.seal import Look, Seal
from core.data.split import Part, Split
from core.evaluation.looks import Exposure
from gui.state.document import Document


class SealKeeper(QObject):
    """Every split passes through `follow` before a page can show its items, and undo takes nothing back."""

    changed = Signal()

    def __init__(self, seal: Seal, document: Document) -> None:
        super().__init__(document)
        self.seal, self._document = seal, document
        self.exposure = Exposure()
        """It describes the present test part."""
        self.is_open = False
        """The test items may be listed, from a look until the next edit or split."""
        self._data: tuple[Dataset, Split] | None = None
        self._looked_in = 0
        """The last look made this revision of the document."""

    @property
    def unsaved(self) -> bool:
        """No file holds the last look."""
        return self._looked_in > self._document.saved_revision

    def follow(self, dataset: Dataset, split: Split) -> None:
        before, self._data = self._data, (dataset, split)
        if before == self._data:
            return
        self.is_open = False
        # Most edits leave the test part alone, and then cost no search through the ids.
        if not before or not np.array_equal(_ids(*before, test=True), _ids(dataset, split, test=True)):
            for data in filter(None, (before, self._data)):
                self.seal = self.seal.showing(_ids(*data, test=False))
            self.exposure = Exposure.of(self.seal, dataset, split)

    def count(self, look: Look, *, opens: bool = False) -> None:
        """Records a test figure before it is shown. If it `opens` the test part, the items are listed too."""
        self.is_open |= opens
        self._record(self.seal.after(look))

    def show(self, ids: Array) -> None:
        """Records that these items came into sight by another route, such as a file that was labelled."""
        if not contained(ids, self.seal.seen).all():
            self._record(self.seal.showing(ids))

    def _record(self, seal: Seal) -> None:
        self.seal = seal
        if self._data:
            self.exposure = Exposure.of(seal, *self._data)
        self._document.touch()
        self._looked_in = self._document.revision
        self.changed.emit()


def _ids(dataset: Dataset, split: Split, test: bool) -> Array:
    return np.asarray(dataset.known_ids[(split.parts == Part.TEST) == test])
