import csv
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core
from core.base.frozen import replace
from core.cli import run
from core.data.split import Part
from core.files.predictions import PredictionBlock
from core.models import MODELS
from core.models.scores import ScoreKind, probability_changes, softmax
from tests.datasets import matrix, play_tennis, small_table, small_tickets, table

ROW = {"length": 51.5, "mass": None, "site": "site 2", "ringed": 1}
ALL = (100, 0, 0)


def adds_up(found):
    """The scores follow from the reasons, and the probabilities from their points."""
    for name, score in found.scores.items():
        assert found.typical[name] + sum(term.scores[name] for term in found.reasons) == pytest.approx(score)
    assert (found.points is None) == (found.probabilities is None)
    for name, chance in (found.probabilities or {}).items():
        points = sum(term.scores[name] for term in found.points)
        assert found.typical_probabilities[name] + points / 100 == pytest.approx(chance)
    return True


def training_items(experiment):
    return experiment.dataset.items.take(experiment.split.rows(Part.TRAIN))


@pytest.mark.parametrize("model", MODELS)
def test_reasons_add_up_from_the_mean_training_score_and_state_the_items_own_values(model, tmp_path):
    experiment = core.train(small_table(60), model=model)
    found = core.explain(experiment, ROW)
    assert adds_up(found)
    scores = experiment.classifier.predict(training_items(experiment)).scores
    assert list(found.typical.values()) == pytest.approx(scores.mean(axis=0))
    stated = {"length = 51.5", "mass is missing", "site = site 2", "ringed = 1"}
    assert {term.name for term in found.reasons} <= stated
    assert ("length = 51.5" in dict(found.reasons)) == (model != "baseline")
    for write in (core.save, core.export_model):
        write(experiment, tmp_path / "saved.perceptory")
        assert core.explain(core.open_saved(tmp_path / "saved.perceptory"), ROW) == found


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("logistic", {}),
        ("logistic", {"class-weight": "balanced"}),
        ("svm", {}),
        ("additive", {}),
        *(
            ("naive-bayes", {"likelihood": each})
            for each in ("auto", "bernoulli", "categorical", "multinomial")
        ),
    ],
)
def test_under_a_sum_a_reason_is_the_mean_effect_of_giving_every_training_row_that_value(model, settings):
    experiment = core.train(small_table(60), model=model, settings=settings)
    items, reasons = training_items(experiment), dict(core.explain(experiment, ROW).reasons)
    cells = [{column.name: column.cell(row) for column in items.columns} for row in range(len(items))]

    def mean_scores(change):
        changed = core.predict(experiment, [row | change for row in cells])
        return np.mean([list(each.scores.values()) for each in changed], axis=0)

    for name, value in ROW.items():
        reason = reasons.get(f"{name} is missing" if value is None else f"{name} = {value}", {"": 0})
        assert np.allclose(list(reason.values()), mean_scores({name: value}) - mean_scores({}))


def test_a_row_counts_in_the_average_by_its_weight():
    data = replace(table("aabb", x=[0, 1, 2, 3]), weights=np.array([5.0, 1, 1, 1]))
    experiment = core.train(data, model="logistic", split=ALL)
    (at_mean,) = core.predict(experiment, [{"x": 6 / 8}])
    assert core.explain(experiment, {"x": 3}).typical == pytest.approx(at_mean.scores)


def test_points_of_two_classes_are_in_proportion_to_the_log_odds():
    base, terms = (
        np.array([0, -1.0]),
        np.array([[[0, 2.0], [0, -0.5]], [[0, 1], [0, -1]], [[0, 900], [0, 100]]]),
    )
    points = probability_changes(ScoreKind.LOG_ODDS, base, terms)[:, :, 1]
    start, end = softmax(np.array([[0, -1], [0, 0.5]]))[:, 1]
    assert points[0] == pytest.approx((end - start) * np.array([2, -0.5]) / 1.5)
    assert points[1] == pytest.approx(start * (1 - start) * np.array([1, -1]))  # the slope of the sigmoid
    assert points[2] == pytest.approx((1 - start) * np.array([0.9, 0.1]))


