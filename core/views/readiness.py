"""What a dataset that the user is building still needs, and how much of it the model learns from."""

from core.base.formatting import counted, quoted
from core.data.dataset import Dataset
from core.data.split import Split
from core.selection.review import FOLDS

FEWEST_SCORED = 2 * FOLDS
"""The fewest items that can be scored on folds, when there is no validation part."""


def still_needed(dataset: Dataset) -> str:
    """What to add before there is anything to tell apart, or "" once two classes have items."""
    counts = dataset.class_counts()
    empty = [quoted(name) for name, count in counts.items() if not count]
    if (lacking := 2 - len(counts) + len(empty)) <= 0:
        return ""
    classes = " and ".join([*empty, "a new class"][:lacking]) if counts else "two new classes"
    return f"Add {dataset.noun}s to {classes}. It learns as soon as two classes have some."


def learning_from(dataset: Dataset, split: Split) -> str:
    """Say how many items are trained on, and what keeps the model or its figure from being complete."""
    trained, total = split.sizes()[0], counted(len(dataset), dataset.noun)
    if trained < len(dataset):
        sentence = f"It learns from {trained:,} of the {total}. The others are held out, to check it on."
    else:
        sentence = f"It learns from all {total}."
        if trained < FEWEST_SCORED:
            sentence += f" Add {FEWEST_SCORED - trained} more to measure how often it is right."
    empty = [name for name, count in dataset.class_counts().items() if not count]
    return f"{sentence} {quoted(empty[0])} has none yet." if empty else sentence
