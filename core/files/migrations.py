"""Brings the contents of an older saved file up to the present format, as plain JSON values."""

from collections.abc import Iterator
from typing import Any

from core.features.image.strokes import API_NAMES
from core.training.recipe import Recipe

Contents = dict[str, Any]


def migrate(contents: Contents, version: int) -> Contents:
    """A field that is new in a format needs an entry here only if its default would change an older file."""
    if version < 2:
        _seal_from_looks(contents)
        _keep_format_1_training(contents)
        _rename_stroke_features(contents)
    return contents


def _states(contents: Contents) -> list[Contents]:
    """The experiment and each stop of its lesson. All have a recipe, and may have a probe and an exercise."""
    return [contents, *contents.get("stops", ())]


def _recipes(contents: Contents) -> Iterator[Contents]:
    for state in _states(contents):
        yield from filter(None, map(state.get, ("recipe", "pending", "beside")))


def _datasets(contents: Contents) -> Iterator[Contents]:
    yield contents["dataset"]
    yield from (stop["data"] for stop in contents.get("stops", ()) if isinstance(stop.get("data"), dict))


def _keep_format_1_training(contents: Contents) -> None:
    """In format 1 the second class was always the positive one, and only its weight vector was read."""
    contents["format_1_rules"] = True
    recipe, classes = contents["recipe"], tuple(contents["classifier"]["classes"])
    if len(classes) != 2:
        return
    if Recipe().positive_class(classes) != 1:
        recipe["positive"] = classes[1]
    if recipe["model"] in ("perceptron", "logistic"):
        recipe.get("given", {}).get("weights", {}).pop(classes[0], None)


def _seal_from_looks(contents: Contents) -> None:
    """Format 1 counted looks, but recorded neither their items and models nor other splits."""
    looks = contents.pop("looks", {})
    # Only the window saves a page, and only there could anything have gone unrecorded.
    if looks.get("count") or contents.get("page"):
        contents["seal"] = {
            "unrecorded_looks": looks.get("count", 0),
            "unrecorded_change": looks.get("first_recipe") not in (None, contents["recipe"]),
        }


def _rename_stroke_features(contents: Contents) -> None:
    """Parameters that were set by hand go by their features' names."""
    given, plain = contents["recipe"].get("given", {}), {old: new for new, old in API_NAMES.items()}
    for by_feature in (given.get("tables", {}), *given.get("weights", {}).values()):
        for name in plain.keys() & by_feature.keys():
            by_feature[plain[name]] = by_feature.pop(name)
