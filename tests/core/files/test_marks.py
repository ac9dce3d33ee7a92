"""Assignments, from the lecturer's file to the marks."""

import csv
import json
import os
import shutil

import numpy as np
import pytest

import perceptory
from core.base.errors import InputError
from core.base.frozen import replace
from core.cli import run
from core.files.exercise_sheet import exercise_page
from core.training.exercise import Exercise
from core.training.experiment import train
from core.views.exercises.assignments import copy_for, posed_at
from core.views.exercises.practice import SUBJECTS
from tests.core.views.test_exercises import ORACLES, Sheet
from tests.datasets import homework, play_tennis


def tennis():
    made = train(play_tennis(), homework("tree", branches="all", unit="bits"))
    return replace(made, exercise=Exercise(asks="gain:Outlook", step=0, answers={"answer:1": "0.2467"}))


def solved(stop):
    """The answers of an oracle that reads only what the student is given."""
    answers = np.atleast_1d(ORACLES[stop.exercise.practice[0]](Sheet(posed_at(stop)))).tolist()
    return {f"answer:{n}": answer for n, answer in enumerate(answers, 1)}


def hand_in(blank, path, name, student_id, *entries):
    """Each entry holds the answers to one question, or is None for the oracle's."""
    copy = copy_for(blank.assignment, blank.stops, name, student_id)
    stops = [
        replace(stop, exercise=replace(stop.exercise, answers=solved(stop) if typed is None else typed))
        for stop, typed in zip(copy.stops, entries, strict=True)
    ]
    perceptory.save(copy := replace(copy, stops=tuple(stops)), path)
    return copy


@pytest.fixture
def blank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.makedirs("in/late")
    perceptory.save(perceptory.assign("Week <b>3", [tennis(), "Backpropagation"]), "week.perceptory")
    return perceptory.open_saved("week.perceptory")


def test_an_oracle_gets_full_marks_in_every_subject(blank):
    perceptory.save(every := perceptory.assign("All", list(SUBJECTS)), "all.perceptory")
    hand_in(every, "in/a.perceptory", "A", "1", *[None] * len(SUBJECTS))
    (row,) = perceptory.mark("all.perceptory", "in").rows
    assert (row["total"], row["remarks"]) == (len(SUBJECTS), "")


def test_marks_and_common_mistakes_follow_from_what_was_typed(blank, capsys):
    assert not any(stop.exercise.answers for stop in blank.stops)
    first = hand_in(blank, "in/a.perceptory", "=1+1", "007", {"answer:1": "0,247", "working:1": "?"}, None)
    copied = first.stops[1].exercise.answers
    hand_in(blank, "in/b.perceptory", "Student B", "b", {"answer:1": "0.171"}, copied)
    hand_in(blank, "in/c.perceptory", "Student C", "c", {"answer:1": "0.171"}, {})
    hand_in(blank, "in/late/d.perceptory", "Student D", "d", {"answer:1": "0.3", "working:1": "1"}, None)
    hand_in(blank, "in/e.perceptory", "Student E", "e", {"answer:1": "a lot"}, {"answer:1": "1 2 3"})
    assert run(["mark", "week.perceptory", "in", "--out", "marks.csv", "--json"]) == 0
    rows, marks = json.loads(capsys.readouterr().out), perceptory.mark("week.perceptory", "in", "marks.xlsx")
    assert rows == marks.rows and rows[0]["name"] == "=1+1"
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        assert [row[:5] for row in csv.reader(file)] == [
            ["id", "name", "question 1", "question 2", "total"],
            ["007", "'=1+1", "1", "1", "2"],
            ["b", "Student B", "0", "0", "0"],
            ["c", "Student C", "0", "0", "0"],
            ["d", "Student D", "0", "1", "1"],
            ["e", "Student E", "0", "0", "0"],
        ]
    assert list(marks.mistakes["question 1"].items()) == [
        ("would be right in nats", 2),
        ("first slips at entropy before", 1),
        ("an answer that cannot be read", 1),
    ]
    assert rows[4]["remarks"].startswith("Question 1: an answer that cannot be read (answered “a lot”).")
    assert run(["mark", "week.perceptory", "in"]) == 0
    assert "Question 1: 1 of 5 right\n  2 students: would be right in nats" in capsys.readouterr().out


