"""Brings the contents of an older saved file up to the present format, as plain JSON values."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from core.base.formatting import quoted
from core.features.table import AS_IN_LECTURES
from core.training.problem import usual_positive

JsonObject = dict[str, Any]


def migrate(contents: JsonObject, version: int) -> JsonObject:
    """Upgrade a saved file's JSON from format `version` to the present one, in place."""
    # A field that is new in a format needs an entry here only if its default would change an older file.
    if version < 2:
        _seal_from_looks(contents)
        _keep_format_1_training(contents)
        _rename_stroke_features(contents)
    if version < 3:
        _mark_bundled_lesson(contents)
        _keep_deciding(contents)
        _keep_textbook_penalties(contents)
        _keep_text_penalties(contents)
        _keep_solvers(contents)
        _one_decision_rule(contents["classifier"])
        _sources_as_records(contents, version)
        _type_columns(contents)
        _keep_column_features(contents)
        _key_views(contents)
        _key_exercises(contents)
    return contents


def written_by_window(contents: JsonObject) -> bool:
    """Whether the window saved this format 1 or 2 file, as only the window records a page."""
    return bool(contents.get("page"))


def _states(contents: JsonObject) -> list[JsonObject]:
    return [contents, *contents.get("stops", ())]


def _recipes(contents: JsonObject) -> Iterator[JsonObject]:
    for state in _states(contents):
        yield from filter(None, map(state.get, ("recipe", "pending", "beside")))


def _datasets(contents: JsonObject) -> Iterator[JsonObject]:
    yield contents["dataset"]
    yield from (stop["data"] for stop in contents.get("stops", ()) if isinstance(stop.get("data"), dict))


def _keep_format_1_training(contents: JsonObject) -> None:
    """Preserve format 1's rules: the second class is positive, and only its hand-set weights count."""
    contents["format_1_rules"] = True
    recipe, classes = contents["recipe"], tuple(contents["classifier"]["classes"])
    if len(classes) != 2:
        return
    if usual_positive(classes) != 1:
        recipe["positive"] = classes[1]
    if recipe["model"] in ("perceptron", "logistic"):
        recipe.get("given", {}).get("weights", {}).pop(classes[0], None)


def _mark_bundled_lesson(contents: JsonObject) -> None:
    """Mark a bundled lesson's recipes as bundled. Its stops, unlike a user's, have no split."""
    stops = contents.get("stops")
    if not stops or stops[0].get("split"):
        return
    states = [stop for stop in stops if not stop.get("split")]
    for state in states if stops[contents.get("stop", 0)].get("split") else [contents, *states]:
        for recipe in filter(None, map(state.get, ("recipe", "pending", "beside"))):
            recipe["bundled"] = not _is_textbook_work(recipe)


def _keep_deciding(contents: JsonObject) -> None:
    """Write out the old positive class, metric and threshold, which format 3 would choose from the data."""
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


def _is_textbook_work(recipe: JsonObject) -> bool:
    return any(map(recipe.get, ("data", "bundled", "textbook")))


def _keep_textbook_penalties(contents: JsonObject) -> None:
    """Write out the penalty that `--textbook` recipes had before format 3. Only homework had none."""
    for recipe in _recipes(contents):
        if recipe.pop("homework", False) or not recipe.get("textbook"):
            continue
        settings, features = recipe.setdefault("settings", {}), next(iter(recipe.get("features", ())), "")
        on_pictures = features in ("strokes", "pixels", "on-off", "shape")
        penalties = {"columns": 0.3, "strokes": 0.3, "frequency": 0.0001}
        penalties["tf-idf"] = 0.001 if settings.get("unit-length") else 0.0001
        usual = {
            "logistic": {"penalty": penalties.get(features, 1.0)},
            "svm": {"c": 3.0 if on_pictures and settings.get("kernel", "rbf") == "rbf" else 1.0},
            "boosting": {"penalty": 1.0},
        }
        recipe["settings"] = usual.get(recipe.get("model", ""), {}) | settings


