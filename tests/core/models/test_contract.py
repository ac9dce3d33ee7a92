"""What every model promises, on every kind of data. A new model is tested here by being in MODELS."""

from functools import cache

import msgspec
import numpy as np
import pytest

from core.base.frozen import Packed, dense, replace
from core.data.split import Part
from core.encoders.catalogue import ENCODERS
from core.features import conversions
from core.features.extractor import GROUPS
from core.files.storage import open_saved, save
from core.models import MODELS
from core.models.abilities import MistakeDriven, next_examples, next_mistake
from core.training.experiment import Experiment, set_up
from core.training.frame import diagnosis, frame_at
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import Timeline, fit
from tests.core.models import contract
from tests.core.models.contract import some_steps
from tests.datasets import SHORT_RUNS, SMALL, many_categories, small_photos, small_tickets
from tests.toy import Centres

MAKERS = SMALL | {"tickets": small_tickets, "categories": many_categories, "photo": small_photos}
VARIANTS = {
    "naive-bayes": [{"likelihood": name} for name in ("multinomial", "bernoulli", "categorical", "gaussian")]
    + [{"k": 0}, {"likelihood": "gaussian", "variance": "sample"}],
    "perceptron": [{"averaged": True, "rate": 0.1}, {"mira": True, "bias": False, "zero-mistake": True}],
    "logistic": [
        {"solver": "lbfgs"},
        {"solver": "gradient", "passes": 5, "batch": 8},
        {"solver": "gradient", "passes": 5, "batch": 1, "adaptive": False, "rate": 0.1, "penalty": 0.3},
    ],
    "knn": [{"distance": "euclidean"}, {"distance": "manhattan"}, {"distance": "cosine"}],
    "svm": [
        {"kernel": kernel, "solver": solver} for kernel in ("linear", "rbf") for solver in ("pairs", "bulk")
    ]
    + [{"kernel": "polynomial", "solver": "bulk"}, {"kernel": "linear", "solver": "bulk", "squared": False}],
    "network": [
        {
            "solver": "gradient",
            "hidden": "3,2",
            "activation": "tanh",
            "batch": 1,
            "passes": 8,
            "penalty": 0.1,
        },
        {"solver": "gradient", "hidden": "5", "activation": "sigmoid", "rate": 1, "passes": 30},
    ],
}


def cases():
    """Every model with two and three classes, with its other algorithms, and on every feature at once."""
    for kind in SMALL:
        features = tuple(
            name for name, group in GROUPS.items() if group.kind == kind and name not in ENCODERS
        )
        for model in (*MODELS, Centres.spec.name):
            yield kind, 2, model, (), ()
            yield kind, 3, model, (), ()
            yield kind, 3, model, features, ()
            for settings in VARIANTS.get(model, []):
                for classes in {"table": (2, 3), "text": (2,), "image": (3,)}[kind]:
                    yield kind, classes, model, (), tuple(settings.items())
    for number, model in enumerate(MODELS):
        yield "photo", 2 + number % 2, model, (), ()
    # A sparse matrix may also hold a table's numbers and gaps.
    for kind, features in (("tickets", ("presence", "columns")), ("categories", ())):
        for model in MODELS:
            yield kind, 2, model, features, ()
        for likelihood in ("multinomial", "bernoulli", "categorical", "gaussian"):
            yield kind, 3, "naive-bayes", features, (("likelihood", likelihood),)
    yield "tickets", 3, "tree", ("presence", "columns"), (("branches", "all"),)
    yield "table", 2, "tree", (), (("branches", "all"), ("unit", "bits"))
    for criterion in ("gini", "gain-ratio"):
        yield "table", 3, "tree", (), (("criterion", criterion), ("branches", "all"))
    for classes, batch in ((2, 8), (3, 1)):
        yield "table", classes, "network", (), (("loss", "squared"), ("solver", "gradient"), ("batch", batch))


@cache
def dataset_of(kind, classes, seed=0):
    return MAKERS[kind](60, classes, seed)


def kind_of(dataset):
    return dataset.name if dataset.name in MAKERS else dataset.kind


def state(value):
    """Every saved field, with arrays as bytes, so that equal means bit for bit."""

    def exact(array):
        if isinstance(array, Packed):
            return array.packed()
        array = np.asarray(array) if isinstance(array, np.generic) else dense(array)
        return array.dtype.str, array.shape, array.tobytes()

    return msgspec.to_builtins(value, enc_hook=exact)


def name_of(case):
    kind, classes, model, features, settings = case
    return "-".join(
        [kind, str(classes), model, *["all"][: len(features)], *(f"{n}={v}" for n, v in settings)]
    )


@pytest.fixture(scope="module", autouse=True)
def with_toy(short_curves):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(MODELS, Centres.spec.name, Centres)
        patch.setattr(conversions, "SPARSE_FROM", 0)
        yield


def finished(dataset, recipe):
    begun = Timeline.begin(set_up(dataset, recipe), budget=200_000)
    return begun.advanced(begun.plan.steps)


