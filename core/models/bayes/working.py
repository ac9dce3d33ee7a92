"""Bayes' rule written out: joints, evidence and posteriors, as products, logs or exact fractions."""

import math
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction

import numpy as np

from core.base.formatting import equals, probability, superscript
from core.base.frozen import Array
from core.base.worksheet import Cell, Line, Part, Section, chance, fixed, joined, plain, short
from core.models import problems
from core.models.bayes.tables import Tables
from core.models.explanation import Explanation
from core.models.working import FEW_FACTORS, from_log, verdict_lines

NOTATIONS = {
    "Products": "Multiplies the probabilities, as decimals.",
    "Logs": "Adds their logarithms, as the model itself does.",
    "Fractions": "Multiplies exact fractions, for a small table.",
}


def bayes_rule(
    explanation: Explanation,
    notation: str,
    notes: list[str],
    exact: Callable[[], list[list[Fraction]] | None],
    repeated: Collection[int],
) -> list[Section]:
    """`exact` gives the factors as fractions, and a `repeated` feature's factor is raised to its count."""
    notes = [*notes, *explanation.notes]
    if notation == "Logs":
        return _in_logs(explanation, ["Logarithms are natural.", *notes])
    if notation == "Fractions":
        if factors := exact():
            return _in_fractions(explanation, factors, notes)
        notes.insert(0, "Exact fractions need a small table of whole counts, so these are decimals.")
    return _in_products(explanation, repeated, notes)


def joint_lines(explanation: Explanation, tables: Tables) -> list[problems.Line]:
    """For each class: the prior, each factor with the counts behind it, and their product."""
    terms, lines = explanation.terms, []
    rows = {
        (event.feature, event.value): row for row, event in enumerate(tables.events) if not event.condition
    }
    for y, label in enumerate(explanation.classes):
        prior = tables.estimate(0, y)
        own = [problems.Line.of(prior.name, prior.value, "" if prior.by_hand else prior.fraction, y)]
        for j, name, value, log in zip(
            terms.features, terms.names, terms.values, terms.scores[:, y], strict=True
        ):
            shown = name if value is None else f"{name} = {value if isinstance(value, str) else short(value)}"
            found = (
                tables.estimate(rows[j, value], y) if isinstance(value, str) and (j, value) in rows else None
            )
            counts = found.fraction if found and not found.by_hand else ""
            own.append(problems.Line.of(f"P({shown} | {label})", math.exp(log), counts, y))
        few = len(own) <= FEW_FACTORS
        product = " × ".join(from_log(log) for log in (terms.base[y], *terms.scores[:, y])) * few
        lines += [
            *own[: None if few else 1],
            problems.Line.of(f"P({label}, x)", math.exp(explanation.scores[y]), product, y),
        ]
    return lines


def _in_fractions(explanation: Explanation, factors: list[list[Fraction]], notes: list[str]) -> list[Section]:
    joints = [math.prod(column, start=Fraction(1)) for column in zip(*factors, strict=True)]
    evidence = sum(joints, Fraction(0))
    posteriors = [
        (joint, " ÷ ", evidence, " = ", joint / evidence, _as_decimal(joint / evidence))
        for joint in (joints if evidence else ())
    ]
    return [
        _joints(explanation, factors, joints, " × ", "joint", notes),
        Section("Evidence", lines=[("evidence = ", *joined(joints, " + "), " = ", evidence)]),
        _posteriors(explanation, posteriors),
    ]


def _as_decimal(share: Fraction) -> str:
    return "" if share in (0, 1) else f" {equals(chance(float(share)))}"


