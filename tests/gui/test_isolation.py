"""Users' text cannot reorder the numbers beside it, nor break a file. Qt's layout judges the order."""

from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QTextLayout

from core.base.bidi import isolated
from core.base.worksheet import markdown
from core.cli import run
from core.files.predictions import Predictions
from core.files.report import report
from core.files.storage import save
from core.readers.log import Inputs
from core.training.experiment import train
from core.training.recipe import Recipe
from gui.widgets import pictures
from tests.datasets import table

HEBREW, OVERRIDE = "גובה", "\u202e"


def as_seen(text):
    """Its visible characters from left to right."""
    layout = QTextLayout(text)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    visible = [i for i, letter in enumerate(text) if letter.isprintable()]
    return "".join(
        text[i] for i in sorted(visible, key=lambda i: layout.glyphRuns(i, 1)[0].positions()[0].x())
    )


@pytest.mark.parametrize("name", [HEBREW, f"{HEBREW} 2 {HEBREW}", "الطول", f"a{OVERRIDE}b"])
def test_numbers_keep_their_order_beside_any_name(qapp, name):
    line = f"{name}: 0.919 → 0.922 (−0.228)"
    assert not as_seen(line).endswith(": 0.919 → 0.922 (−0.228)")
    assert as_seen(isolated(line)).endswith(": 0.919 → 0.922 (−0.228)")
    assert isolated(isolated(line)) == isolated(line)


def test_a_phrase_still_reads_from_the_right(qapp):
    assert as_seen(isolated("אב 12 גד = 3")) == "דג 12 בא = 3"


def odd_data():
    columns = {HEBREW: [0, 9] * 10, **{f"x{j}": [j / 9, 1] * 10 for j in range(6)}}
    return table([f"a{OVERRIDE}b", "c\x1bd"] * 10, **columns)


def test_every_output_of_the_core_isolates(tmp_path, capsys):
    experiment = train(odd_data(), Recipe(model="logistic", settings={"standardize": False}))
    save(experiment, tmp_path / "odd.perceptory")
    (tmp_path / "new.csv").write_text(
        f"{','.join(experiment.dataset.layout.columns)}\n9,1,1,1,1,1,1\n", "utf-8"
    )
    assert run(["explain", str(tmp_path / "odd.perceptory"), str(tmp_path / "new.csv")]) == 0
    found = Predictions.of(experiment.classifier, Inputs(experiment.dataset.items, None, {}))
    reasons = list(next(found.blocks()).reasons())[1]
    printed, page = capsys.readouterr().out, report(experiment)
    assert f"\u2068{HEBREW}\u2069" in printed
    assert reasons[0].startswith(f"\u2068{HEBREW}\u2069 = 9 (+")
    assert {OVERRIDE, "\x1b"}.isdisjoint(printed + page)


def test_the_window_isolates_and_saves_valid_svg(user):
    page = user.open(odd_data(), "Boundary", model="perceptron", settings={"standardize": False})
    for move in ("start", "mistake", "mistake"):
        user.click(move)
    shown = user.find("this-step").text()
    assert f"\u2068{HEBREW}\u2069" in shown
    assert f"\u2068{HEBREW}\u2069" in markdown(user.controller.frame.last_step.worksheet())
    assert OVERRIDE not in user.find("this-step").text()
    drawing = ElementTree.fromstring(pictures.svg(page))
    assert any("c�d" in (each.text or "") for each in drawing.iter())