def test_a_damaged_foreign_or_repeated_file_is_listed_and_stops_nothing(blank, tmp_path):
    hand_in(blank, "in/new.perceptory", "A", "ab 1", {"answer:1": "0.247"}, None)
    hand_in(blank, "in/old.perceptory", "A", "AB1", {}, {})
    os.utime("in/old.perceptory", (1, 1))
    hand_in(perceptory.assign("Week 2", ["ID3"]), "in/other.perceptory", "B", "2", {})
    (tmp_path / "in/cut.perceptory").write_bytes((tmp_path / "in/new.perceptory").read_bytes()[:900])
    (tmp_path / "in/essay.txt").write_text("My answers")
    shutil.copy("week.perceptory", "in/blank.perceptory")
    perceptory.save(tennis(), "in/plain.perceptory")
    marks = perceptory.mark("week.perceptory", "in")
    assert [(row["file"], row["total"]) for row in marks.rows] == [("new.perceptory", 2)]
    causes = [
        "no name",
        "damaged",
        "not a saved",
        "has the ID",
        "another assignment",
        "not an assignment",
    ]
    assert all(cause in reason for cause, reason in zip(causes, marks.skipped.values(), strict=True))


def test_a_question_that_a_student_altered_is_marked_as_it_was_set(blank):
    copy = hand_in(blank, "in/a.perceptory", "A", "1", {"answer:1": "0.171"}, None)
    altered = replace(copy.stops[0], recipe=copy.stops[0].recipe.with_settings({"unit": "nats"}))
    perceptory.save(replace(copy, stops=(copy.stops[1], altered)), "in/a.perceptory")
    (row,) = perceptory.mark("week.perceptory", "in").rows
    assert (row["question 1"], row["question 2"]) == (0, 1) and "Question 1 is altered" in row["remarks"]


def test_correcting_a_name_keeps_every_answer_and_another_id_changes_only_what_varies(blank):
    copy = hand_in(blank, "in/a.perceptory", "A", "x1", {"answer:1": "0.2"}, None)
    for student_id, kept in ((" X1", [True, True]), ("x2", [True, False])):
        again = copy_for(copy.assignment, copy.stops, "B", student_id)
        assert [bool(stop.exercise.answers) for stop in again.stops] == kept


def test_the_marks_replace_no_input_but_may_replace_earlier_marks(blank, tmp_path):
    hand_in(blank, "in/a.perceptory", "A", "1", {}, {})
    (tmp_path / "in/essay.csv").write_text("My answers")
    for out in ("week.perceptory", "in/a.perceptory", "in/essay.csv"):
        before = (tmp_path / out).read_bytes()
        with pytest.raises(InputError):
            perceptory.mark("week.perceptory", "in", out)
        assert (tmp_path / out).read_bytes() == before
    for _ in range(2):
        assert list(perceptory.mark("week.perceptory", "in", "in/marks.csv").skipped) == ["essay.csv"]


def test_what_cannot_be_set_or_marked_is_refused_with_its_cause(blank):
    hand_in(blank, "in/a.perceptory", "A", "1", {}, {})
    for call, cause in (
        (lambda: perceptory.mark("in/a.perceptory", "in"), "Give the file that you set"),
        (lambda: perceptory.mark("week.perceptory", "nowhere"), "not a folder"),
        (lambda: perceptory.assign("A", []), "questions"),
        (lambda: perceptory.assign("A", ["Latin"]), "Choose from"),
        (lambda: perceptory.assign("A", [replace(tennis(), exercise=None)]), "no exercise"),
        (lambda: copy_for(blank.assignment, blank.stops, "A", " "), "your ID"),
    ):
        with pytest.raises(InputError, match=cause):
            call()


def test_the_sheet_has_a_students_own_numbers_and_no_answer(blank):
    copy = copy_for(blank.assignment, blank.stops, "<script>", "1")
    general, own = exercise_page(blank, False), exercise_page(copy, False)
    assert ("Weights into layer 1" in general, "Weights into layer 1" in own) == (False, True)
    assert all("gain of Outlook" in page and "not for exams" in page for page in (general, own))
    assert not any(text in own for text in ("<script>", "<b>3", "0.24675"))
    assert "0.24675" in exercise_page(copy, True)
