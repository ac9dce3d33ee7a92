"""Exports a model as one Python module, by filling in the template `model.py.jinja` with its data."""

import json
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from core.data import spelling, tokenisers
from core.data.columns.base import FLAG, MISSING, OTHER
from core.data.numbers import is_missing
from core.features.text.bags import Bag, TfIdf
from core.files.export.embedding import Embedded
from core.files.export.features import ExportedFeature, cells_read, portable_form, prefix, traced
from core.files.export.reading import Reading, readings
from core.files.templating import render_code
from core.models.portable import Portable
from core.models.scores import TIED
from core.training.experiment import Experiment

_CLASS_OR_PROPERTY = r"\\p\{[^}]*\}|(\[(?:[^\[\]]++|(?1))*\])"


def python_module(experiment: Experiment) -> str:
    classifier = experiment.classifier
    portable, extractor = portable_form(classifier.model), classifier.extractor
    features = traced(extractor, portable)
    names = [feature.name for feature in features]
    bags = [group for group in extractor.groups if isinstance(group, Bag)]
    code = Embedded()
    data: dict[str, Any] = {
        "CLASSES": list(classifier.classes),
        "POSITIVE": classifier.positive,
        "CUTOFF": classifier.rule.cutoff,
        "THRESHOLD": classifier.rule.threshold,
        "COSTS": classifier.rule.costs,
        **({} if classifier.correction is None else {"CORRECTION": classifier.correction}),
        "BASE": portable.base,
        **_reading(experiment, features, code),
        "FEATURES": {each.name: made for each in features if (made := _made(each))},
    }
    for part in ("weights", "switches", "gaussians", "tables"):
        if by_feature := getattr(portable, part):
            data[part.upper()] = {names[j]: own for j, own in by_feature.items()}
    if portable.curves:
        data["CURVES"] = {names[j]: tuple(curve) for j, curve in portable.curves.items()}
    if portable.parents:
        data["PARENTS"] = {names[child]: names[parent] for child, parent in portable.parents.items()}
    if portable.layers:
        data["LAYERS"] = dict(enumerate(portable.layers))
    if bags:
        data |= _wording(experiment, bags)
    return render_code(
        "model.py.jinja",
        data={name: _literal(value) for name, value in data.items()},
        title=classifier.model.spec.title,
        kind=classifier.model.spec.score_kind.value,
        binary=len(classifier.classes) == 2,
        portable=portable,
        trees=_trees(portable, names),
        bags=bags,
        prefixes=[prefix(bag, extractor) for bag in bags],
        steps={step for made in data["FEATURES"].values() for step in made},
        tokeniser=extractor.tokeniser,
        tied=TIED,
        embedded=code.source(),
    )


def _literal(value: Any) -> str:
    if isinstance(value, Mapping) and value:
        return "{\n" + "".join(f"    {key!r}: {_line(own)},\n" for key, own in value.items()) + "}"
    return _line(value)


def _line(value: Any) -> str:
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)


def _made(feature: ExportedFeature) -> dict[str, Any]:
    """A feature's entry in the exported FEATURES table. It is empty for a plain word count."""
    if feature.by_category is not None:
        values = {key: None if math.isnan(v) else v for key, v in feature.by_category.items() if v}
        return {"category": feature.columns[0], "values": values}
    if feature.columns:
        return {"numbers": list(feature.columns), **feature.steps}
    return {"word": feature.term, **feature.steps} if feature.steps or feature.name != feature.term else {}


def _reading(experiment: Experiment, features: list[ExportedFeature], code: Embedded) -> dict[str, Any]:
    """The exported module's tables for parsing columns, such as READERS and CATEGORIES, by name."""
    cells = cells_read(experiment.classifier.extractor, features)
    columns = (feature.column for feature in cells.values())
    read = readings(experiment, columns, "Python", _read_in_python)
    found = defaultdict[str, Any](dict)
    for name, feature in cells.items():
        column, reading = feature.column, read[feature.column]
        own = reading.type
        decimal = reading.decimal if own.is_ordered else "."
        found["READERS"][column] = reading.source, decimal, code.reference(reading.reader())
        if not own.is_ordered:
            spare = OTHER if feature.pools else None, MISSING if feature.marks_missing else None
            found["CATEGORIES"][column] = feature.categories, *spare
        elif feature.part == FLAG:
            found["FLAGS"][name] = column
        elif feature.part:
            part = own.parts[feature.part]
            levels = [level if level in feature.levels else None for level in part.levels]
            found["PARTS"][name] = column, code.reference(part.position), levels
        elif feature.scale:
            found["SCALES"][name] = column, *feature.scale
    if "CATEGORIES" in found:
        found["MERGE"] = experiment.classifier.layout.conventions.merge
        code.reference(spelling.known_name)
    if found:
        code.reference(is_missing)
    code.reference(spelling.folded)
    return found


def _read_in_python(reading: Reading, cells: Sequence[str]) -> Iterator[Any]:
    return map(reading.reader(), cells)


def _wording(experiment: Experiment, bags: list[Bag]) -> dict[str, Any]:
    found: dict[str, Any] = {"TEXT_COLUMNS": experiment.classifier.layout.text_columns}
    for place, bag in enumerate(bags):
        weights = bag.idf.tolist() if isinstance(bag, TfIdf) else [1] * len(bag.vocabulary)
        found[f"VOCABULARY_{place + 1}"] = dict(zip(bag.vocabulary, weights, strict=True))
        if masks := {
            word: bag.vocabulary[bag.positions[word]] for word in bag.positions.keys() - bag.vocabulary
        }:
            found[f"MASKS_{place + 1}"] = dict(sorted(masks.items()))
    if bags[0].tokeniser != tokenisers.FIRST:
        found["PATTERNS"] = {
            name: _spelt_out(own) for name, own in tokenisers.patterns(bags[0].tokeniser).items()
        }
    return found


@cache
def _spelt_out(pattern: str) -> str:
    """Rewrite a pattern's Unicode property classes as explicit ranges, which the standard `re` can use."""
    every = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")

    def ranges(match: Any) -> str:
        runs = tokenisers.compiled(f"{match[0]}+").findall(every)
        return "[" + "".join("-".join(map(re.escape, dict.fromkeys(run[0] + run[-1]))) for run in runs) + "]"

    greedy = pattern.replace("*+", "*").replace("++", "+")  # Python has possessive forms only from 3.11
    return tokenisers.compiled(_CLASS_OR_PROPERTY).sub(ranges, greedy)


def _trees(portable: Portable, names: list[str]) -> str:
    """The model's trees as JSON text, which loads far faster than Python literals. Empty if it has none."""
    if not (trees := portable.trees):
        return ""
    written = []
    for place in range(len(trees.roots)):
        tree, nodes = trees.trees(place, place + 1), list[Any]()
        tests = zip(
            *(own.tolist() for own in (tree.feature, tree.threshold, tree.first, tree.missing_branch)),
            strict=True,
        )
        for (j, threshold, first, if_missing), value in zip(tests, tree.value.tolist(), strict=True):
            nodes.append(
                value
                if first < 0
                else [names[j], None if math.isnan(threshold) else threshold, first, if_missing]
            )
        label = portable.tree_labels[place] if portable.tree_labels else None
        written.append(f"[{json.dumps(label)}, [\n" + ",\n".join(map(json.dumps, nodes)) + "\n]]")
    return ",\n".join(written).replace("'", r"\u0027")
