"""Makes a dataset's split and its folds, with the splitter that was asked for or that the data calls for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.split import UNPLACED, Part, Shares, Split
from core.splitting.copies import copy_clusters, duplicates, exact_copies
from core.splitting.splitters import SPLITTERS
from core.splitting.splitters.splitter import Fold, Splitter, stratified

AUTO = "auto"


@dataclass(frozen=True)
class SplitPlan:
    """A recipe's choices for splitting a dataset: the shares, the seed, the splitter and its column."""

    shares: Shares = (60, 20, 20)
    seed: int = 0
    kind: str = AUTO
    column: str = ""
    """The column to split by. If it is empty, the dataset's column of that role is taken."""
    columns: tuple[str, ...] = ()
    """The columns that the model reads, in which rows must be equal to be copies."""
    textbook: bool = False
    """Whether to split as a lecture does: at random by default, keeping only duplicates together."""


def split(dataset: Dataset, plan: SplitPlan) -> Split:
    """Assign the items to train, validation and test. A given test part is kept; taught items train."""
    if plan.textbook and plan.kind in (AUTO, "random"):
        return _textbook_split(dataset, plan)
    copies, notes = copy_clusters(dataset, plan.columns), []
    tested, shares = _given_test_part(dataset, plan)
    if tested.any():
        exact = exact_copies(dataset, plan.columns)
        repeated = tested & np.isin(exact, exact[~tested])
        tested = tested & ~repeated
        if repeated.any():
            count = counted(int(repeated.sum()), dataset.noun)
            notes.append(f"Not scored as test: {count} that the training files hold too.")
    for splitter in _candidates(dataset, plan):
        units, taught = splitter.units(copies), always_trained(dataset)
        parts = np.full(len(dataset), -1, np.int8)
        parts[np.isin(units, units[_never_held_out(dataset, splitter)])] = Part.TRAIN
        parts[tested & ~taught] = Part.TEST
        free = np.flatnonzero(parts < 0)
        parts[free] = splitter.assign(free, units, shares, plan.seed)
        objection = splitter.objection(free, parts[free], shares) if plan.kind == AUTO else ""
        if not objection:
            break
        notes.append(f"Not split by {quoted(splitter.column)}, since {objection}.")
    return Split(parts, splitter.kind, splitter.column, units.astype(np.int32), " ".join(notes))


def _textbook_split(dataset: Dataset, plan: SplitPlan) -> Split:
    (tested, shares), copies = _given_test_part(dataset, plan), duplicates(dataset, plan.columns)
    parts = np.full(len(dataset), -1, np.int8)
    parts[np.isin(copies, copies[tested])] = Part.TEST
    parts[always_trained(dataset) | dataset.known_picked] = Part.TRAIN
    free = np.flatnonzero(parts < 0)
    parts[free] = stratified(dataset.labels[free], copies[free], shares, plan.seed)
    return Split(parts)


def _given_test_part(dataset: Dataset, plan: SplitPlan) -> tuple[Array, Shares]:
    """Mask of the test items that came with the data, and the shares for dividing the others."""
    if dataset.standard_test is None:
        return np.zeros(len(dataset), bool), plan.shares
    return dataset.standard_test, (plan.shares[0], plan.shares[1], 0)


def always_trained(dataset: Dataset) -> Array:
    """Boolean mask of the items that the user added to teach the model, which are never held out."""
    return np.zeros(len(dataset), bool) if dataset.taught is None else dataset.taught


def _never_held_out(dataset: Dataset, splitter: Splitter) -> Array:
    """Mask of the items that must train: taught ones, and in a random split those the queue picked."""
    return np.asarray(always_trained(dataset) | (dataset.known_picked & (not splitter.needs_column)))


def _candidates(dataset: Dataset, plan: SplitPlan) -> Iterator[Splitter]:
    for kind, splitter in SPLITTERS.items():
        if plan.kind not in (AUTO, kind):
            continue
        column = (plan.column or dataset.column_for(kind)) if splitter.needs_column else ""
        if column and column not in dataset.column_names:
            raise InputError(
                f"There is no column {quoted(column)} to split by. "
                f"The columns are {listed(dataset.column_names, 12) or 'none'}."
            )
        if column or not splitter.needs_column:
            yield splitter(dataset, column)
        elif plan.kind == kind:
            raise InputError(f"No column suggests a split by {kind}. Name one, as with --{kind} COLUMN.")


def splitter_of(dataset: Dataset, split: Split) -> Splitter:
    """The splitter that made the split, or a random one if its column has since been deleted."""
    if split.column and split.column not in dataset.column_names:
        return SPLITTERS["random"](dataset)
    return SPLITTERS[split.kind](dataset, split.column)


def scope(dataset: Dataset, split: Split, part: Part) -> str:
    """A phrase for the items on which a part is scored, such as “90 customers that it has not seen”."""
    rows = split.rows(part)
    if part == Part.TRAIN:
        return f"{counted(len(rows), dataset.noun)} that it was trained on"
    return splitter_of(dataset, split).scope(rows, split.rows(Part.TRAIN))


def folds(dataset: Dataset, split: Split, rows: Array, count: int, plan: SplitPlan) -> list[Fold]:
    """Make at most `count` cross-validation folds of these rows, in the way in which the split was made.

    No fold scores an item that the labelling queue picked for being hard.
    """
    splitter = splitter_of(dataset, split)
    fixed = _never_held_out(dataset, splitter)[rows]
    if split.units is None:
        free = rows[~fixed]
        units = duplicates(dataset.take(rows), plan.columns)[~fixed]
        assigned = stratified(dataset.labels[free], units, (1,) * count, plan.seed)
        found = [(free[assigned != fold], free[assigned == fold]) for fold in np.unique(assigned)]
    else:
        fixed = np.isin(split.units[rows], split.units[rows[fixed]])
        found = splitter.folds(rows[~fixed], split.units, count, plan.seed)
    scored = ((train, held_out[~dataset.known_picked[held_out]]) for train, held_out in found)
    return [(np.union1d(train, rows[fixed]), own) for train, own in scored if len(train) and len(own)]


def placed(dataset: Dataset, split: Split, plan: SplitPlan) -> Split:
    """Give each new or edited item the part of its group, its copies or its date. Other items stay.

    A taught item trains all the same, and takes its unit out of the validation part.
    """
    if split.is_placed:
        return split
    splitter, new = splitter_of(dataset, split), split.units == UNPLACED
    units, parts = splitter.units(copy_clusters(dataset, plan.columns)), split.parts.copy()
    settled = ~new if dataset.standard_test is None else ~new & ~dataset.standard_test
    part_of_unit = np.full(units.max() + 1, -1, np.int8)
    part_of_unit[units[new]] = splitter.parts_for_new(np.flatnonzero(new), split)
    part_of_unit[units[settled]] = parts[settled]
    movable = new if dataset.standard_test is None else new & ~dataset.standard_test
    parts[movable] = part_of_unit[units[movable]]
    taught = always_trained(dataset)
    parts[taught | (np.isin(units, units[taught]) & (parts == Part.VALIDATION))] = Part.TRAIN
    return replace(split, parts=parts, units=units.astype(np.int32))
