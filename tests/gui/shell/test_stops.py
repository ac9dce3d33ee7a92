import pytest
from PySide6.QtTest import QTest

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.split import Split
from core.files.storage import open_saved, save
from core.training.experiment import train
from core.training.recipe import Recipe
from core.training.stop import Stop
from gui.state.choices import Choices
from tests.datasets import small_table, small_texts
from tests.gui.homework import click_cell, pick
from tests.gui.shell.files.clerk import Clerk


def add_stop(user, note):
    user.press("Ctrl+Shift+A")
    QTest.keyClicks(user.find("note"), note)
    user.click("Done", user.tab.note)


def state(user):
    controller = user.controller
    return (
        user.find("note").toPlainText(),
        controller.page,
        controller.frame.model.spec.name,
        controller.frame.step,
    )


@pytest.fixture
def written(user):
    """A lesson of three stops, with the state of each."""
    user.open("blobs", "Boundary", model="perceptron")
    user.click("start")
    user.click("step")
    add_stop(user, "# One step")
    user.click("end")
    last = user.controller.frame.step
    user.click("k-means")
    add_stop(user, "The *end*")
    user.choose("model", "Naive Bayes")
    user.go("Try")
    user.enter("x₁", "0.25")
    add_stop(user, "x_1")
    ends = user.controller.frame.step
    return [
        ("One step", "Boundary", "perceptron", 1),
        ("The end", "Boundary", "perceptron", last),
        ("x1", "Try", "naive-bayes", ends),
    ]


def test_a_lesson_is_written_saved_and_reopened_at_its_first_stop(user, written, tmp_path):
    clerk, path = Clerk(user), tmp_path / "week 1.perceptory"
    clerk.choose("Save", path)
    user.press("Ctrl+W")
    clerk.choose("Open…", path)
    user.settle()
    assert (state(user), user.find("k-means").isChecked()) == (written[0], False)
    assert not user.find("previous").isEnabled()
    user.click("next")
    assert (state(user), user.find("k-means").isChecked()) == (written[1], True)
    user.press("Alt+Right")
    assert (state(user), user.find("x₁").text()) == (written[2], "0.25")
    user.press("Alt+Left")
    assert (state(user), user.tab.document.modified) == (written[1], False)
    assert len({id(stop.data) for stop in open_saved(path).stops}) == 1


def test_stops_are_moved_updated_and_removed_and_undo_takes_each_back(user, written):
    def notes():
        return [stop.note for stop in user.controller.stops.all]

    pick(user, "stops", "Move this stop earlier")
    assert notes() == ["# One step", "x_1", "The *end*"]
    user.go("Data")
    pick(user, "stops", "Update this stop to the present state")
    user.click("next")
    user.click("previous")
    assert state(user)[:3] == ("x1", "Data", "naive-bayes")
    pick(user, "stops", "Remove this stop")
    assert (notes(), state(user)) == (["# One step", "The *end*"], written[0])
    user.tab.controller.history.undo()
    user.settle()
    assert (len(notes()), state(user)[:3]) == (3, ("x1", "Data", "naive-bayes"))


def test_another_tab_becomes_a_stop_though_its_data_is_of_another_kind(user, tmp_path):
    user.open(small_texts(30))
    user.open(small_table(), "Model", model="naive-bayes")
    user.click("Tables")
    click_cell(user, user.tab.page.views["tables"].listing.table, 2, 2)
    selected = user.tab.page.views["tables"].estimate.name.text()
    add_stop(user, "A table")
    menu = user.window.menus.lessons
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if "another" in each.text()).menu().actions()[0].trigger()
    user.settle()
    Clerk(user).choose("Save", tmp_path / "a.perceptory")
    user.open(open_saved(tmp_path / "a.perceptory"))
    assert user.tab.page.views["tables"].estimate.name.text() == selected
    user.click("next")
    assert (user.controller.kind, user.find("editor").isVisible()) == ("text", True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": None}, "no data"),
        ({"data": 3}, "data that the file does not hold"),
        ({"step": -1}, "split or step"),
        ({"original": Stop(recipe=Recipe(data="iris"), step=-1)}, "split or step"),
        ({"recipe": Recipe(model="oracle")}, "no model “oracle”"),
        ({"probe": small_texts(4).items}, "another kind"),
        ({"split": Split(train(small_table()).split.parts[:3])}, "split or step"),
    ],
)
def test_a_damaged_stop_is_refused(change, cause, tmp_path, monkeypatch):
    whole = train(small_table())
    stop = replace(Stop(recipe=whole.recipe, data=whole.dataset), **change)
    with monkeypatch.context() as unchecked:
        unchecked.setattr("core.files.storage.check", lambda _: None)
        save(replace(whole, stops=(stop,)), tmp_path / "a.perceptory")
    with pytest.raises(InputError, match=cause):
        open_saved(tmp_path / "a.perceptory")


def test_a_stop_added_before_the_data_was_split_trains_on_the_tabs_own_items(user):
    user.window.add_tab(Choices(Recipe(), small_table()), "Mine").guide.add()
    user.settle()
    add_stop(user, "Second")
    user.press("Alt+Left")
    user.choose("model", "Naive Bayes")
    user.press("Alt+Right")
    user.press("Alt+Left")
    assert (user.controller.stops.place, user.controller.recipe.model) == (0, "naive-bayes")
    assert user.controller.frame.setup.dataset is user.controller.dataset
