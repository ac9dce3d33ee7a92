"""The forest and boosting, against plain searches and hand calculations."""

import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import HistGradientBoostingClassifier

from core.base.errors import InputError
from core.base.frozen import replace
from core.models.trees import boosting, ensemble, forest
from core.models.trees.bagging import TreeLimits, grow
from core.models.trees.bins import MISSING_BIN, binned
from core.models.trees.tree import gain
from core.training.experiment import set_up
from core.training.timeline import fit
from core.views.step import written_out
from tests.core.models.contract import trained_on
from tests.datasets import homework, matrix, messages, rows, small_table, small_texts, table
from tests.frames import displayed, trained


def gappy(seed, classes=2, size=80):
    random = np.random.default_rng(seed)
    y = np.arange(size) % classes
    x = np.round(random.normal(size=(size, 3)) + y[:, None] / 2, 1)
    x[:, :2][random.random((size, 2)) < 0.2] = np.nan
    return x, y


def partitions(x):
    """Every way in which one test can part the rows."""
    sides = [(column > t) | (np.isnan(column) & up) for column in x.T for t in column for up in (False, True)]
    return [above for above in sides if 0 < above.sum() < len(x)]


def splits(tree, x):
    """For each test: the rows that reach it, and which of those take its second branch."""
    paths = [tree.path(row[None]) for row in x]
    for node in np.flatnonzero(tree.first >= 0):
        members = np.flatnonzero([node in path for path in paths])
        yield members, np.array([tree.first[node] + 1 in paths[row] for row in members])


def test_one_round_of_boosting_by_hand():
    setup = set_up(table("00111", x=[1, 2, 3, 4, 5]), homework("boosting", depth=1, rate=0.5, penalty=1))
    start, model = fit(setup, 0), fit(setup, 1)
    assert start.predict(setup.train.x).scores[:, 1] == approx([np.log(3 / 2)] * 5)
    assert model.nodes.threshold[0] == 2.5
    assert model.predict(setup.train.x).probabilities[:, 1] == approx([0.5] * 2 + [0.6801] * 3, abs=5e-5)
    step = start.describe_step(setup.examples, model)
    assert written_out(step).rules[0].rule == "v = α G / (H + λ)"
    residuals, leaves = step.tables()
    assert residuals.rows[0] == ("1", "0", "0.6000", "−0.6000", "0.2400", "1", "−0.4054", "0.5000")
    assert leaves.rows == [
        ("1", "x ≤ 2.5", "−1.2000", "0.4800", "−0.4054"), ("2", "x > 2.5", "1.2000", "0.7200", "0.3488"),
    ]  # fmt: skip


@pytest.mark.parametrize(("seed", "classes", "copies"), [(0, 2, 1), (1, 2, 1), (2, 3, 1), (2, 3, 30)])
def test_each_boosted_split_is_the_best_newton_step(seed, classes, copies):
    x, y = (each.repeat(copies, axis=0) for each in gappy(seed, classes))
    setup = set_up(matrix(x, y), homework("boosting", trees=3, depth=3, penalty=0.5))
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(y))
    model = trained_on(setup, replace(setup.examples, weights=weights))
    p = model.rewound(2).predict(x).probabilities[:, -1]
    g, h = weights * ((y == classes - 1) - p), weights * p * (1 - p)

    def score(members, above):
        return sum(g[own].sum() ** 2 / (h[own].sum() + 0.5) for own in (members[above], members[~above]))

    last = model.tree(len(model.nodes.roots) - 1)
    assert len(last) > 7
    for members, above in splits(last, x):
        assert score(members, above) == approx(
            max(score(members, own) for own in partitions(x[members])), rel=1e-4
        )


def test_boosting_gives_scikit_learns_probabilities():
    x, y = gappy(3, size=200)
    peer = HistGradientBoostingClassifier(
        max_iter=5, max_depth=2, learning_rate=0.3, l2_regularization=1, min_samples_leaf=1
    )
    ours = trained(matrix(x, y), homework("boosting", trees=5, depth=2, rate=0.3, penalty=1)).model
    assert ours.predict(x).probabilities == approx(peer.fit(x, y).predict_proba(x), abs=1e-6)


def test_a_rounds_trees_are_the_same_side_by_side_as_one_by_one(monkeypatch):
    together = trained(small_table(), homework("boosting", trees=3)).model.nodes
    monkeypatch.setattr(boosting, "MOST_PAIRS", 1)
    apart = trained(small_table(), homework("boosting", trees=3)).model.nodes
    assert np.array_equal(together.value, apart.value)


@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 3)])
def test_each_split_of_a_forest_has_the_largest_gain_on_its_sample(seed, classes):
    x, y = gappy(seed, classes)
    setup = set_up(matrix(x, y), homework("forest", trees=2, depth=3, tried=3))
    before, model = fit(setup, 1), fit(setup)
    times = [int(row[2]) for row in before.describe_step(setup.examples, model).tables()[0].rows]
    x, y = x.repeat(times, axis=0), y.repeat(times)

    def gain_of(members, above):
        return gain(*(np.bincount(y[own], minlength=classes) for own in (members[above], members[~above])))

    assert len(y) == 80 > np.count_nonzero(times) > 40
    for members, above in splits(model.tree(1), x):
        assert gain_of(members, above) == approx(max(gain_of(members, own) for own in partitions(x[members])))


