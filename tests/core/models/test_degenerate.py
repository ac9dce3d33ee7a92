"""Odd data gives finite answers or a clear refusal, from every model."""

import numpy as np
import pytest

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Images
from core.models import MODELS
from core.training.experiment import set_up
from core.training.frame import diagnosis, frame_at
from core.training.recipe import Recipe
from core.training.timeline import Timeline
from core.views.step import opening_view, step_view
from tests.datasets import matrix, small_pictures, small_table, small_texts, table, texts

pytestmark = pytest.mark.usefixtures("short_curves")
RANDOM = np.random.default_rng(0)
ODD = {
    "one class": table("AAAAA", a=[1, 2, 3, 4, 5], b=[*"uvuvu"]),
    "one row": table("A", a=[1], b=["u"]),
    "a row per class": table("ABC", a=[1, 2, 3]),
    "constant columns": table("ABABAB", a=[7] * 6, b=["u"] * 6, c=[0.1] * 6),
    "one constant column": table("ABABAB", a=[7] * 6),
    "one column of gaps": table("ABABAB", a=[None] * 6),
    "all gaps": table("ABABAB", a=[None] * 6, b=[1, None, None, None, None, None]),
    "twins that disagree": table("ABABAB", a=[1, 1, 2, 2, 3, 3]),
    "huge values": table("ABCABCABC", a=[1e100, -1e100, 1e99] * 3, b=[1e-300, 2e-300, 3e-300] * 3),
    "one outlier": table("AB" * 5, a=[*(np.arange(9) * 1e-39), 1e100]),
    "60 classes": matrix(RANDOM.normal(size=(90, 2)), np.arange(90) % 60),
    "more columns than rows": matrix(RANDOM.normal(size=(6, 1010)), "ABABAB"),
    "empty texts": texts("ABAB", ["", " ", "…", ""]),
    "one empty text": texts("ABABAB", ["", "b c", "a", "b", "a a", "c"]),
    "blank pictures": Dataset.of("blank", Images.of(np.zeros((4, 8, 8), np.uint8)), "ABAB"),
}
RECIPES = [
    *((model, {"trees": 2} if model in ("forest", "boosting", "adaboost") else {}) for model in MODELS),
    ("tree", {"branches": "all"}),
    ("tree", {"criterion": "gini"}),
    ("tree", {"branches": "all", "criterion": "gain-ratio"}),
    ("boosting", {"trees": 3, "penalty": 0, "rate": 2}),
    *(("naive-bayes", {"likelihood": name, "k": 0}) for name in ("categorical", "bernoulli", "gaussian")),
    *((model, {"standardize": False}) for model in ("perceptron", "logistic", "knn")),
    ("perceptron", {"mira": True, "bias": False, "averaged": True}),
    ("logistic", {"solver": "gradient", "passes": 3, "penalty": 0, "bias": False}),
    ("knn", {"distance": "cosine"}),
]


def exercise(dataset, recipe, items):
    timeline = Timeline.begin(set_up(dataset, recipe))
    timeline = timeline.advanced(timeline.plan.steps)
    assert "nan" not in diagnosis(timeline).split()
    for step in (0, 1, timeline.last_step):
        frame = frame_at(timeline, step)
        if timeline.last_step:
            assert (step_view(frame, frame.last_step) if step else opening_view(frame)).sentences
        classifier = frame.classifier
        verdicts, explanation = classifier.predict(items), classifier.explain(items, len(items) - 1)
        assert (verdicts.scores < np.inf).all()
        assert verdicts.probabilities is None or np.allclose(verdicts.probabilities.sum(axis=1), 1)
        parts = np.vstack([explanation.terms.base, explanation.terms.scores])
        rounding = 1e-9 * (1 + np.abs(parts[np.isfinite(parts)]).sum())
        assert np.allclose(parts.sum(axis=0), explanation.scores, rtol=1e-6, atol=rounding)
        assert classifier.predict(items.take(np.zeros(0, int))).scores.shape == (0, len(dataset.classes))


@pytest.mark.parametrize("name", ODD)
def test_odd_data(name, subtests):
    for model, settings in RECIPES:
        with subtests.test(model=model, **settings):
            passes = {"passes": 2} if model in ("perceptron", "bandit", "network") else {}
            exercise(ODD[name], Recipe(model=model, settings=passes | settings), ODD[name].items)


@pytest.mark.parametrize("build", [small_table, small_texts, small_pictures])
def test_no_rows(build, subtests):
    full = build(6)
    for model, settings in RECIPES:
        with subtests.test(model=model, **settings):
            exercise(full.take(np.zeros(0, int)), Recipe(model=model, settings=settings), full.items)


@pytest.mark.parametrize(("value", "features"), [(-1e300, ("columns",)), (1e60, ("columns", "products"))])
def test_a_value_whose_square_would_overflow_is_refused_by_name(value, features):
    with pytest.raises(InputError, match=r"“mass²?” reaches .*e\+\d+, and a feature must lie within"):
        set_up(table("AB", mass=[1, value]), replace(Recipe(), features=features))
