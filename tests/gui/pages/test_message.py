import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QHelpEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QFileDialog,
    QInputDialog,
    QScrollArea,
    QTableView,
    QToolTip,
)

from core.data.dataset import Dataset
from core.data.items import Message
from core.editing.blank import blank_texts
from core.features.text.counting import measure
from core.files.sharing import without_items
from core.models import MODELS
from core.readers.one_message import sample_emails
from core.training.experiment import train
from core.training.recipe import Recipe
from gui.base import theme
from tests.datasets import small_texts

LEFT, ALL = Qt.MouseButton.LeftButton, (100, 0, 0)
EML = "From: shop@example.com\nTo: you@example.com\nSubject: =?utf-8?q?Caf=C3=A9?=\n\ncash cash\n"


def dataset(mail=True, **texts):
    return Dataset.of("Tiny", measure([Message(text) for text in texts.values()], mail), list(texts))


TINY = dataset(spam="cash cash now שלום café", safe="lunch now")
SAMPLES = Dataset.of(
    "Samples",
    measure([sample.message for sample in sample_emails()], True),
    ["spam" if sample.group == "Spam" else "safe" for sample in sample_emails()],
)


def write(user, text):
    user.click("clear")
    QTest.keyClicks(user.find("editor"), text)
    user.settle()


def paste(user, text):
    user.click("clear")
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def looks(field):
    """The marked stretches of the first paragraph, as Qt itself cuts the text."""
    for start, stop, look in field.highlights:
        if stop < field.document().firstBlock().length():
            cursor = QTextCursor(field.document())
            cursor.setPosition(start)
            cursor.setPosition(stop, QTextCursor.MoveMode.KeepAnchor)
            yield cursor.selectedText(), look


def marked(field, mark):
    return [text for text, look in looks(field) if getattr(look, mark)]


def tints(field):
    return {text: QColor.fromRgba(look.background).name() for text, look in looks(field) if look.background}


def over(field, word):
    cursor = field.document().find(word)
    cursor.setPosition(cursor.selectionStart() + 2)
    return field.cursorRect(cursor).center()


def hover(widget, point):
    QApplication.sendEvent(
        widget.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point))
    )
    return QToolTip.text()


def pick(user, button, *path):
    menu = user.find(button).menu()
    menu.popup(QPoint(0, 0))
    for title in path:
        action = next(action for action in menu.actions() if action.text() == title)
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu = action.menu()
    user.settle()


def verdict(user):
    return user.find("verdict").text()


def test_the_email_tab_from_its_sample_to_a_bundled_message(user):
    page = user.open("spam")
    assert (verdict(user), user.find("editor").toPlainText()) == ("spam", sample_emails()[0].message.body)
    pick(user, "Samples", "Everyday", "Lunch plans")
    assert (verdict(user), user.find("Subject").toPlainText()) == ("safe", "Lunch on Thursday?")
    assert [text for text, _ in looks(user.find("Subject"))] == ["Lunch", "on", "Thursday"]
    assert len(user.find("Subject").highlights) == 3

    pick(user, "Samples", "spam")
    chips, bag = user.find("chips"), user.controller.probe.bag(0)
    assert "word counts only" in user.reads()
    assert {chip.word for chip in chips.chips} == set(bag)
    assert verdict(user) == user.controller.frame.classifier.explain(user.controller.probe).verdict
    first = chips.visualRect(chips.model().index(0)).center()
    QTest.mouseClick(chips.viewport(), LEFT, pos=first)
    assert page.reading.explanation.terms.names[user.find("arithmetic").selected] == chips.chips[0].word
    assert "In training" in hover(chips, first)

    user.click("clear")
    assert not any(user.find(name).toPlainText() for name in ("editor", "From", "To", "Subject"))
    assert not page.verdict.name.text()
    assert user.controller.probe is None


