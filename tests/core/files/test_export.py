"""Exported code is run, and must give the verdicts and probabilities of the model that it came from."""

import ast
import math
import re
import sys
import warnings

import numpy as np
import pytest
import sqlglot

import core
from benchmarks.agreement import agrees_in_python, agrees_in_sql, cells, in_python
from core.base.frozen import replace
from core.data.items import Table
from core.editing.typed import as_text
from core.files.export import DIALECTS
from tests.datasets import (
    many_categories,
    messages,
    play_tennis,
    small_pictures,
    small_table,
    small_texts,
    small_tickets,
    table,
)

IN_SQL = [
    {"model": "baseline"},
    {"model": "naive-bayes"},
    {"model": "naive-bayes", "settings": {"likelihood": "categorical"}},
    {"model": "naive-bayes", "settings": {"likelihood": "bernoulli"}},
    {"model": "perceptron"},
    {"model": "bandit"},
    {"model": "logistic"},
    {"model": "logistic", "features": ["columns", "products"]},
    {"model": "additive"},
    {"model": "svm"},
    {"model": "tree"},
    {"model": "tree", "settings": {"branches": "all"}},
    {"model": "forest", "settings": {"trees": 5}},
    {"model": "boosting", "settings": {"trees": 6}},
    {"model": "adaboost", "settings": {"trees": 6}},
]
IN_PYTHON = [
    *IN_SQL,
    {"model": "bayes-net"},
    *(
        {"model": "network", "settings": {"hidden": "4,3", "activation": activation, "passes": 3}}
        for activation in ("relu", "tanh", "sigmoid")
    ),
]
HOSTILE = ('a"; --', "b'); DROP TABLE items; --", "c` \\ '''{{ d }}\n")


def agrees_everywhere(experiment, items, tmp_path, name="items"):
    written = [{name: as_text(cell) for name, cell in row.items()} for row in cells(items)]
    agrees_in_python(experiment, items, written, tmp_path)
    for dialect in ("sqlite", "duckdb"):
        agrees_in_sql(experiment, items, dialect, tmp_path, name)


def with_strangers(dataset):
    """Other rows, some with a category that training never saw."""
    columns = [
        replace(each, type=each.type.with_categories((*each.type.categories[:-1], "unseen")))
        for each in dataset.items.columns
    ]
    return dataset.items.joined(Table(tuple(columns)))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("recipe", IN_PYTHON, ids=str)
def test_a_table_model_gives_the_same_verdicts_as_code(recipe, classes, tmp_path):
    experiment = core.train(small_table(90, classes), **recipe)
    items = with_strangers(small_table(40, classes, seed=1))
    if recipe in IN_SQL:
        agrees_everywhere(experiment, items, tmp_path)
    else:
        agrees_in_python(experiment, items, cells(items), tmp_path)


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "tree", "boosting"])
def test_many_categories_and_impossible_classes(model, tmp_path):
    agrees_everywhere(core.train(many_categories(), model=model), many_categories(40, seed=2).items, tmp_path)
    settings = {"k": 0} if model == "naive-bayes" else {}
    days = core.train(play_tennis(), model=model, settings=settings, split=(100, 0, 0))
    agrees_everywhere(days, play_tennis().items, tmp_path)


@pytest.mark.parametrize("model", ["logistic", "forest"])
@pytest.mark.parametrize(
    ("classes", "deciding"),
    [
        (2, {"threshold": 0.9}),
        (2, {"threshold": 0.9, "positive": "kind 0"}),
        (2, {"settings": {"cutoff": -2.5}}),
        (2, {"costs": {("kind 1", "kind 0"): 12}}),
        (3, {"costs": {("kind 2", "kind 1"): 40, ("kind 0", "kind 1"): 30}}),
    ],
)
def test_thresholds_and_costs_decide_in_code_too(model, classes, deciding, tmp_path):
    dataset, items = small_table(60, classes), small_table(90, classes, seed=3).items
    experiment, plain = core.train(dataset, model=model, **deciding), core.train(dataset, model=model)
    assert (experiment.classifier.predict(items).labels != plain.classifier.predict(items).labels).any()
    agrees_everywhere(experiment, items, tmp_path)


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "tree"])
@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_are_corrected_for_class_weights_in_code_too(model, classes, tmp_path):
    whole = small_table(120, classes)
    uneven = whole.take(np.flatnonzero((whole.labels > 0) | (np.arange(120) < 30)))
    experiment = core.train(uneven, model=model, settings={"class-weight": "balanced"})
    assert np.ptp(experiment.classifier.correction) > 1
    agrees_everywhere(experiment, small_table(60, classes, seed=3).items, tmp_path)


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "tree"])
def test_names_stay_names(model, tmp_path):
    first, second, third = (name.strip() for name in HOSTILE)
    columns = {
        first: [1, 2, 3, 7, 8, 9],
        second: [first, first, third, third, second, second],
        "cells": [1] * 6,
    }
    dataset = table([first, first, second, second, third, third], **columns)
    experiment = core.train(dataset, model=model, split=(100, 0, 0))
    agrees_everywhere(experiment, dataset.items, tmp_path, first)
    for dialect in DIALECTS:
        core.export(experiment, tmp_path / "model.sql", table=second, dialect=dialect)
        (query,) = sqlglot.parse((tmp_path / "model.sql").read_text("utf-8"), dialect)
        steps = {each.alias for each in query.find_all(sqlglot.exp.CTE)}
        assert {each.name for each in query.find_all(sqlglot.exp.Table)} - {"", *steps} == {second}


