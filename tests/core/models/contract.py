"""The checks that what a model shows is what it computed. Each takes a finished timeline."""

import math
import re

import msgspec
import numpy as np

from core.base.frozen import dense, replace
from core.files.predictions import PredictionBlock
from core.files.sharing import without_items
from core.models.decision import DecisionRule
from core.models.expression import Quantity
from core.models.scores import ScoreKind
from core.models.step import APPENDED, Update, unfolded
from core.training.experiment import Experiment
from core.training.frame import frame_at
from core.training.preparation import prepare
from core.training.timeline import fit
from core.views.step import opening_view, step_view


def some_steps(timeline):
    last = timeline.last_step
    return sorted({0, min(1, last), last // 3, max(last - 1, 0), last})


def assert_close(found, expected):
    """Single precision is enough, since pictures' features have no more."""
    scale = np.abs(expected).max(initial=0)
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5 * scale + 1e-9)


_BY_HAND = {
    "sigma": lambda z: 1 / (1 + np.exp(-z)),
    "softmax": lambda z: np.exp(z - z.max()) / np.exp(z - z.max()).sum(),
    "entropy": lambda counts: -sum(p * math.log(p) for p in counts / counts.sum() if p),
    "entropy2": lambda counts: -sum(p * math.log2(p) for p in counts / counts.sum() if p),
    "gini": lambda counts: 1 - sum(p * p for p in counts / counts.sum()),
    "min": np.minimum,
    "max": np.maximum,
    "clip": lambda w, most: np.clip(w, -most, most),
    "ln": np.log,
    "tanh": np.tanh,
    "ReLU": lambda a: max(a, 0),
    "sign": np.sign,
    "exp": np.exp,
    "array": np.array,
}


def read_and_do(text):
    """Does a line of arithmetic from its text alone, as a student would."""
    for shown, python in {
        "×": "*",
        "−": "-",
        "·": "@",
        "σ": "sigma",
        "²": "**2",
        "[": "array([",
        "]": "])",
    }.items():
        text = text.replace(shown, python)
    with np.errstate(over="ignore"):
        return eval(text.replace("₂", "2"), dict(_BY_HAND))


def check_expression(expression, value):
    assert_close(expression.evaluate(), value)
    if (text := expression.numbers(12)) is not None:
        assert_close(read_and_do(text), value)


def check_steps(timeline):
    """The updates that a step shows, and no others, lead from each model to the next."""
    for step in filter(None, some_steps(timeline)):
        frame = frame_at(timeline, step)
        described = frame.last_step
        parameters = {name: np.array(value, float) for name, value in frame.previous.parameters().items()}
        shown = [each.rule if isinstance(each, Update) else each for each in described.shown]
        rules = [update.rule for update in described.updates]
        for quantity in unfolded([*described.working, *described.reasons, *rules, *shown]):
            if isinstance(quantity, Quantity) and quantity.definition:
                check_expression(quantity.definition, quantity.value)
        for update in (each for each in described.shown if isinstance(each, Update)):
            check_expression(update.rule, update.result)
            if update.place is not APPENDED:
                assert_close(update.target.value, parameters[update.parameter][update.place])
                assert_close(update.result, frame.model.parameters()[update.parameter][update.place])
        for update in described.updates:
            check_expression(update.rule, update.result)
            own, value = parameters[update.parameter], update.rule.evaluate()
            if update.place is APPENDED:
                parameters[update.parameter] = np.concatenate([own, np.reshape(value, (-1, *own.shape[1:]))])
            else:
                assert_close(update.target.value, own[update.place])
                own[update.place] = value
        for name, value in frame.model.parameters().items():
            assert_close(parameters[name], value)
        sheet = described.worksheet()
        assert all(len(row) == len(section.header) for section in sheet for row in section.rows)
        check_card(step_view(frame, described))
    check_symbols(opening_view(frame_at(timeline, 0)))


def check_card(view):
    """A calculator gets each result from the card's own rounded numbers, and no symbol lacks a name."""
    assert view.rules
    rows = [cells for rule in view.rules for _, cells in rule.rows if "sum" not in cells]
    for line in (*("".join(cells) for cells in rows), *(equation for _, equation in view.working)):
        *earlier, result = (part.strip() for part in line.split("="))
        if len(earlier) in (1, 3) and not re.search("[a-zδ]", result.replace("e−", "").replace("e+", "")):
            np.testing.assert_allclose(
                read_and_do(earlier[-1]), read_and_do(result), 0.01, 2e-5, err_msg=line
            )
    assert all(len(cells) == 2 * len(rule.columns) for rule in view.rules for _, cells in rule.rows)
    check_symbols(view)
    for before, change, after in (row for row in view.pictures if row[-1].sign == "="):
        assert_close(before.values + {"+": 1, "−": -1}[change.sign] * change.values, after.values)


def check_symbols(view):
    """Each symbol has one name, and with the symbols taken out only words, numbers and signs are left."""
    names = {}
    columns = [(symbol, name.removeprefix("new ")) for rule in view.rules for symbol, name in rule.columns]
    for symbol, name in (*columns, *((equation.split(" = ")[0], name) for name, equation in view.working)):
        assert not symbol or (name and names.setdefault(symbol, name) == name), symbol
    for symbol, words in view.key:
        assert not symbol or words.startswith(names.setdefault(symbol, words)), symbol
    functions = [words.split("(")[0] for symbol, words in view.key if not symbol and "(…)" in words]
    for formula in (*(rule.rule for rule in view.rules), *(equation for _, equation in view.working)):
        left, _, right = formula.replace("←", "=").partition(" = ")
        assert left != right
        text = re.sub(r"\d(\.\d+)?e[−+]\d+", "", formula)
        for symbol in sorted([*names, *functions], key=len, reverse=True):
            text = re.sub(rf"(?<![a-z]){re.escape(symbol)}(?![a-z_])", " ", text)
        letters = re.findall(r"[^\W\d²₂]+", text)
        assert all(len(word) > 2 or word in ("of", "by", "ln") for word in letters), (formula, letters)


def holds(claim, table, row):
    """Whether a statement about a column is true of the row. It is None for one that names no column."""
    for column in table.columns:
        if not (found := re.fullmatch(rf"{re.escape(column.name)}( is | = |: | ≤ | > )(.+)", claim)):
            continue
        relation, said, cell = found[1].strip(), found[2], column.cell(row)
        if relation == "is":
            return (cell is None) == said.startswith("missing")
        if cell is None:
            return False
        if relation == ":":
            return (cell == 1) == (said == "yes")
        if isinstance(cell, str):
            level, _, answer = said.removesuffix(", which the model does not know").partition(": ")
            return (cell == level) == (answer != "no")
        limit = float(said.replace("−", "-").replace(",", ""))
        return {"=": math.isclose(cell, limit, rel_tol=1e-6), "≤": cell <= limit, ">": cell > limit}[relation]
    return None


def check_reasons(timeline):
    """Every term and every reason is true of the raw row, gaps included. It gives the number checked."""
    classifier, items = timeline.setup.classifier(timeline.latest), timeline.setup.dataset.items
    table, checked = items.table, 0
    worded = list(PredictionBlock(classifier, items, classifier.predict(items)).reasons(100))
    gaps = np.isnan([column.values for column in table.columns]).any(axis=0)
    for row in [*np.flatnonzero(gaps), 0, 1, 2]:
        terms = classifier.explain(items, row).terms
        reasons = [reason.rpartition(" (")[0] for reason in worded[row]]
        claims = [*map(terms.reason, range(len(terms.names))), *reasons]
        for claim in [*claims, *([] if terms.style.per_feature else terms.names)]:
            truth = holds(claim, table, row)
            assert truth is None or truth, f"“{claim}” is false of row {row}."
            checked += truth is not None
    return checked


def check_probabilities(timeline):
    setup = timeline.setup
    for step in some_steps(timeline):
        verdicts = setup.classifier(timeline.model_at(step)).predict_features(setup.validation.x)
        assert verdicts.kind is timeline.latest.spec.score_kind
        if (chances := verdicts.probabilities) is not None:
            assert ((chances >= 0) & (chances <= 1)).all()
            np.testing.assert_allclose(chances.sum(axis=1), 1)
            np.testing.assert_allclose(chances[np.arange(len(chances)), verdicts.labels], chances.max(axis=1))


def trained_on(setup, examples):
    model = setup.model_class.start(examples, setup.settings)
    return model.learn(examples, model.plan(examples).steps)


def check_weights(timeline):
    """Weights of 1 change nothing, and uneven ones change the scores."""
    setup, random = timeline.setup, np.random.default_rng(0)
    # With the labels shuffled the classes overlap, so that every weight has something to decide.
    examples, x = replace(setup.examples, y=random.permutation(setup.examples.y)), setup.validation.x
    choices = None, np.ones(len(examples)), random.choice([0.001, 1, 20], len(examples))
    plain, ones, uneven = (trained_on(setup, replace(examples, weights=each)).predict(x) for each in choices)
    assert (plain.labels == ones.labels).mean() > 0.9
    assert not np.array_equal(ones.scores, uneven.scores)


def check_positive_class(timeline):
    """Either of two classes can be +1. Then it scores z, and the other scores 0."""
    setup = timeline.setup
    for positive, name in enumerate(setup.dataset.classes):
        own = prepare(setup.dataset, setup.split, replace(setup.recipe, positive=name), setup)
        classifier = own.classifier(fit(own))
        verdicts = classifier.predict_features(own.train.x)
        assert classifier.positive == positive
        if verdicts.kind in (ScoreKind.ACTIVATION, ScoreKind.LOG_ODDS):
            assert not verdicts.scores[:, 1 - positive].any()
        if not classifier.model.spec.ignores_items:
            assert (verdicts.labels == own.train.y).mean() > 0.65
        cutoff = float(np.median(np.nan_to_num(verdicts.lead(positive)))) or 1e-9
        strict = replace(classifier, rule=DecisionRule("cutoff", positive, cutoff))
        said = strict.predict_features(own.train.x).labels == positive
        assert (said == (verdicts.lead(positive) > cutoff)).all()


def _matrices(value):
    if isinstance(value, msgspec.Struct | tuple):
        for part in value if isinstance(value, tuple) else msgspec.structs.astuple(value):
            yield from _matrices(part)
    elif getattr(value, "ndim", 0) == 2:
        yield dense(value)


def keeps_examples(model):
    """Whether the model's account says that it holds training items."""
    return "training item" in " ".join(model.reveals("item"))


def check_export(timeline):
    """An export that holds training examples says so, and predicts as the model does."""
    setup = timeline.setup
    exported = without_items(Experiment.of(setup, timeline.latest)).classifier.model
    assert exported.reveals("item") and all(exported.reveals("item"))
    x = dense(setup.train.x)
    assert_close(*(np.nan_to_num(m.predict(setup.train.x).scores) for m in (exported, timeline.latest)))
    directions = x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-12)
    for matrix in _matrices(exported):
        if matrix.shape[1] == x.shape[1] > 3 and len(matrix) > len(setup.dataset.classes):
            own = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
            if ((own @ directions.T).max(axis=1) > 1 - 1e-6).mean() > 0.5:
                assert keeps_examples(exported)
