"""Questions that a student can work out by hand, with the lines of working that lead to each answer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.base.markup import plain_text
from core.base.worksheet import chance, operand, short
from core.models.explanation import Explanation
from core.models.expression import Quantity, written
from core.models.scores import TIED, ScoreKind
from core.models.step import Step, Update, equation
from core.models.terms import ProductStyle
from core.presenters.prediction import FEW_FACTORS, from_log, verdict_lines

Answer = tuple[float, ...] | str
"""A number or a vector, as a tuple, or the name of a class."""
NEXT_WEIGHTS, VERDICT = "next-weights", "verdict"
_TITLES = {
    NEXT_WEIGHTS: "The next weights",
    VERDICT: "The verdict",
    "joint": "The joint of",
    "posterior": "The posterior of",
    "gain": "The gain of",
    "gain-ratio": "The gain ratio of",
    "gini": "The weighted Gini index of",
    "vote": "The next stump’s vote",
    "next-centres": "The centres of k-means after one round",
    "final-centres": "The final centres of k-means",
}


def title_of(key: str) -> str:
    """Word a problem's key. The key is its kind, then any class or column after a colon: "gain:Outlook"."""
    kind, _, subject = key.partition(":")
    return f"{_TITLES.get(kind, kind)} {subject}".strip()


class WorkedLine(NamedTuple):
    """One line of a solution: the name of a quantity, its value, and the arithmetic that gives it."""

    name: str
    """The quantity's name. The student sees it before answering, so it must give nothing away."""
    value: Answer
    worked: str
    label: int | None = None
    """The class that the line is about, if it is about one."""
    rule: str = ""
    """How to work the line out, without this problem's numbers. It is shown as a hint."""

    @classmethod
    def of(
        cls, name: str, value: float, working: str = "", label: int | None = None, rule: str = ""
    ) -> "WorkedLine":
        parts = dict.fromkeys(filter(None, (name, working, short(value))))
        return cls(name, (float(value),), " = ".join(parts), label, rule)


class Problem(NamedTuple):
    """A question, with the intermediate lines and the answer lines of its solution."""

    prompt: str
    working: Sequence[WorkedLine]
    answers: Sequence[WorkedLine]
    tied: Sequence[str] = ()
    """The classes that tie with the verdict, and so would be right under another rule for ties."""

    def lines(self) -> dict[str, WorkedLine]:
        """The working and then the answers, by the keys under which a student's entries are saved.

        The keys go by place and not by name, so that rewording a line loses nobody's answer.
        """
        groups = {"working": self.working, "answer": self.answers}
        return {f"{kind}:{n}": line for kind, own in groups.items() for n, line in enumerate(own, 1)}


def summed_scores(explanation: Explanation) -> list[WorkedLine]:
    """Lines that give each class's score as the sum of its terms; of two classes, only the positive's."""
    terms, classes, lines = explanation.terms, explanation.classes, []
    if explanation.kind is ScoreKind.SHARE:
        return []
    for y in [explanation.positive] if len(classes) == 2 else range(len(classes)):
        parts = list(map(operand, terms.scores[:, y]))
        if isinstance(terms.style, ProductStyle) and terms.factors is not None:
            pairs = zip(terms.factors[:, y], terms.values, strict=True)
            parts = [f"{operand(w)} × {operand(float(f or 0))}" for w, f in pairs]
        parts[:0] = [operand(terms.base[y])] * bool(terms.base_name)
        name = "z" if len(classes) == 2 else f"z of {classes[y]}"
        working = " + ".join(parts) * (len(parts) <= FEW_FACTORS)
        term = "weight × value" if isinstance(terms.style, ProductStyle) else "contribution"
        rule = f"z = {terms.base_name + ' + ' if terms.base_name else ''}the sum of each term’s {term}"
        lines.append(WorkedLine.of(name, explanation.scores[y], working, y, rule))
    return lines