def test_colours_belong_to_classes_and_follow_the_typing(user):
    user.open(TINY, split=ALL, model="naive-bayes")
    colours = {"cash": "spam", "lunch": "safe"}
    for text, expected in (("cash cash lunch zzz", "spam"), ("lunch lunch cash zzz", "safe")):
        write(user, text)
        editor, legend = user.find("editor"), user.controller.legend
        assert verdict(user) == expected
        assert tints(editor) == {word: legend.colour(name).name() for word, name in colours.items()}
        assert marked(editor, "dotted") == ["zzz"]
    _, *rows, total = user.find("arithmetic").texts()
    figures = [float(row[-1].replace("−", "-")) for row in (*rows, total)]
    assert sum(figures[:-1]) == pytest.approx(figures[-1], abs=0.02)
    assert figures[-1] == pytest.approx(
        2 * np.log((1 / 10) / (2 / 7)) + np.log((3 / 10) / (1 / 7)), abs=0.005
    )


def test_spans_stay_right_after_emoji_accents_and_right_to_left_text(user):
    user.open(TINY, split=ALL)
    paste(user, "🎉🎉 İİ cafe\u0301 👩‍👧 שלום 🎉 lunch")
    editor = user.find("editor")
    assert set(tints(editor)) == {"cafe\u0301", "שלום", "lunch"}
    assert "“lunch”" in hover(editor, over(editor, "lunch"))
    assert "“\u2068שלום\u2069”" in hover(editor, over(editor, "שלום"))
    editor.moveCursor(QTextCursor.MoveOperation.Start)
    QTest.keyClicks(editor, "ab ")  # before any new reading can arrive
    assert set(tints(editor)) == {"cafe\u0301", "שלום", "lunch"}


@pytest.mark.parametrize("text", ["🎉 lunch שלום zzz ", "שלום 🎉 lunch zzz "])
def test_a_tint_lies_behind_its_own_word_in_either_direction(user, text):
    user.open(TINY, split=ALL)
    paste(user, text * 12)
    editor = user.find("editor")
    picture, cursor = editor.viewport().grab().toImage(), editor.textCursor()
    assert len(editor.highlights) == 48
    for start, stop, look in editor.highlights:
        for within in (start + 1, stop - 1) if stop - start > 2 else ():  # no caret stands inside an emoji
            cursor.setPosition(within)
            behind = picture.pixelColor(editor.cursorRect(cursor).topLeft() + QPoint(0, 1))
            assert (behind.name() != theme.tokens.card) == bool(look.background)


def test_a_long_text_is_tinted_wherever_it_is_scrolled_to(user):
    user.open(TINY, split=ALL)
    paste(user, "cash\n" + "now\n" * 300)
    editor = user.find("editor")
    user.press("Ctrl+Home")
    assert set(tints(editor)) == {"cash"}
    QTest.keyClicks(editor, "lunch")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()
    assert set(tints(editor)) == {"lunch"}


def test_words_and_rows_select_each_other(user):
    page = user.open(TINY, split=ALL, model="naive-bayes")
    write(user, "lunch cash cash zzz")
    editor, table = user.find("editor"), user.find("arithmetic")
    assert "2 in spam, 0 in safe" in hover(editor, over(editor, "cash"))
    assert "ignored" in hover(editor, over(editor, "zzz"))
    QTest.mouseClick(editor.viewport(), LEFT, pos=over(editor, "cash"))
    assert page.reading.explanation.terms.names[table.selected] == "cash"
    QTest.keyClick(table, Qt.Key.Key_Down)
    assert marked(editor, "outline") == ["lunch"]
    QTest.mouseClick(editor.viewport(), LEFT, pos=editor.viewport().rect().bottomRight() - QPoint(5, 5))
    assert table.selected is None


def test_the_running_total_and_what_would_flip_it(user):
    page = user.open(TINY, split=ALL, model="naive-bayes")
    write(user, "cash cash lunch")
    user.click("Running total")
    cash, lunch = np.log(2.1), np.log(0.35)
    assert page.evidence.running.plot.curve.yData == pytest.approx(np.cumsum([0, cash, cash, lunch]))
    assert user.find("flip").text() == "Without “cash” it would be safe (74.1%)."
    user.click("Strike out")
    assert set(marked(user.find("editor"), "strike")) == {"cash"}
    QTest.keyClick(page.evidence.running.plot, Qt.Key.Key_Right)
    assert set(marked(user.find("editor"), "outline")) == {"cash"}