def _keep_text_penalties(contents: JsonObject) -> None:
    """Write out the fixed penalty and column weight that logistic regression had on a user's texts."""
    on_text = {"counts", "presence", "frequency", "tf-idf", "letters", "pairs", "cues"}
    for recipe in _recipes(contents):
        features, settings = recipe.get("features", ()), recipe.setdefault("settings", {})
        if recipe.get("model") != "logistic" or on_text.isdisjoint(features) or _is_textbook_work(recipe):
            continue
        penalties = {"columns": 0.3, "frequency": 0.0001}
        if features[0] == "tf-idf":
            penalties["tf-idf"] = 0.001 if settings.setdefault("unit-length", False) else 0.0001
        settings.setdefault("penalty", penalties.get(features[0], 1.0))
        if not {"columns", "products"}.isdisjoint(features):
            settings["column-weight"] = 1.0


def _keep_solvers(contents: JsonObject) -> None:
    """Write out the fine tolerance and the unsquared hinge that a user's data had before format 3."""
    usual: JsonObject = {"logistic": {"tolerance": 1e-7}, "svm": {"squared": False}}
    for recipe in _recipes(contents):
        if not _is_textbook_work(recipe):
            recipe["settings"] = usual.get(recipe.get("model", ""), {}) | recipe.get("settings", {})


def _one_decision_rule(classifier: JsonObject) -> None:
    cutoff, threshold, costs = (classifier.pop(key, None) for key in ("cutoff", "least_probability", "costs"))
    rule = {"positive": classifier["model"].get("positive", 1)}
    if costs is not None:
        rule |= {"source": "costs", "costs": costs}
    elif len(classifier["classes"]) == 2 and threshold is not None:
        rule |= {"source": "threshold", "level": threshold}
    elif len(classifier["classes"]) == 2 and cutoff:
        rule |= {"source": "cutoff", "level": cutoff}
    classifier["rule"] = rule


def _seal_from_looks(contents: JsonObject) -> None:
    looks = contents.pop("looks", {})
    # Only in the window could anything have gone unrecorded.
    if looks.get("count") or written_by_window(contents):
        contents["seal"] = {
            "unrecorded_looks": looks.get("count", 0),
            "unrecorded_change": looks.get("first_recipe") not in (None, contents["recipe"]),
        }


def _rename_stroke_features(contents: JsonObject) -> None:
    """Rename hand-set stroke parameters from format 1's arrows to words, such as "left edge"."""
    sides = ("left", "lower-left", "bottom", "lower-right", "right", "upper-right", "top", "upper-left")
    plain = {
        f"edge {arrow} at row {row}, column {column}": f"{side} edge, row {row} col {column}"
        for arrow, side in zip("→↗↑↖←↙↓↘", sides, strict=True)
        for row, column in product(range(1, 7), repeat=2)
    }
    given = contents["recipe"].get("given", {})
    for by_feature in (given.get("tables", {}), *given.get("weights", {}).values()):
        for name in plain.keys() & by_feature.keys():
            by_feature[plain[name]] = by_feature.pop(name)


def _sources_as_records(contents: JsonObject, version: int) -> None:
    """Convert bare source paths to records, or use the dataset's name where no path was saved."""
    # Data that the window saved in format 2 with no path was typed in, unless it has the name of a file.
    for dataset in _datasets(contents):
        typed_in = version == 2 and written_by_window(contents) and "." not in dataset["name"]
        by_name = [] if typed_in or contents["recipe"].get("data") else [dataset["name"]]
        paths = dataset.get("sources") or by_name
        dataset["sources"] = [{"path": path} for path in paths]


def _objects(value: Any) -> Iterator[JsonObject]:
    """Yield every JSON object at any depth, skipping lists that start with a plain value."""
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict) or (
            isinstance(inner, list) and any(isinstance(e, dict) for e in inner[:1])
        ):
            yield from _objects(inner)


