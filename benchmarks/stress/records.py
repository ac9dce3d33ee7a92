"""The random user's own record of its data, against which it checks files and recovery copies."""

from contextlib import contextmanager
from unittest import mock

from core.base.errors import InputError
from core.files.storage import open_saved
from core.training.experiment import built_in
from gui.base.problems import data_folder
from gui.shell.lessons.guide import Guide
from gui.state.choices import Choices
from gui.state.controller import Controller
from gui.state.history import History


def contents(dataset):
    """Gives a value that is equal for datasets with the same columns, items and labels."""
    parts = (dataset.items, dataset.unlabelled.items) if dataset.unlabelled else (dataset.items,)
    items = (part.fingerprints.tobytes() for part in parts)
    return hash((*items, *dataset.layout.columns, dataset.labels.tobytes(), dataset.classes))


def held_in(path):
    """Gives the contents of every dataset in a saved file."""
    try:
        saved = open_saved(path)
    except InputError:
        return set()
    datasets = {id(each): each for each in (Choices.of(saved).dataset, *(s.dataset for s in saved.stops))}
    return {contents(each) for each in datasets.values() if each is not None}


def _own(state):
    """Gives the contents of a tab's or a stop's data, unless its recipe could bring that back."""
    dataset, recipe = state.dataset, state.recipe
    if dataset is None or (recipe.data and not recipe.data_settings()):
        return None
    return None if recipe.data and contents(built_in(recipe)) == contents(dataset) else contents(dataset)


class Record:
    """One tab's data. Only an edit, an undo, a redo or a move to another stop changes it."""

    def __init__(self, controller):
        self.shown = None if controller.exported else _own(controller.choices)
        """The contents of the tab's data, or None for a bundled set, which the user would not miss."""
        self.left = set(map(_own, controller.stops.all)) - {None, self.shown}
        """The contents of the user's data at the other stops."""
        self.imported, self._made = self.owed, self.owed
        self._versions = {}
        """Says, of each state that undo can bring back, whether its data is the user's."""

    @property
    def owed(self):
        """What a saved file must hold."""
        return self.left | ({self.shown} - {None})

    def edited(self, before, after):
        self._versions.setdefault(contents(before), self.shown is not None)
        self.shown = contents(after)
        self._versions[self.shown] = True
        self._made.add(self.shown)

    def stepped(self, before, after):
        if after is None or before is None or (now := contents(after)) == contents(before):
            return
        assert self.shown is None or now in self._versions, "undo brought data that was never the user's"
        self.shown = now if self._versions.get(now) else None

    def entered(self, dataset, giving_up):
        if self.shown in self._made and not giving_up:
            self.left.add(self.shown)
        now = None if dataset is None else contents(dataset)
        self.left.discard(now)
        self.shown = now if now in self._made else None
        self._versions.setdefault(now, self.shown is not None)


class Records:
    def __init__(self, window):
        self._window, self._records = window, {}
        self._giving_up = False
        """A command is running by which the user gives up what the tab shows."""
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
        """Listens to every edit, undo, redo and move to a stop."""
        edit, enter = Controller.edit, Controller.enter

        def entering(controller, choices, *others, **named):
            if controller in self._records:
                self._records[controller].entered(choices.dataset, self._giving_up)
            enter(controller, choices, *others, **named)

        def editing(controller, dataset, *others, **named):
            if not controller.exported and controller in self._records:
                self._records[controller].edited(controller.choices.dataset, dataset)
            edit(controller, dataset, *others, **named)

        def giving_up(command):
            def given(owner):
                with mock.patch.object(self, "_giving_up", True):
                    command(owner)

            return given

        def watched(step):
            def stepping(history):
                controller = history.parent()
                before = controller.choices.dataset
                giving_up(step)(history)
                self._records[controller].stepped(before, controller.choices.dataset)

            return stepping

        with (
            mock.patch.multiple(Controller, edit=editing, enter=entering),
            mock.patch.multiple(History, undo=watched(History.undo), redo=watched(History.redo)),
            mock.patch.multiple(Guide, reset=giving_up(Guide.reset), remove=giving_up(Guide.remove)),
        ):
            yield

    def survivor(self, tab):
        """Says where the tab's data would be found after a crash now, if anywhere."""
        record, path = self[tab], tab.document.path
        if not record.owed:
            return "nothing to keep"
        if path and record.owed <= held_in(path):
            return "file"
        if not tab.document.stored and record.owed <= record.imported:
            return "source"
        copies = data_folder().glob("recovery/*/*.perceptory")
        return "copy" if any(record.owed <= held_in(copy) for copy in copies) else None

    def loss(self, tab):
        """Says what is needed to find out why a tab's data would not survive."""
        controller, document, record = tab.controller, tab.document, self[tab]
        held = controller.choices.dataset
        return (
            f"The data of {document.title}, at {document.path}, is not kept. The user made {record.shown} "
            f"and left {record.left} at other stops. The tab holds {held is not None and contents(held)}, "
            f"{document.modified=}, in {len(controller.stops.all)} stops, with {controller.recipe}. "
            f"{self._window.banner.message.text()} {tab.banner.message.text()}"
        )
