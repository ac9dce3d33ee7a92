import numpy as np
import pytest
from pytest import approx
from scipy.stats import entropy
from sklearn.tree import DecisionTreeClassifier

from core.models.trees.splits import best_split, best_split_per_column
from core.training.experiment import set_up, train
from core.training.timeline import fit
from tests.datasets import homework, matrix, rows, table


def noisy(classes, size=300):
    random = np.random.default_rng(classes)
    x = random.normal(size=(size, 5)).astype(np.float32).astype(float)
    return x, (x @ random.normal(size=(5, classes)) + random.normal(size=(size, classes))).argmax(axis=1)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("depth", "leaf_size", "splits"), [(3, 1, 100), (20, 15, 100), (20, 1, 9)])
@pytest.mark.parametrize("criterion", ["entropy", "gini"])
def test_it_grows_scikit_learns_tree(classes, depth, leaf_size, splits, criterion):
    x, y = noisy(classes)
    recipe = homework("tree", depth=depth, leaf_size=leaf_size, criterion=criterion)
    model = fit(set_up(matrix(x, y), recipe), splits)
    peer = DecisionTreeClassifier(
        criterion=criterion,
        max_depth=depth,
        min_samples_leaf=leaf_size,
        max_leaf_nodes=splits + 1,
        random_state=0,
    )
    # Sorted, since it chooses at random between features that part the classes equally.
    ours, theirs = (
        np.sort(p, axis=0) for p in (model.predict(x).probabilities, peer.fit(x, y).predict_proba(x))
    )
    assert ours == approx(theirs)


@pytest.mark.parametrize("seed", range(5))
def test_the_gain_ratio_compares_each_columns_threshold_of_largest_gain(seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(30, 4)), random.integers(3, size=30)

    def gain_and_ratio(below):
        left = sum(side.mean() * entropy(np.bincount(y[side])) for side in (below, ~below))
        gain = entropy(np.bincount(y)) - left
        return gain, gain / entropy([below.sum(), (~below).sum()])

    ratios = [max(gain_and_ratio(column <= v) for v in np.sort(column)[:-1])[1] for column in x.T]
    model = fit(set_up(matrix(x, y), homework("tree", criterion="gain-ratio")), 0)
    assert (model.feature[0], model.gain[0] / 30) == (np.argmax(ratios), approx(max(ratios)))


@pytest.mark.parametrize(("size", "levels"), [(12, 2), (40, 3), (3000, 2), (3000, 50)])
def test_each_split_is_the_best_that_a_full_search_finds(size, levels):
    random = np.random.default_rng(size)
    x = random.integers(levels, size=(size, 4)).astype(float)
    y = (x[:, 1] + x[:, 2] + random.integers(levels, size=size)).astype(int) * 3 // (3 * levels - 2)
    setup = set_up(matrix(x, y), homework("tree"))

    def disorder(labels):
        return len(labels) * entropy(np.bincount(labels))

    for step in range(4):
        model = fit(setup, step)
        leaves = model.leaves(x)
        for leaf in np.unique(leaves):
            own, labels = x[leaves == leaf], y[leaves == leaf]
            gains = [
                disorder(labels) - disorder(labels[column <= v]) - disorder(labels[column > v])
                for column in own.T
                for v in np.unique(column)[:-1]
            ]
            assert model.gain[leaf] == approx(max(gains) if gains and disorder(labels) else -1, abs=1e-7)


@pytest.mark.parametrize("leaf_size", [1, 4])
def test_counting_mostly_zero_features_grows_the_same_tree_as_sorting(leaf_size):
    random = np.random.default_rng(0)
    x = random.poisson(3, (200, 12)) * (random.random((200, 12)) < 0.25)
    y = (x[:, 0] + x[:, 1] + random.integers(2, size=200)) % 3
    recipe = homework("tree", leaf_size=leaf_size, depth=30)
    counted, ordered = (fit(set_up(matrix(x + shift, y), recipe)) for shift in (0, -1))
    grown = {
        (*counts, f, t)
        for counts, f, t in zip(counted.counts, counted.feature, counted.threshold, strict=True)
    }
    shifted = ordered.threshold + (ordered.feature >= 0)
    assert grown == {
        (*counts, f, t) for counts, f, t in zip(ordered.counts, ordered.feature, shifted, strict=True)
    }


def test_it_solves_xor_though_the_first_split_gains_nothing():
    dataset = table("ABBA", a=[0, 0, 1, 1], b=[0, 1, 0, 1])
    assert train(dataset, homework("tree")).classifier.predict(dataset.items).labels.tolist() == [0, 1, 1, 0]


def test_the_explanation_is_the_path():
    dataset = table("AABC", width=[1, 2, 5, 5], colour=["red", "blue", "red", "blue"])
    terms = train(dataset, homework("tree")).classifier.explain(rows(width=[4], colour=["blue"])).terms
    assert terms.names == ("width > 3.5", "colour = blue: yes")
    assert terms.base.tolist() == [0.5, 0.25, 0.25]
    assert terms.factors.tolist() == [[0, 0.5, 0.5], [0, 0, 1]]


@pytest.mark.parametrize(("leaf_size", "missing"), [(1, 0), (7, 0), (1, 0.02)])
def test_screening_the_features_leaves_the_split_that_trying_each_finds(leaf_size, missing):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(400, 40)).round(1), random.integers(5, size=400)
    x[:, 30:] = -x[:, :10]  # ties between features
    x[:, ::3][random.random((400, 14)) < missing] = np.nan
    examples = set_up(matrix(x, y), homework("tree")).examples
    for size in (30, 31, 50, 100, 200, 400):
        some = np.sort(random.choice(400, size, replace=False))
        quick = best_split(examples, some, leaf_size, "entropy")
        plain = best_split_per_column(examples, some, leaf_size, "entropy")[0]
        assert (quick.gain, *quick[1:]) == (approx(plain.gain), *plain[1:])


def test_screening_tells_apart_values_that_differ_in_their_last_bits():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(400, 5)), random.integers(2, size=400)
    x[:, 3] = 1 + y * 2.0**-50
    examples = set_up(matrix(x, y), homework("tree")).examples
    assert best_split(examples, np.arange(400), 1, "entropy").feature == 3