def _type_columns(contents: JsonObject) -> None:
    """Give each column a type, from the categories, units and warnings that older formats saved."""
    for table in _objects(contents):
        for column in table["columns"] if table.get("type") == "table" else ():
            categories, declared = column.pop("categories", None), column.pop("declared", False)
            if categories is not None:
                column["type"] = {"type": "category", "categories": categories, "declared": declared}
    for dataset in _datasets(contents):
        units, types = dataset.get("conventions", {}).pop("units", {}), dict[str, JsonObject]()
        parts = (dataset["items"], dataset.get("unlabelled", {}).get("items", {}))
        for column in (c for items in parts for c in items.get("table", items).get("columns", ())):
            name = column["name"]
            if f"The dates in {quoted(name)} are read as days since 1970." in dataset.get("warnings", ()):
                types[name] = column.setdefault("type", {"type": "days"})
            elif name in units and "type" not in column:
                types[name] = column["type"] = {"type": "number", "unit": units[name]}
        if dataset is contents["dataset"]:
            contents["classifier"]["layout"]["types"] = types


def _keep_column_features(contents: JsonObject) -> None:
    """Preserve the old column features: one for each column, with no level for missing or rare values."""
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
            if "columns" in features and not _is_textbook_work(recipe):
                recipe["settings"] |= AS_IN_LECTURES


# What format 2 called each control of a stop's view, with its key. A table's name ended in " cell".
_STRIP_CONTROLS = {"Training strip": "strip", "Speed": "strip.speed", "Curves": "strip.curve"}
_PAGE_CONTROLS = {
    "Try": {
        "Against typical": "try.against-typical", "Picture": "try.picture", "Notation": "try.notation",
        "Strike out": "try.strike-out", "Neighbours cell": "try.neighbours", "Cues cell": "try.cues",
    },
    "Boundary": {
        "Across": "boundary.across", "Up": "boundary.up", "Groups": "boundary.groups",
        "Other orders": "boundary.other-runs",
    },
    "Model": {
        "Class": "model.class", "Against": "model.against", "On pixels": "model.on-pixels",
        "The class to draw": "model.sample-class", "Samples cell": "model.samples",
        "Probabilities cell": "model.probabilities", "The selected node’s table cell": "model.node",
        "Means cell": "model.means", "Each class’s mean and variance cell": "model.variances",
        "Weights cell": "model.weights", "The most telling words cell": "model.words",
        "Columns cell": "model.columns", "What each value adds cell": "model.steps",
        "The arithmetic cell": "model.sheet", "The stored examples cell": "model.memory",
        "The weights into the selected unit cell": "model.unit", "The path cell": "model.path",
        "Parameters set by hand cell": "model.by-hand",
    },
    "Evaluate": {
        "Part": "evaluate.part", "Positive class": "evaluate.positive", "Shares": "evaluate.shares",
        "Confusion matrix cell": "evaluate.matrix", "Test confusion matrix cell": "evaluate.matrix",
        "Items cell": "evaluate.items", "Metrics by class cell": "evaluate.classes",
        "Comparison cell": "evaluate.comparison",
    },
    "Tune": {
        "Setting to sweep": "tune.setting", "Scored on": "tune.scored-on", "Folds": "tune.folds",
        "Sweep cell": "tune.results", "Cross-validation cell": "tune.results",
        "Learning curve cell": "tune.results", "What each feature adds cell": "tune.results",
        "Importance cell": "tune.results",
    },
    "Data": {
        "Which items to show": "data.filter", "Items cell": "data.items", "Classes cell": "data.classes",
        "The feature matrix cell": "data.features", "Suspect labels cell": "data.suspects",
        "Cells cell": "data.cells", "Count, TF, IDF and TF-IDF cell": "data.words",
    },
}  # fmt: skip
# Of each row of buttons, format 2 saved the one that was on, as True under its title.
_WRITTEN = ("Class shares", "Trace", "Support vectors", "Rival splits", "Still wrong")
_BUTTON_ROWS = {
    "try.evidence": ("Neighbours", "Arithmetic", "Working", "Running total", "Cues", "Threshold"),
    "try.tool": ("Pen", "Pixels", "Erase"),
    "boundary.tool": ("Probe", "Add", "Spray", "Move", "Erase"),
    "model.view": (
        "Pictures", "Words", "Bell curves", "Tables", "Network", "Tree", "Trees", "Weights", "Memory",
        "Curves", "Weight space", "Sample", "Set by hand", *_WRITTEN,
    ),
    "evaluate.view": ("Confusion", "Curves", "Compare", "Test"),
    "tune.view": ("Setting", "Cross-validation", "Learning curve", "Features", "Importance"),
    "data.view": ("Items", "Features", "Queue", "Suspects"),
    "data.side": ("Classes", "Words"),
}  # fmt: skip
# These lists offer the data's own columns or classes, whose names are their keys.
_LISTS_OF_NAMES = (
    "boundary.across", "boundary.up", "model.class", "model.against", "model.sample-class",
    "evaluate.positive",
)  # fmt: skip
_FOLDS = {f"{count} folds": str(count) for count in (3, 5, 10)}
# Any option that is not listed here has its title for a key, in lower case and with hyphens for spaces.
_OPTIONS = {
    "strip.speed": {"Auto speed": "0.0", "Flat out": "inf"}
    | {f"{steps:,} a second": str(steps) for steps in (1, 3, 10, 30, 100, 1000)},
    "strip.curve": {"Mistakes per pass": "mistakes", "Average reward": "reward"},
    "boundary.across": {"Principal plane": ""},
    "model.view": {"Bell curves": "bells", "Set by hand": "by-hand"} | dict.fromkeys(_WRITTEN, "written"),
    "model.sample-class": {"Any class": ""},
    "evaluate.part": {"Train": "0", "Validation": "1", "5 folds": "folds"},
    "tune.scored-on": {"Validation": "0"} | _FOLDS,
    "tune.folds": _FOLDS,
    "tune.setting": {
        "Smoothing k": "k", "Smooth the prior too": "smooth-prior", "Average the weights": "averaged",
        "Learning rate": "rate", "Learning rate α": "rate", "MIRA steps": "mira", "Step cap C": "cap",
        "z = 0 predicts +1": "zero-positive", "Weight penalty": "penalty", "Penalty λ": "penalty",
        "Batch size": "batch", "Adapt the steps": "adaptive", "Cost C": "c", "Kernel’s γ": "gamma",
        "Hidden units": "hidden", "Entropy in": "unit", "Features per split": "tried", "Rounds": "trees",
        "Exploration γ": "explore", "Standardise": "standardize", "Centre and straighten": "centre",
        "On above": "threshold", "Fewest texts per word": "min-documents", "Damp repeats": "damp",
    },
    "data.filter": {
        "All items": "", "Training only": "train", "Validation only": "validation", "Test only": "test",
        "Unlabelled only": "class:",
    },
}  # fmt: skip


