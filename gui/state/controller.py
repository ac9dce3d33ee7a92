"""The controller of one tab: pages read its state, ask it for changes, and follow its signals."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.base import frozen
from core.base.errors import InputError
from core.base.formatting import counted
from core.base.settings import Value
from core.data.dataset import NO_CLASS, Dataset
from core.data.identity import among
from core.data.items import Items, Kind, Texts
from core.data.seal import Seal
from core.data.split import Part, Split
from core.encoders.catalogue import ENCODERS
from core.models import MODELS
from core.training import starting
from core.training.experiment import BUILT_IN, BUILT_IN_KINDS, Experiment
from core.training.frame import Frame
from core.training.preparation import Setup
from core.training.recipe import Recipe
from core.training.stop import Stop
from core.training.timeline import Snapshot
from gui.base.problems import describe
from gui.state import encoders
from gui.state.capture import Capture
from gui.state.choices import Choices
from gui.state.document import Document
from gui.state.history import History
from gui.state.legend import Legend
from gui.state.player import Player
from gui.state.sealing import SealKeeper
from gui.state.staging import Staging
from gui.state.stops import Stops
from gui.state.workers import Worker, Workers

MOST_PINS = 5
_EXPORTED = "An exported model has no training items, so it cannot be changed or trained again."


@dataclass(frozen=True)
class Pin:
    title: str
    snapshots: tuple[Snapshot, ...]


class Controller(QObject):
    choices_changed = Signal()
    """The recipe, the dataset or the split has changed."""
    frame_changed = Signal()
    probe_changed = Signal()
    probe_loaded = Signal()
    """Emitted when the probe was set from outside the Try page, which should now show it."""
    record_changed = Signal()
    """The looks at the test part, or the pins, have changed."""
    activity_changed = Signal()
    page_requested = Signal(str)
    tab_requested = Signal(object, str)
    """Asks the window to open a new tab, with these `Choices` and this title."""
    practice_requested = Signal()
    prediction_requested = Signal()
    told = Signal(str, str)
    """Carries a message for the tab's banner ("" hides it) and its level: info, warning or error."""

    def __init__(self, source: Choices | Experiment, title: str, parent: QObject) -> None:
        super().__init__(parent)
        self.workers = Workers(self.complain, self.activity_changed.emit)
        self._loading = self.worker(self)
        if isinstance(source, Experiment):
            source = frozen.replace(source, dataset=source.dataset.identified())
        saved = source if isinstance(source, Experiment) else None
        # A file with no labelled item has a model only because the format needs one.
        self._saved = saved if saved and saved.dataset.classes != (NO_CLASS,) else None
        self.document, self.history, self.legend = Document(title, self), History(self), Legend()
        self.document.changed.connect(self._protect_file)
        seal, warn = saved.seal if saved else Seal(), partial(self.tell, level="warning")
        self.sealing = SealKeeper(seal, self.document, self.worker(self), warn)
        self.sealing.changed.connect(self.record_changed)
        self.player = Player(self, partial(self.worker, self))
        self.player.frame_changed.connect(self.frame_changed)
        self.player.frame_changed.connect(self._warn)
        self._warned: object = None
        encoders.events().changed.connect(self._follow_encoders)
        self.player.changed.connect(self.activity_changed)
        self.player.failed.connect(self.complain)
        self.probe: Items | None = None
        """The probe: the one item that is being tried on the model."""
        self._probe_made = False
        """Whether the user typed or drew the probe at this lesson stop, as against a page's sample."""
        self.stops, self.page = Stops(saved, self.document, self.history), ""
        self.staging = Staging(saved, self.document, self.history)
        self.staging.exercise_changed.connect(self.frame_changed)
        self.staging.answered.connect(self._mark_input)
        self.new_row: dict[int, str] = {}
        """The cells typed so far for a new table row, by column, until the row has a class."""
        self.pins: tuple[Pin, ...] = ()
        self._opened: np.uint64 | None = None
        if isinstance(source, Experiment):
            self.probe, self.page, self.new_row = source.probe, source.page, source.new_row
            source = Choices.of(source)
        self._choices = replace(source, recipe=source.recipe.completed(source.kind))
        self.exported = self._saved if self._saved and self._saved.exported else None
        self.started = self._cancelled = self._preparing = False
        self.first_step: int | None = None
        """The step at which the first run pauses, or None to play it."""
        self._ahead: Setup | None = None
        self._settled: tuple[Choices, Recipe] | None = None
        if self.split:
            self.sealing.follow(*self._choices.data, own_data=not self.recipe.is_textbook_work)
        self.legend.learn(self.dataset.classes if self.dataset is not None else ())

    def start(self) -> None:
        """Load the data and start training. Later calls do nothing."""
        if not self.started:
            self.started = True
            if self._saved and not self._saved.pending:
                self.player.start(partial(starting.from_saved, self._saved), play=False)
            elif self._preparing and self._loading.busy:
                self.player.hold()
            else:
                self._begin()

    def _begin(self) -> None:
        self._adopt(self._choices, watch=self.first_step is None, step=self.first_step)

    def prepare(self) -> None:
        """Loads the data and measures its features before the tab is shown, so that it need only train."""

        def work(choices: Choices = self._choices) -> tuple[Choices, Setup]:
            made = choices.made()
            return made, made.setup(None)

        if not (self.started or self._preparing):
            self._preparing = True
            self._loading.ask(work, self._prepared, self._not_loaded)

    def _prepared(self, found: tuple[Choices, Setup]) -> None:
        self._choices, self._ahead = found
        if self.started:
            self._begin()

    def close(self) -> None:
        self.workers.close()
        self.player.hold()

    @property
    def choices(self) -> Choices:
        return self._choices

    @property
    def recipe(self) -> Recipe:
        return self._choices.recipe

    @property
    def settled(self) -> Recipe:
        """The recipe as it is trained, with the positive class and the metric that suit the data."""
        choices = self._choices
        if not self._settled or self._settled[0] is not choices:
            self._settled = (
                choices,
                choices.recipe.settled(*choices.data) if choices.split else choices.recipe,
            )
        return self._settled[1]

    @property
    def is_homework(self) -> bool:
        """Whether the tab holds a problem that the user types in, to be solved in the textbook's way."""
        return self.recipe.textbook and not (self.recipe.data or self.staging.exercise or self.stops.all)

    @property
    def kind(self) -> Kind:
        return self._choices.kind

    @property
    def dataset(self) -> Dataset | None:
        """The tab's dataset, or None while it or its split is being made."""
        return self._choices.dataset if self._choices.split else None

    @property
    def split(self) -> Split | None:
        return self._choices.split

    @property
    def settings(self) -> dict[str, Value]:
        """Gives the value of every setting, whether chosen or by default."""
        return self.recipe.resolved(self.kind, self.split.sizes()[0] if self.split else 0)

    @property
    def frame(self) -> Frame | None:
        """The model at the playhead, or None while there is none or an exercise's answer is hidden.

        After a change it is the old frame until the new one is ready, so a result must take its dataset,
        classes and settings from `frame.setup`.

        There is none while an exercise's answer is hidden, so that no page can show it.
        """
        return None if self.staging.concealed else self.player.frame

    def capture(self) -> Capture:
        """Take a snapshot of the tab, with the finished model unless the user moved the playhead."""
        ready, step = self.exported, 0 if self._cancelled else self.player.chosen_step
        if not ready and (frame := self.player.chosen_frame()):
            ready = frozen.replace(Experiment.of(frame.setup, frame.model), classifier=frame.classifier)
        elif self._saved and not self._saved.pending and not self.player.frame:
            ready, step = self._saved, None  # the file's own model stands until its frame arrives
        record = {name: getattr(self, name) for name in ("page", "probe", "new_row")}
        record |= self.stops.record(self._work_at_stop(), self._choices)
        record |= {"seal": self.sealing.seal, **self.staging.record()}
        return Capture(self._choices, record, step, ready, self.frame.setup if self.frame else None)

    def as_stop(self) -> Stop:
        """Return the tab's present state as a lesson stop, with no note and no view."""
        choices = self._choices
        return Stop(
            recipe=choices.recipe.with_settings(self.settings) if choices.split else choices.recipe,
            data=choices.dataset,
            split=choices.split,
            step=self.player.chosen_step,
            page=self.page,
            probe=self.probe,
            new_row=self.new_row,
            **self.staging.record(),
        )

    def _work_at_stop(self) -> Stop:
        """Return the tab's state as a stop, keeping the current stop's probe unless the user made one."""
        state, stop = self.as_stop(), self.stops.current
        if stop and not self._probe_made and stop.recipe.data == self.recipe.data:
            return frozen.replace(state, probe=stop.probe)
        return state

    def kept_stops(self) -> tuple[Stop, ...]:
        """Gives the lesson's stops, with the changes that the user has made so far."""
        return self.stops.holding(self._work_at_stop(), self._choices)

    def keep_changes(self) -> None:
        """Store the user's changes in the current lesson stop. Call this before entering another."""
        self.stops.keep(self._work_at_stop(), self._choices)

    def experiment(self) -> Experiment | None:
        """Return the experiment with the model on screen, or None if that model is missing or stale."""
        if not self.frame or self.player.stale:
            return None
        return self.exported or frozen.replace(
            Experiment.of(self.frame.setup, self.frame.model), classifier=self.frame.classifier
        )

    def set_recipe(
        self,
        recipe: Recipe,
        label: str = "Change the recipe",
        gesture: Hashable = None,
        step: int | None = None,
    ) -> None:
        """Change the recipe as one undoable action, and retrain. The playhead goes to `step`, if given."""
        recipe, displaced = recipe.in_place_of(self.recipe)
        recipe = recipe.following(self.settled)
        try:
            kind = self.kind if recipe.data == self.recipe.data else BUILT_IN_KINDS[recipe.data]
            recipe = recipe.completed(kind)
        except InputError as error:
            self.complain(error)
            self.choices_changed.emit()  # so that the form goes back to what is in force
            return
        if recipe.data != self.recipe.data:
            self.load(recipe)
        elif recipe != self.recipe:
            watch = step is None and (self.player.playing or self._choices.worth_watching(recipe))
            self._change(self._choices.under(recipe), label, gesture, watch, step)
            if displaced and not self.exported:
                self.tell(f"{displaced} Undo goes back.", "warning")

    def load(self, recipe: Recipe) -> None:
        """Load the recipe's bundled dataset, in a new tab if this one holds the user's data or a file."""
        choices, title = Choices(recipe), BUILT_IN[recipe.data]
        if self._choices.own or self.document.stored:
            self.choices_changed.emit()  # so that the Dataset box goes back to this tab's data
            self.tab_requested.emit(choices, title)
        else:
            unfit = choices.kind != self.kind and self.staging.clear()
            self._change(choices, f"Load {title}", None, watch=True)
            if unfit:
                self.history.join()

    def set_settings(self, settings: dict[str, Value], gesture: Hashable = None) -> None:
        self.set_recipe(self.recipe.with_settings(settings), f"Set {', '.join(settings)}", gesture)

    def set_cutoff(self, cutoff: float, gesture: Hashable = None) -> None:
        """Set the score cutoff that decides the verdict, replacing any other rule. 0 means even odds."""
        if cutoff:
            recipe = self.recipe.with_settings({"cutoff": cutoff})
        elif self.frame and self.frame.setup.has_own_rule:
            recipe = self.recipe.deciding(threshold=0.5)
        else:
            recipe = self.recipe.deciding()
        self.set_recipe(recipe, "Set the decision threshold", gesture)

    def clear_rule(self) -> None:
        """Remove any cutoff, threshold or costs from the recipe's decision rule."""
        self.set_recipe(self.recipe.deciding(), "Clear the threshold and costs")

    def edit(
        self,
        dataset: Dataset,
        split: Split,
        label: str,
        gesture: Hashable = None,
        recipe: Recipe | None = None,
    ) -> None:
        """Replace the dataset and split, and retrain. Edits with the same `gesture` are undone together."""
        choices = Choices(
            (recipe or self.recipe).completed(dataset.kind), dataset.identified(), split, edited=True
        )
        self._change(choices, label, gesture, watch=False)

    def _change(
        self, choices: Choices, label: str, gesture: Hashable, watch: bool, step: int | None = None
    ) -> None:
        if self.exported:
            self.choices_changed.emit()
            self.tell(_EXPORTED)
            return
        before = self._choices
        patient = gesture is not None and (choices.dataset is not before.dataset or step is not None)
        self._replace(choices, watch, patient, step)
        # Teaching or deleting one picture copies them all.
        old, new = (None if each.dataset is None else each.dataset.items for each in (before, choices))
        size = 0 if old is None or old is new else old.picture_bytes
        undo, redo = partial(self._replace, before), partial(self._replace, choices)
        self.history.record(label, undo, redo, gesture, size, choices.recipe.data != before.recipe.data)

    def _replace(
        self, choices: Choices, watch: bool = False, patient: bool = False, step: int | None = None
    ) -> None:
        # Trying recipes on a bundled set or lesson is play; the user's own data, edits and tables are work.
        before = self._choices
        is_work = choices.own or before.own or bool(choices.recipe.hand_set)
        if self.stops.all and choices.dataset is before.dataset:
            is_work = choices.recipe.hand_set != before.recipe.hand_set
        if is_work or self.document.modified or self.document.stored:
            self.document.touch()
        if (choices.recipe.data, choices.kind) != (self.recipe.data, self.kind):
            self.player.clear()
            self.legend.learn(())
            self.new_row = {}
            if choices.kind != self.kind or choices.kind == "table":
                self.set_probe(None)
        self.tell("")
        self._adopt(choices, watch, patient, step)

    def enter(self, choices: Choices, stop: Stop) -> None:
        """Switch the tab to a lesson stop's state, without marking the document as modified."""
        self.player.clear()
        if choices.dataset is not self._choices.dataset:
            self.legend.learn(())
            self.pins = ()
        self.probe, self.new_row, self._opened, self._probe_made = stop.probe, stop.new_row, None, False
        self.staging.enter(stop)
        self.tell("")
        self._adopt(
            replace(choices, recipe=choices.recipe.completed(choices.kind)), watch=False, step=stop.step
        )

    def _adopt(self, choices: Choices, watch: bool, patient: bool = False, step: int | None = None) -> None:
        self._choices, self.started, dataset, split = choices, True, choices.dataset, choices.split
        self._saved, self._cancelled = None, False
        if dataset is not None and split:
            self.sealing.follow(dataset, split, own_data=not choices.recipe.is_textbook_work)
            self.legend.learn(dataset.classes)
        if dataset is None or dataset.ids is None or not split or not split.is_placed:
            self.player.hold()
            self._loading.ask(choices.made, partial(self._made, watch, step), self._not_loaded)
        else:
            self._loading.cancel()
            earlier, self._ahead = self.frame.setup if self.frame else self._ahead, None
            watch = watch and self.page != "Summary"  # which shows nothing until the model is finished
            begin = starting.from_start if watch else partial(starting.from_end, step=step)
            if dataset.classes:
                self.player.start(lambda: begin(choices.setup(earlier)), watch, patient)
            else:
                self.player.clear()
        self.choices_changed.emit()

    def _made(self, watch: bool, step: int | None, choices: Choices) -> None:
        sealed = choices.data[1].sizes()[Part.TEST] - self.split.sizes()[Part.TEST] if self.split else 0
        self._adopt(choices, watch, step=step)
        if sealed > 0:
            count = counted(sealed, choices.data[0].noun)
            self.tell(f"{count} joined the sealed test part, which holds the same group, dates or originals.")

    def _warn(self) -> None:
        setup = self.frame.setup if self.frame and not self.exported and not self.player.stale else None
        if setup and setup is not self._warned and setup.by_hand[1]:
            self._warned = setup
            self.tell(setup.by_hand[1], "warning")

    def _not_loaded(self, error: Exception) -> None:
        self.player.clear()
        self.complain(error)

    def retrain(self) -> None:
        """Train again from the start, as after a cancelled run."""
        self.tell("")
        self._adopt(self._choices, watch=True)

    def _follow_encoders(self) -> None:
        """Do again whatever may have failed for want of an encoder that the recipe uses."""
        if not self.started or ENCODERS.keys().isdisjoint(self.recipe.features):
            return
        self.tell("")
        if self.player.frame or self.player.stale:
            self.frame_changed.emit()
            self.probe_changed.emit()
        else:
            self._adopt(self._choices, watch=False)

    def set_probe(self, item: Items | None) -> None:
        self.probe = item
        self.probe_changed.emit()

    def mark_probe_made(self) -> None:
        """Records that the user has typed or drawn on the Try page."""
        self._probe_made = True
        self._mark_input()

    def _mark_input(self) -> None:
        """Mark the document as modified by typing, unless the tab is an unsaved bundled set or lesson."""
        if self.document.stored or self.document.modified or not self.recipe.is_textbook_work:
            self.document.touch()

    def try_item(self, item: Items) -> None:
        """Opens one item on the Try page."""
        self.set_probe(item)
        self.probe_loaded.emit()
        self.page_requested.emit("Try")

    def open_item(self, dataset: Dataset, row: int) -> None:
        """Opens one of the data's own items on the Try page, which then shows its label."""
        self.mark_opened(dataset, row)
        self.try_item(dataset.items.take(np.array([row])))

    def mark_opened(self, dataset: Dataset, row: int) -> None:
        """Record which row of the dataset the probe was taken from, since a table may hold equal rows."""
        self._opened = None if dataset.ids is None else dataset.ids[row]
        self.probe_changed.emit()

    def row_of(self, item: Items) -> int | None:
        """Find an item's row in the dataset: the opened row if unchanged, or one with the same text."""
        dataset, split = self.dataset, self.split
        if dataset is None or not split or item.kind != dataset.kind:
            return None
        rows = [] if self._opened is None else np.flatnonzero(dataset.known_ids == self._opened).tolist()
        rows = [row for row in rows if among(item, dataset.items.take(np.array([row])))[0]]
        if not rows and isinstance(item, Texts) and isinstance(dataset.items, Texts) and item.messages[0]:
            rows = [row for row, message in enumerate(dataset.items.messages) if message == item.messages[0]]
            if self.recipe.reads_columns:
                rows = list(compress(rows, among(dataset.items.take(np.array(rows, np.intp)), item)))
        # A sealed item's label stays sealed, even if its text is typed.
        return next((row for row in rows if self.sealing.is_open or split.parts[row] != Part.TEST), None)

    def pin(self) -> None:
        """Pin the current run's training curves, so that they are drawn behind those of later runs."""
        if timeline := self.player.timeline:
            self.pins = (*self.pins, Pin(MODELS[self.recipe.model].spec.title, timeline.snapshots))[
                -MOST_PINS:
            ]
            self.record_changed.emit()

    def unpin(self) -> None:
        self.pins = ()
        self.record_changed.emit()

    @property
    def note(self) -> str:
        return self.stops.note

    def set_note(self, note: str) -> None:
        self.stops.set_note(note)

    def set_new_row(self, cells: dict[int, str]) -> None:
        cells = {column: text for column, text in cells.items() if text}
        if cells != self.new_row:
            self.new_row = cells
            self.document.touch()

    def _protect_file(self) -> None:
        if self.document.stored:
            self.history.stay_with_data()

    def worker(self, owner: QObject) -> Worker:
        """Make a worker whose work counts towards `busy`, and whose progress and errors show in the tab."""
        return self.workers.add(owner)

    @property
    def busy(self) -> bool:
        return self.player.busy or any(worker.busy for worker in self.workers)

    def cancel(self) -> None:
        """Cancel any loading or first training that is under way, and pause the run."""
        if self.player.stale:
            self._loading.cancel()
            self._cancelled = True
            self.player.clear()
            self.tell("Training was cancelled. Press Play to start it again.")
        self.player.pause()

    def tell(self, message: str, level: str = "info") -> None:
        self.told.emit(message, level)

    def complain(self, error: Exception) -> None:
        self.tell(describe(error), "error")
