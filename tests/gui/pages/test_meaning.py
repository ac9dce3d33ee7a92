import pytest

from core.files.storage import open_saved, save
from core.training.by_word import WHOLE_MEANING
from core.training.experiment import train
from core.training.recipe import Recipe
from core.views.text.meanings import nearest_texts
from tests.datasets import messages, queries
from tests.gui.pages.test_message import tints, write

pytestmark = pytest.mark.usefixtures("encoders")
MEANING = {"features": ("meaning",), "split": (100, 0, 0)}


def test_the_offer_takes_one_click_and_so_does_undoing_it(user):
    page = user.open(queries(), "Summary")
    words = user.controller.recipe.features
    assert "meaning" not in words and "meanings usually do better" in user.reads(page)
    user.click("Use meanings")
    assert user.controller.frame.setup.recipe.features == (*words, "meaning")
    assert not page.meanings.isVisible()
    user.click(user.in_sight("meaning"))
    assert user.controller.frame.setup.recipe.features == words and page.meanings.isVisible()


def test_a_model_that_cannot_read_meanings_gives_way_and_says_so(user):
    user.open(queries(), "Try", model="naive-bayes")
    user.click("meaning")
    assert user.controller.recipe.model == "logistic" and "Logistic regression is now used" in user.reads()
    user.choose("model", "Naive Bayes")
    assert user.controller.recipe.features == ("counts",) and "cannot read meanings" in user.reads()


def test_try_tints_new_words_and_lists_the_nearest_texts_and_model_lists_no_dimension(user):
    page = user.open(queries(), "Try", **MEANING)
    write(user, "repay cash")
    assert user.find("verdict").text() == "refund" and {"repay", "cash"} <= tints(page.editor.body).keys()
    assert "in its context" in user.reads(page)
    nearest = nearest_texts(user.controller.frame.classifier, messages("repay cash"))
    assert page.nearest.table.texts() == [[n.text, n.label, f"{n.similarity:.2f}"] for n in nearest]
    page.nearest.table.row_activated.emit(0)
    user.settle()
    assert page.editor.body.toPlainText() == nearest[0].text
    model = user.go("Model")
    assert "meaning " not in str(model.views["words"].table.texts())
    user.click("Weights")
    listed = [name for name, *_ in model.views["weights"].listing.table.texts()]
    assert len(listed) == 1 + len(user.controller.frame.classifier.extractor.schema) - 384
    assert "parcel" in listed and "meaning 1" not in listed


def test_without_the_encoder_try_explains_saved_texts_and_offers_it_for_new_ones(user, tmp_path, no_encoders):
    save(train(queries(), Recipe(**MEANING)), tmp_path / "queries.perceptory")
    no_encoders()
    page = user.open(open_saved(tmp_path / "queries.perceptory"), "Try")
    write(user, "I want a refund")
    assert user.find("verdict").text() == "refund" and WHOLE_MEANING in page.reading.explanation.terms.names
    write(user, "repay cash")
    assert user.find("verdict").text() == "" and page.get_encoder.button.isVisible()
    assert "Manage encoders" not in user.reads()  # no error as well