def _key_views(contents: JsonObject) -> None:
    """Convert each stop's view from format 2's control titles to stable keys."""
    for stop in contents.get("stops", ()):
        page, old, view = stop.get("page", "Try"), stop.get("view", {}), {}
        for key, titles in _BUTTON_ROWS.items():
            on = [title for title in titles if old.get(title) is True]
            # The strip's list of curves had the same name as this button, and was saved over it.
            on += ["Curves"] if "Curves" in titles and "Curves" in old else []
            if on and key.startswith(f"{page.lower()}."):
                view[key] = _option_key(key, on[0])
        for name, key in (_PAGE_CONTROLS.get(page, {}) | _STRIP_CONTROLS).items():
            if isinstance(value := old.get(name), str):
                view[key] = value.replace(":", "::", 1) if name.endswith(" cell") else _option_key(key, value)
            elif value is not None and name != "Curves":
                view[key] = value
        if stop.get("exercise") and old.get("verdict"):
            stop["exercise"]["answers"] = {"answer:1": _unfenced(old["verdict"])}
        stop["view"] = view


def _option_key(control: str, title: str) -> str:
    if title in _OPTIONS.get(control, {}):
        return _OPTIONS[control][title]
    if control == "data.filter":
        return f"class:{_unfenced(title).removeprefix('Class ')}"
    return _unfenced(title) if control in _LISTS_OF_NAMES else title.lower().replace(" ", "-")


def _unfenced(title: str) -> str:
    return title.replace("\u2068", "").replace("\u2069", "")


def _key_exercises(contents: JsonObject) -> None:
    """Convert each exercise's question from format 2's title, such as "The gain of Outlook", to a key."""
    for exercise in filter(None, (state.get("exercise") for state in _states(contents))):
        kind, of, subject = exercise["asks"].removeprefix("The ").partition(" of ")
        exercise["asks"] = f"{kind}:{subject}" if of else kind.replace(" ", "-")
