"""One tab's record of the test items and test figures that have been seen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.base.errors import InputError
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.identity import contained, contained_in_sorted
from core.data.seal import Look, Seal
from core.data.split import Part, Split
from core.evaluation.looks import Exposure
from gui.state import look_log
from gui.state.document import Document
from gui.state.workers import Worker


class SealKeeper(QObject):
    """Keeps a tab's seal: the record of which test items and figures were seen, which undo cannot erase.

    Every split must pass through `follow` before a page shows its items. What is seen of the user's own test
    items also goes to the `look_log`, from which other tabs learn of it.
    """

    changed = Signal()

    def __init__(self, seal: Seal, document: Document, worker: Worker, warn: Callable[[str], None]) -> None:
        super().__init__(document)
        self.seal, self._document, self._worker, self._warn = seal, document, worker, warn
        self.exposure = Exposure()
        """How much of the current test part has been seen."""
        self.is_open = False
        """Whether the test items may be listed, as they may from a look until the next edit or split."""
        self._data: tuple[Dataset, Split] | None = None
        self._own_data = False
        self._recalled = frozenset[Path]()
        """The entries of the log that have been read for the present test part."""
        self._look_revision = 0
        """The revision of the document that the last look at the test part made."""

    @property
    def unsaved(self) -> bool:
        """Whether the last look at the test part has yet to be saved to a file."""
        return self._look_revision > self._document.saved_revision

    def follow(self, dataset: Dataset, split: Split, own_data: bool) -> None:
        before, self._data = self._data, (dataset, split)
        if before == self._data:
            return
        self.is_open, self._own_data = False, own_data
        # Most edits leave the test part alone, and then cost no search through the ids.
        if not before or not np.array_equal(_ids(*before, test=True), _ids(dataset, split, test=True)):
            if before:
                self._log_seen(before, _ids(dataset, split, test=False))
            for data in filter(None, (before, self._data)):
                self.seal = self.seal.showing(_ids(*data, test=False))
            self.exposure, self._recalled = Exposure.of(self.seal, dataset, split), frozenset()
            self.recall()

    def recall(self) -> None:
        """Merge into the seal what the look log says that other tabs and launches saw of these items."""
        if self._own_data and self._data and (entries := look_log.entries()) != self._recalled:
            work = partial(look_log.recall, self._data[0], entries - self._recalled)
            self._worker.ask(work, partial(self._merge, entries))

    def _merge(self, entries: frozenset[Path], found: Seal) -> None:
        self._recalled = entries
        if (seal := self.seal.including(found)) is not self.seal:
            self._set_seal(seal)

    def count(self, look: Look, *, opens: bool = False) -> None:
        """Records a test figure before it is shown. If it `opens` the test part, the items are listed too."""
        self.is_open |= opens
        self._record(self.seal.after(look))
        self._log(Seal(looks=tuple(filter(look.repeats, self.seal.looks))))

    def show(self, ids: Array) -> None:
        """Records that these items came into sight by another route, such as a file that was labelled."""
        if not contained_in_sorted(ids, self.seal.seen).all():
            if self._data:
                self._log_seen(self._data, ids)
            self._record(self.seal.showing(ids))

    def _log_seen(self, data: tuple[Dataset, Split], shown: Array) -> None:
        """Write any test items among `shown` to the look log, unless they were seen before."""
        sealed = _ids(*data, test=True)
        if len(new := sealed[contained(sealed, shown) & ~contained_in_sorted(sealed, self.seal.seen)]):
            self._log(Seal().showing(new))

    def _log(self, seal: Seal) -> None:
        if self._own_data and self._data:
            try:
                look_log.add(self._data[0], seal)
            except (InputError, OSError) as error:
                self._warn(f"Other tabs will not know what was seen of this test part. {error}")

    def _record(self, seal: Seal) -> None:
        self._document.touch()
        self._look_revision = self._document.revision
        self._set_seal(seal)

    def _set_seal(self, seal: Seal) -> None:
        self.seal = seal
        if self._data:
            self.exposure = Exposure.of(seal, *self._data)
        self.changed.emit()


def _ids(dataset: Dataset, split: Split, test: bool) -> Array:
    return np.asarray(dataset.known_ids[(split.parts == Part.TEST) == test])
