import json

import pytest

import core
from core.base.errors import InputError
from core.base.frozen import replace
from core.cli import run
from core.editing.changes import renamed_class
from core.files.report import report
from core.models.hand_set import BIAS, HandSet
from core.training.recipe import Recipe
from core.views.parameters.by_hand import with_class_renamed
from tests.datasets import homework, table
from tests.frames import trained

LECTURE = table("-+++-", a=[1, 3, 2, 3, 2], b=[1, 2, 4, 4, 3])


def weights(frame):
    return frame.model.written(frame.model.weights[0]).tolist()


def test_the_lectures_perceptron_takes_plus_as_positive():
    recipe = replace(homework("perceptron", passes=1), hand_set=HandSet(weights={"+": {BIAS: -1}}))
    assert weights(trained(LECTURE, recipe)) == [-1, 1, -1]


@pytest.mark.parametrize(
    ("classes", "positive"), [(("+", "-"), 0), (("+ve", "-ve"), 0), (("+", "−"), 0), (("no", "yes"), 1)]
)
def test_the_usual_positive_class(classes, positive):
    assert Recipe().positive_class(classes) == positive


def test_weights_and_a_threshold_follow_their_class_to_a_name_that_sorts_first():
    before = table("ABBBA", a=[1, 3, 2, 3, 2], b=[1, 2, 4, 4, 3])
    recipe = replace(homework("logistic", cutoff=0.5), hand_set=HandSet(weights={"B": {BIAS: -1, "a": 0.6}}))
    after = trained(renamed_class(before, "B", "0"), with_class_renamed(recipe, before, "B", "0"), 0)
    was, now = (frame.classifier.predict(before.items) for frame in (trained(before, recipe, 0), after))
    assert now.probabilities[:, 0] == pytest.approx(was.probabilities[:, 1])
    assert (now.labels == 0).tolist() == (was.labels == 1).tolist() == [False, True, False, True, False]


def test_the_api_and_the_report_take_the_chosen_class():
    experiment = core.train(LECTURE, positive="-", split=(100, 0, 0))
    (prediction,) = core.predict(experiment, [{"a": 1, "b": 1}])
    assert prediction.scores["+"] == 0 < prediction.scores["-"]
    assert "with “-” as positive" in report(experiment)
    for data, positive, cause in ((LECTURE, "x", "no class “x”"), ("iris", "setosa", "this data has 3")):
        with pytest.raises(InputError, match=cause):
            core.train(data, positive=positive)


def test_the_commands_take_the_chosen_class(tmp_path, capsys):
    saved = str(tmp_path / "blobs.perceptory")
    assert run(["train", "blobs", "--positive", "A", "--out", saved]) == 0
    capsys.readouterr()
    assert run(["predict", saved, "blobs", "--json"]) == 0
    assert {each["scores"]["B"] for each in json.loads(capsys.readouterr().out)} == {0}
