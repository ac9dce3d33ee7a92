"""Photographs from a folder to a shared report, with the features that need no encoder."""

import base64
import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import core
import perceptory
from core.data.items import Photo, Photos
from core.editing.teaching import taught
from core.files.labelled import write_labelled
from tests.drawings import picture
from tests.photographs import COLOURS, photograph, write_folder


@pytest.fixture
def trained(shell):
    write_folder(Path("fruit"), 5)
    photograph("lemon", 70).save("fruit/unsorted.png")
    return shell.text("train fruit --out fruit.perceptory")


def test_training_says_how_it_read_the_pictures_and_offers_the_encoder(shell, trained):
    assert "pictures: photographs, since" in trained
    assert "logistic on colours" in trained
    assert "perceptory encoders --get photo" in trained
    assert shell.json("inspect fruit --pictures drawings")["kind"] == "image"


def test_verdicts_name_their_files_and_the_map_adds_up(shell, trained):
    found = shell.json("predict fruit.perceptory fruit/plum")
    assert [(each["file"], each["label"]) for each in found] == [(f"plum{n}.jpg", "plum") for n in range(5)]
    assert "middle (+" in shell.text("predict fruit.perceptory fruit/plum/plum0.jpg")
    why = shell.json("explain fruit.perceptory fruit/plum/plum0.jpg")
    assert why["base"]["plum"] + np.sum(why["patches"]["plum"]) == pytest.approx(why["scores"]["plum"])
    assert shell.json("review fruit.perceptory --unlabelled 1")[0]["verdict"] == "lemon"
    assert "unsorted.png" in shell.text("review fruit.perceptory --unlabelled 1")


def test_nearest_neighbours_are_named_by_their_files(shell, trained):
    shell.text("train fruit --model knn --split 100/0/0 --out near.perceptory")
    nearest = shell.json("explain near.perceptory fruit/lemon/lemon3.jpg")["terms"][0]
    assert (nearest["name"], nearest["value"]) == ("lemon/lemon3.jpg", pytest.approx(0, abs=1e-2))


def test_the_estimator_takes_images_and_a_stack_of_colour_arrays():
    images = [photograph(fruit, seed) for seed in range(2) for fruit in COLOURS]
    fitted = perceptory.Classifier().fit(np.array(images), [*COLOURS] * 2)
    assert fitted.predict(images[:3]).tolist() == [*COLOURS]


def test_a_model_reads_new_pictures_as_its_own_kind(shell, trained):
    Image.fromarray(255 - picture("7")).save("seven.png")
    assert shell.json("predict fruit.perceptory seven.png")[0]["label"] in COLOURS
    assert "reads photographs" in shell.refusal("predict fruit.perceptory seeds.csv")
    shell.text("train fruit --pictures drawings --out ink.perceptory")
    assert "patches" not in shell.json("explain ink.perceptory fruit/unsorted.png")


def test_shared_files_hold_no_photograph_or_file_name_unless_asked(shell, trained):
    assert "Left out: the photographs" in shell.text("report fruit.perceptory --out private.html")
    assert "photographs themselves, which" in shell.text("report fruit.perceptory --out all.html --keep-rare")
    private, whole = (Path(name).read_text(encoding="utf-8") for name in ("private.html", "all.html"))
    assert "What each patch adds" in private
    assert not any(word in private for word in ("base64", ".jpg", "unsorted"))
    photos = core.open_saved("fruit.perceptory").dataset.items.photos
    assert 1 <= sum(base64.b64encode(photo.jpeg.data).decode() in whole for photo in photos) <= 4
    shell.text("train fruit --out model.perceptory --without-items")
    assert not core.open_saved("model.perceptory").dataset.items.photos


def test_exported_labels_name_every_file(trained):
    saved, new = core.open_saved("fruit.perceptory"), Photos.of([Photo.of(photograph(seed=71), "new.jpg")])
    write_labelled(taught(saved.dataset, saved.split, new, "cherry", None).dataset, "labels.csv")
    rows = list(csv.reader(Path("labels.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[:2] == [["file", "class"], ["cherry/cherry0.jpg", "cherry"]]
    assert rows[-2:] == [["unsorted.png", ""], ["new.jpg", "cherry"]]


def test_one_picture_of_each_class_is_enough_from_images_or_arrays():
    model = core.train(core.from_items([photograph(fruit) for fruit in COLOURS], COLOURS))
    plum = photograph("plum", 5)
    forms = [plum, plum.convert("RGBA"), np.asarray(plum), np.asarray(plum) / 255]
    first, *others = core.predict(model, forms)
    assert first.label == "plum"
    assert [each.scores for each in others] == [pytest.approx(first.scores)] * 3
    assert [each.label for each in core.predict(model, np.asarray(plum))] == ["plum"]
    why = core.explain(model, plum)
    assert why.base["plum"] + np.sum(why.patches["plum"]) == pytest.approx(why.scores["plum"])
    assert why._repr_html_().count("data:image/jpeg") == 2
    assert "step 1 of" in core.steps(model)[0]._repr_html_()
    with pytest.raises(core.InputError, match="0 to 255"):
        core.predict(model, [np.full((9, 9, 3), 300)])
