"""What experiments, metrics, explanations and steps show in a notebook, and the example notebook."""

import copy
import json
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

import perceptory
from core.base.frozen import replace
from core.data.split import Part
from core.models import MODELS
from tests.datasets import small_pictures

ROOT = Path(__file__).parents[3]
RUN_THE_NOTEBOOK = """
import ast, json, sys
sys.modules["PySide6"] = None  # importing Qt now fails
names, shown = {}, []
for cell in json.load(open("docs/lectures.ipynb", encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        code = ast.parse("".join(cell["source"]))
        last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else None
        exec(compile(code, "cell", "exec"), names)
        if last:
            shown.append(eval(ast.unparse(last), names)._repr_html_())
print(json.dumps(shown))
"""


def page(value):
    return LexborHTMLParser(value if isinstance(value, str) else value._repr_html_())


def texts(value, selector):
    return [node.text().strip() for node in page(value).css(selector)]


def first_table(value):
    return [[int(cell.text()) for cell in row.css("td")] for row in page(value).css_first("tbody").css("tr")]


def test_the_example_notebook_runs_without_qt_and_shows_what_its_text_says():
    run = subprocess.run([sys.executable, "-c", RUN_THE_NOTEBOOK], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    shown = json.loads(run.stdout.splitlines()[-1])
    first, second, trained, early, final, digit_step, seven, _, lunch, metrics, mail = shown
    assert texts(first, ".worked td:last-child") == ["−1", "1", "−2"]
    assert texts(second, ".worked td:last-child") == ["0", "3", "−1"] and texts(second, "text.arrow") == ["w"]
    assert first_table(trained) == [[3, 0], [0, 3]] and page(trained).css(".border")
    verdicts = [texts(each, ".headline")[0] for each in (early, final, seven)]
    assert verdicts == ["Predicted: “green”", "Predicted: “ripe”", "Predicted: “7”"]
    assert len(page(digit_step).css(".pictures svg")) == 6
    spam, safe = Fraction(2, 5) * 3 * 1 * 1 / 13**3, Fraction(3, 5) * 1 * 3 * 3 / 16**3
    assert f"= {float(spam / (spam + safe)):.1%}" in page(lunch).text()
    assert len(first_table(metrics)) == 2 and "free" in texts(mail, ".message .c1")
    source = (ROOT / "docs/lectures.ipynb").read_text("utf-8")
    assert re.findall(r"import (\w+)", source) == ["perceptory"]


def test_an_experiment_and_its_metrics_show_the_validation_matrix():
    iris = perceptory.train("iris", model="tree", settings={"depth": 1})
    metrics = perceptory.evaluate(iris)
    assert first_table(iris) == first_table(metrics) == metrics.confusion.tolist()
    assert texts(metrics, ".headline") == [f"Accuracy {metrics.accuracy:.1%} on 30 items"]
    assert "petal" in page(iris).css_first("svg").attributes["aria-label"]


def test_nothing_shown_depends_on_the_test_items():
    blobs = perceptory.train("blobs", model="perceptron")
    data, test = blobs.dataset, blobs.split.rows(Part.TEST)
    order = np.arange(len(data))
    order[test] = np.roll(test, 1)  # the test items are now wrongly labelled
    moved = [replace(c, values=c.values[order] + 9 * np.isin(order, test)) for c in data.items.columns]
    other = replace(blobs, dataset=replace(data, items=replace(data.items, columns=tuple(moved))))
    assert perceptory.evaluate(other, part="test").accuracy < perceptory.evaluate(blobs, part="test").accuracy
    assert other._repr_html_() == blobs._repr_html_()
    assert perceptory.steps(other)[3]._repr_html_() == perceptory.steps(blobs)[3]._repr_html_()
    assert repr(blobs) == "<Experiment: Perceptron on Blobs>"


def test_words_are_tinted_by_the_class_that_they_speak_for():
    data = perceptory.from_items(["free money now", "lunch today now"], ["spam", "safe"])
    bayes = perceptory.train(data, model="naive-bayes", split=(100, 0, 0), textbook=True)
    why = perceptory.explain(bayes, "Free  lunch,\nnow? Zebra!")
    assert texts(why, ".message") == ["Free  lunch,\nnow? Zebra!"]
    assert (texts(why, ".tint.c1"), texts(why, ".tint.c0")) == (["Free", "spam"], ["lunch", "safe"])
    assert page(why).css_first(".message .tint").attributes["title"] == f"+{np.log(2):.2f}"
    assert copy.copy(why) == why


def test_the_pixel_map_has_the_sign_of_each_pixels_term():
    data = small_pictures(30)
    trained = perceptory.train(data, model="perceptron", features=["pixels"], split=(100, 0, 0))
    found = trained.classifier.explain(data.items, 1)
    adds = found.pixel_map(found.label, found.runner_up)
    squares = page(perceptory.explain(trained, data.items[1])).css(".pixel")
    assert len(squares) > 10
    for square in squares:
        x, y = map(int, re.match(r"M(\d+) (\d+)", square.attributes["d"]).groups())
        assert square.attributes["class"] == ("pixel c1" if adds[y, x] > 0 else "pixel c0")
        assert float(square.attributes["opacity"]) == pytest.approx(
            min(abs(adds[y, x]) / (0.7 * abs(adds).max()), 1), abs=0.01
        )


@pytest.mark.parametrize("model", MODELS)
def test_every_model_shows_itself_and_users_text_stays_text(model):
    tag = "<u>$a_b$</u>"
    rows = [
        {f"{tag}x": n % 7 + n / 9, f"{tag}y": n % 2 + n / 50, f"{tag}c": f"{tag}{n % 3}"} for n in range(24)
    ]
    data = perceptory.from_items(rows, [f"{tag}{n % 2}" for n in range(24)])
    experiment = perceptory.train(data, model=model, textbook=True)
    values = experiment, perceptory.evaluate(experiment), perceptory.explain(experiment, rows[0])
    for value in (*values, *perceptory.steps(experiment)[:2]):
        assert not page(value).css("u") and page(value).css("div.perceptory.mathjax_ignore")
    assert all(tag in page(value).text() for value in values)


def test_a_message_stays_text():
    message = "<u>free</u> &amp; </p><img src=x>"
    data = perceptory.from_items([message, "lunch"], ["spam", "safe"])
    why = perceptory.explain(perceptory.train(data, split=(100, 0, 0)), message)
    assert texts(why, ".message") == [message] and not page(why).css("u, img")


def test_an_exported_model_and_an_empty_part_say_that_they_have_no_figures(tmp_path):
    iris = perceptory.train("iris", split=(100, 0, 0))
    assert "no items" in texts(perceptory.evaluate(iris), "p")[0]
    perceptory.export_model(iris, tmp_path / "iris.perceptory")
    script = "import perceptory, sys; print(ascii(perceptory.open_saved(sys.argv[1])._repr_html_()))"
    command = [sys.executable, "-c", script, tmp_path / "iris.perceptory"]
    assert "no items" in subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    why = perceptory.explain(perceptory.open_saved(tmp_path / "iris.perceptory"), [5.1, 3.5, 1.4, 0.2])
    assert "setosa" in texts(why, ".headline")[0]
