import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from core.base.formatting import percent
from core.base.frozen import replace
from core.data.seal import Seal
from core.data.split import Part
from core.evaluation.looks import look_at
from core.evaluation.scoring import evaluate
from core.files.report import report
from core.models import MODELS
from core.training.experiment import train
from core.training.recipe import Recipe
from core.views.summary.sentences import summarise
from tests.datasets import SMALL, small_table, table

PICTURED = ("What drives it", "Acting on its answers", "Curves")


def headings(page):
    return [node.text() for node in LexborHTMLParser(page).css("h2")]


@pytest.mark.parametrize(
    ("kind", "model"), [*(("table", name) for name in MODELS), ("text", ""), ("image", "")]
)
def test_the_page_stands_alone_with_recipe_figures_and_plots(kind, model):
    experiment = train(SMALL[kind](30), Recipe(model=model))
    page = report(experiment)
    drawn = ["Importance", "Boundary"] * (kind == "table")
    advice = ["What was left out or changed", "What to try next"]
    assert [title for title in headings(page) if title not in PICTURED] == [
        "Summary", *advice, "Accuracy", *drawn, "Explained items", "Validation", "Recipe",
    ]  # fmt: skip
    assert f"<th>Validation</th><td>6</td><td>{percent(evaluate(experiment).metrics.accuracy)}" in page
    assert LexborHTMLParser(page).css("svg polyline.main")
    assert not re.search(r"src=|href=|url\(|@import|<script|\bnan\b", page)


def test_it_opens_with_the_summary_and_two_classes_get_their_curves():
    experiment = train(small_table(150, classes=2), Recipe(costs=(("kind 1", "kind 0", 5.0),)))
    *_, summary = summarise(experiment.setup(), experiment.classifier)
    page = LexborHTMLParser(report(experiment))
    assert page.css_first("section p").text() == summary.headline
    assert all(sentence in page.text() for sentence in (*summary.quality, *summary.changes, *summary.advice))
    captions = [node.text() for node in page.css("figcaption")]
    assert captions[: len(summary.drivers)] == [f"{each.title}: {each.sentence}" for each in summary.drivers]
    assert [re.split("[ ,.:]", text)[0] for text in captions[len(summary.drivers) :]] == [
        "Gain", "Profit", "Calibration", "The", "ROC", "Precision–recall", "Cost",
    ]  # fmt: skip


def test_the_test_part_shows_only_once_opened_and_never_in_a_plot():
    experiment = train(small_table())
    labels = experiment.dataset.labels.copy()
    sealed = experiment.split.rows(Part.TEST)
    labels[sealed] = labels[sealed][::-1]
    changed = replace(experiment, dataset=replace(experiment.dataset, labels=labels))
    assert report(changed) == report(experiment)
    seal = Seal().after(look_at(experiment)).after(look_at(train(small_table(), Recipe(model="tree"))))
    first, second = (report(replace(each, seal=seal)) for each in (experiment, changed))
    assert first != second
    assert re.findall("<svg.*</svg>", first) == re.findall("<svg.*</svg>", second)
    assert headings(first)[-2] == "Test"
    assert "opened 2 times, under 2 different models" in first


def test_with_no_validation_part_the_training_part_is_shown():
    assert headings(report(train(small_table(), Recipe(split=(100, 0, 0)))))[-2] == "Train"


def test_users_text_stays_text():
    marked = '<b>"x" & y'
    dataset = table([marked, "<s>"] * 10, **{marked: range(20)})
    dataset = replace(dataset, name=marked, credit=marked, warnings=(marked,))
    page = LexborHTMLParser(report(replace(train(dataset, Recipe(columns=(marked,))), note=marked)))
    assert not page.css("b, s")
    assert marked in page.css_first("h1").text()
