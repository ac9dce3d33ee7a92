"""One tab's experiment. The only mutable state: pages read it, ask it for changes, and follow its signals."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.base import frozen
from core.base.errors import InputError
from core.base.settings import Value
from core.data.dataset import Dataset
from core.data.items import Images, Items, Kind
from core.data.split import Split
from core.editing.changes import appended, class_name
from core.models import MODELS
from core.training import starting
from core.training.experiment import BUILT_IN_KINDS, Experiment, Looks
from core.training.frame import Frame
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import Snapshot
from gui.base.problems import describe
from gui.state.choices import Choices
from gui.state.history import History
from gui.state.lanes import Lane, Lanes
from gui.state.legend import Legend
from gui.state.player import Player

MOST_PINS = 5
_EXPORTED = "An exported model has no training items, so it cannot be changed or trained again."


@dataclass(frozen=True)
class Pin:
    title: str
    snapshots: tuple[Snapshot, ...]


class Controller(QObject):
    choices_changed = Signal()
    """The recipe, the dataset or the split."""
    frame_changed = Signal()
    probe_changed = Signal()
    probe_loaded = Signal()
    """The probe was set from outside the Try page, which should now show it."""
    record_changed = Signal()
    """The looks, the pins, the note, or whether there is unsaved work."""
    activity_changed = Signal()
    page_requested = Signal(str)
    told = Signal(str, str)
    """A message for the tab's banner, or none to take it down, and a level: info, warning or error."""

    def __init__(self, source: Choices | Experiment, parent: QObject) -> None:
        super().__init__(parent)
        self.lanes = Lanes(self.complain, self.activity_changed.emit)
        self._loading = self.lane(self)
        self._looks: dict[str, Looks] = {}
        self._saved = source if isinstance(source, Experiment) else None
        self.history, self.legend = History(self), Legend()
        self.player = Player(self, partial(self.lane, self))
        self.player.frame_changed.connect(self.frame_changed)
        self.player.frame_changed.connect(self._warn)
        self._warned: object = None
        self.player.changed.connect(self.activity_changed)
        self.player.failed.connect(self.complain)
        self.probe: Items | None = None
        """The one item being tried."""
        self.note, self.page = "", ""
        self.pins: tuple[Pin, ...] = ()
        self._has_file = False
        self._opened: Split | None = None
        self.revision = self.saved_revision = 0
        """Counts the changes that the user would be sorry to lose."""
        if isinstance(source, Experiment):
            self.probe, self.note, self.page = source.probe, source.note, source.page
            self._looks[source.dataset.name] = source.looks
            source = Choices(source.recipe, source.dataset, source.split, edited=True)
        self._choices = replace(source, recipe=source.recipe.completed(source.kind))
        self.exported = self._saved if self._saved and self._saved.exported else None
        self.own = None if source.recipe.data else self._choices
        """The user's own data as it last stood, which stays on offer while a bundled set is tried."""
        self.started = False
        self.legend.learn(self.dataset.classes if self.dataset is not None else ())

    def start(self) -> None:
        """Loads and trains, the first time that it is called."""
        if not self.started:
            self.started = True
            if self._saved:
                self.player.start(partial(starting.from_saved, self._saved), play=False)
            else:
                self._adopt(self._choices, watch=True)

    def close(self) -> None:
        self.lanes.close()
        self.player.hold()

    @property
    def recipe(self) -> Recipe:
        return self._choices.recipe

    @property
    def kind(self) -> Kind:
        return self._choices.kind

    @property
    def dataset(self) -> Dataset | None:
        """None, like `split`, while either is being made."""
        return self._choices.dataset if self._choices.split else None

    @property
    def split(self) -> Split | None:
        return self._choices.split

    @property
    def settings(self) -> dict[str, Value]:
        """The value of every setting."""
        return self.recipe.resolved(self.kind, self.split.sizes()[0] if self.split else 0)

    @property
    def frame(self) -> Frame | None:
        """The model at the playhead. After a change it is the old one until the new is ready, so a result
        must take its dataset, classes and settings from `frame.setup`."""
        return self.player.frame

    @property
    def looks(self) -> Looks:
        return Looks() if self.dataset is None else self._looks.get(self.dataset.name, Looks())

    @property
    def test_is_open(self) -> bool:
        """These very test items have been looked at. An edit or a new split seals them again."""
        return self._opened is not None and self._opened is self.split

    @property
    def modified(self) -> bool:
        return self.revision != self.saved_revision

    def experiment(self) -> Experiment | None:
        """What Save writes; None while no model stands for the present recipe."""
        if not self.frame or self.player.stale:
            return self._saved if not self.started else None
        made = self.exported or frozen.replace(
            Experiment.of(self.frame.setup, self.frame.model), classifier=self.frame.classifier
        )
        return frozen.replace(made, note=self.note, looks=self.looks, page=self.page, probe=self.probe)

    def set_recipe(self, recipe: Recipe, label: str = "Change the recipe", gesture: Hashable = None) -> None:
        try:
            kind = self.kind if recipe.data == self.recipe.data else BUILT_IN_KINDS[recipe.data]
            recipe = recipe.completed(kind)
        except InputError as error:
            self.complain(error)
            self.choices_changed.emit()  # so that the form goes back to what is in force
            return
        if recipe != self.recipe:
            watch = self.player.playing or self._choices.worth_watching(recipe)
            self._change(self._choices.under(recipe), label, gesture, watch)

    def return_to_own(self) -> None:
        if self.own:
            self._change(self.own, "Return to my data", None, watch=True)

    def set_settings(self, settings: dict[str, Value], gesture: Hashable = None) -> None:
        self.set_recipe(self.recipe.with_settings(settings), f"Set {', '.join(settings)}", gesture)

    def edit(
        self,
        dataset: Dataset,
        split: Split,
        label: str,
        gesture: Hashable = None,
        recipe: Recipe | None = None,
    ) -> None:
        """Successive edits with one `gesture`, as in a drag, are undone together."""
        choices = Choices((recipe or self.recipe).completed(dataset.kind), dataset, split, edited=True)
        self._change(choices, label, gesture, watch=False)

    def teach(self, item: Items, name: str) -> None:
        """Adds an item to the training part, under an existing or a new class."""
        if self.dataset is not None and self.split:
            lesson = Dataset.of("", item, [class_name(name)] * len(item), taught=np.ones(len(item), bool))
            self.edit(*appended(self.dataset, self.split, lesson), f"Teach as “{name}”")

    def _change(self, choices: Choices, label: str, gesture: Hashable, watch: bool) -> None:
        if self.exported:
            self.choices_changed.emit()
            self.tell(_EXPORTED)
            return
        before = self._choices
        self._replace(choices, watch, patient=gesture is not None and choices.dataset is not before.dataset)
        # Teaching or deleting one picture copies them all.
        old, new = (None if each.dataset is None else each.dataset.items for each in (before, choices))
        size = old.pixels.nbytes if isinstance(old, Images) and old is not new else 0
        undo, redo = partial(self._replace, before), partial(self._replace, choices)
        self.history.record(label, undo, redo, gesture, size)

    def _replace(self, choices: Choices, watch: bool = False, patient: bool = False) -> None:
        # Trying recipes on a bundled set is play; the user's own data, edits and tables are work.
        if (
            self._has_file
            or choices.edited
            or self._choices.edited
            or not choices.recipe.data
            or choices.recipe.hand_set
        ):
            self.touch()
        if (choices.recipe.data, choices.kind) != (self.recipe.data, self.kind):
            self.player.clear()
            self.legend.learn(())
            if choices.kind != self.kind or choices.kind == "table":
                self.set_probe(None)
        self.tell("")
        self._adopt(choices, watch, patient)

    def _adopt(self, choices: Choices, watch: bool, patient: bool = False) -> None:
        self._opened = self._opened if choices.dataset is self._choices.dataset else None
        self._choices, self.started, dataset, split = choices, True, choices.dataset, choices.split
        self.own = self.own if choices.recipe.data else choices
        if dataset is None or not split:
            self.player.hold()
            self._loading.ask(choices.made, partial(self._adopt, watch=watch), self._not_loaded)
        else:
            self._loading.cancel()
            self.legend.learn(dataset.classes)
            earlier = self.frame.setup if self.frame else None
            begin = starting.from_start if watch else starting.from_end
            if dataset.classes:
                self.player.start(
                    lambda: begin(prepare(dataset, split, choices.recipe, earlier)), watch, patient
                )
            else:
                self.player.clear()
        self.choices_changed.emit()

    def _warn(self) -> None:
        setup = self.frame.setup if self.frame and not self.exported and not self.player.stale else None
        if setup and setup is not self._warned and setup.by_hand[1]:
            self._warned = setup
            self.tell(setup.by_hand[1], "warning")

    def _not_loaded(self, error: Exception) -> None:
        self.player.clear()
        self.complain(error)

    def retrain(self) -> None:
        """After a cancelled run."""
        self.tell("")
        self._adopt(self._choices, watch=True)

    def set_probe(self, item: Items | None) -> None:
        self.probe = item
        self.probe_changed.emit()

    def try_item(self, item: Items) -> None:
        """Opens one item on the Try page."""
        self.set_probe(item)
        self.probe_loaded.emit()
        self.page_requested.emit("Try")

    def open_test(self) -> None:
        """Counts a look at the sealed test part."""
        if self.dataset is not None:
            self._opened = self.split
            first = self.looks.first_recipe or self.recipe.with_settings(self.settings)
            self._looks[self.dataset.name] = Looks(self.looks.count + 1, first)
            if self._has_file or self.modified or not self.recipe.data:
                self.touch()
            else:
                self.record_changed.emit()

    def pin(self) -> None:
        """Keeps the present run's curves behind those of the next."""
        if timeline := self.player.timeline:
            self.pins = (*self.pins, Pin(MODELS[self.recipe.model].title, timeline.snapshots))[-MOST_PINS:]
            self.record_changed.emit()

    def unpin(self) -> None:
        self.pins = ()
        self.record_changed.emit()

    def set_note(self, note: str) -> None:
        if note != self.note:
            self.note = note
            self.touch()

    def touch(self) -> None:
        """There is now something unsaved."""
        self.revision += 1
        self.record_changed.emit()

    def mark_saved(self, revision: int) -> None:
        self.saved_revision, self._has_file = revision, True
        self.record_changed.emit()

    def lane(self, owner: QObject) -> Lane:
        """Its work counts towards `busy`, its progress shows in the tab, and its errors in the banner."""
        return self.lanes.add(owner)

    @property
    def busy(self) -> bool:
        return self.player.busy or any(lane.busy for lane in self.lanes)

    def cancel(self) -> None:
        """Stops whatever is taking long."""
        if self.player.stale:
            self._loading.cancel()
            self.player.clear()
            self.tell("Training was cancelled. Press Play to start it again.")
        self.player.pause()

    def tell(self, message: str, level: str = "info") -> None:
        self.told.emit(message, level)

    def complain(self, error: Exception) -> None:
        self.tell(describe(error), "error")