def about_a_prediction(explanation: Explanation, lines: list[WorkedLine]) -> dict[str, Problem]:
    """The questions on one item's joints, posteriors and verdict, by title.

    `lines` is the working up to the scores. If those are log joints, each class's last line must be its
    joint.
    """
    classes, probabilities, found = explanation.classes, explanation.probabilities, {}
    if explanation.kind is ScoreKind.LOG_JOINT:
        joints = []
        for y, name in enumerate(classes):
            *working, joint = (line for line in lines if line.label == y)
            found[f"joint:{name}"] = Problem(f"Work out P({name}, x) for this item.", working, [joint])
            joints.append(from_log(explanation.scores[y]))
        rule = "evidence = the sum of every class’s joint P(class, x)"
        evidence = WorkedLine.of("evidence", np.exp(explanation.scores).sum(), " + ".join(joints), rule=rule)
    if probabilities is not None and np.isfinite(explanation.scores).any():
        for y, name in enumerate(classes):
            working = [*lines, evidence] if explanation.kind is ScoreKind.LOG_JOINT else lines
            worked = " = ".join(
                filter(None, (f"P({name} | x)", _link(explanation, y), chance(probabilities[y])))
            )
            answer = WorkedLine(
                f"P({name} | x)", (float(probabilities[y]),), worked, rule=_link_rule(explanation)
            )
            found[f"posterior:{name}"] = Problem(f"Work out {answer.name} for this item.", working, [answer])
    worked = "; ".join(line for (line,) in verdict_lines(explanation))
    said = WorkedLine("verdict", explanation.verdict, worked, rule=_verdict_rule(explanation))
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


def _link_rule(explanation: Explanation) -> str:
    if explanation.kind is ScoreKind.LOG_JOINT:
        return "P(class | x) = P(class, x) / evidence"
    if explanation.kind is ScoreKind.SHARE:
        return "P(class | x) = the class’s share of the votes or examples that decide this item"
    if len(explanation.classes) == 2:
        return f"P({explanation.classes[explanation.positive]} | x) = σ(z) = 1 / (1 + exp(−z))"
    return "P(class | x) = exp(its z) / the sum of exp(z) over all classes"


def _verdict_rule(explanation: Explanation) -> str:
    if explanation.rule.costs is not None:
        return "the verdict is the class with the lowest expected cost"
    if explanation.rule.cutoff:
        return "the verdict is the positive class if it passes the threshold"
    if explanation.kind is ScoreKind.LOG_JOINT:
        return "the verdict is the class with the largest joint P(class, x)"
    if explanation.kind is ScoreKind.SHARE:
        return "the verdict is the class with the largest share"
    if len(explanation.classes) == 2:
        return (
            f"the verdict is “{explanation.classes[explanation.positive]}” if z > 0, and the other if z < 0"
        )
    return "the verdict is the class with the largest z"


def _tied(explanation: Explanation) -> list[str]:
    if explanation.rule.cutoff or explanation.rule.costs is not None:
        return []
    level = np.isclose(explanation.scores, explanation.scores[explanation.label], TIED, TIED)
    return [name for name, ties in zip(explanation.classes, level, strict=True) if ties]


def quantity_lines(quantities: Iterable[Quantity]) -> list[WorkedLine]:
    """A line of working for each of these quantities that is short enough to type."""
    return [
        WorkedLine(
            f"{each.name} {plain_text(each.symbol)}",
            tuple(np.ravel(each.value).tolist()),
            plain_text(equation(each, 5)),
            rule=plain_text(
                f"{each.symbol} = {each.definition.symbols()}" if each.definition else each.meaning
            ),
        )
        for each in quantities
        if written(each.value, 5) is not None
    ]


def update_line(name: str, value: Iterable[float], update: Update | None) -> WorkedLine:
    """The answer line for a parameter's next value. If `update` is None, it says that the value stays."""
    vector = tuple(map(float, value))
    rule = (
        f"{plain_text(update.symbols())} = {update.lines(5, 12)[0]}"
        if update
        else f"it stays {written(vector, 5)}"
    )
    return WorkedLine(name, vector, f"{name}: {rule}", rule=plain_text(update.symbols()) if update else "")


def next_weights(step: Step) -> dict[str, Problem]:
    """The question that asks for every parameter that a step updates, if all are short enough to type."""
    if any(written(update.result, 5) is None for update in step.updates):
        return {}
    answers = [
        update_line(f"next {plain_text(each.target.symbol)}", each.result, each) for each in step.updates
    ]
    return {
        NEXT_WEIGHTS: Problem(
            "Work out the weights after one more step.", quantity_lines(step.working), answers
        )
    }
