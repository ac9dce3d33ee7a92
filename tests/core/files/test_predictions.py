import csv
import math

import pytest

from core.base.frozen import replace
from core.features.extractor import Extractor
from core.files import predictions
from core.files.predictions import Predictions
from core.models import MODELS
from core.readers import Inputs
from core.training import classifier
from core.training.experiment import train
from core.training.recipe import Recipe
from tests.datasets import SMALL, homework, messages, rows, small_texts, table, texts


def predicted(experiment, items, **columns):
    return Predictions.of(experiment.classifier, Inputs(items, None, columns))


def sheet(found, folder, **options):
    found.write_csv(folder / "out.csv", **options)
    with (folder / "out.csv").open(encoding="utf-8", newline="") as file:
        return [[as_number(cell) for cell in line] for line in csv.reader(file)]


def as_number(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def test_reasons_are_the_words_that_add_most_for_the_verdict():
    experiment = train(
        texts(["spam", "safe"], ["free free free cash", "lunch at noon ok"]), homework("naive-bayes")
    )
    (found,) = predicted(experiment, messages("cash lunch free unheard", "lunch")).blocks()
    assert found.labels == ["spam", "safe"]
    assert next(found.reasons()) == [f"free (+{math.log(4):.3g})", f"cash (+{math.log(2):.3g})"]
    assert list(found.reasons(most=1)) == [["free (+1.39)"], ["lunch (+0.693)"]]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_files_reasons_by_word_are_those_of_each_texts_explanation(classes):
    data = small_texts(40, classes)
    experiment = train(data, Recipe())
    bodies = [message.body for message in data.items.messages]
    items = messages(*[f"{body} {body[:9]}ing" for body in bodies] * 6, "", "zzz", "好 qqq")
    (found,) = predicted(experiment, items).blocks()
    reasons = list(found.reasons(most=4))
    assert experiment.classifier.extractor.reads_letter_runs and len(reasons) == len(items)
    for row in [*range(0, 240, 17), 240, 241, 242]:
        explanation = experiment.classifier.explain(items, row)
        margins = explanation.margins(explanation.label, explanation.runner_up)
        ranked = sorted(zip(explanation.terms.names, margins, strict=True), key=lambda pair: -pair[1])
        assert reasons[row] == [f"{word} ({add:+.3g})" for word, add in ranked[:4] if add > 0]
    assert [*next(predicted(experiment, messages("", "")).blocks()).reasons()] == [[], []]


def test_a_column_is_one_reason_in_the_units_of_the_input():
    data = table("aaabbb", mass=[3000, 3100, 3200, 5000, 5100, 5200], site=[*"ppqqrr"])
    found = predicted(train(data, Recipe(split=(100, 0, 0))), rows(mass=[5150, 3000], site=["r", "new"]))
    first, second = next(found.blocks()).reasons()
    assert [reason.split(" (")[0] for reason in first] == ["mass = 5150", "site = r"]
    assert not any("site =" in reason for reason in second)


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("model", MODELS)
def test_every_model_fills_the_sheet(kind, model, tmp_path):
    data = SMALL[kind](30)
    experiment = train(data, Recipe(model=model))
    found = predicted(experiment, data.items, name=[f"é {row}" for row in range(30)])
    found.write_csv(tmp_path / "out.csv")
    header, *lines = csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    figure = "score" if model in ("perceptron", "bandit", "svm", "adaboost") else "P"
    assert header == ["\ufeffname", "verdict", *(f"{figure}({name})" for name in data.classes), "reasons"]
    assert [line[1] for line in lines] == [
        experiment.classifier.explain(data.items, i).verdict for i in range(30)
    ]
    assert any(line[-1] not in ("", predictions.NO_REASON) for line in lines) == (model != "baseline")


@pytest.mark.parametrize("kind", SMALL)
def test_blocks_give_the_same_sheet_and_never_measure_more_than_one_at_once(kind, monkeypatch, tmp_path):
    data = SMALL[kind](50)
    experiment, names = train(data), list(map(str, range(50)))
    whole = sheet(predicted(experiment, data.items, name=names), tmp_path)
    sizes, measure = [], Extractor.measure
    monkeypatch.setattr(
        Extractor, "measure", lambda self, items: sizes.append(len(items)) or measure(self, items)
    )
    monkeypatch.setattr(classifier, "BLOCK_CELLS", 1)
    monkeypatch.setattr(predictions, "MOST_KEPT_SCORES", 1)
    found = predicted(replace(experiment, classifier=replace(experiment.classifier)), data.items, name=names)
    for ours, theirs in zip(sheet(found, tmp_path), whole, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-5)
    assert (max(sizes), len(found.kept), found.counts.total()) == (16, 1, 50)


def test_added_columns_never_take_the_name_of_an_input_column(tmp_path):
    found = predicted(train(table("ab", x=[0, 5])), rows(x=[5]), verdict=["old"])
    header, line = sheet(found, tmp_path, reasons=0)
    assert (header, line[:2]) == (["verdict", "new verdict", "new P(a)", "new P(b)"], ["old", "b"])
