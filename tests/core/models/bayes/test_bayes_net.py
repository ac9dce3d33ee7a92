from itertools import combinations

import numpy as np
from pytest import approx
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.metrics import mutual_info_score

from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.datasets import homework, matrix, small_texts, texts


def chained(size=400):
    """Each feature mostly copies an earlier one."""
    random = np.random.default_rng(0)
    y = random.integers(2, size=size)
    x = random.integers(3, size=(size, 5))
    for child, source in enumerate([y, x[:, 0], x[:, 0], x[:, 2], x[:, 3]]):
        x[:, child] = np.where(random.random(size) < 0.6, source, x[:, child])
    return x.astype(float), y


def test_links_are_the_maximum_spanning_tree_of_conditional_information():
    x, y = chained()
    model = fit(set_up(matrix(x, y), homework("bayes-net")))
    information = np.zeros((5, 5))
    for i, j in combinations(range(5), 2):
        information[i, j] = sum((y == c).mean() * mutual_info_score(*x[y == c][:, [i, j]].T) for c in (0, 1))
    best = set(zip(*minimum_spanning_tree(-information).nonzero(), strict=True))
    assert set(model.links) == best == {(0, 1), (0, 2), (2, 3), (3, 4)}
    assert model.strengths == approx([information[link] for link in model.links])


def test_joints_are_products_of_counted_tables_and_skip_gaps():
    x, y = chained()
    model = fit(set_up(matrix(x, y), homework("bayes-net", k=0.5)))
    items = np.vstack([x[:10], [1, 0, np.nan, 2, 1]])
    for item, scores in zip(items, model.predict(items).scores, strict=True):
        for c in (0, 1):
            joint = (y == c).mean()
            for j in np.flatnonzero(~np.isnan(item)):
                alike, parent = y == c, model.parents.get(j)
                if parent is not None and not np.isnan(item[parent]):
                    alike &= x[:, parent] == item[parent]
                joint *= ((x[alike, j] == item[j]).sum() + 0.5) / (alike.sum() + 0.5 * 3)
            assert np.exp(scores[c]) == approx(joint)


def test_with_no_links_it_is_naive_bayes():
    x, y = chained()
    unlinked = fit(set_up(matrix(x, y), homework("bayes-net")), 1)
    naive = fit(set_up(matrix(x, y), homework("naive-bayes", likelihood="categorical")))
    assert unlinked.predict(x).scores == approx(naive.predict(x).scores)


def test_a_large_vocabulary_is_narrowed_to_its_most_telling_words_and_says_so():
    dataset = small_texts(200)
    bodies = [f"{m.body} rare{row} odd{row} new{row}" for row, m in enumerate(dataset.items.messages)]
    extractor = set_up(texts(["safe", "spam"] * 100, bodies), Recipe(model="bayes-net")).extractor
    assert {"cash", "agenda"} <= set(extractor.schema.names)
    assert f"only the 300 most telling of {len(extractor.measured)}" in extractor.narrowing
