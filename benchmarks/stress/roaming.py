"""Moves that use whatever is in sight, in the middle of whatever is running."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel, QSlider, QTabBar

from benchmarks.driver import LEFT
from benchmarks.stress.hands import in_sight
from gui.base import theme
from gui.widgets.layout import Card


def touch(user):
    user.hands.touch(user.window if user.chance.random() < 0.3 else user.tab.page)


def begin(user):
    """With no experiment in sight, uses what the window offers instead, or opens a dataset."""
    user.hands.touch(user.window) if user.chance.random() < 0.3 else add(user)


def in_dialog(user):
    dialog = user.dialogs()[-1]
    dialog.reject() if user.chance.random() < 0.2 else user.hands.touch(dialog)


def page(user):
    user.go(user.chance.choice(user.tab.navigation.offered()))


def menu(user):
    menus = user.window.menus
    weights = {
        menus.file: 30,
        menus.edit: 25,
        menus.train: 35,
        menus.lessons: 6,
        menus.view: 8,
        menus.help: 1,
    }
    user.hands.pick_from(*user.chance.choices(list(weights), weights.values()))


def add(user):
    user.open_dataset(user.chance.choice(user.datasets))


def switch(user):
    bar = user.window.experiments.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(user.chance.randrange(bar.count())).topLeft() + QPoint(9, 9))


def resize(user):
    size = user.chance.randint(900, 1500), user.chance.randint(500, 950)
    user.trail.append(f"resizing to {size}")
    user.window.resize(*size)


def enlarge(user):
    """Fills the window with a card, uses what is there, and goes back, which must restore the text's size."""
    tab = user.tab
    if cards := [each for each in in_sight(tab) if isinstance(each, Card)]:
        card = user.chance.choice(cards)
        user.trail.append(f"filling the window with {card.accessibleName()}")
        tab.fill_with(card)
        for _ in range(3):
            if user.tab is tab and not user.dialogs():
                user.hands.touch(tab)
        if user.tab is tab:
            tab.stage.leave()
        assert theme.scale == theme.chosen_scale, "the text stayed magnified"


def wheel(user):
    """Turns the wheel over a control that lacks the focus, which must change nothing."""
    tab = user.tab
    controls = [
        w
        for w in in_sight(user.window)
        if not w.hasFocus() and (isinstance(w, QComboBox | QSlider | QTabBar) or w.objectName() == "curves")
    ]
    if not controls:
        return
    widget = user.chance.choice(controls)
    user.trail.append(f"wheel over {widget.objectName() or widget.accessibleName()}")

    def state():
        value = widget.value() if isinstance(widget, QSlider) else getattr(widget, "currentIndex", int)()
        return user.tab, tab.controller.choices, tab.controller.player.chosen_step, value

    before = state()
    user.driver.wheel(widget, user.chance.choice([-1, 1]))
    assert state() == before, "the wheel changed a control that lacks the focus"


def finish_work(user):
    """Waits until no tab is busy, and skips to the end of any run that plays."""

    def idle():
        busy = [tab for tab in user.window.tabs if tab.property("busy")]
        for player in (tab.controller.player for tab in busy):
            if player.playing:
                player.seek(player.timeline.last_step)
        return not busy

    user.wait_for(idle, "the window never settled")


def look(user):
    """Once all work is done, what is on screen must come from the recipe, the data and the input."""
    finish_work(user)
    if not (tab := user.tab):
        return
    controller, frame = tab.controller, tab.controller.frame
    assert not controller.player.stale
    if frame:
        assert frame.setup.dataset is controller.dataset
        assert frame.setup.recipe == controller.settled
    if controller.page == "Boundary" and not tab.page.hides_run:
        drawn = tab.page.view.scene
        assert (drawn and drawn.frame.classifier) is (frame and frame.classifier)
    if controller.staging.exercise:
        assert controller.staging.concealed <= (not frame and not tab.strip.isVisible())
    elif controller.page == "Try" and (shown := tab.findChild(QLabel, "verdict").text()):
        assert shown == frame.classifier.explain(controller.probe).verdict
    user.checked["settled screens"] += 1
