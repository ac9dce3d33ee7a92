"""Times `perceptory mark` on 200 students' files, from the start of the process to the written CSV."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from core.base.frozen import replace
from core.files.storage import save
from core.views.exercises.assignments import copy_for, gathered
from core.views.exercises.practice import SUBJECTS

STUDENTS, QUESTIONS = 200, 6


def main() -> None:
    blank = gathered("Homework", list(SUBJECTS)[:QUESTIONS])
    assert blank.assignment
    with TemporaryDirectory() as scratch:
        assignment, folder, out = (Path(scratch, name) for name in ("set.perceptory", "in", "marks.csv"))
        folder.mkdir()
        save(blank, assignment)
        for student in range(STUDENTS):
            copy = copy_for(blank.assignment, blank.stops, f"Student {student}", str(student))
            stops = tuple(
                replace(stop, exercise=replace(stop.exercise, answers={"answer:1": "0.5"}))
                for stop in copy.stops
                if stop.exercise
            )
            save(replace(copy, stops=stops), folder / f"{student}.perceptory")
        start = time.perf_counter()
        subprocess.run([sys.executable, "main.py", "mark", assignment, folder, "--out", out], check=True)
        print(f"\n{STUDENTS} files of {QUESTIONS} questions that vary: {time.perf_counter() - start:.1f} s,")
        print(f"of which {os.times().children_user + os.times().children_system:.1f} s on the processor")


if __name__ == "__main__":
    main()