def _in_products(explanation: Explanation, repeated: Collection[int], notes: list[str]) -> list[Section]:
    terms, scores = explanation.terms, explanation.scores
    assert terms.factors is not None and terms.base_factors is not None
    factors = [[probability(p, 4) for p in terms.base_factors]]
    for j, value, bases, logs in zip(
        terms.features.tolist(), terms.values, terms.factors, terms.scores, strict=True
    ):
        if j in repeated and isinstance(value, float) and value > 1 and not value % 1:
            factors.append([f"({probability(p, 4)}){superscript(int(value))}" for p in bases])
        else:
            factors.append([from_log(log) for log in logs])
    if (np.isfinite(scores) & (np.exp(np.minimum(scores, 0)) == 0)).any():
        notes = [
            "Multiplied out by a computer, a product this small underflows to 0. So it adds logs.",
            *notes,
        ]
    joints, total = [from_log(score) for score in scores], _log_evidence(scores)
    evidence = from_log(total)
    posteriors = [
        (f"{joint} / {evidence} = {chance(p)}",)
        for joint, p in zip(joints, _probabilities(explanation), strict=True)
        if total > -np.inf
    ]
    return [
        _joints(explanation, factors, joints, " × ", "joint", notes),
        Section("Evidence", lines=[(f"evidence = {' + '.join(joints)} = {evidence}",)]),
        _posteriors(explanation, posteriors),
    ]


def _in_logs(explanation: Explanation, notes: list[str]) -> list[Section]:
    terms, scores, classes = explanation.terms, explanation.scores, explanation.classes
    factors = [[fixed(log) for log in row] for row in (terms.base, *terms.scores)]
    joints, total = [fixed(score) for score in scores], _log_evidence(scores)
    lines = [(f"log evidence = log({' + '.join(f'exp({joint})' for joint in joints)}) = {fixed(total)}",)]
    if len(classes) == 2 and total > -np.inf:
        yes, no = explanation.positive, 1 - explanation.positive
        odds = f"{joints[yes]} − ({joints[no]}) = {fixed(explanation.margin)}"
        lines.append((f"log-odds of {classes[yes]} against {classes[no]} = {odds}",))
    posteriors = [
        (f"exp({joint} − ({fixed(total)})) = {chance(p)}",)
        for joint, p in zip(joints, _probabilities(explanation), strict=True)
        if total > -np.inf
    ]
    return [
        _joints(explanation, factors, joints, " + ", "log joint", notes),
        Section("Evidence", lines=lines),
        _posteriors(explanation, posteriors),
    ]


def _joints(
    explanation: Explanation,
    factors: Sequence[Sequence[Cell]],
    joints: Sequence[Cell],
    operator: str,
    name: str,
    notes: list[str],
) -> Section:
    terms, classes = explanation.terms, explanation.classes
    values = ["" if v is None else v if isinstance(v, str) else short(v) for v in (None, *terms.values)]
    rows = [(*pair, *row) for *pair, row in zip(("prior", *terms.names), values, factors, strict=True)]
    lines = [
        (
            f"{name} of {label} = ",
            *_chained([row[y] for row in factors], operator),
            " = ",
            *joined([joints[y]], ""),
        )
        for y, label in enumerate(classes)
        if len(factors) <= FEW_FACTORS
    ]
    header = ("factor", "value", *classes)
    return Section(f"{name.capitalize()}s", header, [*rows, (name, "", *joints)], lines, notes, {len(rows)})


def _chained(factors: list[Cell], operator: str) -> list[Part]:
    """A negative log is subtracted, as it would be on paper."""
    if operator != " + ":
        return joined(factors, operator)
    return [" + ".join(map(plain, factors)).replace("+ −", "− ")]


def _posteriors(explanation: Explanation, sums: Sequence[Line]) -> Section:
    if not sums:
        return Section("Posteriors", notes=["The evidence is 0, so no posterior is defined."])
    lines = [(f"P({label} | x) = ", *line) for label, line in zip(explanation.classes, sums, strict=True)]
    return Section("Posteriors", lines=[*lines, *verdict_lines(explanation)])


def _probabilities(explanation: Explanation) -> Array:
    assert explanation.probabilities is not None
    return explanation.probabilities


def _log_evidence(scores: Array) -> float:
    return float(np.logaddexp.reduce(scores))
