"""What a student can be asked to work out by hand, as lines that each end in a value."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.base.worksheet import chance, operand, short
from core.models.explanation import Explanation
from core.models.expression import Quantity, written
from core.models.scores import TIED, ScoreKind
from core.models.step import Step, Update, equation, flat
from core.models.terms import Products
from core.models.working import FEW_FACTORS, from_log, verdict_lines

Answer = tuple[float, ...] | str
"""It is a number, a vector or a class."""
NEXT_WEIGHTS, VERDICT = "The next weights", "The verdict"


class Line(NamedTuple):
    name: str
    """A student sees it before the answer, so it must give nothing away."""
    value: Answer
    worked: str
    label: int | None = None
    """If it is about one class, this is the class."""

    @classmethod
    def of(cls, name: str, value: float, working: str = "", label: int | None = None) -> "Line":
        parts = dict.fromkeys(filter(None, (name, working, short(value))))
        return cls(name, (float(value),), " = ".join(parts), label)


class Problem(NamedTuple):
    prompt: str
    working: Sequence[Line]
    answers: Sequence[Line]
    tied: Sequence[str] = ()
    """These classes would be the verdict under another rule for ties."""


def summed_scores(explanation: Explanation) -> list[Line]:
    """Each score as the sum of its terms. Of two classes, only the positive one's is needed."""
    terms, classes, lines = explanation.terms, explanation.classes, []
    if explanation.kind is ScoreKind.SHARE:
        return []
    for y in [explanation.positive] if len(classes) == 2 else range(len(classes)):
        parts = list(map(operand, terms.scores[:, y]))
        if isinstance(terms.style, Products) and terms.factors is not None:
            pairs = zip(terms.factors[:, y], terms.values, strict=True)
            parts = [f"{operand(w)} × {operand(float(f or 0))}" for w, f in pairs]
        parts[:0] = [operand(terms.base[y])] * bool(terms.base_name)
        name = "z" if len(classes) == 2 else f"z of {classes[y]}"
        lines.append(Line.of(name, explanation.scores[y], " + ".join(parts) * (len(parts) <= FEW_FACTORS), y))
    return lines


def about_a_prediction(explanation: Explanation, lines: list[Line]) -> dict[str, Problem]:
    """`lines` lead to the scores. Where those are log joints, each class's last line is its joint."""
    classes, chances, found = explanation.classes, explanation.probabilities, {}
    if explanation.kind is ScoreKind.LOG_JOINT:
        joints = []
        for y, name in enumerate(classes):
            *working, joint = (line for line in lines if line.label == y)
            found[f"The joint of {name}"] = Problem(f"Work out P({name}, x) for this item.", working, [joint])
            joints.append(from_log(explanation.scores[y]))
        evidence = Line.of("evidence", np.exp(explanation.scores).sum(), " + ".join(joints))
    if chances is not None and np.isfinite(explanation.scores).any():
        for y, name in enumerate(classes):
            working = [*lines, evidence] if explanation.kind is ScoreKind.LOG_JOINT else lines
            worked = " = ".join(filter(None, (f"P({name} | x)", _link(explanation, y), chance(chances[y]))))
            answer = Line(f"P({name} | x)", (float(chances[y]),), worked)
            found[f"The posterior of {name}"] = Problem(
                f"Work out {answer.name} for this item.", working, [answer]
            )
    said = Line("verdict", explanation.verdict, "; ".join(line for (line,) in verdict_lines(explanation)))
    found[VERDICT] = Problem("Which class does the model give this item?", lines, [said], _tied(explanation))
    return found


def _link(explanation: Explanation, y: int) -> str:
    scores = explanation.scores
    if explanation.kind is ScoreKind.LOG_JOINT:
        return f"{from_log(scores[y])} / {from_log(float(np.logaddexp.reduce(scores)))}"
    if explanation.kind is ScoreKind.SHARE:
        return ""
    if len(scores) == 2:
        return f"σ({short(explanation.lead(y))})"
    return f"exp({short(scores[y])}) / ({' + '.join(f'exp({short(z)})' for z in scores)})"


def _tied(explanation: Explanation) -> list[str]:
    if explanation.rule.cutoff or explanation.rule.costs is not None:
        return []
    level = np.isclose(explanation.scores, explanation.scores[explanation.label], TIED, TIED)
    return [name for name, ties in zip(explanation.classes, level, strict=True) if ties]


def quantity_lines(quantities: Iterable[Quantity]) -> list[Line]:
    """Those that are short enough to type."""
    return [
        Line(flat(each.symbol), tuple(np.ravel(each.value).tolist()), flat(equation(each, 5)))
        for each in quantities
        if written(each.value, 5) is not None
    ]


def update_line(name: str, value: Iterable[float], update: Update | None) -> Line:
    """With no update, the value stays as it was."""
    vector = tuple(map(float, value))
    rule = (
        f"{flat(update.symbols())} = {update.lines(5, 12)[0]}" if update else f"it stays {written(vector, 5)}"
    )
    return Line(name, vector, f"{name}: {rule}")


def next_weights(step: Step) -> dict[str, Problem]:
    """For a step that is written out in full, and changes the same parameters whatever happens."""
    if any(written(update.result, 5) is None for update in step.updates):
        return {}
    answers = [update_line(f"next {flat(own.target.symbol)}", own.result, own) for own in step.updates]
    return {
        NEXT_WEIGHTS: Problem(
            "Work out the weights after one more step.", quantity_lines(step.working), answers
        )
    }
