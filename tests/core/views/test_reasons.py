import numpy as np
import pytest

import core
from core.models import MODELS
from tests.datasets import small_table, small_tickets, table


def adds_up(found):
    return all(
        found.typical[name] + sum(term.scores[name] for term in found.reasons) == pytest.approx(score)
        for name, score in found.scores.items()
    )


@pytest.mark.parametrize("model", MODELS)
def test_reasons_add_up_from_a_typical_row_and_state_the_items_own_values(model):
    experiment = core.train(small_table(60), model=model)
    found = core.explain(experiment, {"length": 51.5, "mass": None, "site": "site 2", "ringed": 1})
    assert adds_up(found)
    assert {"length = 51.5", "mass is missing", "site = site 2"} <= {term.name for term in found.reasons}


def test_what_nearly_everyone_has_is_no_reason():
    random = np.random.default_rng(0)
    loan, length = random.random(400) < 0.1, random.integers(10, 600, 400)
    labels = np.where((length > 400) & ~loan, "yes", "no")
    dataset = table(labels, loan=np.where(loan, "yes", "no").tolist(), length=length)
    experiment = core.train(dataset, model="logistic", split=(100, 0, 0))
    found = core.explain(experiment, {"loan": "no", "length": 550})
    (usual,) = core.predict(experiment, [{"loan": "no", "length": np.median(length)}])
    assert any(term.name == "loan = no" and term.scores["yes"] > 0 for term in found.terms)
    assert [term.name for term in found.reasons] == ["length = 550"]
    assert found.typical == pytest.approx(usual.scores)


def test_words_stand_beside_the_columns_that_differ():
    experiment = core.train(small_tickets(), features=["counts", "columns"])
    found = core.explain(
        experiment, {"body": "free cash", "length": 51, "mass": 4100, "site": "site 1", "ringed": 0}
    )
    assert adds_up(found)
    assert {"free", "cash", "length = 51"} <= {term.name for term in found.reasons}
