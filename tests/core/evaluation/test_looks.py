import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from core.base.frozen import replace
from core.data.identity import among, first_ids
from core.data.seal import Seal
from core.editing.columns import as_categories
from core.evaluation.looks import exposure, look_at, note_outside_window
from core.files.migrations import migrate
from core.files.storage import open_saved, save
from core.training.experiment import train
from core.training.recipe import Recipe
from tests.datasets import SMALL, messages, rows, small_table, table

OLD = Path(__file__).parents[1] / "files" / "formats" / "1" / "tree.perceptory"


@pytest.mark.parametrize("kind", SMALL)
def test_an_item_has_one_fingerprint_wherever_it_stands(kind):
    items, order = SMALL[kind](30).items, np.arange(30)[::-3]
    assert len(set(items.fingerprints.tolist())) == 30
    assert items.take(order).fingerprints.tolist() == items.fingerprints[order].tolist()


def test_fingerprints_go_by_contents_and_not_by_codes():
    assert among(messages("b a a", "a b", ""), messages("c", "a a b")).tolist() == [True, False, False]
    ours = rows(x=[0.0, 1, None, 2], k=["u", "v", "v", None])
    assert among(ours, rows(k=["a", "v", "u"], x=[2, None, -0.0])).tolist() == [True, False, True, False]
    assert among(rows(x=[1, 2], y=[2, 1]), rows(x=[2], y=[1])).tolist() == [False, True]
    assert len(set(first_ids(rows(x=[1, 1, 1])).tolist())) == 3


def test_a_model_is_the_same_one_after_saving(tmp_path):
    experiment = train(small_table())
    save(experiment, tmp_path / "m.perceptory")
    assert look_at(open_saved(tmp_path / "m.perceptory")).repeats(look_at(experiment))


def test_a_command_says_that_its_own_figure_is_not_counted():
    first, other = train(small_table()), train(small_table(), Recipe(model="tree"))
    seal = Seal().after(look_at(first))
    note = "The test part has been opened once, under one model. Only looks in the window are counted."
    assert note_outside_window(replace(first, seal=seal)) == note
    assert note_outside_window(replace(other, seal=seal)) == f"{note} This figure is not among them."


def test_format_1_looks_claim_no_more_than_was_recorded():
    saved = open_saved(OLD)
    assert "opened 2 times, under at least one model" in exposure(saved).note
    assert "did not record other splits" in exposure(saved).note
    assert exposure(replace(saved, seal=saved.seal.after(look_at(saved)))).times == 3
    contents = json.loads(zipfile.ZipFile(OLD).read("contents.json")) | {"looks": {"count": 0}}
    assert migrate(dict(contents), 1)["seal"]["unrecorded_looks"] == 0
    assert "seal" not in migrate(contents | {"page": ""}, 1)
    assert "never" not in exposure(replace(saved, seal=Seal(unrecorded_looks=0))).note


def test_a_model_differs_by_whatever_changes_its_scores():
    data, recipe = table("abab" * 5, k=list("uvvu") * 5), Recipe(model="naive-bayes")
    wider = as_categories(data, 0, ["u", "v", "w"])
    assert look_at(train(data, recipe)).model != look_at(train(wider, recipe)).model


def test_an_item_keeps_its_id_and_an_equal_one_gets_another():
    data = table("abab", x=[1, 2, 1, 2]).identified()
    grown = data.joined(data).joined(data)
    assert len(set(grown.ids.tolist())) == 12
    assert grown.take(np.array([3, 0])).ids.tolist() == data.ids[[3, 0]].tolist()
