"""Restates a row's terms in the row's own values, so that every reason is true of the row as it was given."""

from itertools import compress

import numpy as np

from core.base.formatting import listed
from core.base.frozen import Array, replace
from core.data.columns.base import FLAG, Feature
from core.data.items import Table
from core.features.extractor import Extractor
from core.features.table import source_of
from core.models.terms import Terms, TermValue


def in_own_values(terms: Terms, extractor: Extractor, table: Table, row: int, measured: Array) -> Terms:
    """Reword a row's terms with its original cell values. `measured` is its raw features, with any NaN."""
    schema, features = extractor.measured, terms.features.tolist()
    origins = np.append(np.where(extractor.cells[extractor.origins], extractor.origins, -1), -1)[
        terms.features
    ].tolist()
    own = {j: _cell_and_claim(extractor, j, table, row, measured.item(j)) for j in set(origins) - {-1}}
    names, cells, claims = list(terms.names), list(terms.values), []
    for term, j in enumerate(origins):
        if j < 0:
            claims.append(terms.reason(term))
            continue
        cells[term], claim = own[j]
        # A tree's “cabin = C124: no” is true of a missing cabin, but hides why.
        is_missing = np.isnan(measured[j]) or (cells[term] == "missing" and not terms.style.per_feature)
        if is_missing:
            _, level = extractor.schema.indicators.get(features[term], ("", ""))
            names[term] = f"{claim} (the share of {level})" if level and terms.style.per_feature else claim
        claims.append(claim if terms.style.per_feature or is_missing else names[term])
    filled = [schema.names[j] for j in np.flatnonzero(np.isnan(measured) & extractor.filled)]
    notes = [f"Missing or unknown, so taken as the training mean: {listed(filled)}."] if filled else []
    return replace(
        terms, names=tuple(names), cells=tuple(cells), claims=tuple(claims), notes=(*terms.notes, *notes)
    )


def with_absent_words_summed(terms: Terms, extractor: Extractor) -> Terms:
    """Merge the terms of words that the text lacks, as a tree may test, into one called "absent words"."""
    words = np.append(extractor.words[extractor.origins], False)[terms.features]
    absent = words & np.array([value == 0 for value in terms.values], bool)
    if not terms.style.per_feature or terms.factors is not None or not absent.any():
        return terms
    return replace(
        terms,
        names=(*compress(terms.names, ~absent), "absent words"),
        values=(*compress(terms.values, ~absent), None),
        scores=np.vstack([terms.scores[~absent], terms.scores[absent].sum(axis=0)]),
        features=np.append(terms.features[~absent], -1),
    )


def _cell_and_claim(
    extractor: Extractor, position: int, table: Table, row: int, value: float
) -> tuple[TermValue, str]:
    if not (feature := extractor.column_features.get(position)):  # a product of columns
        product = None if np.isnan(value) else value
        return "missing" if product is None else product, stated(extractor.measured.names[position], product)
    column = table[feature.name if feature.name in table else feature.column]
    cell = source_of(feature, Table((replace(column, values=column.values[row : row + 1]),))).cell(0)
    claim = feature.stated(cell)
    if feature.part == FLAG:
        return value, claim
    if cell is None:
        return "missing", claim
    if feature.categories is None:
        return value, claim
    if np.isnan(value):
        return cell, f"{claim}, which the model does not know"
    return cell, claim + ", which is rare" * (value == feature.spare_levels[0])


def stated(column: str, cell: TermValue) -> str:
    return Feature(column, column).stated(cell)
