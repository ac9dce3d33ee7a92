import zipfile

import numpy as np
import pytest

from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Message
from core.data.split import Part
from core.evaluation.scoring import evaluate_other
from core.features.text.counting import measure
from core.files.storage import export_model, open_saved
from core.training.experiment import train
from core.training.recipe import Recipe
from tests.core.files.formats.record import RECIPES, experiment
from tests.datasets import table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.perceptory"


def written(path):
    with zipfile.ZipFile(path) as zipped:
        return zipped.read("contents.json").decode()


@pytest.mark.parametrize("name", RECIPES)
def test_an_exported_model_has_no_items_and_the_same_arithmetic(name, path):
    whole = experiment(name)
    export_model(whole, path, keep_rare=True)
    model = open_saved(path)
    assert (model.exported, len(model.dataset), model.probe) == (True, 0, None)
    ours, theirs = model.classifier.explain(whole.probe), whole.classifier.explain(whole.probe)
    assert (ours.label, ours.terms.names) == (theirs.label, theirs.terms.names)
    assert np.array_equal(ours.terms.scores, theirs.terms.scores)


def test_the_baseline_is_still_the_most_common_training_class(path):
    export_model(train(table("abbbbbbbba", x=range(10))), path)
    assert evaluate_other(open_saved(path), table("aaab", x=range(4))).metrics.baseline == 0.25


def test_the_baseline_still_counts_rows_by_their_weights(path):
    data = table("aabbbbbbaa", x=range(10))
    export_model(train(replace(data, weights=np.where(data.labels == 0, 9.5, 1.0))), path)
    assert evaluate_other(open_saved(path), table("aaab", x=range(4))).metrics.baseline == 0.75


def test_a_mailbox_leaves_only_what_the_notice_names(path):
    mail = [Message(f"see you at word{row}", "Plans", f"office{row % 3}@example.com") for row in range(20)]
    recipe = Recipe(features=("counts", "cues"), known_senders=("clinic@example.org",))
    whole = train(Dataset.of("mail", measure(mail, mail=True), "ab" * 10, warnings=("secret",)), recipe)
    notice = " ".join(export_model(replace(whole, note="For the class"), path, keep_rare=True))
    text = written(path)
    assert not any(secret in text for secret in ("see you", "@example", "secret"))
    assert [f'"word{row}"' in text for row in range(20)] == (whole.split.parts == Part.TRAIN).tolist()
    assert all(part in notice for part in ("vocabulary", "sender", "note"))


def test_only_trained_categories_remain(path):
    whole = train(table("ab" * 10, town=[f"town {row:02}" for row in range(20)]))
    assert "categories that the model knows" in " ".join(export_model(whole, path, keep_rare=True))
    assert [f"town {row:02}" in written(path) for row in range(20)] == (whole.split.parts == 0).tolist()


def test_nearest_neighbours_says_that_its_examples_remain(path):
    assert "18 training texts" in export_model(experiment("knn"), path)[0]
