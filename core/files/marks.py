"""Marks a folder of students' files. Only what they typed is taken from them; the rest is recomputed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from core.base import folders, limits
from core.base.errors import InputError
from core.base.formatting import counted, quoted
from core.base.progress import report
from core.data.provenance import FilePath
from core.files.atomic import check_writable
from core.files.overwriting import check_extension, check_output, guarded
from core.files.spreadsheet import write_rows
from core.files.storage import open_saved
from core.training.assignment import Assignment
from core.training.experiment import Experiment
from core.training.stop import Stop
from core.training.stop_changes import same_question
from core.views.exercises.assignments import as_set_for, posed_at, questions_of
from core.views.exercises.marking import mistake_in

_MOST_MISTAKES = 5


@dataclass(frozen=True)
class Marks:
    title: str
    columns: list[str]
    rows: list[dict[str, str | int]]
    """A row for each student, in order of ID. A question's mark is 1 or 0."""
    mistakes: dict[str, dict[str, int]]
    """By question, how many students made each mistake, the commonest first."""
    skipped: dict[str, str]
    """Each file that was not marked, with the reason."""

    def table(self) -> list[list[str | int]]:
        return [list(self.columns), *(list(row.values()) for row in self.rows)]

    def summary(self) -> str:
        skipped = f" {counted(len(self.skipped), 'file')} could not be marked." * bool(self.skipped)
        return f"Marked {quoted(self.title)} for {counted(len(self.rows), 'student')}.{skipped}"

    def common_mistakes(self) -> dict[str, list[str]]:
        """A heading for each question, with a line for each of its commonest mistakes."""
        size = len(self.rows)
        return {
            f"{question.capitalize()}: {size - sum(counts.values())} of {size} right": [
                f"{counted(count, 'student')}: {mistake}" for mistake, count in counts.items()
            ][:_MOST_MISTAKES]
            for question, counts in self.mistakes.items()
        }


class _HandedIn(NamedTuple):
    file: str
    modified: int
    student: Assignment
    questions: dict[int, Stop]


class Marker:
    """Marks the files in `folder`, and in its folders, against the lecturer's file `assignment`."""

    def __init__(self, assignment: FilePath, folder: FilePath) -> None:
        self._path, self._folder, self._saved = Path(assignment), Path(folder), open_saved(Path(assignment))
        if not (found := self._saved.assignment):
            raise InputError(f"{assignment} is not an assignment. Set one from the window’s Lessons menu.")
        if found.student:
            raise InputError(f"{assignment} is the copy of {quoted(found.name)}. Give the file that you set.")
        if not self._folder.is_dir():
            raise InputError(f"{folder} is not a folder. Put the students’ files in one.")
        self._assignment, self._posed = found, cache(posed_at)
        self._questions = questions_of([stop.as_written() for stop in self._saved.stops])

    def check_output(self, out: FilePath) -> None:
        check_output(out, self._saved, self._path, self._folder)
        check_extension(out, (".csv", ".tsv", ".xlsx"))
        check_writable(Path(out))

    def write(self, marks: Marks, out: FilePath) -> None:
        self.check_output(out)
        with guarded(out, self._saved, self._path, self._folder):
            write_rows(Path(out), marks.table())

    def mark(self, out: FilePath | None = None) -> Marks:
        if out is not None:
            self.check_output(out)
        by_student, skipped = self._collect()
        titles = [f"question {number}" for number in self._questions]
        columns = ["id", "name", *titles, "total", "file", "remarks"]
        rows, mistakes = [], {title: Counter[str]() for title in titles}
        for place, (_, files) in enumerate(sorted(by_student.items())):
            report("Marking", place / len(by_student))
            *earlier, latest = sorted(files, key=lambda each: each.modified)
            for each in earlier:
                skipped[each.file] = (
                    f"{quoted(each.student.name)} has the ID of {latest.file}, which was marked."
                )
            found = [self._judged(latest, number) for number in self._questions]
            for title, (mistake, _) in zip(titles, found, strict=True):
                mistakes[title].update([mistake] if mistake else [])
            remarks = [f"The latest of {len(files)} files with this ID."] * bool(earlier)
            remarks += [remark for _, own in found for remark in own]
            who, scores = (
                (latest.student.student_id, latest.student.name),
                [int(not wrong) for wrong, _ in found],
            )
            cells: list[str | int] = [*who, *scores, sum(scores), latest.file, " ".join(remarks)]
            rows.append(dict(zip(columns, cells, strict=True)))
        common = {title: dict(counts.most_common()) for title, counts in mistakes.items()}
        marks = Marks(self._assignment.title, columns, rows, common, dict(sorted(skipped.items())))
        if out is not None:
            self.write(marks, out)
        return marks

    def _judged(self, handed_in: _HandedIn, number: int) -> tuple[str, list[str]]:
        """The mistake in one answer, which is "" if it is right, and remarks on it for the lecturer."""
        question, own = (
            as_set_for(handed_in.student, self._questions[number]),
            handed_in.questions.get(number),
        )
        varies = question is not self._questions[number]
        posed = posed_at(question) if varies else self._posed(question)
        entries = own.exercise.answers if own and own.exercise else {}
        mistake = mistake_in(posed, entries, varies)
        answers = (text for key, text in sorted(entries.items()) if key.startswith("answer"))
        given = [text for text in map(quoted, answers) if text not in mistake]
        typed = f" (answered {', '.join(given)})" * bool(given)
        remarks = [f"Question {number}: {mistake}{typed}."] * bool(mistake)
        if own and not same_question(question, own):
            remarks.append(f"Question {number} is altered in this file, and was marked as it was set.")
        return mistake, remarks

    def _collect(self) -> tuple[dict[str, list[_HandedIn]], dict[str, str]]:
        """Read every file. Return the students' copies by ID, and why each other file is not one."""
        by_student, skipped, paths = defaultdict(list), {}, sorted(self._files())
        for place, path in enumerate(paths):
            report("Reading", place / len(paths))
            file = path.relative_to(self._folder).as_posix()
            try:
                saved = open_saved(path)
                student = self._student_of(saved)
            except InputError as error:
                skipped[file] = str(error).replace(str(path), "It")
            else:
                handed_in = _HandedIn(file, path.stat().st_mtime_ns, student, questions_of(saved.stops))
                by_student[student.student].append(handed_in)
        return by_student, skipped

    def _files(self) -> Iterator[Path]:
        """The folder's files, except for hidden ones, the assignment itself, and marks written earlier."""
        for count, path in enumerate(self._folder.rglob("*")):
            report("Listing files")
            limits.FILES.check(count, str(self._folder))
            hidden = any(part.startswith(".") for part in path.relative_to(self._folder).parts)
            if path.is_file() and not (hidden or path.samefile(self._path) or folders.is_own_output(path)):
                yield path

    def _student_of(self, saved: Experiment) -> Assignment:
        if not (found := saved.assignment):
            raise InputError("It is a saved experiment, but not an assignment.")
        if found.key != self._assignment.key:
            raise InputError(f"It belongs to another assignment, {quoted(found.title)}.")
        if not found.student:
            raise InputError("It is the blank assignment, with no name or ID.")
        return found