def test_an_email_can_be_pasted_dropped_or_opened(user, tmp_path, monkeypatch):
    user.open(TINY, split=ALL)
    path, expected = tmp_path / "one.eml", Message("cash cash", "Café", "shop@example.com", "you@example.com")
    path.write_text(EML)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))

    def drop():
        data, target = QMimeData(), user.find("editor").viewport()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        rest = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(target, QDragEnterEvent(QPointF(9, 9), *rest))
        QApplication.sendEvent(target, QDropEvent(QPointF(9, 9), *rest))
        user.settle()

    for way in (lambda: paste(user, EML), drop, lambda: user.click("Open…")):
        user.click("clear")
        way()
        assert (user.controller.probe.messages[0], verdict(user)) == (expected, "spam")
    path.write_bytes(bytes(range(256)))
    user.click("Open…")
    assert "one.eml: It" in user.reads()
    assert user.find("editor").toPlainText() == "cash cash"


def test_cues_have_rows_places_and_a_switch(user, monkeypatch):
    user.open(SAMPLES, split=ALL, features=("cues",))
    write(user, "pay $5 today")
    user.click("Cues")

    def cue(name):
        return next(row[1] for row in user.tab.page.evidence.cues.texts() if row[0] == name)

    editor = user.find("editor")
    assert (cue("money amounts"), cue("sender known")) == ("1", "no")
    assert any(text == "$5" and look.underline and not look.dotted for text, look in looks(editor))
    for expected in ("yes", "no"):
        user.click("sender-known")
        assert cue("sender known") == expected
    user.enter("From", "new@example.com")
    monkeypatch.setattr(QInputDialog, "getMultiLineText", lambda *_: ("New@example.com\n", True))
    user.click("Known senders…")
    assert cue("sender known") == "yes"


def test_the_threshold_changes_the_verdict_and_shows_its_cost(user):
    user.open(SAMPLES, split=(50, 50, 0), model="naive-bayes")
    write(user, "the")
    user.click("Threshold")
    for key, expected in ((Qt.Key.Key_Home, "spam"), (Qt.Key.Key_End, "safe")):
        QTest.keyClick(user.find("threshold"), key)
        user.settle()
        frame = user.controller.frame
        y, labels = (
            frame.setup.validation.y,
            frame.classifier.predict_features(frame.setup.validation.x).labels,
        )
        assert verdict(user) == expected
        assert f"Good mail lost: {(labels > y).sum()} of {(y == 0).sum()}" in user.reads()
        assert f"Spam let through: {(labels < y).sum()} of {(y == 1).sum()}" in user.reads()
    user.click("Reset")
    assert user.controller.settings["cutoff"] == 0


def test_teaching_changes_the_verdict_and_can_be_undone(user):
    user.open(TINY, split=ALL)
    write(user, "cash")
    user.find("teach").setFocus()
    pick(user, "teach", "safe")
    assert verdict(user) == "safe"
    user.press("Ctrl+Z")
    assert verdict(user) == "spam"


def test_plain_texts_have_no_headers_and_any_number_of_classes(user):
    user.open(
        dataset(False, **{"<b>": "le chat", "R&D": "the cat", "de": "die katze"}),
        split=ALL,
        features=("letters",),
    )
    assert (user.find("editor").toPlainText(), verdict(user)) == ("le chat", "<b>")
    write(user, "cats")
    assert verdict(user) == "R&D"
    for absent in ("Subject", "Threshold"):
        with pytest.raises(LookupError):
            user.find(absent)


def test_an_empty_set_can_be_taught(user, monkeypatch):
    user.open(blank_texts(), split=ALL)
    for text, name in (("good film", "yes"), ("bad film", "no")):
        write(user, text)
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, name=name: (name, True))
        pick(user, "teach", "A new class…")
        assert verdict(user) == name


