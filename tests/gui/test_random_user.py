"""Short runs of `benchmarks.stress`, and proof that each of its checks can fail."""

import pytest
from PySide6.QtCore import QTimer, qWarning

from benchmarks.stress import keeping, roaming
from benchmarks.stress.holders import chains_to
from benchmarks.stress.memory import Reading, growth
from benchmarks.stress.random_user import RandomUser
from gui.state.controller import Controller
from gui.state.staging import Staging
from tests.datasets import small_table


@pytest.fixture
def person(user, tmp_path):
    (folder := tmp_path / "files").mkdir()
    person = RandomUser(user, 0, folder)
    person.open_dataset(small_table())
    return person


def make(person, *moves):
    with person.seated():
        for move in moves:
            person.make(move)
    return person.faults.found


def test_a_random_user_meets_no_fault(person):
    for fault in make(person, lambda person: person.run(100)):
        raise fault


@pytest.mark.parametrize(
    ("moves", "check"),
    [
        ([keeping.type_and_save], "typed cells"),
        ([keeping.save_in_playback], "finished models"),
        ([keeping.save, keeping.meddle], "questions"),
        ([keeping.label_and_leave, keeping.crash], "saves of edits left at other stops"),
        ([keeping.write_and_reopen], "reopened messages"),
        ([keeping.answer_and_reopen], "reopened exercises"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_nothing_is_lost_in_a_risky_move(person, moves, check):
    for _ in range(8):  # a move may draw a way that checks nothing
        for fault in make(person, roaming.finish_work, *moves):
            raise fault
        if person.checked[check]:
            return
    pytest.fail(f"There were no {check}.")


@pytest.mark.parametrize(
    ("owner", "method", "move", "complaint"),
    [
        (Controller, "keep_changes", keeping.label_and_leave, "is not kept"),
        (Staging, "set_answers", keeping.answer_and_reopen, "the answers are gone"),
    ],
)
def test_a_loss_is_noticed(person, monkeypatch, owner, method, move, complaint):
    monkeypatch.setattr(owner, method, lambda *_: None)
    (fault,) = make(person, move)
    assert complaint in str(fault)


def test_an_exception_in_a_slot_and_a_warning_from_qt_are_faults(person):
    def misbehave(person):
        QTimer.singleShot(0, lambda: 1 / 0)
        person.wait_for(lambda: person.faults.found, "the exception was missed")
        qWarning("misused")

    assert [type(fault).__name__ for fault in make(person, misbehave)] == ["ZeroDivisionError", "QtWarning"]


def test_growth_is_a_failure_and_a_warm_up_is_not():
    def readings(megabytes, tabs=0):
        return [Reading(done, megabytes(done), 1000, 40, tabs) for done in range(250, 5001, 250)]

    assert growth(readings(lambda done: min(done, 1000))) == []
    assert growth(readings(lambda done: 300 + done // 25)) == ["the megabytes grew from 350 to 490"]
    assert growth(readings(lambda done: 300, tabs=1)) == ["a closed tab was still held"]


def test_the_holder_of_a_closed_tab_is_named(user):
    class Leaked:
        pass

    user.window.tab_closed.connect(lambda _, held=Leaked(): None)  # noqa: B008
    assert any("<lambda> → tuple → Leaked" in chain for chain in chains_to(Leaked))
