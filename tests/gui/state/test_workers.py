import threading
import time

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject

from core.base.progress import report
from gui.state.workers import Worker, join_closed


@pytest.fixture
def worker(qtbot):
    owner = QObject()
    made = Worker(owner)
    yield made
    made.close()
    join_closed()


def endless(started):
    started.set()
    while True:
        report("Working", 0.5)


def test_work_runs_off_the_gui_thread_and_is_delivered_on_it(qtbot, worker):
    seen = []
    worker.ask(threading.current_thread, lambda thread: seen.extend([thread, threading.current_thread()]))
    qtbot.waitUntil(lambda: not worker.busy)
    assert seen[0] is not threading.main_thread()
    assert seen[1] is threading.main_thread()


def test_only_the_latest_request_is_delivered(qtbot, worker):
    delivered, started = [], threading.Event()
    worker.ask(lambda: endless(started), delivered.append)
    assert started.wait(20)
    qtbot.waitUntil(lambda: worker.progress == ("Working", 0.5))
    for n in range(5):
        worker.ask(lambda n=n: {n: n}, delivered.append)
    qtbot.waitUntil(lambda: not worker.busy)
    assert delivered == [{4: 4}]


def test_a_patient_request_lets_the_running_one_be_delivered(qtbot, worker):
    delivered = []
    for n in range(5):
        worker.ask(lambda n=n: n, delivered.append, patient=True)
    qtbot.waitUntil(lambda: not worker.busy)
    assert delivered == [0, 4]


def test_a_stream_delivers_what_came_before_its_error(qtbot, worker):
    def results():
        yield from (1, 2)
        raise RuntimeError("broken")

    heard = []
    worker.stream(results, heard.append, lambda: heard.append("done"), lambda error: heard.append(str(error)))
    qtbot.waitUntil(lambda: not worker.busy)
    assert heard == [1, 2, "broken"]


def test_other_events_are_answered_between_slow_deliveries(qtbot, worker):
    heard, posted = [], threading.Event()

    def results():
        yield from (1, 2)
        posted.set()

    def deliver(result):
        heard.append(result)
        QCoreApplication.instance().postEvent(listener, QEvent(QEvent.Type.User))
        time.sleep(0.02)  # longer than a turn

    class Listener(QObject):
        def customEvent(self, event):
            heard.append("event")

    listener = Listener()
    worker.stream(results, deliver)
    assert posted.wait(20)
    qtbot.waitUntil(lambda: len(heard) == 4)
    assert heard == [1, "event", 2, "event"]


def test_a_delayed_request_keeps_the_worker_busy_until_it_is_delivered(qtbot, worker):
    delivered = []
    worker.ask(lambda: "late", delivered.append, delay=10)
    assert worker.busy
    qtbot.waitUntil(lambda: not worker.busy)
    assert delivered == ["late"]
