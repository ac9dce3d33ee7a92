"""Checks what a student typed, and finds the first line of the working that differs."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import isfinite
from typing import NamedTuple

from core.base.errors import InputError
from core.base.formatting import counted, quoted
from core.presenters.problems import Problem, WorkedLine
from core.views.exercises.posing import Posed

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL})|(%))?")
_LONGEST = 1000
_SHARE, _MOST = 0.01, 0.005
"""The rounding error allowed in a decimal answer: as a share of the true value, and at most."""


class Typed(NamedTuple):
    value: float
    rounding: float | None
    """Half of its last decimal place, or None for a fraction or a whole number, which is exact."""
    is_rough: bool = False
    """Whether it has one significant digit, which is too few to be taken as a rounding."""

    def stands_for(self, true: float) -> bool:
        if self.rounding is None:
            slack = 1e-5 * abs(true)
        else:
            slack = max(0 if self.is_rough else self.rounding, min(_SHARE * abs(true), _MOST))
        return isfinite(self.value) and abs(self.value - true) <= slack * (1 + 1e-9) + 1e-12 * (
            abs(true) > 1e-9 or not self.value
        )


class Marking(NamedTuple):
    right: bool
    message: str
    """What to tell the student. It names the line to look at again, and never gives its value."""
    line: int | None = None
    """The index of the first wrong line, among the working and then the answers."""
    convention: str = ""
    """If a wrong answer is right under another convention, a phrase for that, such as "in nats"."""


def mark(posed: Posed, typed: Sequence[str]) -> Marking:
    """Mark a student's answers. `typed` has each line of working, which may be blank, then each answer."""
    problem = posed.problem
    lines, answers = [*problem.working, *problem.answers], typed[len(problem.working) :]
    wrong = [
        place for place, line in enumerate(lines) if typed[place].strip() and not agrees(typed[place], line)
    ]
    if not all(map(str.strip, answers)):
        if not wrong:
            raise InputError(f"{'So far it is right. ' * any(map(str.strip, typed))}Give the answer too.")
    elif _solves(answers, problem):
        slip = f" But look again at this line: {lines[wrong[0]].name}." if wrong else ""
        return Marking(True, f"Right.{slip}", wrong[0] if wrong else None)
    ways = [phrase for phrase, other in posed.variants.items() if _solves(answers, other)]
    ways += ["under another rule for ties"] * any(_same_class(answers[0], name) for name in problem.tied)
    opening = f"That is right {ways[0]}, but not as it is asked here." if ways else "Not yet."
    message = f"{opening} Look again at this line: {lines[wrong[0]].name}."
    if _only_lacks_digits(typed[wrong[0]], lines[wrong[0]]):
        message += " If you rounded it, give at least two significant digits."
    elif not ways and not all(map(str.strip, typed[: min(wrong[0], len(problem.working))])):
        message += " The slip may be earlier: fill in the working to find it."
    return Marking(False, message, wrong[0], ways[0] if ways else "")


def mistake_in(posed: Posed, entries: Mapping[str, str], varies: bool) -> str:
    """Describe what is wrong with a handed-in answer, or return "" if it is right. Only the answer counts.

    Students who make the same mistake get the same words. Where the numbers vary from one student to the
    next, so do the lines' names, and a line is then described by its rule.
    """
    lines, start = posed.problem.lines(), len(posed.problem.working)
    typed = [entries.get(key, "").strip() for key in lines]
    if not all(typed[start:]):
        return "only part of the answer" if any(typed[start:]) else "no answer"
    for place, line in enumerate(lines.values()):
        if illegible(typed[place], line):
            if place >= start:
                return "an answer that cannot be read"
            typed[place] = ""
    found = mark(posed, typed)
    if found.right or found.line is None:
        return ""
    if found.convention:
        return f"would be right {found.convention}"
    line = list(lines.values())[found.line]
    if found.line >= start:
        return "a wrong final answer" if varies else f"{line.name} given as {quoted(typed[found.line])}"
    return f"first slips in applying “{line.rule}”" if varies and line.rule else f"first slips at {line.name}"


def illegible(text: str, line: WorkedLine) -> str:
    """Say why an entry cannot be read, or return "" if it can be, or is blank."""
    try:
        if text.strip():
            agrees(text, line)
    except InputError as error:
        return str(error)
    return ""


def _solves(answers: Sequence[str], problem: Problem) -> bool:
    return all(map(str.strip, answers)) and all(map(agrees, answers, problem.answers))


def _same_class(text: str, name: str) -> bool:
    return len({own.strip().casefold().replace("−", "-") for own in (text, name)}) == 1


def agrees(text: str, line: WorkedLine) -> bool:
    if isinstance(line.value, str):
        return _same_class(text, line.value)
    return all(map(Typed.stands_for, _numbers(text, line), line.value))


def _only_lacks_digits(text: str, line: WorkedLine) -> bool:
    """Whether a wrong entry would be right if one significant digit counted as a rounding."""
    return not isinstance(line.value, str) and all(
        typed._replace(is_rough=False).stands_for(true)
        for typed, true in zip(_numbers(text, line), line.value, strict=True)
    )


def _numbers(text: str, line: WorkedLine) -> list[Typed]:
    if len(text) > _LONGEST:
        raise InputError(f"{quoted(line.name)} takes at most {_LONGEST:,} characters.")
    tidy = re.sub(r"\s*([/%])\s*", r"\1 ", text.lower().replace("−", "-").strip().strip("[]()")).replace(
        "/ ", "/"
    )
    if len(line.value) == 1 or ";" in tidy:
        tidy = re.sub(r"(?<=\d),(?=\d)", ".", tidy)
    found = [_NUMBER.fullmatch(part) for part in re.split(r"[\s,;]+", tidy.strip())]
    if len(found) != len(line.value) or not all(match and float(match[2] or 1) for match in found):
        example = "0.25 or 1/4" if len(line.value) == 1 else "[1, −0.5, 1/4]"
        raise InputError(
            f"{quoted(line.name)} takes {counted(len(line.value), 'number')}, written as in {example}."
        )
    return [_read(*match.groups()) for match in found if match]


def _read(number: str, denominator: str | None, percent: str | None) -> Typed:
    if denominator:
        return Typed(float(number) / float(denominator), None if "." not in number + denominator else 0)
    value = Decimal(number).scaleb(-2 if percent else 0)
    _, digits, place = value.as_tuple()
    if number.lstrip("+-").isdigit() and not percent:
        return Typed(float(value), None)
    return Typed(float(value), float(f"0.5e{place}"), is_rough=len(digits) == 1)
