"""The table of a prediction's terms."""

import pytest

import core
from core.models import MODELS
from core.training.correction import TERM
from core.views.breakdown import Breakdown
from tests.datasets import SMALL


@pytest.mark.parametrize("weights", ["none", "balanced"])
@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("model", MODELS)
def test_every_row_has_a_cell_under_each_heading(model, kind, weights):
    dataset = SMALL[kind](30, 2)
    classifier = core.train(dataset, model=model, settings={"class-weight": weights}).classifier
    table = Breakdown.of(classifier.explain(dataset.items, 0))
    assert (TERM in table.explanation.terms.names) == (classifier.correction is not None)
    rows = [*table.rows(1), *map(table.cells, table.ranked())]
    assert {len(row) for row in rows} == {len(table.headers())}
