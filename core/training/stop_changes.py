"""Keeps what a user changes at a lesson's stop in that stop, beside the stop as it was written."""

import msgspec
import numpy as np

from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Items, Texts
from core.training.exercise import Exercise
from core.training.experiment import BUILT_IN_KINDS
from core.training.stop import Stop


def with_changes(written: Stop, state: Stop, from_recipe: bool = False) -> Stop:
    """Gives the written stop with the work in `state`, or that stop itself if `state` changes nothing.

    The note, the page, the view and the playhead stay as written. `from_recipe` says that the state's items
    are just those that its recipe loads or generates, so that the stop need not hold them.
    """
    data, split = state.dataset, state.split
    if written.data is None and from_recipe:
        data = split = None
    elif same_dataset(written.dataset, data):
        data = written.dataset
    unchanged = (
        data is written.data
        and (not (split and written.split) or np.array_equal(split.parts, written.split.parts))
        and _same_recipe(written, state)
        and _contents(state.probe) == _contents(written.probe)
        and (state.new_row, state.beside, state.k_means) == (written.new_row, written.beside, written.k_means)
        and _question_and_answers(state.exercise) == _question_and_answers(written.exercise)
    )
    if unchanged:
        return written
    shown = {name: getattr(written, name) for name in ("note", "page", "view", "step")}
    return replace(state, data=data, split=split, original=replace(written, note=""), **shown)


def same_question(written: Stop, other: Stop) -> bool:
    """Whether two stops pose the same exercise on equal data by the same recipe, whatever was answered."""
    return _question(written) == _question(other) and _same_recipe(written, other)


def _question(stop: Stop) -> object:
    data, exercise = stop.dataset, stop.exercise
    if data is None or exercise is None:
        return None
    items = _contents(data.items), _contents(data.unlabelled.items if data.unlabelled else None)
    return items, data.labels.tolist(), data.classes, _question_and_answers(replace(exercise, answers={}))


def same_dataset(first: Dataset | None, second: Dataset | None) -> bool:
    """Whether the two are one dataset, except that the window may have given one of them its ids."""
    if first is None or second is None:
        return first is second
    first_fields, second_fields = (msgspec.structs.astuple(replace(d, ids=None)) for d in (first, second))
    return all(mine is theirs for mine, theirs in zip(first_fields, second_fields, strict=True))


def _same_recipe(written: Stop, state: Stop) -> bool:
    if written.recipe.data != state.recipe.data:
        return False
    dataset, split = state.dataset, state.split
    kind = BUILT_IN_KINDS[state.recipe.data] if dataset is None else dataset.kind
    rows = split.sizes()[0] if split else 0
    completed = (stop.recipe.completed(kind) for stop in (written, state))
    first, second = (recipe.with_settings(recipe.resolved(kind, rows)) for recipe in completed)
    if first == second or dataset is None or not split:
        return first == second
    return first.settled(dataset, split) == second.settled(dataset, split)


def _question_and_answers(exercise: Exercise | None) -> object:
    return exercise and (
        exercise.asks,
        exercise.step,
        _contents(exercise.item),
        exercise.k_means,
        exercise.answers,
    )


def _contents(item: Items | None) -> object:
    """A value for comparing items: their fingerprints, and for texts their full messages and cues."""
    message = (item.messages, item.cues.tobytes()) if isinstance(item, Texts) else None
    return None if item is None else (item.fingerprints.tolist(), message)