@pytest.fixture(scope="module", params=list(cases()), ids=name_of)
def timeline(request):
    kind, classes, model, features, settings = request.param
    settings = SHORT_RUNS.get(model, {}) | dict(settings)
    return finished(
        dataset_of(kind, classes), Recipe(model=model, features=features, settings=dict(settings))
    )


def test_it_learns(timeline):
    assert timeline.complete
    if not timeline.latest.spec.ignores_items:
        assert timeline.snapshots[-1].accuracy[0] > timeline.baseline + 0.15


def test_terms_add_up_to_the_scores_of_a_batch(timeline):
    setup = timeline.setup
    items = setup.measurements.items[1]
    for step in some_steps(timeline)[::2]:
        classifier = setup.classifier(timeline.model_at(step))
        verdicts = classifier.predict(items)
        for row in (0, len(items) - 1):
            explanation = classifier.explain(items, row)
            terms = explanation.terms
            total = terms.base + terms.scores.sum(axis=0)
            np.testing.assert_allclose(total, explanation.scores, rtol=1e-6, atol=1e-9, equal_nan=False)
            np.testing.assert_allclose(explanation.scores, verdicts.scores[row], rtol=1e-4, atol=1e-4)
            assert explanation.label == verdicts.labels[row]
            assert len(terms.names) == len(terms.values) == len(terms.features) == len(terms.scores)


def test_what_is_shown_is_what_was_computed(timeline):
    contract.check_steps(timeline)
    contract.check_probabilities(timeline)
    contract.check_export(timeline)
    if timeline.setup.recipe.reads_columns:
        model = timeline.latest
        names_no_columns = model.spec.ignores_items or contract.keeps_examples(model)
        assert contract.check_reasons(timeline) or names_no_columns
    if len(timeline.setup.dataset.classes) == 2:
        contract.check_positive_class(timeline)


def test_examples_carry_weights(timeline):
    contract.check_weights(timeline)
    dataset, recipe = timeline.setup.dataset, timeline.setup.recipe
    taught = replace(dataset, taught=np.arange(len(dataset)) % 4 > 0)
    turned = replace(recipe, positive=dataset.classes[0] if len(dataset.classes) == 2 else "")
    contract.check_steps(finished(taught, turned.with_settings({"taught-weight": 3})))


def test_replay_equals_a_straight_run(timeline):
    for step in some_steps(timeline):
        straight = state(fit(timeline.setup, step))
        assert state(timeline.model_at(step)) == straight
        frame = frame_at(timeline, step)
        assert state(frame.model) == straight
        for known in (max(step - 3, 0), step + 3):
            assert state(frame_at(timeline, step, timeline.model_at(known)).model) == straight
        assert frame.step == step
        assert not step or all("".join(sentence) for sentence in frame.last_step.sentences)


def test_it_finds_the_next_mistake_and_says_how_training_ended(timeline):
    examples = timeline.setup.examples
    start = timeline.model_at(timeline.last_step // 3)
    found = min(next_mistake(start, examples), timeline.last_step)
    assert found > start.step or start.step == timeline.last_step
    if found < timeline.last_step:
        before, after = timeline.model_at(found - 1), timeline.model_at(found)
        if isinstance(start, MistakeDriven):
            counts = [sum(model.mistakes_by_pass()) for model in (start, before, after)]
            assert counts[0] == counts[1] == counts[2] - 1
        elif len(batch := next_examples(before, examples)):
            assert (before.predict(examples.x[batch]).labels != examples.y[batch]).any()
    assert "nan" not in diagnosis(timeline).split()


def test_input_is_untouched(timeline):
    setup = timeline.setup
    fresh = MAKERS[kind_of(setup.dataset)](60, len(setup.dataset.classes))
    assert state(setup.dataset) == state(fresh)
    assert state(setup.examples) == state(set_up(fresh, setup.recipe).examples)


def test_saving_round_trips(timeline, tmp_path):
    setup, halfway = timeline.setup, timeline.model_at(timeline.last_step // 2)
    save(Experiment.of(setup, halfway), tmp_path / "saved.perceptory")
    loaded, items = open_saved(tmp_path / "saved.perceptory").classifier, setup.measurements.items[1]
    assert state(loaded) == state(setup.classifier(halfway))
    assert state(loaded.predict(items)) == state(setup.classifier(halfway).predict(items))
    assert state(loaded.model.learn(setup.examples, timeline.last_step)) == state(timeline.latest)


def test_nothing_is_fitted_on_validation_or_test(timeline):
    setup = timeline.setup
    dataset = setup.dataset
    others = dataset_of(kind_of(dataset), len(dataset.classes), seed=1)
    others = replace(others, labels=np.roll(others.labels, 1))
    rows = np.arange(len(dataset)) + len(dataset) * (setup.split.parts != Part.TRAIN)
    swapped = prepare(dataset.joined(others).take(rows), setup.split, setup.recipe)
    both = swapped.classifier(fit(swapped)), setup.classifier(timeline.latest)
    assert state(replace(both[0], training=None)) == state(replace(both[1], training=None))
