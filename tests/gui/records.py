"""The random user's own record of its data, against which it checks files and recovery copies."""

from contextlib import contextmanager
from unittest import mock

from core.base.errors import InputError
from core.files.storage import open_saved
from core.training.experiment import built_in
from gui.base.problems import data_folder
from gui.state.choices import Choices
from gui.state.controller import Controller
from gui.state.history import History
from tests.datasets import fingerprint


class Record:
    """One tab's data. Only an edit, an undo or a redo changes it, whatever else the tab goes through."""

    def __init__(self, controller):
        dataset, recipe = controller.choices.dataset, controller.recipe
        self.data = self.imported = None
        """It is None while the tab holds only a bundled set, which the user would not miss."""
        if dataset is not None and not controller.exported:
            made = recipe.data_settings() and fingerprint(built_in(recipe)) == fingerprint(dataset)
            if not recipe.data or (recipe.data_settings() and not made):
                self.data = self.imported = dataset
        self.versions = {}
        """It holds what the record was at each state that undo can bring back."""

    def edited(self, before, after):
        self.versions.setdefault(fingerprint(before), self.data is not None)
        self.versions[fingerprint(after)], self.data = True, after

    def stepped(self, before, after):
        if after is None or before is None or (now := fingerprint(after)) == fingerprint(before):
            return
        assert self.data is None or now in self.versions, "undo brought data that was never the user's"
        self.data = after if self.versions.get(now) else None

    def entered(self, choices, stops):
        """A stop's own data needs no keeping beside the lesson, but edits that undo brings back do."""
        in_a_stop = any(stop.dataset is choices.dataset for stop in stops)
        self.data = choices.dataset if choices.edited and not in_a_stop else None
        if choices.dataset is not None:
            self.versions.setdefault(fingerprint(choices.dataset), self.data is not None)

    def is_in(self, path):
        try:
            saved = open_saved(path)
        except InputError:
            return False
        held = [
            Choices.of(saved).dataset,
            *(stop.dataset for stop in saved.stops if stop.dataset is not None),
        ]
        return fingerprint(self.data) in map(fingerprint, held)


class Records:
    def __init__(self, window):
        self._window, self._records = window, {}
        for tab in window.tabs:
            self._begin(tab)
        window.tab_added.connect(self._begin)
        window.tab_closed.connect(lambda tab: self._records.pop(tab.controller))

    def _begin(self, tab):
        self._records[tab.controller] = Record(tab.controller)

    def __getitem__(self, tab):
        return self._records[tab.controller]

    @contextmanager
    def kept(self):
        edit, enter = Controller.edit, Controller.enter

        def entering(controller, choices, stop):
            if controller in self._records:
                self._records[controller].entered(choices, controller.stops.all)
            enter(controller, choices, stop)

        def editing(controller, dataset, *others, **named):
            before = controller.choices.dataset
            if not controller.exported and controller in self._records:
                self._records[controller].edited(before, dataset)
            edit(controller, dataset, *others, **named)

        def watched(step):
            def stepping(history):
                controller = history.parent()
                before = controller.choices.dataset
                step(history)
                self._records[controller].stepped(before, controller.choices.dataset)

            return stepping

        with (
            mock.patch.multiple(Controller, edit=editing, enter=entering),
            mock.patch.multiple(History, undo=watched(History.undo), redo=watched(History.redo)),
        ):
            yield

    def survivor(self, tab):
        """Says where the tab's data would be found after a crash now, if anywhere."""
        record, path = self[tab], tab.document.path
        if record.data is None:
            return "nothing to keep"
        if path and record.is_in(path):
            return "file"
        if any(map(record.is_in, data_folder().glob("recovery/*/*.perceptory"))):
            return "copy"
        untouched = not tab.document.stored and fingerprint(record.data) == fingerprint(
            record.imported or record.data
        )
        return "source" if untouched and record.imported is not None else None

    def loss(self, tab):
        """Says what is needed to find out why a tab's data would not survive."""
        controller, document, data = tab.controller, tab.document, self[tab].data
        held, copies = controller.choices.dataset, []
        for path in data_folder().glob("recovery/*/*.perceptory"):
            try:
                copies.append(len(open_saved(path).dataset))
            except InputError as error:
                copies.append(error)
        return (
            f"a crash would lose the {len(data)} items of {document.title}, at {document.path}. "
            f"The tab holds {held and len(held)}, {held is data=}, {controller.choices.edited=}, "
            f"{document.modified=}, in {len(controller.stops.all)} stops, with {controller.recipe}. "
            f"The copies hold {copies}. {self._window.banner.message.text()}"
        )