@pytest.mark.parametrize(
    "recipe",
    [
        {"model": "naive-bayes"},
        {"model": "naive-bayes", "features": ["presence"]},
        {"model": "logistic", "features": ["tf-idf", "pairs"]},
        {"model": "logistic", "features": ["letters"]},
        {},
        {"model": "additive"},
        {"model": "perceptron", "features": ["frequency"]},
        {"model": "svm", "features": ["tf-idf"]},
        {"model": "network", "settings": {"passes": 2}},
        {"model": "tree"},
        {"model": "boosting", "settings": {"trees": 4}},
    ],
    ids=str,
)
def test_a_text_model_cuts_and_counts_words_as_the_app_does(recipe, tmp_path):
    odd = [
        "ＦＲＥＥ Straße café cafe\u0301 $5!!",
        "免费奖品 👍🏽 ❤️",
        "İstanbul so\u00adft ภาษาไทย",
        "",
        "cash cash",
    ]
    known = small_texts(60, 3)
    bodies = [*(each.body for each in known.items.messages), *odd[:3] * 4]
    labels = [*(known.classes[label] for label in known.labels), *known.classes * 4]
    experiment = core.train(core.from_items(bodies, labels), **recipe)
    tried = [*odd, *(each.body for each in small_texts(20, 3, seed=4).items.messages)]
    agrees_in_python(experiment, messages(*tried), tried, tmp_path)


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "forest"])
def test_text_beside_columns(model, tmp_path):
    experiment = core.train(small_tickets(), model=model, features=["counts", "columns"])
    items = small_tickets(20, seed=5).items
    inputs = [row | {"body": text.body} for row, text in zip(cells(items), items.messages, strict=True)]
    agrees_in_python(experiment, items, inputs, tmp_path)


def test_cells_are_read_as_the_training_file_wrote_them(tmp_path):
    rows = [f"{n},5;{5 * n}%;{'TRUE' if n % 3 else 'FALSE'};{'ab'[n > 9]}" for n in range(20)]
    (tmp_path / "shop.csv").write_text("\n".join(["price;rate;member;class", *rows]))
    experiment = core.train(tmp_path / "shop.csv", model="logistic")
    predict = in_python(experiment, tmp_path)
    for row in (
        {"price": "3,5", "rate": "45%", "member": "true"},
        {"Price": " 12,25 ", "rate": "10", "member": "FALSE"},
        {"price": "n/a", "rate": "", "member": "1"},
    ):
        with warnings.catch_warnings(action="ignore", category=core.InputWarning):
            (expected,) = core.predict(experiment, [row])
        assert math.isclose(predict(row)["probabilities"]["b"], expected.probabilities["b"], abs_tol=1e-9)
    with pytest.raises(KeyError, match="rate"):
        predict({"price": "1", "member": "TRUE"})


def test_the_module_needs_only_the_standard_library(tmp_path):
    core.export(core.train(small_tickets(), features=["counts", "columns"]), tmp_path / "model.py")
    nodes = list(ast.walk(ast.parse((tmp_path / "model.py").read_text("utf-8"))))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert {"math"} < imported <= sys.stdlib_module_names


@pytest.mark.parametrize(
    ("data", "recipe", "name", "reason"),
    [
        (small_table, {"model": "knn"}, "a.py", "examples that it keeps"),
        (small_table, {"model": "svm", "settings": {"kernel": "rbf"}}, "a.py", "examples that it keeps"),
        (small_pictures, {"model": "naive-bayes"}, "a.py", "pictures"),
        (small_texts, {"features": ["counts", "cues"]}, "a.py", "cues"),
        (small_texts, {}, "a.sql", "cannot cut a text"),
        (small_table, {"model": "bayes-net"}, "a.sql", "as Python"),
        (small_table, {}, "a.csv", "must end in"),
    ],
)
def test_what_cannot_be_exported_is_refused_with_the_reason(data, recipe, name, reason, tmp_path):
    with pytest.raises(core.InputError, match=reason):
        core.export(core.train(data(30), **recipe), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_deep_tree_is_nested_no_deeper_than_its_size_needs(tmp_path):
    random = np.random.default_rng(0)
    noise = table(random.integers(2, size=1500), a=random.random(1500), b=random.random(1500))
    experiment = core.train(noise, model="tree", settings={"depth": 100}, split=(100, 0, 0))
    agrees_in_sql(experiment, noise.items, "sqlite", tmp_path)
    words = re.findall(r"\b(CASE|END)\b", (tmp_path / "model.sql").read_text("utf-8"))
    assert np.cumsum([1 if word == "CASE" else -1 for word in words]).max() <= np.log2(
        words.count("CASE") + 1
    )