def test_a_forests_splits_choose_among_random_features_and_look_further_if_none_will_do():
    x = np.column_stack([np.arange(40), np.arange(40) % 7, *np.zeros((6, 40))])
    nodes = trained(matrix(x, np.arange(40) > 19), homework("forest", trees=30, tried=1)).model.nodes
    assert set(nodes.feature[nodes.roots]) == {0, 1}
    assert (nodes.value[nodes.first < 0].max(axis=1) == 1).all()


def test_a_weight_is_a_chance_of_being_drawn():
    drawn = forest.bootstrap(np.array([1.0, 0, 3]), 4000, np.random.default_rng(0))
    assert np.bincount(drawn) / 4000 == approx([0.25, 0, 0.75], abs=0.02)


def test_a_forest_is_the_same_wherever_training_stops():
    setup = set_up(small_table(), homework("forest", trees=60))
    straight, model = fit(setup), setup.untrained()
    for stop in (3, 25, 26, 60):
        model = model.learn(replace(setup.examples), stop)
    assert np.array_equal(model.nodes.value, straight.nodes.value)


@pytest.mark.parametrize("model", ["forest", "boosting"])
def test_a_gap_is_learnt_and_named(model):
    dataset = table("AAAB" * 10, age=[1, 2, 3, None] * 10)
    explanation = trained(dataset, homework(model, trees=20)).classifier.explain(rows(age=[None]))
    assert (explanation.verdict, explanation.terms.reason(0)) == ("B", "age is missing")


def test_categories_are_parted_into_two_sets():
    dataset = table("ABABA" * 6, town=[*"pqrst"] * 6)
    frame = trained(dataset, homework("boosting", trees=1, depth=1))
    tree = displayed(frame, "Trees").diagram(0)
    assert (tree.node(0).title, tree.node(0).detail) == ("town", "in {q, s}? (30)")
    for town, answer in (("q", "yes"), ("r", "no")):
        leaf = tree.path(frame.classifier.features(rows(town=[town])))[-1]
        assert (answer, leaf) in tree.node(0).branches


@pytest.mark.parametrize("classes", [2, 3])
def test_the_curves_of_depth_1_are_the_terms(classes):
    dataset = small_table(90, classes)
    frame = trained(dataset, homework("boosting", trees=30, depth=1, rate=0.3))
    curves = displayed(frame, "Curves")
    for row in (0, 1, 5, 7):
        terms, x = frame.classifier.explain(dataset.items, row).terms, frame.setup.train.x[row]
        assert terms.features.tolist() == curves.features
        for place, feature in enumerate(curves.features):
            curve = curves.curve(place, len(curves.labels) - 1)
            (height,) = curve.adds(x[[feature]])
            assert height == approx(terms.scores[place, -1])


@pytest.mark.parametrize("model", ["forest", "boosting"])
def test_a_word_that_the_text_lacks_is_never_its_reason(model):
    terms = trained(small_texts(), homework(model, trees=20)).classifier.explain(messages("free cash")).terms
    assert terms.names[-1] == "absent words"
    assert set(terms.names[:-1]) <= {"free", "cash"}


@pytest.mark.parametrize("model", ["forest", "boosting"])
def test_trees_that_would_fill_the_memory_are_refused(model, monkeypatch):
    monkeypatch.setattr(ensemble, "MOST_BYTES", 10**6)
    with pytest.raises(InputError, match="more than 1 MB"):
        trained(small_table(), homework(model, trees=5000))


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [("first", 0, 0), ("feature", 0, 9), ("missing_branch", 0, 2), ("roots", 1, 1)],
)
def test_broken_trees_are_not_sound(name, place, value):
    model = trained(small_table(), homework("forest", trees=2)).model
    broken = getattr(model.nodes, name).copy()
    broken[place] = value
    assert model.is_sound(4, 3)
    assert not replace(model, nodes=replace(model.nodes, **{name: broken})).is_sound(4, 3)


def test_a_tree_with_many_classes_has_the_largest_gain_at_each_split():
    """With so many classes, a level's nodes are searched a few at a time."""
    random, y = np.random.default_rng(0), np.arange(3000) % 600
    x = random.integers(200, size=(3000, 2)).astype(float)
    examples = set_up(matrix(x, y), homework("forest")).examples
    limits, everyone = TreeLimits(depth=4, leaf_size=1, tried=2), np.arange(3000)[None]
    grown = grow(binned(examples, MISSING_BIN), examples.y, 600, everyone, limits, random)
    tree = fit(set_up(matrix(x, y), homework("tree", depth=4)))
    np.testing.assert_allclose(grown.value[grown.all_leaves(x)[0]], tree.predict(x).probabilities)
