"""Brings the contents of an older saved file up to the present format, as plain JSON values."""

from typing import Any

from core.training.recipe import Recipe

Contents = dict[str, Any]


def migrate(contents: Contents, version: int) -> Contents:
    """A field that is new in a format needs an entry here only if its default would change an older file."""
    if version < 2:
        _keep_format_1_training(contents)
    return contents


def _keep_format_1_training(contents: Contents) -> None:
    """In format 1 the second class was always the positive one, and only its weight vector was read."""
    contents["format_1_rules"] = True
    recipe, classes = contents["recipe"], tuple(contents["classifier"]["classes"])
    if len(classes) != 2:
        return
    if Recipe().positive_class(classes) != 1:
        for each in filter(None, (recipe, contents.get("looks", {}).get("first_recipe"))):
            each["positive"] = classes[1]
    if recipe["model"] in ("perceptron", "logistic"):
        recipe.get("given", {}).get("weights", {}).pop(classes[0], None)
