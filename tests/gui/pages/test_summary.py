from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLabel

import core
from core.training.recipe import Recipe
from core.views.summary.sentences import summarise
from gui.base import theme
from gui.state.choices import Choices
from tests.core.views.test_summary import customers
from tests.datasets import SMALL, small_texts

CASES = Path(__file__).parents[2] / "cases"


def expected(user):
    frame = user.controller.frame
    *_, summary = summarise(frame.setup, frame.classifier)
    return summary


def test_a_users_data_opens_on_its_summary_and_a_bundled_set_does_not(user):
    page = user.open(customers(), "", model="logistic")
    summary, shown = expected(user), user.reads(page)
    assert user.tab.navigation.current() == "Summary"
    sentences = [each.sentence for each in (*summary.drivers, summary.calibration)]
    assert all(each in shown for each in (summary.headline, *summary.quality, *summary.advice, *sentences))
    assert all(each in shown for each in summary.changes)
    assert np.array_equal(page.drivers.views[1].plot.effect.y, summary.drivers[1].effect.y)
    user.open("iris", "")
    assert user.tab.navigation.current() == "Try"
    assert not user.tab.navigation.buttons["Summary"].isVisible()


def test_typing_a_number_to_act_on_and_the_stakes_moves_the_gain_and_the_profit(user):
    page = user.open(customers(), "Summary", model="logistic", costs=(("Yes", "No", 7.0),))
    gains, recipe = expected(user).gains, user.controller.recipe
    assert gains.profit(gains.usual_top, 7, 1).sentence in user.reads(page)
    user.enter("Act on the top", "25")
    user.enter("A false alarm costs", "3")
    assert gains.gain(25).sentence in user.reads(page) and gains.profit(25, 7, 3).sentence in user.reads(page)
    assert page.acting.views[0].plot.effect.item[0] == 25
    assert user.controller.recipe == recipe


def test_a_left_out_column_is_restored_and_the_figure_is_then_called_inflated(user):
    page = user.open(core.load(CASES / "known-afterwards.csv"), "Summary", model="logistic")
    (note,) = page.notes.notes
    assert note.words in user.reads(page) and "Inflated" not in user.reads(page)
    user.click(f"Restore {note.column}")
    assert f"Inflated by the leak “{note.column}”" in page.warnings.text()
    assert page.drivers.views[0].title.text() == note.column


def test_a_run_that_would_be_played_slowly_goes_straight_to_its_summary(user):
    steps, data = [], core.load(CASES / "rare-class.csv")
    tab = user.window.add_tab(Choices(Recipe(model="perceptron"), data), "Points")
    tab.controller.frame_changed.connect(lambda: steps.append(tab.controller.frame.step))
    user.settle()
    assert set(steps) == {tab.controller.player.timeline.last_step} and tab.page.summary


def test_a_model_from_before_the_end_of_training_is_called_so(user):
    page = user.open(customers(), "Summary", model="perceptron")
    user.controller.player.seek(3)
    user.settle()
    assert page.warnings.text().startswith("This is the model at step 3,")
    assert page.headline.text() == expected(user).headline


def test_pictures_have_no_drivers_and_an_exported_model_has_no_summary(user, tmp_path):
    assert not user.open(SMALL["image"](30), "Summary").drivers.isVisible()
    core.export_model(core.train(customers()), tmp_path / "model.perceptory")
    user.open(core.open_saved(tmp_path / "model.perceptory"), "")
    assert user.tab.navigation.current() == "Try"


def test_with_large_text_every_sentence_has_room(user):
    page = user.open(small_texts(60), "Summary")
    theme.apply(False, 1.5)
    user.settle()
    wrapped = [each for each in page.findChildren(QLabel) if each.isVisible() and each.wordWrap()]
    assert len(wrapped) > 8 and all(each.height() >= each.heightForWidth(each.width()) for each in wrapped)
