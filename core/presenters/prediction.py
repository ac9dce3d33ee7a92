"""The parts of a written-out prediction that any model can use: the sum of its terms, and the decision."""

import math

import numpy as np

from core.base.formatting import equals, number, probability
from core.base.frozen import Array
from core.base.markup import superscript
from core.base.worksheet import Section, chance, fixed, short
from core.models.explanation import Explanation
from core.models.scores import ScoreKind

FEW_FACTORS = 12
"""The most terms that a sum or product may have and still be written out on one line."""


def sum_of_terms(explanation: Explanation) -> Section:
    terms, kind = explanation.terms, explanation.kind
    rows = [(terms.base_name, "", *map(fixed, terms.base))] if terms.base_name else []
    for name, value, scores in zip(terms.names, terms.values, terms.scores, strict=True):
        rows.append((name, short(value) if isinstance(value, float) else value or "", *map(fixed, scores)))
    if kind is ScoreKind.SHARE:
        rows.append(("P(class | x)", "", *map(chance, explanation.scores)))
    else:
        rows.append(("z", "", *map(fixed, explanation.scores)))
    header = (*terms.style.headers("term", ("", ""))[:2], *explanation.classes)
    title = "Class shares" if kind is ScoreKind.SHARE else "Scores"
    return Section(title, header, rows, (), explanation.notes, {len(rows) - 1})


def decision(explanation: Explanation) -> Section:
    """The section that leads from the scores to the verdict: by a sign, a sigmoid, a softmax or a vote."""
    if explanation.probabilities is None:
        return _step(explanation)
    if explanation.kind is ScoreKind.SHARE:
        return Section("Decision", lines=verdict_lines(explanation))
    return (_sigmoid if len(explanation.classes) == 2 else _softmax)(explanation, explanation.probabilities)


def verdict_lines(explanation: Explanation) -> list[tuple[str]]:
    """The line that states the verdict, after any comparison with a threshold or of expected costs."""
    verdict = (f"verdict: {explanation.verdict}",)
    classes, probabilities, costs = explanation.classes, explanation.probabilities, explanation.rule.costs
    relation = ">" if explanation.label == explanation.positive else "≤"
    if probabilities is not None and costs is not None:
        lines = []
        for said, name in enumerate(classes):
            terms = [
                f"{short(probabilities[y])} × {short(costs[y, said])}"
                for y in range(len(classes))
                if y != said
            ]
            worked = f"{' + '.join(terms)} = " if 0 < len(terms) <= FEW_FACTORS else ""
            lines.append(
                (f"expected cost of saying {name} = {worked}{short(float(probabilities @ costs[:, said]))}",)
            )
        return [*lines, verdict]
    if probabilities is not None and explanation.rule.threshold is not None:
        stated = f"P({classes[explanation.positive]} | x) = {short(probabilities[explanation.positive])}"
        return [(f"{stated} {relation} {short(explanation.rule.threshold)}, the threshold",), verdict]
    if not explanation.rule.cutoff:
        return [verdict]
    odds = f"log-odds of {explanation.classes[explanation.positive]} = {short(explanation.margin)}"
    return [(f"{odds} {relation} {short(explanation.rule.cutoff)}, the threshold",), verdict]


def _step(explanation: Explanation) -> Section:
    if len(explanation.classes) == 2:
        z, cutoff = explanation.margin, explanation.rule.cutoff
        side = "" if z == cutoff else f" {'>' if z > cutoff else '<'} {short(cutoff)}"
        line = f"z = {short(z)}{side}, and ŷ = {'+1' if explanation.label == explanation.positive else '−1'}"
    else:
        z = explanation.scores[explanation.label]
        line = f"the highest activation is z of {explanation.verdict} = {short(z)}"
    return Section("Step", lines=[(line,), (f"verdict: {explanation.verdict}",)])


def _sigmoid(explanation: Explanation, probabilities: Array) -> Section:
    classes, yes, z = explanation.classes, explanation.positive, explanation.margin
    formula = f"1 / (1 + exp({short(-z)}))"
    lines = [
        (f"P({classes[yes]} | x) = σ({short(z)}) = {formula} {equals(chance(probabilities[yes]))}",),
        (f"P({classes[1 - yes]} | x) = 1 − σ({short(z)}) {equals(chance(probabilities[1 - yes]))}",),
        *verdict_lines(explanation),
    ]
    note = "z is the log-odds. The sigmoid is the softmax of two classes, of which the negative one scores 0."
    return Section("Sigmoid", lines=lines, notes=[note])


def _softmax(explanation: Explanation, probabilities: Array) -> Section:
    scores = explanation.scores
    rows = [
        (label, short(z), _exp(z), chance(p))
        for label, z, p in zip(explanation.classes, scores, probabilities, strict=True)
    ]
    total = ("sum", "", _exp(float(np.logaddexp.reduce(scores))), "1")
    lines = [("P(class | x) = exp(z) / Σ exp(z)",), *verdict_lines(explanation)]
    return Section("Softmax", ("class", "z", "exp(z)", "P(class | x)"), [*rows, total], lines)


def _exp(z: float) -> str:
    return fixed(math.exp(z)) if abs(z) < 9 else from_log(z)


def from_log(log: float) -> str:
    """Format exp(log) to four digits, even if it is far too small or too large for a float."""
    if log == -math.inf or -11 < log < 20:
        return probability(math.exp(log), 4)
    if abs(log) > 1e9:  # the digits before the power would be only rounding
        return f"exp({number(log, 4)})"
    power = math.floor(log / math.log(10) + 1e-5)
    return f"{number(math.exp(log - power * math.log(10)), 4)}·10{superscript(power)}"
