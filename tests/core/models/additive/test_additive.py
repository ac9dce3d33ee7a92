"""The additive model, against dense linear algebra, scikit-learn and counting by hand."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import core
from core.base.frozen import replace
from core.estimator import Classifier
from core.models.additive.additive import curve
from core.models.additive.bins import bin_edges
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.datasets import matrix, table

pytestmark = pytest.mark.filterwarnings("ignore::core.InputWarning")
CASES = Path(__file__).parents[3] / "cases"
WHOLE = (100, 0, 0)


def bent_table(rows=400, classes=2, seed=0):
    """The class follows a wave in `wave`, which has missing values, a line in `line`, and a `town`."""
    random = np.random.default_rng(seed)
    wave, line, town = random.uniform(20, 80, rows), random.normal(size=rows), random.integers(5, size=rows)
    z = np.column_stack([2.5 * np.sin(wave / 6 + y) + y * line + (town == y) for y in range(classes)])
    labels = (z * np.arange(1, classes + 1) + random.gumbel(size=z.shape)).argmax(axis=1)
    wave[::17] = np.nan
    towns = [None if row % 150 == 0 else "uvwxy"[code] for row, code in enumerate(town)]
    return table(labels, wave=wave, line=line, town=towns)


def trained(dataset, until=None, split=WHOLE, **settings):
    setup = set_up(dataset, Recipe(model="additive", split=split, settings=settings))
    return setup, fit(setup, until)


def design(model, examples, j):
    """One feature's columns in a dense design matrix, their penalty, and a map from its curve's unknowns.

    The offsets are written in a basis of those that average zero. The map gives the slope, then the offsets.
    """
    x, weights = examples.x[:, j], np.ones(len(examples)) if examples.weights is None else examples.weights
    known, edges, ridge = ~np.isnan(x), model.edges[model.span(j)], model.number("penalty")
    if j in examples.schema.levels:
        member, line, scale = x[:, None] == np.arange(len(edges)), np.zeros(len(x)), 1
        rough = np.eye(len(edges))
    else:
        member = (x[:, None] > np.append(-np.inf, edges[:-1])) & (x[:, None] <= edges)
        line = np.where(known, x - np.average(x[known], weights=weights[known]), 0)
        scale = 1 if set(x) == {0, 1} else np.average(line[known] ** 2, weights=weights[known]) ** 0.5
        apart = np.diff([x[rows].mean() for rows in member.T])
        steps = np.diff(np.eye(len(edges)), axis=0)
        rough = steps.T @ np.diag(2 / (apart / apart.sum() + 1 / len(apart))) @ steps
    basis = linalg.null_space([weights @ member])
    if model.penalties[j] == np.inf:
        return line[:, None], np.array([[ridge * scale**2]]), np.eye(1 + len(edges))[:, :1]
    penalty = linalg.block_diag(ridge * scale**2, model.penalties[j] * basis.T @ rough @ basis)
    return np.column_stack([line, member @ basis]), penalty, linalg.block_diag(1, basis)


@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (2, True), (3, False)])
def test_backfitting_reaches_the_optimum_of_the_penalised_likelihood(classes, weighted):
    dataset = bent_table(classes=classes)
    weights = np.random.default_rng(1).uniform(0.5, 2, len(dataset)) if weighted else None
    setup, model = trained(replace(dataset, weights=weights), bins=12, passes=100)
    examples, weights = setup.examples, np.ones(len(dataset)) if weights is None else weights
    while model.step < 200:
        model = replace(model, finished=False).learn(examples, 200 + 1)
    assert model.penalties[0] < np.inf
    columns, penalties, _ = zip(
        *(design(model, examples, j) for j in range(len(examples.schema))), strict=True
    )
    x, penalty = np.column_stack([np.ones(len(dataset)), *columns]), linalg.block_diag(0, *penalties)
    free = [model.positive] if classes == 2 else list(range(classes))

    def log_chances(flat):
        z = np.zeros((len(x), classes))
        z[:, free] = x @ flat.reshape(-1, len(free))
        return special.log_softmax(z, axis=1)

    def loss(flat):
        w, logs, truth = flat.reshape(-1, len(free)), log_chances(flat), np.eye(classes)[examples.y]
        slope = penalty @ w - x.T @ (weights[:, None] * (truth - np.exp(logs)))[:, free]
        return np.vdot(w, penalty @ w) / 2 - weights @ (truth * logs).sum(axis=1), slope.ravel()

    best = optimize.minimize(loss, np.zeros(x.shape[1] * len(free)), jac=True, method="BFGS").x
    assert model.predict(examples.x).probabilities == pytest.approx(np.exp(log_chances(best)), abs=1e-3)


@pytest.mark.parametrize("name", ["wave", "line", "town"])
def test_the_evidence_and_the_band_are_those_of_the_dense_posterior(name):
    setup, model = trained(bent_table(), bins=12)
    examples, j = setup.examples, setup.examples.schema.names.index(name)
    p = model.predict(examples.x).probabilities[:, model.positive]
    h, errors = p * (1 - p), (examples.y == model.positive) - p
    response = errors + h * model.by_feature(examples.x)[:, j, model.positive]

    def posterior(penalty):
        penalties = np.where(np.arange(len(model.penalties)) == j, penalty, model.penalties)
        columns, prior, _ = design(replace(model, penalties=penalties), examples, j)
        x = np.column_stack([np.ones(len(p)), columns])
        precision = x.T * h @ x + linalg.block_diag(0, prior)
        fit = response @ x @ np.linalg.solve(precision, x.T @ response)
        evidence = (fit - np.linalg.slogdet(precision)[1] + np.linalg.slogdet(prior[1:, 1:])[1]) / 2
        return evidence, np.einsum("ij,jk,ik->i", columns, np.linalg.inv(precision)[1:, 1:], columns)

    penalties = [0.1, 3.0, 50.0, *[np.inf] * (name != "town")]
    quadratic = model.refit(examples, j, model.fitted(examples)).quadratic
    found = [quadratic.under(penalty).evidence(1)[0] for penalty in penalties]
    assert np.diff(found) == pytest.approx(np.diff([posterior(each)[0] for each in penalties]), abs=1e-3)
    curves, known = setup.presenter(model).displays()[1].make(), ~np.isnan(examples.x[:, j])
    margins = curves.curve(curves.features.index(j), 0).margins(examples.x[known, j])
    assert margins == pytest.approx(1.96 * np.sqrt(posterior(model.penalties[j])[1][known]), abs=1e-3)


def test_the_band_holds_the_true_curve_at_most_values():
    inside = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        x = random.uniform(-2, 2, 800)
        truth = np.cos(2 * x) - np.cos(2 * x).mean()
        setup, model = trained(table((truth + random.logistic(size=800) > 0).astype(int), x=x))
        drawn = setup.presenter(model).displays()[1].make().curve(0, 0)
        inside.append(np.abs(drawn.adds(x) - truth) < drawn.margins(x))
    assert 0.92 < np.mean(inside) < 0.999


def test_predictions_follow_the_plain_rule():
    setup, model = trained(bent_table(classes=3))
    x = np.array([-5.0, 20, 33.3, 50, 79.9, 1000])
    span = model.span(0)
    expected = curve(x, model.centres[0], model.slopes[0], model.edges[span], model.offsets[span])
    rows = np.full((len(x), len(setup.examples.schema)), np.nan)
    assert model.predict(rows).scores == pytest.approx(np.tile(model.base, (len(x), 1)))
    rows[:, 0] = x
    assert model.predict(rows).scores == pytest.approx(model.base + expected)
    assert model.by_feature(setup.examples.x).mean(axis=0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("rows", "columns", "classes"), [(40, 3, 2), (300, 6, 2), (300, 6, 4), (60, 400, 2)])
def test_on_linear_data_it_is_logistic_regression(rows, columns, classes):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    y = (
        x @ random.normal(size=(columns, classes)) / columns**0.5 + random.gumbel(size=(rows, classes))
    ).argmax(1)
    x = x * random.uniform(1, 100, columns) + 500
    peer = make_pipeline(StandardScaler(), LogisticRegression(C=1 / 0.3, tol=1e-9, max_iter=999)).fit(x, y)
    new = x + random.normal(size=x.shape) * 20
    assert Classifier("additive").fit(x, y).predict_proba(new) == pytest.approx(
        peer.predict_proba(new), abs=3e-3
    )


@pytest.mark.parametrize(
    ("setting", "columns"), [({"passes": 0}, 3), ({"smoothing": 1e6}, 2), ({"bins": 1}, 2)]
)
def test_with_no_passes_or_no_room_to_bend_it_is_logistic_regression(setting, columns):
    dataset, names = bent_table(), ("wave", "line", "town")[:columns]
    chances = []
    for model, settings in (("logistic", {}), ("additive", setting), ("additive", {})):
        setup = set_up(dataset, Recipe(model=model, settings=settings, columns=names))
        chances.append(fit(setup).predict(setup.validation.x).probabilities)
    assert chances[1] == pytest.approx(chances[0], abs=2e-3)
    assert np.abs(chances[2] - chances[0]).max() > 0.3


def test_it_is_the_default_only_for_a_users_own_table():
    x, y = np.arange(20.0)[:, None], np.arange(20) > 9
    own = core.train(core.from_items(x, y)), Classifier().fit(x, y).experiment_
    assert [each.recipe.model for each in own] == ["additive"] * 2
    in_lectures = core.train("penguins"), core.train(core.load("penguins"))
    assert [each.recipe.model for each in in_lectures] == ["logistic"] * 2
    assert Recipe(textbook=True).completed("table").model == "logistic"


def test_zeros_that_stand_for_missing_values_get_a_value_of_their_own():
    dataset = core.load(CASES / "zero-for-missing.csv")
    assert (dataset.items.table["glucose"].values == 0).sum() == 53
    assert core.evaluate(core.train(dataset)).accuracy > 0.85
    assert core.evaluate(core.train(dataset, model="logistic")).accuracy < 0.75


def test_a_category_that_tells_nothing_is_shrunk_to_nothing():
    random = np.random.default_rng(0)
    telling, idle = random.integers(30, size=(2, 900))
    labels = (2 * random.normal(size=30)[telling] + random.logistic(size=900) > 0).astype(int)
    dataset = table(labels, telling=[f"t{code}" for code in telling], idle=[f"i{code}" for code in idle])
    at_first, at_last = (trained(dataset, until)[1] for until in (1, None))
    kept = [
        np.std(at_last.offsets[at_last.span(j)]) / np.std(at_first.offsets[at_last.span(j)]) for j in (0, 1)
    ]
    assert kept[0] > 0.7 and kept[1] < 0.4


def test_many_categories_that_tell_many_classes_apart_are_not_all_shrunk():
    random = np.random.default_rng(0)
    labels, usual = random.integers(12, size=400), random.integers(3, size=(20, 12))
    codes = np.where(random.random((20, 400)) < 0.25, random.integers(3, size=(20, 400)), usual[:, labels])
    dataset = table(labels, **{f"x{j}": ["uvw"[code] for code in own] for j, own in enumerate(codes)})
    logistic, additive = (
        core.evaluate(core.train(dataset, model=m)).log_loss for m in ("logistic", "additive")
    )
    assert additive < logistic + 0.02


@pytest.mark.parametrize(("effect", "least", "most"), [(0, 0, 0.3), (6, 0.8, 1.2)])
def test_tiny_categories_are_not_memorised_unless_they_tell_the_class(effect, least, most):
    random = np.random.default_rng(0)
    tickets, x = random.integers(300, size=800), random.normal(size=800)
    labels = (x + effect * random.normal(size=300)[tickets] + random.logistic(size=800) > 0).astype(int)
    dataset = table(labels, ticket=[f"t{code}" for code in tickets], x=x)
    at_first, at_last = (trained(dataset, until)[1] for until in (1, None))
    span = at_last.span(0)
    assert least < np.std(at_last.offsets[span]) / np.std(at_first.offsets[span]) < most


@pytest.mark.parametrize("how", ["repeated", "survey weights", "balanced"])
def test_rows_that_are_repeated_or_weighted_are_not_mistaken_for_evidence(how):
    random = np.random.default_rng(0)
    x, labels = random.normal(size=(300, 3)), (random.random(300) < 0.1).astype(int)
    dataset, recipe = matrix(x, labels), Recipe(model="additive", split=WHOLE)
    if how == "repeated":
        dataset = dataset.take(np.arange(300).repeat(10))
    elif how == "survey weights":
        dataset = replace(dataset, weights=random.integers(1000, 9000, 300).astype(float))
    else:
        recipe = recipe.with_settings({"class-weight": "balanced"})
    assert not fit(set_up(dataset, recipe)).bent


def test_a_sparse_matrix_gives_the_model_that_the_dense_one_gives():
    random = np.random.default_rng(0)
    x = random.uniform(0, 6, (500, 5)) * (random.random((500, 5)) < 0.6)
    y = 3 * np.cos(1.5 * x[:, 0]) + x[:, 1] - 2 + random.logistic(size=500) > 0
    x[::200, 0] = np.nan
    found, expected = (Classifier("additive").fit(each, y) for each in (sparse.csr_array(x), x))
    assert found.experiment_.classifier.model.bent == [0]
    assert found.predict_proba(sparse.csr_array(x)) == pytest.approx(expected.predict_proba(x), abs=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_no_edge_gives_away_a_value_and_no_bin_is_small(seed):
    random = np.random.default_rng(seed)
    salaries = np.append(random.lognormal(10, 1, 30 * 4**seed).round(2), [0] * 20 + [98_765_432.1])
    edges = bin_edges(salaries, 256)
    assert 5 <= len(edges) <= 256
    assert np.bincount(edges.searchsorted(salaries)).min() >= 5
    assert edges[-2] <= np.sort(salaries)[-5]
    assert np.isin(edges, salaries[salaries > 0]).mean() < 0.02
    assert np.mean(edges[:-1] % 10 == 0) > 0.9


def test_many_rows_of_one_customer_do_not_make_a_bin():
    random = np.random.default_rng(0)
    salaries = random.lognormal(10, 1, 60).round(2)
    frame = pd.DataFrame(
        {"customer": [f"c{n}" for n in range(60)], "salary": salaries, "left": ["no", "yes"] * 30}
    )
    frame = frame.loc[frame.index.repeat(8)].assign(calls=random.normal(size=480))
    classifier = core.train(
        core.load(frame, label="left"), model="additive", group="customer", split=WHOLE
    ).classifier
    edges = classifier.model.edges[classifier.model.span(classifier.extractor.schema.names.index("salary"))]
    assert len(edges) > 5 and np.bincount(edges.searchsorted(salaries)).min() >= 5


def test_a_value_on_a_round_edge_keeps_its_bin_in_single_precision():
    steps = np.arange(600) % 40
    fitted = Classifier("additive").fit(steps[:, None] / 10, steps % 2)
    assert fitted.score((steps[:, None] / 10).astype(np.float32), steps % 2) == 1


def test_a_step_changes_one_curve_and_its_sentence_counts_true():
    setup, before = trained(bent_table(), until=1, bins=8)
    examples, after = setup.examples, before.learn(setup.examples, 2)
    changed = after.by_feature(examples.x) != before.by_feature(examples.x)
    assert changed.any(axis=(0, 2)).tolist() == [name == "wave" for name in examples.schema.names]
    said = " ".join(map("".join, before.describe_step(examples, after).sentences))
    pattern = (
        r"Pass 1: a solver refits “wave” to the errors. Of (\d+) rows with wave > (\S+) and ≤ (\S+), "
        r"it expected (\S+) to be 1 and found (\d+). Their score (rises|falls) by (\S+)\."
    )
    rows, low, high, expected, found, way, change = re.fullmatch(pattern, said).groups()
    inside = (examples.x[:, 0] > float(low)) & (examples.x[:, 0] <= float(high))
    old, new = (model.predict(examples.x[inside]) for model in (before, after))
    assert (int(rows), int(found)) == (inside.sum(), examples.y[inside].sum())
    assert float(expected) == pytest.approx(old.probabilities[:, 1].sum(), rel=0.01)
    signed = float(change) * (1 if way == "rises" else -1)
    assert signed == pytest.approx((new.scores - old.scores)[:, 1].mean(), rel=0.05)


def test_the_written_prediction_can_be_redone_from_its_table():
    setup, model = trained(bent_table())
    classifier, items = setup.classifier(model), setup.dataset.items.take(np.array([1]))
    explanation = classifier.explain(items)
    curves = setup.presenter(model).working(classifier.features(items), explanation, "")[0]
    assert [row[0] for row in curves.rows] == ["wave", "wave missing", "line"]
    for name, *cells in curves.rows:
        x, mean, w, offset, adds = (float(cell.replace("−", "-")) for cell in (*cells[:3], *cells[4:]))
        term = explanation.terms.scores[explanation.terms.names.index(name), 1]
        assert w * (x - mean) + offset == pytest.approx(adds, abs=2e-3) == term


def test_damaged_arrays_are_noticed():
    setup, model = trained(bent_table())
    features = len(setup.examples.schema)
    damage = {"starts": model.starts[::-1], "refitted": model.refitted + 9, "offsets": model.offsets[1:]}
    assert model.is_sound(features, 2)
    assert not any(replace(model, **{name: value}).is_sound(features, 2) for name, value in damage.items())
