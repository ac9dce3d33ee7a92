import json

import numpy as np
import pytest
from PIL import Image

import core
from core.base.frozen import replace
from core.cli import run
from core.data.dataset import Unlabelled
from core.data.split import Part
from core.editing import changes, columns, typed, unlabelled
from core.splitting.parts import SplitPlan, split
from tests.datasets import rows

LINES = [f"{n},{'red' if n % 2 else 'blue'},{'' if n % 4 == 1 else 'ab'[n > 9]}" for n in range(20)]
BLANK = [1, 5, 9, 13, 17]


def write(path, lines):
    path.write_text("\n".join(["size,colour,class", *lines]))
    return path


@pytest.fixture
def data(tmp_path):
    return core.load(write(tmp_path / "some.csv", LINES))


def test_they_are_kept_with_their_places_and_change_no_model(data, tmp_path):
    assert (len(data), data.classes, data.unlabelled.places.tolist()) == (15, ("a", "b"), BLANK)
    assert data.unlabelled.items["size"].values.tolist() == BLANK
    assert data.known_places.tolist() == data.items["size"].values.tolist()
    assert "5 rows with no label (line 3 and 4 more)" in data.warnings[0]
    without = core.load(write(tmp_path / "all.csv", [line for line in LINES if line[-1] != ","]))
    for model in ("logistic", "naive-bayes"):
        ours, theirs = (core.explain(core.train(d, model=model), [3, "red"]) for d in (data, without))
        assert ours.scores == theirs.scores


def test_a_class_that_is_left_out_is_skipped_and_moves_no_place(tmp_path):
    data = core.load(write(tmp_path / "t.csv", ["0,red,c", *LINES[1:]]), rename={"c": ""})
    assert (data.unlabelled.places.tolist(), data.known_places[0]) == (BLANK, 2)


def test_they_are_saved_but_never_exported(data, tmp_path):
    core.save(trained := core.train(data), tmp_path / "saved.perceptory")
    opened = core.open_saved(tmp_path / "saved.perceptory").dataset
    assert opened.unlabelled.items["size"].values.tolist() == opened.unlabelled.places.tolist() == BLANK
    core.export_model(trained, tmp_path / "model.perceptory")
    assert not len(core.open_saved(tmp_path / "model.perceptory").dataset.unlabelled)


@pytest.mark.parametrize("items", [rows(size=[1]), rows(size=[1, 2], colour=["red", "red"])])
def test_a_file_whose_unlabelled_items_do_not_fit_is_refused(data, tmp_path, items, monkeypatch):
    broken = replace(data, unlabelled=Unlabelled(items, np.array([30])))
    with monkeypatch.context() as unchecked:
        unchecked.setattr("core.files.storage.check", lambda _: None)
        core.save(replace(core.train(data), dataset=broken), tmp_path / "bad.perceptory")
    with pytest.raises(core.InputError, match="damaged"):
        core.open_saved(tmp_path / "bad.perceptory")


def test_inspect_counts_them(tmp_path, capsys):
    path, saved = str(write(tmp_path / "some.csv", LINES)), str(tmp_path / "some.perceptory")
    run(["train", path, "--out", saved, "--test-data", str(write(tmp_path / "test.csv", ["40,red,b"]))])
    for source, labelled in ((path, 15), (saved, 16)):
        capsys.readouterr()
        run(["inspect", source, "--json"])
        found = json.loads(capsys.readouterr().out)
        assert (found["rows"], found["unlabelled"]) == (labelled, 5)
    run(["inspect", path])
    assert "15 rows, and 5 unlabelled" in capsys.readouterr().out


def test_loose_files_beside_class_folders_are_unlabelled(tmp_path):
    for name in ("a/1.png", "a/2.png", "b/3.png", "b/4.png", "5.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(np.eye(8, dtype=np.uint8) * 200).save(tmp_path / name)
    data = core.load(tmp_path)
    assert (len(data), len(data.unlabelled.items)) == (4, 1)


def test_items_in_memory_may_lack_a_label_on_request():
    data = core.from_items(["a", "b", "c", "d"], [1.0, np.nan, 0.0, None], unlabelled=True)
    assert (data.classes, data.unlabelled.places.tolist()) == (("0.0", "1.0"), [1, 3])
    with pytest.raises(core.InputError, match="Item 1 has no label"):
        core.from_items(["a"], [None], unlabelled=True)


def test_a_label_moves_an_item_into_training_and_no_other_between_parts(data):
    parts = split(data, SplitPlan((60, 20, 20), 0, textbook=True))
    after, new = unlabelled.edited(data, parts, lambda d, s: (changes.relabelled(d, [5, 0], ["c", ""]), s))
    assert (after.classes, after.unlabelled.places.tolist()) == (("a", "b", "c"), [0, 1, 9, 13, 17])
    assert after.known_places.tolist() == after.items["size"].values.tolist()
    expected = dict(zip(data.known_places.tolist(), parts.parts.tolist(), strict=True)) | {5: Part.TRAIN}
    assert new.parts.tolist() == [expected[place] for place in after.known_places.tolist()]


def test_a_column_changes_for_them_too(data):
    parts = split(data, SplitPlan((100, 0, 0), 0, textbook=True))
    after, _ = unlabelled.edited(data, parts, lambda d, s: (columns.as_label(d, 1), s))
    assert (len(after), after.classes, typed.cell(after, 1, 1)) == (20, ("blue", "red"), "")
    wider = columns.without_column(columns.with_column(data, "mass"), "colour")
    assert [(c.name, len(c.values)) for c in wider.unlabelled.items.columns] == [("size", 5), ("mass", 5)]
