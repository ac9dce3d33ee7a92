"""Describes for the user how the items were split, and which columns were left out."""

import math
from typing import NamedTuple

import numpy as np

from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.roles import ColumnRole
from core.data.split import Part, Split
from core.splitting.parts import splitter_of
from core.splitting.splitters.splitter import MOST_BARS
from core.training.recipe import Recipe


class SplitPicture(NamedTuple):
    """A stacked bar chart of the items along the splitter's axis: groups, dates, or the file's order."""

    counts: Array
    """The number of items in each bar and part, of shape (bars, 3)."""
    sizes: tuple[int, int, int]
    """The number of items in each part, including those that no bar shows."""
    ticks: list[tuple[float, str]]
    """Labels, each with its place along the axis from 0 to 1."""
    caption: str


def split_picture(dataset: Dataset, split: Split) -> SplitPicture:
    splitter = splitter_of(dataset, split)
    positions = splitter.positions(split)
    known = ~np.isnan(positions)
    positions, parts = positions[known], split.parts[known]
    if not len(positions):
        return SplitPicture(np.zeros((1, 3), int), split.sizes(), [], "")
    low, width = positions.min(), np.ptp(positions) or 1
    # Evenly spaced positions, such as days, fill every bar alike.
    steps = len(np.unique(positions))
    per_bar = math.ceil(steps / MOST_BARS)
    bars, places = math.ceil(steps / per_bar), np.rint((positions - low) / width * (steps - 1)).astype(int)
    counts = np.bincount(places // per_bar * 3 + parts, minlength=3 * bars).reshape(bars, 3)

    marked = [positions.min(), positions.max()]
    if split.kind == "time":
        marked += [positions[parts == part].min() for part in (Part.VALIDATION, Part.TEST) if part in parts]
    ticks = [(float((at - low) / width), splitter.axis_label(at)) for at in marked]
    return SplitPicture(counts, split.sizes(), [tick for tick in ticks if tick[1]], splitter.axis_title())


def split_sentences(dataset: Dataset, split: Split) -> list[str]:
    """Sentences on how the items were split, how many were copies, and which classes are unscored."""
    splitter = splitter_of(dataset, split)
    sentences = [splitter.explanation(), split.note]
    copies = 0 if split.units is None else np.count_nonzero(np.diff(np.sort(split.units)) == 0)
    if copies and split.kind != "group":
        sentences.append(
            f"Copies share a part: {counted(int(copies), dataset.noun)} repeated another, or nearly."
        )
    unscored = np.setdiff1d(dataset.labels, dataset.labels[split.parts != Part.TRAIN])
    if split.kind == "group" and len(unscored) and (split.parts != Part.TRAIN).any():
        names = listed(dataset.classes[label] for label in unscored)
        sentences.append(f"Too few groups have {names} to hold any out, so it is trained on but unscored.")
    return list(filter(None, sentences))


class ColumnNote(NamedTuple):
    """A column that is left out or suspect, and the one click that changes that."""

    column: str
    words: str
    action: str
    """The title of the button. It is empty if the column would have to be read again."""
    changed: ColumnRole
    """The role that the button gives it."""


def column_notes(dataset: Dataset, recipe: Recipe) -> list[ColumnNote]:
    used, notes = set(recipe.used_columns(dataset)), []
    for name, role in dataset.roles.items():
        if not role.reason or role.kind == "time":
            continue
        if name not in used:
            can_return = name in dataset.items.table and name != recipe.group and not recipe.columns
            words = f"Left out {quoted(name)}: {role.reason}."
            notes.append(ColumnNote(name, words, "Restore" * can_return, replace(role, restored=True)))
        else:
            words = f"{'Kept' if role.kind == 'strong' else 'Restored'} {quoted(name)}, though {role.reason}."
            can_leave = len(used) > 1 or not dataset.items.needs_a_column
            can_leave &= not recipe.columns and not recipe.is_textbook_work
            out = ColumnRole("leak" if role.kind == "strong" else role.kind, role.reason)
            notes.append(ColumnNote(name, words, "Leave out" * can_leave, out))
    return notes
