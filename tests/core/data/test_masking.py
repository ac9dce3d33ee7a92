import runpy

import numpy as np
import pytest

import core
from core.data import bundled
from core.data.bundled import MASKS
from core.files.lessons import lessons
from core.presenters.displays import Profile
from core.training.experiment import train


@pytest.fixture(scope="module")
def mail():
    return core.train("spam")


def test_no_explicit_word_is_in_the_bundled_mail_or_a_lesson_and_the_counts_are_as_stored(mail):
    stored = bundled.load_unmasked("spam").items
    assert MASKS.keys() <= set(stored.vocabulary)
    assert (mail.dataset.items.counts != stored.counts).nnz == 0
    assert len(set(mail.dataset.items.vocabulary)) == len(stored.vocabulary)
    for dataset in (mail.dataset, *(lesson.open().dataset for lesson in lessons())):
        assert MASKS.keys().isdisjoint(getattr(dataset.items, "vocabulary", ()))


def test_a_typed_word_counts_as_its_mask_in_the_app_and_in_an_export(mail, tmp_path):
    word, mask = next(iter(MASKS.items()))
    typed = f"{word} {word} {mask} today"
    (unmasked,) = core.predict(
        train(bundled.load_unmasked("spam"), mail.recipe), [f"{word} {word} {word} today"]
    )
    found = core.explain(mail, typed)
    assert found.scores == pytest.approx(unmasked.scores)
    assert [term.name for term in found.terms] == [mask, "today"]
    core.export(mail, tmp_path / "mail.py")
    assert runpy.run_path(tmp_path / "mail.py")["predict"](typed)["scores"] == pytest.approx(found.scores)


def test_rare_words_do_not_crowd_out_common_ones(mail):
    model, names = mail.classifier.model, mail.classifier.extractor.schema.names
    safe, spam = chances = mail.setup().presenter(model).profile().values
    ranked, ratios = zip(*Profile("probability", chances).telling(1, 15), strict=True)
    assert list(ranked) == np.argsort(-np.log(spam / safe) * np.sqrt(spam))[:15].tolist()
    assert ratios == pytest.approx((spam / safe)[list(ranked)])
    assert {"credit", "money", "$"} <= {names[j] for j in ranked}
