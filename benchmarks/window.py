"""How quick the window is: `xvfb-run -s "-screen 0 1440x900x24" python -m benchmarks.window`."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from benchmarks.desk import resident_megabytes, seated
from core.models import MODELS
from core.training.recipe import Recipe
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


def tell(what, figure, unit, target, most=True):
    met = "met" if (figure <= target if most else figure >= target) else "NOT MET"
    print(
        f"{what}: {figure:,.2f} {unit} (target {'≤' if most else '≥'} {target}, {met})",
        flush=True,
    )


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
    tell(f"First paint, {ours:.2f} s against an empty pyqtgraph window's {empty:.2f} s", ours / empty, "×", 2)


def three_tabs(user):
    """As someone who watches the first run, and moves on a second later."""
    user.settle()
    user.qtbot.wait(1000)
    for index in (1, 2):
        ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda ticks=ticks: ticks.append(time.perf_counter()))
        timer.start()
        user.window.experiments.setCurrentIndex(index)
        player, verdict, title = user.controller.player, user.find("verdict"), user.tab.title
        user.qtbot.waitUntil(
            lambda p=player, v=verdict: v.text() and p.figures and p.figures.accuracy[1] > 0.9
        )
        tell(f"{title}: first verdict of a model above 90%", time.perf_counter() - ticks[0], "s", 1)
        user.settle()
        timer.stop()
        tell(f"{title}: trained", time.perf_counter() - ticks[0], "s", 3)
        gaps = 1000 * np.diff(ticks)
        tell(f"{title}: 99th percentile of event-loop gaps", np.percentile(gaps, 99), "ms", 40)
        tell(f"{title}: longest gap", gaps.max(), "ms", 250)
    tell("Memory with three tabs trained", resident_megabytes(), "MB", 385)
    user.qtbot.wait(1000)
    start = time.process_time()
    user.qtbot.wait(10_000)
    tell("Idle", 10 * (time.process_time() - start), "% of a core", 1)


def playing(user):
    """Logistic regression moves its boundary at every step, so no frame is a repeat."""
    for size, target in ((1000, 50), (100_000, 30)):
        for model, passes in (("perceptron", 20), ("logistic", 100)):
            recipe = Recipe(data="moons", model=model, settings={"size": size, "passes": passes})
            user.window.add_tab(Choices(recipe), "Points", "Boundary").controller.player.set_speed(100)
            paints = Paints(user.find("plane"))
            user.qtbot.wait(1500)
            paints.times.clear()
            user.qtbot.wait(4000)
            tell(
                f"Playing {model} on {size:,} points",
                len(paints.times) / 4,
                "frames a second",
                target,
                most=False,
            )
            user.window.discard(user.tab)


def editing(user):
    for model in MODELS:
        view = user.open("moons", "Boundary", model=model, settings={"size": 500}).view
        user.controller.player.set_speed(FLAT_OUT)
        user.click("Add")
        paints, waits = Paints(view), []
        for i in range(9):
            start = time.perf_counter()
            QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(200 + 30 * i, 150 + 15 * i))
            user.qtbot.waitUntil(
                lambda p=paints: p.scene and p.scene.frame.setup.dataset is user.controller.dataset
            )
            waits.append(1000 * (time.perf_counter() - start))
            user.settle()
        tell(
            f"Edit to redrawn boundary, {model}, slowest of 9 (median {np.median(waits):.0f})",
            max(waits),
            "ms",
            100,
        )
        user.window.discard(user.tab)


def main():
    first_paint()
    user = seated(keep_tabs=True)
    gc.freeze()
    for measure in (three_tabs, playing, editing):
        measure(user)
    user.leave()


if __name__ == "__main__":
    main()
