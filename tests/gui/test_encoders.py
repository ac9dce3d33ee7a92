import threading
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from core.base.frozen import replace
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.features.text.meaning import Meaning
from core.files.storage import open_saved
from gui.sidebar.features import FeaturesCard
from gui.widgets.encoders import EncoderDialog, EncoderList, EncoderOffer
from gui.widgets.layout import Card
from tests.datasets import queries

PHOTO = ENCODERS["photo"]
RECORDED = Path(__file__).parents[1] / "core" / "files" / "formats" / "3"


def press(button):
    assert button.isVisible() and button.isEnabled()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def asked(user):
    return next((each for each in user.window.findChildren(EncoderDialog) if each.isVisible()), None)


def offered(user):
    """An offer of the photo encoder, and the list to which accepting it adds."""
    user.open("iris")
    taken = []
    offer = EncoderOffer("photo", "Use it", lambda: taken.append(True))
    user.tab.notices.addWidget(offer)
    offer.offer("It would do better.")
    return offer, taken


def test_the_user_sees_size_source_and_licence_first_and_is_asked_once(user, hub):
    offer, taken = offered(user)
    press(offer.button)
    shown = user.reads(asked(user))
    assert all(fact in shown for fact in ("1 MB", PHOTO.source, "Apache-2.0"))
    press(asked(user).cancel)
    assert (taken, hub.requests) == ([], [])
    press(offer.button)
    press(asked(user).download)
    user.qtbot.waitUntil(lambda: taken == [True], timeout=20_000)
    press(offer.button)
    assert (taken, asked(user)) == ([True, True], None)
    press(offer.dismiss)
    offer.offer("It would do better.")
    assert not offer.isVisible()


def test_a_download_runs_behind_the_window_and_can_be_cancelled(user, hub):
    offer, taken = offered(user)
    hub.may_finish.clear()
    press(offer.button)
    press(asked(user).download)
    user.qtbot.waitUntil(lambda: len(hub.requests) == 2, timeout=20_000)
    assert asked(user).bar.isVisible() and not asked(user).download.isEnabled()
    press(asked(user).cancel)
    hub.may_finish.set()
    user.qtbot.waitUntil(lambda: not list(store.root().iterdir()), timeout=20_000)
    assert (taken, asked(user)) == ([], None)


def test_after_a_failed_download_a_folder_serves(user, hub, tmp_path, monkeypatch):
    offer, taken = offered(user)
    hub.stop()
    press(offer.button)
    press(asked(user).download)
    user.qtbot.waitUntil(lambda: "no connection" in user.reads(asked(user)), timeout=20_000)
    for file in PHOTO.files:
        (tmp_path / file.path).write_bytes(hub.files[file.path])
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(asked(user).copy)
    user.qtbot.waitUntil(lambda: taken == [True], timeout=20_000)


def test_the_menu_lists_gets_and_removes_encoders(user, hub):
    actions = (action for menu in user.window.menuBar().actions() for action in menu.menu().actions())
    next(action for action in actions if action.text() == "&Manage encoders…").trigger()
    listing = user.window.findChild(EncoderList)

    def photo_card(state):
        def cards():
            shown = (card for card in listing.findChildren(Card) if card.isVisible())
            return [card for card in shown if f"photo\n{state}" in user.reads(card)]

        user.qtbot.waitUntil(lambda: bool(cards()) and not listing.worker.busy, timeout=20_000)
        return cards()[0]

    press(user.find("Get…", photo_card("not on this computer")))
    press(asked(user).download)
    press(user.find("Remove", photo_card("on this computer")))
    photo_card("not on this computer")
    assert not list(store.root().iterdir())


def meaning_box(user):
    return user.find("meaning", user.tab.findChild(FeaturesCard))


def test_choosing_the_features_asks_for_their_encoder(user, downloaded_encoders, no_encoders, monkeypatch):
    no_encoders()
    user.open(queries())
    user.click(meaning_box(user))
    press(asked(user).cancel)
    assert not meaning_box(user).isChecked() and "meaning" not in user.controller.recipe.features
    user.click(meaning_box(user))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(downloaded_encoders))
    press(asked(user).copy)
    user.qtbot.waitUntil(lambda: not asked(user), timeout=20_000)
    user.settle()
    assert meaning_box(user).isChecked() and user.controller.frame.classifier.extractor.meaning


def test_each_text_is_encoded_once_and_off_the_gui_thread(user, encoders, monkeypatch):
    threads, encode = [], Meaning.encode

    def counted(group, items, row):
        threads.append(threading.current_thread())
        return encode(group, items, row)

    monkeypatch.setattr(Meaning, "encode", counted)
    data = queries()
    user.open(data, "Data", features=("meaning",))
    assert len(threads) == len(data) and threading.main_thread() not in threads
    user.choose("model", "k nearest neighbours")
    user.enter("seed", "4")
    dataset, split = user.controller.choices.data
    kept = np.arange(1, len(dataset))
    user.controller.edit(dataset.take(kept), replace(split, parts=split.parts[kept], units=None), "Delete")
    user.settle()
    for _ in range(3):
        user.press("Ctrl+Z")
    user.click(meaning_box(user))
    user.click(meaning_box(user))
    for page in ("Summary", "Evaluate"):
        user.go(page)
    assert user.controller.frame.classifier.extractor.meaning and len(threads) == len(data)


def test_every_page_opens_without_the_encoder_and_try_goes_on_once_it_is_here(
    user, downloaded_encoders, no_encoders, monkeypatch
):
    no_encoders()
    user.open(replace(open_saved(RECORDED / "meaning.perceptory"), probe=None), "Summary")
    for page in ("Summary", "Boundary", "Model", "Evaluate", "Tune", "Data"):
        user.go(page)
        assert not user.tab.banner.isVisible() and "Get it from" not in user.reads(), page
    user.go("Try")
    QTest.keyClicks(user.find("editor"), "my parcel is late")
    user.qtbot.waitUntil(lambda: "cannot be read without the encoder" in user.reads(), timeout=20_000)
    assert user.find("verdict").text() == ""
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(downloaded_encoders))
    press(EncoderDialog(user.window, ENCODERS["meaning"]).copy)
    user.qtbot.waitUntil(lambda: user.find("verdict").text() == "delivery", timeout=20_000)
    assert "encoder" not in user.reads()
