"""No test item or figure may be seen in the window without every later figure saying so."""

import random
import re

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from core.data.split import Part
from core.editing import columns
from core.files.storage import open_saved
from tests.datasets import matrix
from tests.gui.homework import click_cell, pick, type_cells
from tests.gui.shell.files.clerk import Clerk
from tests.gui.user import User

SIZE = 40


def numbered():
    """Each row bears its own number in x0, by which the tests know it wherever it is shown."""
    noise, y = np.random.default_rng(0).normal(size=(SIZE, 2)), np.arange(SIZE) % 2
    return matrix(np.column_stack([np.arange(SIZE), noise + y[:, None]]), y)


class Witness:
    """It acts in the window, and keeps its own account of the items and figures that came into sight."""

    def __init__(self, user: User, folder, monkeypatch, seed=0):
        self.user, self.clerk, self.folder, self.chance = user, Clerk(user), folder, random.Random(seed)
        self.seen, self.looks, self.target = set(), [], None
        for dialog in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(self.target), ""))
        user.open(numbered(), "Data", model="perceptron", settings={"passes": 2})
        self.browse()

    def file(self, title, name):
        self.target = self.folder / name
        self.clerk.menu(title)
        return self.target

    def part(self, part):
        """Gives each row's cells and class."""
        dataset, rows = self.user.controller.dataset, self.user.controller.split.rows(part)
        cells = [column.values[rows].tolist() for column in dataset.items.columns]
        return tuple(zip(*cells, dataset.labels[rows].tolist(), strict=True))

    def figure(self):
        controller = self.user.controller
        dataset, train = controller.dataset, controller.split.rows(Part.TRAIN)
        model = (
            self.part(Part.TRAIN),
            [] if dataset.taught is None else np.flatnonzero(dataset.taught[train]).tolist(),
            controller.settings,
            controller.recipe.seed,
            controller.recipe.split,
            controller.frame.step,
        )
        return model, self.part(Part.TEST)

    def browse(self):
        self.saw({float(row[0]) for row in self.user.go("Data").items.table.texts()[:-1]})

    def saw(self, listed):
        """These items have been seen, and a test item may be among them only after a look."""
        sealed = {row[0] for row in self.part(Part.TEST)}
        assert listed & sealed <= {row[0] for _, rows in self.looks for row in rows}
        self.seen |= listed - sealed

    def tour(self):
        """Visits the other places that show items: the plane, the mistakes, an example and a copied table."""
        user = self.user
        scatter = user.go("Boundary").view.scatter
        self.saw(set(user.controller.dataset.items["x0"].values[scatter.rows].tolist()))
        results = user.go("Evaluate").results
        user.click("Confusion")
        for part in map(user.find("Part").itemText, range(user.find("Part").count())):
            user.choose("Part", part)
            self.saw({float(row[0].split()[1]) for row in results.listing.table.texts()})
        user.go("Try")
        user.click("Example")
        self.saw({float(user.find("x0").text())})
        QApplication.clipboard().clear()
        next(a for a in user.go("Data").items.table.actions() if a.text() == "Copy table").trigger()
        user.qtbot.waitUntil(lambda: bool(QApplication.clipboard().text()))
        lines = QApplication.clipboard().text().splitlines()[1:]
        self.saw({float(cell) for line in lines if (cell := line.split("\t")[0])})

    def teach(self):
        self.user.go("Try")
        self.user.click("Example")
        pick(self.user, "teach", self.chance.choice(self.user.controller.dataset.classes))

    def retune(self):
        self.user.enter("passes", self.chance.choice("123"))

    def split(self, shares=None):
        self.user.enter(
            "split", shares or self.chance.choice(["60/20/20", "60/40/0", "50/20/30", "70/20/10"])
        )

    def reseed(self, seed=None):
        self.user.enter("seed", str(self.chance.randrange(3) if seed is None else seed))

    def edit(self):
        items = self.user.go("Data").items
        type_cells(
            self.user, items.table, self.chance.randrange(len(items.rows)), 1, f"{self.chance.random():.3f}\n"
        )

    def remove(self):
        items = self.user.go("Data").items
        click_cell(self.user, items.table, self.chance.randrange(len(items.rows)), 0)
        pick(self.user, "Item", self.chance.choice(["Remove", "Move down"]))

    def drop_column(self):
        dataset, split = self.user.controller.choices.data
        if "x2" in dataset.layout.columns:
            self.user.controller.edit(columns.without_column(dataset, "x2"), split, "Remove a column")
            self.user.settle()

    def undo(self):
        self.user.press(self.chance.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Y"]))

    def rewind(self):
        self.user.click(self.chance.choice(["back", "end"]))

    def reopen(self):
        path = self.file("Save as", "work.perceptory")
        self.user.press("Ctrl+W")
        self.user.window.files.open(path)
        self.clerk.settle()
        self.user.controller.player.set_speed(float("inf"))

    def predict(self):
        dataset, rows = self.user.controller.dataset, self.chance.sample(range(20), 3)
        cells = [[repr(column.cell(row)) for column in dataset.items.columns] for row in rows]
        (self.folder / "some.csv").write_text("\n".join(map(",".join, [dataset.layout.columns, *cells])))
        self.file("Predict a file", "some.csv")
        self.clerk.answer("Close")
        self.seen |= {float(row[0]) for row in cells}

    def look(self):
        page = self.user.go("Evaluate")
        self.user.click("Test")
        if self.part(Part.TEST):
            if not page.test.evaluation:
                self.user.click("Open the test part")
                self.looks.append(self.figure())
            self.verify(self.user.reads(page))
        return self.user.reads(page)

    def report(self):
        path = self.file("Report", "page.html")
        self.clerk.answer("Export…")
        page = path.read_text("utf-8")
        assert ("<h2>Test</h2>" in page) == bool(self.bearing())
        if self.bearing() and self.figure() not in self.looks:
            self.looks.append(self.figure())
        if self.part(Part.TEST):
            self.verify(page)
        return page

    def bearing(self):
        sealed = {row[0] for row in self.part(Part.TEST)}
        return [model for model, rows in self.looks if sealed & {row[0] for row in rows}]

    def verify(self, text):
        def told(pattern):
            found = re.search(pattern, text)
            return 0 if not found else 1 if found[1] in ("once", "one") else int(found[1])

        models = self.bearing()
        different = sum(model not in models[:place] for place, model in enumerate(models))
        seen = len(self.seen & {row[0] for row in self.part(Part.TEST)})
        assert told(r"has been opened (once|\d+)") == len(models)
        assert told(r"under (one|\d+) (different )?model") == different
        assert told(r"(\d+) of its \d+ items? ha") == seen
        assert ("never been opened" in text) == (not models and not seen)


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_actions_shows_a_test_item_or_figure_untold(user, tmp_path, monkeypatch, seed):
    witness = Witness(user, tmp_path, monkeypatch, seed)
    moves = {"look": 4, "report": 3, "split": 1, "reseed": 1, "edit": 2, "remove": 1, "undo": 2, "rewind": 1}
    moves |= {"drop_column": 0.5, "reopen": 0.5, "predict": 0.5, "tour": 1, "teach": 1, "retune": 1}
    for move in witness.chance.choices(list(moves), list(moves.values()), k=20):
        getattr(witness, move)()
        witness.browse()


@pytest.fixture
def witness(user, tmp_path, monkeypatch):
    return Witness(user, tmp_path, monkeypatch)


def test_other_shares_and_back_leave_every_test_item_seen(witness, user):
    for shares in ("60/40/0", "60/20/20"):
        witness.split(shares)
        witness.browse()
    assert "8 test, 8 seen" in user.reads()
    assert "8 of its 8 items have been in sight" in witness.report()


def test_a_report_after_an_edit_or_a_rewind_is_another_look(witness, user):
    witness.look()
    assert "opened once, under one model" in witness.report()
    user.click("back")
    assert "opened 2 times, under 2 different models" in witness.report()
    user.controller.edit(
        columns.without_column(user.controller.dataset, "x2"), user.controller.split, "Remove"
    )
    user.settle()
    assert "opened 3 times, under 3 different models" in witness.report()


def test_closing_with_an_unsaved_look_asks_first(user, tmp_path):
    clerk = Clerk(user)
    user.open("iris", "Evaluate")
    user.click("Test")
    user.click("Open the test part")
    user.press("Ctrl+W")
    assert "a look at the test part" in user.reads(clerk.dialog)
    with clerk.choosing(tmp_path / "iris.perceptory"):
        clerk.answer("Save")
    assert len(open_saved(tmp_path / "iris.perceptory").seal.looks) == 1


def test_a_look_during_playback_waits_for_the_finished_model(user):
    page = user.open(numbered(), "Evaluate", model="perceptron")
    last, player = user.controller.frame.step, user.controller.player
    user.click("Test")
    player.set_speed(0.01)
    player.play()
    user.click("Open the test part")
    assert (page.test.evaluation.classifier.model.step, user.controller.sealing.exposure.times) == (last, 1)
