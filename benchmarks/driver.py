"""Drives the window by real input events, for the benchmarks, the screenshots and the tests."""

import gc
import threading

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QWidget,
)

import gui
from core.training.experiment import Experiment
from core.training.recipe import Recipe
from gui.base import theme
from gui.state.choices import Choices
from gui.state.player import FLAT_OUT
from gui.strip.transport import MOVES
from gui.widgets.controls import Segments
from gui.widgets.more import More

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, qtbot, keep_tabs=False, window=None):
        """Opens a window of 1280 × 720, or takes over one that is open as it stands."""
        self.qtbot, self.window = qtbot, window or gui.open_window()
        if not window:
            self.window.resize(1280, 720)
        for tab in [] if keep_tabs or window else reversed(self.window.tabs):
            self.window.discard(tab)
        self.window.activateWindow()

    @property
    def tab(self):
        """The tab in sight, once any that is opening has come forward."""
        while any(tab.opening for tab in self.window.tabs):
            self.qtbot.wait(1)
        return self.window.current

    @property
    def controller(self):
        return self.tab.controller

    def open(self, source, page="Try", **recipe):
        """A tab on a bundled set's name, a Dataset or an Experiment, trained to the end. Gives its page."""
        if isinstance(source, str):
            source = Choices(Recipe(data=source, **recipe))
        elif not isinstance(source, Experiment):
            source = Choices(Recipe(**recipe), source)
        self.window.add_tab(source, "Test", page)
        self.controller.player.set_speed(FLAT_OUT)
        self.settle()
        return self.tab.page

    def settle(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not theme.events().restyler.isActive(), timeout=120_000)
        self.qtbot.waitUntil(
            lambda: not any(tab.property("busy") for tab in self.window.tabs), timeout=120_000
        )
        QApplication.processEvents()

    def go(self, page):
        self.click(self.tab.navigation.buttons[page])
        return self.tab.page

    def find(self, name, within=None):
        """A widget, by object name, accessible name or button text. What is folded away is opened first."""
        while True:
            try:
                return self.in_sight(name, within)
            except LookupError:
                if not self.unfold(name):
                    raise

    def unfold(self, name=None):
        """Opens the strip, the step or one More button, and says whether there was one to open."""
        if not (tab := self.tab):
            return False
        closed = [each for each in tab.findChildren(More) if each.isVisible() and not each.isChecked()]
        in_step = [each.objectName() for each in tab.strip.step.findChildren(QWidget)]
        moves = [*MOVES, *(move.title for move in MOVES.values())]
        if tab.strip.folded and name in ("speed", "measure", *moves):
            tab.folds.set({"strip": True})
        elif name in in_step and tab.strip.step.isHidden() and tab.arrangement.offers_step:
            tab.arrangement.toggle_step()
        elif closed:
            closed[0].click()
        else:
            return False
        self.settle()
        return True

    def in_sight(self, name, within=None):
        if isinstance(name, QWidget):
            return name
        shown = [w for w in (within or self.tab).findChildren(QWidget) if w.isVisible()]
        for switch in [each for each in shown if isinstance(each, Segments)]:
            shown += [switch.buttons[key] for key in switch.offered()]  # some may have folded into its menu
        for matches in (
            lambda w: w.objectName() == name,
            lambda w: isinstance(w, QAbstractButton) and w.text() == name,
            lambda w: w.accessibleName() == name,
        ):
            for widget in filter(matches, shown):
                return widget
        raise LookupError(f"nothing called {name!r} is in sight")

    def click(self, name, within=None):
        widget = self.find(name, within)
        QTest.mouseClick(widget, LEFT, pos=QPoint(min(10, widget.width() // 2), widget.height() // 2))
        self.settle()

    def choose(self, name, title, within=None):
        """From a combo box's list, by the keyboard."""
        box = self.find(name, within)
        assert isinstance(box, QComboBox)
        if box.findText(title) < 0 <= box.findText("More models…"):
            self.click("more-recipe")
        index = box.findText(title)
        assert index >= 0, [box.itemText(i) for i in range(box.count())]
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def enter(self, name, text, within=None):
        """Replaces a field's text, and presses Return."""
        field = self.find(name, within)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def press(self, keys):
        """A shortcut, such as "Ctrl+Z"."""
        self.window.activateWindow()
        QApplication.processEvents()
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)
        self.settle()

    def drag(self, widget, points):
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, pos=points[-1])
        self.settle()

    def drop(self, widget, places, at=None):
        """Drops paths or QUrls on a widget, by way of its window, and does not wait for what follows."""
        content, window = QMimeData(), widget.window()
        content.setUrls([place if isinstance(place, QUrl) else QUrl.fromLocalFile(place) for place in places])
        spot = widget.mapTo(window, at or widget.rect().center())
        how = Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(window.windowHandle(), kind(QPointF(spot), *how))

    def wheel(self, widget, notches=-1):
        """Turns the wheel over a widget, without giving it the focus."""
        target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        middle, keys = QPointF(target.rect().center()), Qt.KeyboardModifier.NoModifier
        place = (middle, target.mapToGlobal(middle), QPoint(), QPoint(0, 120 * notches))
        QApplication.sendEvent(
            target, QWheelEvent(*place, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False)
        )

    def leave(self):
        """Fails if a fault reached a banner, or if a thread outlives the window."""
        banners = [self.window.banner, *(tab.banner for tab in self.window.tabs)]
        faults = [banner.message.text() for banner in banners if "fault of its own" in banner.message.text()]
        self.window.may_close = lambda tabs, again: True
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()
        gc.collect()
        workers = [thread for thread in threading.enumerate() if thread.name.startswith("worker")]
        for thread in workers:
            thread.join(20)
        assert not [thread for thread in workers if thread.is_alive()]
        assert not faults
