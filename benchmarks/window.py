"""How quick the window is. It needs a display, and only the bundled sets.

    xvfb-run -s "-screen 0 1440x900x24" python -m benchmarks.window [--only WORD]

The parts are paint, blocks, tabs, curves, playing and editing. Blocks runs `benchmarks.tour`.
`--only launch` clicks Digits at once.
"""

import argparse
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from benchmarks.desk import resident_megabytes, seated
from core.models import MODELS
from core.training.recipe import Recipe
from core.training.timeline import Timeline
from gui.state.choices import Choices
from gui.state.player import FLAT_OUT

FIRST_PAINT = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

def executed(application, run=QApplication.exec):
    watch = Watch()
    application.installEventFilter(watch)
    run()

QApplication.exec = executed
"""
OURS = "import main; main.main()"
EMPTY = """
import pyqtgraph
application, window = QApplication([]), pyqtgraph.PlotWidget()
window.resize(1440, 900)
window.show()
application.exec()
"""


def tell(what, figure, unit):
    print(f"{what}: {figure:,.2f} {unit}", flush=True)


@contextmanager
def blocks(what):
    """Tells the longest time for which the window could not answer, and gives the clock's first reading."""
    ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield ticks[0]
    timer.stop()
    tell(f"{what}: longest block", np.diff([*ticks, time.perf_counter()]).max(), "s")


class Paints(QObject):
    """When the plane was painted with a scene that it had not shown before."""

    def __init__(self, view):
        super().__init__(view)
        self.times, self.scene = [], None
        view.installEventFilter(self)

    def eventFilter(self, view, event):
        if event.type() == QEvent.Type.Paint and view.scene is not self.scene:
            self.scene = view.scene
            self.times.append(time.perf_counter())
        return False


def first_paint():
    """With bytecode cached, as it is in any installation."""
    installed = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def seconds(code):
        with tempfile.TemporaryDirectory() as home:
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", FIRST_PAINT + code],
                env=installed | {"XDG_DATA_HOME": home},
                check=True,
            )
            return time.perf_counter() - start

    ours, empty = map(
        statistics.median, zip(*[(seconds(OURS), seconds(EMPTY)) for _ in range(7)], strict=True)
    )
    tell(f"First paint, {ours:.2f} s against an empty pyqtgraph window's {empty:.2f} s", ours / empty, "×")


def switch(user, index, title):
    bar = user.window.experiments.tabBar()
    with blocks(title) as start:
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())
        controller = user.controller
        for what, reached in (
            ("first verdict", user.find("verdict").text),
            ("a model above 90%", lambda: (found := controller.player.figures) and found.accuracy[1] > 0.9),
            ("trained", lambda: not controller.busy),
        ):
            user.qtbot.waitUntil(reached)
            tell(f"{title}: {what}", time.perf_counter() - start, "s")


def at_once():
    """As someone who goes to Digits as soon as the window is up."""
    user = seated(keep_tabs=True)
    user.qtbot.wait(100)
    switch(user, 2, "Digits, straight after launch")
    user.leave()


def three_tabs(user):
    """As someone who looks at Home, and moves on a second later."""
    user.qtbot.wait(1000)
    for index, title in ((2, "Digits"), (3, "Email")):
        switch(user, index, title)
        user.qtbot.wait(1000)
    tell("Memory with three tabs trained", resident_megabytes(), "MB")
    start = time.process_time()
    user.qtbot.wait(5000)
    tell("Idle", 20 * (time.process_time() - start), "% of a core")


def curves(user):
    """From a change of the recipe that trains again, to the last point of the curves."""
    user.open("spam")
    waits = []
    for k in (2, 3, 4, 5, 6):
        start = time.perf_counter()
        user.enter("k", str(k))
        waits.append(time.perf_counter() - start)
    tell("Naive Bayes on spam with its curves, in the window, median of five", np.median(waits), "s")
    setup, waits = user.controller.frame.setup, []
    for _ in range(5):
        start = time.perf_counter()
        Timeline.begin(setup).advanced(len(setup.examples))
        waits.append(time.perf_counter() - start)
    tell("The training and the curves alone", np.median(waits), "s")
    user.window.discard(user.tab)


def playing(user):
    """A frame counts only if it shows a step that was not shown before."""
    for size, model, settings in (
        (1000, "perceptron", {"passes": 20}),
        (1000, "logistic", {"passes": 100}),
        (1000, "svm", {"kernel": "rbf"}),
        (1000, "network", {}),
        (1000, "forest", {}),
        (1000, "boosting", {}),
        (100_000, "logistic", {"passes": 100}),
    ):
        recipe = Recipe(data="moons", model=model, settings={"size": size, **settings})
        player = user.window.add_tab(Choices(recipe), "Points", "Boundary").controller.player
        player.set_speed(100)
        paints = Paints(user.find("plane"))
        user.qtbot.waitUntil(lambda p=paints: len(p.times) > 1)
        start, shown = time.perf_counter(), len(paints.times)
        user.qtbot.waitUntil(lambda p=player, s=start: not p.playing or time.perf_counter() > s + 4)
        rate = (len(paints.times) - shown) / (time.perf_counter() - start)
        tell(f"Playing {model} on {size:,} points", rate, "frames a second")
        user.window.discard(user.tab)


def editing(user):
    for model in MODELS:
        view = user.open("moons", "Boundary", model=model, settings={"size": 500}).view
        user.controller.player.set_speed(FLAT_OUT)
        user.click("Add points")
        paints, waits = Paints(view), []
        for i in range(9):
            start = time.perf_counter()
            QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(200 + 30 * i, 150 + 15 * i))
            user.qtbot.waitUntil(
                lambda p=paints: p.scene and p.scene.frame.setup.dataset is user.controller.dataset
            )
            waits.append(1000 * (time.perf_counter() - start))
            user.settle()
        tell(f"Edit to redrawn boundary, {model}, median of nine", np.median(waits), "ms")
        user.window.discard(user.tab)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="the parts whose names hold this word")
    only = parser.parse_args().only
    if only in "paint":
        first_paint()
    if only in "blocks":
        subprocess.run([sys.executable, "-m", "benchmarks.tour"], check=True)
    if only == "launch":
        return at_once()
    user = seated(keep_tabs=True)
    gc.freeze()
    user.settle()
    for measure in (three_tabs, curves, playing, editing):
        if only in measure.__name__:
            measure(user)
    return user.leave()


if __name__ == "__main__":
    main()
