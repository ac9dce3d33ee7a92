"""Each feature that a model reads, traced back to the cell or the word that it is made from."""

from typing import Any, NamedTuple

import numpy as np

from core.base import sparse
from core.base.errors import InputError
from core.base.frozen import Array, dense
from core.data.columns import Feature
from core.data.items import KINDS
from core.features.conversions import Bin, Binarise, Rescale
from core.features.extractor import Extractor, side_by_side
from core.features.table import Columns, Products
from core.features.text.bags import Bag
from core.models.abilities import Exportable
from core.models.model import Model
from core.models.portable import Portable
from core.presenters import presenter_class


class ExportedFeature(NamedTuple):
    name: str
    columns: tuple[str, ...]
    """The names, as in `cells_read`, of the cells whose product it is. Empty for a word."""
    term: str
    """The name of the word that it counts, or "" for a column."""
    by_category: dict[str | None, float] | None
    """For a categorical column: the feature's value for each category, and under None if missing."""
    steps: dict[str, Any]
    """The preprocessing steps of a number or a word, in order, each with its parameter."""


def prefix(bag: Bag, extractor: Extractor) -> str:
    """The prefix for a text group's feature names in exported code, or "" if it is the only group."""
    return f"{bag.name}: " if extractor.groups[1:] else ""


def cells_read(extractor: Extractor, features: list[ExportedFeature]) -> dict[str, Feature]:
    """The columns, and the parts of columns, that the features are made from."""
    pairs = (pair for group in extractor.groups if isinstance(group, Products) for pair in group.pairs)
    factors = {name: Feature(name, name) for pair in pairs for name in pair}
    known = factors | {feature.name: feature for feature in extractor.column_features.values()}
    return {name: known[name] for feature in features for name in feature.columns}


def traced(extractor: Extractor, portable: Portable) -> list[ExportedFeature]:
    sources: list[tuple[tuple[str, ...], str]] = []
    for group in extractor.groups:
        if isinstance(group, Bag):
            sources += (((), prefix(group, extractor) + term) for term in group.vocabulary)
        elif isinstance(group, Columns | Products):
            cells = group.pairs if isinstance(group, Products) else zip(group.schema().names)
            sources += ((columns, "") for columns in cells)
        elif KINDS[group.kind].is_pictured:
            raise InputError(
                "Only models of tables and of text can be written as code, not those of pictures."
            )
        else:
            raise InputError(f"The “{group.name}” features cannot be written as code. Train without them.")
    features, taken = [], set()
    outcomes = _outcomes(extractor, portable)
    for j, origin in enumerate(extractor.origins.tolist()):
        columns, term = sources[origin]
        name = term or extractor.schema.names[j]
        while name in taken:
            name += "′"
        taken.add(name)
        if j in outcomes:
            values = outcomes[j].tolist()
            known: dict[str | None, float] = dict(
                zip(extractor.measured.levels[origin], values, strict=False)
            )
            features.append(ExportedFeature(name, columns, term, {**known, None: values[-1]}, {}))
        else:
            features.append(ExportedFeature(name, columns, term, None, _steps(extractor, j, bool(columns))))
    return features


def _outcomes(extractor: Extractor, portable: Portable) -> dict[int, Array]:
    """The value of each categorical feature after preprocessing, for every category and then missing."""
    if not (levels := extractor.measured.levels):
        return {}
    codes = np.arange(max(map(len, levels.values())) + 1.0)
    blocks = []
    for place, group in enumerate(extractor.groups):
        own = np.flatnonzero(extractor.owners == place).tolist()
        if isinstance(group, Bag):
            blocks.append(sparse.csr_array((len(codes), len(own))))
        else:
            sizes = np.array([len(levels.get(j, ())) for j in own])
            blocks.append(np.where(codes[:, None] < sizes, codes[:, None], np.nan))
    x = extractor.convert(side_by_side(blocks))
    x = portable.trees.read(x) if portable.trees else x
    wanted = np.flatnonzero(np.isin(extractor.origins, list(levels)))
    return dict(zip(wanted.tolist(), dense(x[:, wanted]).T, strict=True))


def _steps(extractor: Extractor, j: int, may_be_missing: bool) -> dict[str, Any]:
    steps: dict[str, Any] = {}
    for step in extractor.conversions:
        if isinstance(step, Rescale):
            steps |= {"fill": float(step.fill[j])} if may_be_missing else {}
            steps |= {"minus": float(step.shift[j])} if step.shift[j] else {}
            steps |= {"over": float(step.scale[j])} if step.scale[j] != 1 else {}
        elif isinstance(step, Binarise):
            steps["above"] = float(step.thresholds[j])
        elif isinstance(step, Bin):
            steps["among" if step.exact[j] else "edges"] = list(step.points[j])
    return steps


def portable_form(model: Model) -> Portable:
    """The arrays from which exported code computes a model's scores, or an `InputError` if it has none."""
    if not isinstance(model, Exportable):
        reason = presenter_class(type(model)).why_no_code
        raise InputError(f"This model {reason}, so it cannot be written as code.")
    return model.portable()
