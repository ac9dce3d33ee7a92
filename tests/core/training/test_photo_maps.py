"""A photograph's map, recomputed from its patches and the model's weights, and the encoder behind it."""

import gc
import weakref

import numpy as np
import pytest
from PIL import Image

import core
from core.data.items import Photo, Photos
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.encoders.photo import PhotoEncoder
from core.features.photo.colours import Colours
from core.training.experiment import train
from core.training.recipe import Recipe
from tests.datasets import small_photos
from tests.photographs import photograph

FRUIT = small_photos(10, 3)
WIDE = Photos.of([Photo.of(photograph("plum", 99, (200, 70), centre=(0.88, 0.5)))])


def colours(classifier):
    return classifier.extractor.groups[-1].patches(WIDE.photos[0])


def check_map(classifier, features):
    """The map against the patches' `features`, put through the model's own scaling and weights."""
    found, weights = classifier.explain(WIDE), classifier.model.coefficients
    for step in classifier.extractor.conversions:
        features = (features - step.shift) / step.scale
    lead = weights[2] - weights[0]
    correction = 0 if classifier.correction is None else classifier.correction[2] - classifier.correction[0]
    shown, scores = found.patch_map(2, 0), classifier.predict(WIDE).scores[0]
    np.testing.assert_allclose(shown.patches, features @ lead[:-1] / shown.patches.size, atol=1e-3)
    assert shown.base == pytest.approx(lead[-1] + correction)
    assert shown.base + shown.patches.sum() == pytest.approx(scores[2] - scores[0], abs=1e-9)
    # Cut into nine, each patch gives a third of its height and a third of its width to each piece.
    rows, columns = shown.patches.shape
    ninths = np.kron(shown.patches, np.ones((3, 3)) / 9).reshape(3, rows, 3, columns).sum(axis=(1, 3))
    np.testing.assert_allclose(found.margins(2, 0)[:9], ninths.ravel(), atol=1e-9)
    assert found.terms.names[:4] == ("top left", "top", "top right", "left")
    return found, shown


@pytest.mark.parametrize(
    ("model", "settings"),
    [("logistic", {}), ("logistic", {"class-weight": "balanced"}), ("perceptron", {}), ("svm", {})],
)
def test_the_map_of_colours_adds_up(model, settings):
    classifier = train(FRUIT, Recipe(model=model, settings=settings, split=(100, 0, 0))).classifier
    check_map(classifier, colours(classifier))


def check_base(classifier):
    mean_scores = classifier.predict(FRUIT.items).scores.mean(axis=0)
    assert classifier.explain(WIDE).patch_map(2, 0).base == pytest.approx(
        mean_scores[2] - mean_scores[0], abs=1e-4
    )


def test_the_base_is_the_score_of_the_average_training_photograph():
    check_base(train(FRUIT, Recipe(split=(100, 0, 0))).classifier)


def test_the_map_adds_up_through_standardising(monkeypatch):
    monkeypatch.setattr(Colours, "mixed_units", True)
    classifier = train(FRUIT, Recipe()).classifier
    assert classifier.extractor.standardises
    check_map(classifier, colours(classifier))


def test_the_end_of_a_wide_photograph_is_seen_and_mapped():
    classifier = train(FRUIT, Recipe()).classifier
    found, shown = check_map(classifier, colours(classifier))
    assert shown.patches.shape == (5, 12)
    assert found.terms.names[found.margins(2, 0).argmax()] == "right"


def test_colours_and_edges_are_what_their_names_say():
    pixels = np.zeros((64, 64, 3), np.uint8)
    pixels[:, :32], pixels[:, 32:] = (255, 0, 0), (255, 255, 255)
    features = Colours(np.zeros(92)).transform(Photos.of([Photo.of(Image.fromarray(pixels))]))[0]
    named = dict(zip(Colours(np.zeros(92)).schema().names, features, strict=True))
    assert named["bright red"] == named["white"] == pytest.approx(0.5, abs=0.03)
    assert named["upright edges (top)"] > 0.1
    assert named["upright edges (left)"] == named["level edges (top)"] == named["dark blue"] == 0


def test_a_photograph_is_encoded_once_and_forgotten_when_it_is_no_longer_in_use(encoders, monkeypatch):
    classifier, runs, encode = train(FRUIT, Recipe(split=(100, 0, 0))).classifier, [], PhotoEncoder.patches
    monkeypatch.setattr(PhotoEncoder, "patches", lambda *given: runs.append(1) or encode(*given))
    photo = Photo.of(photograph("plum", 98))
    classifier.predict(Photos.of([photo]))
    assert classifier.explain(Photos.of([photo])).patch_map(0, 1) and len(runs) == 1
    held = weakref.ref(photo)
    del photo, classifier
    gc.collect()
    assert held() is None


def test_the_encoder_is_the_default_and_its_map_adds_up(encoders, no_encoders, tmp_path):
    experiment = train(FRUIT, Recipe(split=(100, 0, 0)))
    assert experiment.recipe.features == ("photo",)
    patches = store.loaded(ENCODERS["photo"], PhotoEncoder).patches(WIDE.photos[0].image(), 5, 12)
    patches = patches - FRUIT.items.vectors.matrix(ENCODERS["photo"].digest, 384).mean(axis=0)
    check_map(experiment.classifier, patches)
    both = train(FRUIT, Recipe(features=("photo", "colours"), split=(100, 0, 0))).classifier
    check_map(both, np.dstack([patches, colours(both)]))
    check_base(both)

    before = experiment.classifier.explain(FRUIT.items, 4)
    core.save(experiment, tmp_path / "fruit.perceptory")
    no_encoders()
    opened = core.open_saved(tmp_path / "fruit.perceptory")
    after = opened.classifier.explain(opened.dataset.items, 4)
    assert after.patch_map(0, 1) is None
    assert "encoders --get photo" in after.notes[-1]
    assert after.terms.names == ("the whole photograph",)
    np.testing.assert_allclose(after.terms.base + after.terms.scores[0], before.scores)
    with pytest.raises(core.InputError, match="encoders --get photo"):
        core.predict(opened, [photograph()])


@pytest.mark.parametrize("model", ["knn", "tree", "network", "naive-bayes"])
def test_other_models_say_that_they_have_no_map(model):
    found = train(FRUIT, Recipe(model=model)).classifier.explain(WIDE)
    assert found.patch_map(0, 1) is None
    assert "no map" in found.notes[-1]


def test_the_forward_pass_gives_the_publishers_values(encoders):
    """These are from Dinov2Model and its image processor in transformers 5.27, at 98 × 126, uncropped."""
    y, x = np.indices((150, 200))
    pixels = np.dstack([x, x * y // 40 % 256, 255 * ((x - 70) ** 2 + (y - 60) ** 2 < 1600)]).astype(np.uint8)
    found = store.loaded(ENCODERS["photo"], PhotoEncoder).patches(Image.fromarray(pixels), 7, 9)
    for ours, theirs in (
        (found[0, 0, :4], [-0.0936, -1.7892, -0.7976, -0.4893]),
        (found[2, 3, 100:104], [-1.9419, 5.3714, 1.2641, 0.7696]),
        (found[6, 8, -4:], [-2.7960, -2.2153, 3.1999, -2.4494]),
        (found.mean(axis=(0, 1))[::64], [-1.1150, 0.1925, -0.5829, 2.8272, -0.9339, 1.7573]),
    ):
        np.testing.assert_allclose(ours, theirs, atol=0.03)  # the approximate GELU is all the difference
