"""Format 2 had no column types. Its files keep their units, their dates as days, and their 500 categories."""

import json
from pathlib import Path

import pytest

import core
from core.editing import typed

FOLDER = Path(__file__).parent / "formats" / "2-columns"


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@pytest.mark.parametrize("name", ["saved", "exported"])
def test_rows_as_written_get_the_scores_that_they_got(name):
    recorded = json.loads((FOLDER / "scores.json").read_text())
    found = core.predict(core.open_saved(FOLDER / f"{name}.perceptory"), [each["row"] for each in recorded])
    assert [each.scores for each in found] == [pytest.approx(each["scores"]) for each in recorded]


def test_the_replay_has_the_saved_features_and_the_cells_show_as_written():
    experiment = core.open_saved(FOLDER / "saved.perceptory")
    replayed, saved = experiment.setup().extractor.measured, experiment.classifier.extractor.measured
    assert (replayed.names, replayed.levels) == (saved.names, saved.levels)
    assert (saved.names, len(saved.levels[3])) == (("when", "mass", "rate", "town", "age"), 500)
    first = json.loads((FOLDER / "scores.json").read_text())[0]["row"]
    assert [typed.cell(experiment.dataset, 0, j) for j in range(5)] == list(first.values())
