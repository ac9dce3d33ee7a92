"""Brings the contents of an older saved file up to the present format, as plain JSON values."""

from collections.abc import Iterator
from typing import Any

from core.base.formatting import quoted
from core.features.image.strokes import API_NAMES
from core.features.table import AS_IN_LECTURES
from core.training.problem import usual_positive

Contents = dict[str, Any]


def migrate(contents: Contents, version: int) -> Contents:
    """A field that is new in a format needs an entry here only if its default would change an older file."""
    if version < 2:
        _seal_from_looks(contents)
        _keep_format_1_training(contents)
        _rename_stroke_features(contents)
    if version < 3:
        _keep_deciding(contents)
        _one_decision_rule(contents["classifier"])
        _sources_as_records(contents, version)
        _type_columns(contents)
        _keep_column_features(contents)
    return contents


def written_by_window(contents: Contents) -> bool:
    """Formats 1 and 2 do not say what wrote them, but only the window saves the page that it shows."""
    return bool(contents.get("page"))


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
    if usual_positive(classes) != 1:
        recipe["positive"] = classes[1]
    if recipe["model"] in ("perceptron", "logistic"):
        recipe.get("given", {}).get("weights", {}).pop(classes[0], None)


def _keep_deciding(contents: Contents) -> None:
    """Before format 3, the data had no say in the positive class, the metric or the threshold."""
    for recipe in _recipes(contents):
        # Textbook work still has the old defaults, but the trained recipe has every choice written out.
        if recipe is contents["recipe"] or not _is_textbook_work(recipe):
            recipe.setdefault("metric", "accuracy")
            recipe.setdefault("settings", {}).update({"choose-threshold": False, "real-shares": False})
        elif recipe.get("metric") == "accuracy":
            del recipe["metric"]
    datasets = list(_datasets(contents))
    for state in _states(contents):
        data = state.get("dataset", state.get("data"))
        classes = (datasets[data] if isinstance(data, int) else data or {}).get("classes", ())
        for recipe in filter(None, map(state.get, ("recipe", "pending"))):
            if len(classes) == 2 and recipe.get("positive") not in classes and not _is_textbook_work(recipe):
                recipe["positive"] = classes[usual_positive(classes)]


def _is_textbook_work(recipe: Contents) -> bool:
    return any(map(recipe.get, ("data", "textbook", "homework")))


def _one_decision_rule(classifier: Contents) -> None:
    """A cutoff, a threshold and costs were three fields, of which the first two needed two classes."""
    cutoff, threshold, costs = (classifier.pop(key, None) for key in ("cutoff", "least_probability", "costs"))
    rule = {"positive": classifier["model"].get("positive", 1)}
    if costs is not None:
        rule |= {"source": "costs", "costs": costs}
    elif len(classifier["classes"]) == 2 and threshold is not None:
        rule |= {"source": "threshold", "level": threshold}
    elif len(classifier["classes"]) == 2 and cutoff:
        rule |= {"source": "cutoff", "level": cutoff}
    classifier["rule"] = rule


def _seal_from_looks(contents: Contents) -> None:
    """Format 1 counted looks, but recorded neither their items and models nor other splits."""
    looks = contents.pop("looks", {})
    # Only in the window could anything have gone unrecorded.
    if looks.get("count") or written_by_window(contents):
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


def _sources_as_records(contents: Contents, version: int) -> None:
    """Format 2 has bare paths, but not from Python, and format 1 has none. Data is named after its source.

    Data that the window saved in format 2 with no path was typed in, unless it has the name of a file.
    """
    for dataset in _datasets(contents):
        typed_in = version == 2 and written_by_window(contents) and "." not in dataset["name"]
        by_name = [] if typed_in or contents["recipe"].get("data") else [dataset["name"]]
        paths = dataset.get("sources") or by_name
        dataset["sources"] = [{"path": path} for path in paths]


def _objects(value: Any) -> Iterator[Contents]:
    """Every JSON object at any depth. A list that starts with a plain value, such as a word, holds none."""
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict) or (
            isinstance(inner, list) and any(isinstance(e, dict) for e in inner[:1])
        ):
            yield from _objects(inner)


def _type_columns(contents: Contents) -> None:
    """A column had categories or none, and the conventions held its unit. Only a warning told of dates."""
    for table in _objects(contents):
        for column in table["columns"] if table.get("type") == "table" else ():
            categories, declared = column.pop("categories", None), column.pop("declared", False)
            if categories is not None:
                column["type"] = {"type": "category", "categories": categories, "declared": declared}
    for dataset in _datasets(contents):
        units, types = dataset.get("conventions", {}).pop("units", {}), dict[str, Contents]()
        parts = (dataset["items"], dataset.get("unlabelled", {}).get("items", {}))
        for column in (c for items in parts for c in items.get("table", items).get("columns", ())):
            name = column["name"]
            if f"The dates in {quoted(name)} are read as days since 1970." in dataset.get("warnings", ()):
                types[name] = column.setdefault("type", {"type": "days"})
            elif name in units and "type" not in column:
                types[name] = column["type"] = {"type": "number", "unit": units[name]}
        if dataset is contents["dataset"]:
            contents["classifier"]["layout"]["types"] = types


def _keep_column_features(contents: Contents) -> None:
    """Each column was one feature, in which a missing value and the 501st category were gaps."""
    for group in contents["classifier"]["extractor"]["groups"]:
        if group["group"] == "columns":
            schema = group.pop("columns")
            group |= {
                "types": schema["types"],
                "features": [{"name": n, "column": n} for n in schema["names"]],
            }
            for position, levels in schema.get("levels", {}).items():
                group["features"][int(position)] |= {"kind": "category", "categories": levels}
    datasets = list(_datasets(contents))
    for state in _states(contents):
        data = state.get("dataset", state.get("data"))
        items = (datasets[data] if isinstance(data, int) else data or {}).get("items", {})
        for recipe in filter(None, map(state.get, ("recipe", "pending", "beside"))):
            features = recipe.get("features") or ["columns"] * (items.get("type") == "table")
            if "columns" in features and not any(map(recipe.get, ("data", "textbook", "homework"))):
                recipe["settings"] |= AS_IN_LECTURES