@pytest.mark.parametrize("model", ["additive", "logistic", "naive-bayes", "boosting"])
def test_the_monthly_contract_that_most_customers_have_is_named_as_a_reason(model, tmp_path):
    random = np.random.default_rng(0)
    contract = random.choice(["monthly", "one year", "two years"], 1500, p=[0.55, 0.25, 0.2])
    tenure, gender = random.integers(1, 72, 1500), random.choice(["female", "male"], 1500)
    left = random.logistic(size=1500) < 3 * (contract == "monthly") - 1.8 - tenure / 25
    with (tmp_path / "churn.csv").open("w", newline="") as file:
        lines = zip(gender, contract, tenure, np.where(left, "Yes", "No"), strict=True)
        csv.writer(file).writerows([("gender", "contract", "tenure", "churn"), *lines])
    data, saved, out = (str(tmp_path / name) for name in ("churn.csv", "churn.perceptory", "out.csv"))
    assert run(["train", data, "--model", model, "--out", saved]) == 0
    assert run(["predict", saved, data, "--out", out, "--reasons", "2"]) == 0
    lines = csv.DictReader(Path(out).read_text("utf-8-sig").splitlines())
    flagged = [
        line["reasons"] for line in lines if line["verdict"] == "Yes" and line["contract"] == "monthly"
    ]
    assert len(flagged) > 100
    assert all("contract = monthly (+" in reasons for reasons in flagged)
    assert sum("gender" in reasons for reasons in flagged) < len(flagged) / 10


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@pytest.mark.parametrize("model", ["logistic", "forest", "perceptron"])
def test_a_block_of_rows_gets_the_reasons_that_each_has_alone(model):
    experiment = core.train(small_table(60), model=model)
    classifier, items = experiment.classifier, experiment.dataset.items
    reasons = list(PredictionBlock(classifier, items, classifier.predict(items)).reasons(2))
    for row in range(0, 60, 5):
        found = core.explain(experiment, {column.name: column.cell(row) for column in items.columns})
        if found.points:
            gains = {name: points[found.label] for name, points in found.points}
        else:
            second = max(found.scores.keys() - {found.label}, key=found.scores.get)
            gains = {name: adds[found.label] - adds[second] for name, adds in found.reasons}
        best = [name for name in sorted(gains, key=gains.get, reverse=True)[:2] if gains[name] > 0]
        written = [
            f"{n} ({gains[n]:+.1f} points)" if found.points else f"{n} ({gains[n]:+.3g})" for n in best
        ]
        assert reasons[row] == written


def test_a_wide_table_has_reasons_under_a_linear_model():
    x = np.random.default_rng(0).normal(size=(40, 150))
    experiment = core.train(matrix(x, x[:, 0] > 0), model="logistic")
    found = core.explain(experiment, {f"x{j}": value for j, value in enumerate(x[0])})
    assert adds_up(found) and len(found.points) == 150


def test_a_class_that_is_ruled_out_leaves_the_models_own_terms_as_reasons():
    experiment = core.train(play_tennis(), model="naive-bayes", settings={"k": 0}, split=ALL)
    day = {"Outlook": "Overcast", "Temperature": "Cool", "Humidity": "High", "Wind": "Strong"}
    found = core.explain(experiment, day)
    assert (found.typical, found.points) == (found.base, None)
    assert adds_up(core.explain(experiment, day | {"Outlook": "Sunny"}))


@pytest.mark.parametrize("model", ["logistic", "boosting"])
def test_no_row_is_saved_for_the_sake_of_reasons(model, tmp_path):
    salaries = np.random.default_rng(0).uniform(20_000, 90_000, 40)
    experiment = core.train(table(salaries > 50_000, salary=salaries), model=model, split=ALL)
    core.export_model(experiment, tmp_path / "model.perceptory")
    with zipfile.ZipFile(tmp_path / "model.perceptory") as saved:
        contents = b"".join(map(saved.read, saved.namelist()))
    found = [
        salary for salary in salaries if salary.tobytes() in contents or str(salary).encode() in contents
    ]
    assert sorted(found) == [salaries.min(), salaries.max()]  # the range, which the export's account names


def test_a_model_exported_in_format_2_keeps_its_typical_row():
    model = core.open_saved(Path(__file__).parents[1] / "files/formats/2-own/exported.perceptory")
    usual = {"town": "t431", "plan": "Basic", "price": 49, "share": 0.5, "signed": 18800.5, "seen": 5}
    found = core.explain(model, usual | {"price": 22, "share": 0.03})
    assert adds_up(found)
    assert found.typical == pytest.approx(core.predict(model, [usual])[0].scores)
    assert [term.name for term in found.reasons] == ["price = 22", "share = 0.03"]


def test_words_stand_beside_the_columns():
    experiment = core.train(small_tickets(), features=["counts", "columns"])
    found = core.explain(
        experiment, {"body": "free cash", "length": 51, "mass": 4100, "site": "site 1", "ringed": 0}
    )
    assert adds_up(found)
    assert {"free", "cash", "length = 51"} <= {term.name for term in found.reasons}


def test_among_many_categories_a_reason_is_the_effect_of_changing_that_column(monkeypatch):
    monkeypatch.setattr("core.features.conversions.SPARSE_FROM", 0)
    random = np.random.default_rng(0)
    rows = [{"town": f"t{town}", "age": age} for town, age in random.integers(30, size=(300, 2)).tolist()]
    labelled = [row | {"label": "abc"[(row["age"] + len(row["town"])) % 3]} for row in rows]
    experiment = core.train(core.load(pd.DataFrame(labelled), label="label"), model="logistic")
    assert not isinstance(experiment.classifier.features(experiment.dataset.items), np.ndarray)
    one, other = (core.explain(experiment, {"town": town, "age": 30}) for town in ("t1", "t20"))
    assert adds_up(one)
    for name, score in one.scores.items():
        moved = dict(one.reasons)["town = t1"][name] - dict(other.reasons)["town = t20"][name]
        assert moved == pytest.approx(score - other.scores[name])
