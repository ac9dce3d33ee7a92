"""How far a test figure can be trusted, given what has been seen of its items."""

import hashlib
from dataclasses import dataclass

import msgspec
import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.identity import contained_in_sorted
from core.data.items import Texts
from core.data.seal import Look, Seal
from core.data.split import Part, Split
from core.training.experiment import Experiment
from core.training.recipe import Recipe

WINDOW_ONLY = "Only looks in the window are counted."
_SCORED = 32  # training items


@dataclass(frozen=True)
class Exposure:
    """How much of a test part the user has seen, and how often its figure has been shown."""

    size: int = 0
    seen: int = 0
    """The number of test items that have been shown, other than through a test figure."""
    looks: tuple[Look, ...] = ()
    unrecorded_looks: int | None = None
    unrecorded_change: bool = False

    @classmethod
    def of(cls, seal: Seal, dataset: Dataset, split: Split) -> "Exposure":
        if not len(rows := split.rows(Part.TEST)):
            return cls()
        ids = np.sort(dataset.known_ids[rows])
        seen = int(contained_in_sorted(ids, seal.seen).sum())
        return cls(len(rows), seen, tuple(seal.looks_at(ids)), seal.unrecorded_looks, seal.unrecorded_change)

    @property
    def times(self) -> int:
        return len(self.looks) + (self.unrecorded_looks or 0)

    @property
    def models(self) -> int:
        """The number of different models among the recorded looks."""
        return len({look.model for look in self.looks})

    @property
    def doubtful(self) -> bool:
        """Whether the test figure may be optimistic, since what was seen may have guided the choices."""
        unknown_models = bool(self.unrecorded_looks) and self.times > 1
        return bool(self.seen) or self.models > 1 or self.unrecorded_change or unknown_models

    @property
    def brief(self) -> str:
        opened = [f"opened {_times(self.times)}"] if self.times else []
        return ", ".join(opened + ([f"{self.seen:,} seen"] if self.seen else [])) or "sealed"

    @property
    def note(self) -> str:
        """The sentences shown beside a test figure, on how often the test part has been seen."""
        if not self.size:
            return ""
        sentences = [self._openings()]
        if self.seen:
            sentences.append(
                f"{self.seen:,} of its {counted(self.size, 'item')} {'has' if self.seen == 1 else 'have'} "
                "been in sight outside it, under another split or in a file that was labelled."
            )
        if self.unrecorded_change:
            sentences.append("The recipe has changed since the first look.")
        if self.doubtful:
            sentences.append("Its figure may therefore flatter the model.")
        if self.unrecorded_looks is not None:
            sentences.append(
                "The earlier Perceptory that saved this did not record other splits or every report."
            )
        return " ".join(sentences)

    def _openings(self) -> str:
        if not self.times:
            intact = not self.seen and self.unrecorded_looks is None
            return (
                "The test part has never been opened in the window."
                if intact
                else "No look at the test part is recorded."
            )
        opened = f"The test part has been opened {_times(self.times)}"
        models = "one model" if self.models < 2 else f"{self.models:,} different models"
        if self.unrecorded_looks and self.times > 1:
            return f"{opened}, under at least {models}."
        return f"{opened}, under {models}."


def exposure(experiment: Experiment) -> Exposure:
    return Exposure.of(experiment.seal, experiment.dataset, experiment.split)


def look_at(experiment: Experiment) -> Look:
    """Build the record that showing this experiment's test figure would add to its seal."""
    dataset, split, classifier = experiment.dataset, experiment.split, experiment.classifier
    train, test = split.rows(Part.TRAIN), split.rows(Part.TEST)
    # Training is deterministic, so equal examples, recipes and steps give equal models.
    # The round trip gives each number the type that it has in a saved file.
    recipe = msgspec.convert(msgspec.to_builtins(experiment.recipe.completed(dataset.kind)), Recipe)
    how = ascii(
        (msgspec.to_builtins(replace(recipe, metric=""), order="sorted"), classifier.model.step)
    ).encode()
    taught = np.zeros(0, np.intp) if dataset.taught is None else np.flatnonzero(dataset.taught[train])
    # A few scores catch whatever else bears on the model, such as a class or a category that no item has.
    scores = classifier.predict(dataset.items.take(train[:_SCORED])).scores.astype(np.float32)
    model = _digest(how, _contents(dataset, train), taught.tobytes(), scores.tobytes())
    return Look(dataset.known_ids[test], model, _digest(_contents(dataset, test)))


def _contents(dataset: Dataset, rows: Array) -> bytes:
    """The bytes that identify these rows for hashing: fingerprints, labels and any full messages."""
    items = dataset.items
    messages = [items.messages[row] for row in rows.tolist()] if isinstance(items, Texts) else []
    return items.fingerprints[rows].tobytes() + dataset.labels[rows].tobytes() + ascii(messages).encode()


def note_outside_window(experiment: Experiment) -> str:
    """The note for a test figure from a command, which changes no file and so cannot count its own look."""
    found = exposure(experiment)
    new = (
        found.looks and not found.unrecorded_looks and not any(map(look_at(experiment).repeats, found.looks))
    )
    return f"{found.note} {WINDOW_ONLY}{' This figure is not among them.' if new else ''}"


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _digest(*parts: bytes) -> str:
    return hashlib.blake2b(b"".join(parts), digest_size=8).hexdigest()