def test_neighbours_and_a_trees_path(user):
    page = user.open(TINY, split=ALL, model="knn", settings={"neighbours": 1})
    write(user, "lunch")
    table = page.evidence.neighbours
    assert [(row[0], row[1]) for row in table.texts()] == [("safe", "lunch now")]
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(10, 10))
    user.settle()
    assert user.find("editor").toPlainText() == "lunch now"
    user.choose(user.tab.findChild(QComboBox, "model"), MODELS["tree"].spec.title)
    headers, _, step, _ = user.find("arithmetic").texts()
    assert (headers[0], step[2:4], verdict(user)) == ("test", ["0%", "100%"], "safe")


def test_every_view_of_every_model_fits_the_smallest_window(user):
    page = user.open(SAMPLES, features=("counts", "cues"))
    area = next(area for area in user.tab.findChildren(QScrollArea) if area.isAncestorOf(page))
    for model in MODELS.values():
        user.choose(user.tab.findChild(QComboBox, "model"), model.spec.title)
        for view in page.evidence.switch.buttons.values():
            if view.isVisible():
                user.click(view)
                assert verdict(user) in SAMPLES.classes
                assert (area.verticalScrollBar().maximum(), area.horizontalScrollBar().maximum()) == (0, 0)


@pytest.mark.parametrize("model", ["naive-bayes", "knn"])
def test_an_exported_model_explains_with_no_training_texts(user, model):
    user.open(without_items(train(TINY, Recipe(model=model, split=ALL))))
    write(user, "cash")
    details = hover(user.find("editor"), over(user.find("editor"), "cash"))
    assert verdict(user) == "spam"
    assert "“cash”" in details
    assert "In training" not in details


@pytest.mark.parametrize(
    ("data", "text", "expected"),
    [(TINY, "cash lunch", "safe"), (TINY, "...", "safe"), (dataset(only="cash"), "cash", "only")],
)
def test_impossible_classes_no_words_and_one_class(user, data, text, expected):
    user.open(data, split=ALL, model="naive-bayes", settings={"k": 0})
    write(user, text)
    user.click("Running total")
    assert verdict(user) == expected
    assert np.isfinite(user.tab.page.evidence.running.plot.curve.yData).all()


def test_a_users_texts_are_explained_by_word_with_the_penalty_that_folds_chose(user):
    page = user.open(small_texts(120))
    write(user, "prizes and cash, cash")
    chosen = user.controller.frame.model.settings["penalty"]
    assert verdict(user) == "spam" and set(page.reading.explanation.terms.names) <= {"prizes", "and", "cash"}
    editor = user.find("editor")
    assert "other parts: +" in hover(editor, over(editor, "prizes"))
    assert float(user.find("penalty").text()) == chosen != 0.03 and "chosen on folds" in user.reads()

    user.enter("penalty", "2")
    assert user.controller.frame.model.settings["penalty"] == 2 and "chosen on folds" not in user.reads()
    user.click("Choose on folds")
    assert float(user.find("penalty").text()) == user.controller.frame.model.settings["penalty"] == chosen
    user.go("Model")
    table = user.find("The most telling words").findChild(QTableView).model()
    listed = {table.index(row, 2).data() for row in range(table.rowCount())}
    assert "prize" in listed and not any("…" in word for word in filter(None, listed))


def test_the_mail_of_today_lets_a_receipt_through_that_the_old_mail_stops(user):
    user.open("spam")
    pick(user, "Samples", "Hard cases", "A real receipt")
    assert verdict(user) == "spam"
    user.choose("dataset", "Mail, old and new")
    assert user.controller.recipe.features == ("phrases",) and verdict(user) == "safe"


def test_the_stated_rule_gives_each_word_s_contribution(user):
    page = user.open(SAMPLES, model="naive-bayes", features=("tf-idf",), split=ALL)
    write(user, "claim your prize")
    assert "A word adds value × ln(P(w | spam) ÷ P(w | safe)). Its value is a TF-IDF" in user.reads(page)
    _, _, *words, _ = page.evidence.arithmetic.table.texts()
    value, spam, safe, adds = np.array([[float(c.replace("−", "-")) for c in row[1:]] for row in words]).T
    assert adds.any() and adds == pytest.approx(value * np.log(spam / safe), abs=0.02)
