"""Bayes' rule written out: joints, evidence and posteriors, as products, logs or exact fractions."""

import math
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction

import numpy as np

from core.base.formatting import equals, probability
from core.base.frozen import Array
from core.base.markup import superscript
from core.base.worksheet import Cell, Line, Piece, Section, chance, fixed, joined, plain, short
from core.features.group import Schema
from core.models.explanation import Explanation
from core.models.terms import Terms
from core.presenters.prediction import FEW_FACTORS, from_log, verdict_lines
from core.presenters.probability_tables import Tables
from core.presenters.problems import WorkedLine

NOTATIONS = {
    "products": ("Products", "Multiplies the probabilities, as decimals."),
    "logs": ("Logs", "Adds their logarithms, as the model itself does."),
    "fractions": ("Fractions", "Multiplies exact fractions, for a small table."),
}


_MOST_FACTORS = 60
_MOST_DIGITS = 60
_PRIOR = "P(class) = the class’s items / all items, with k added to each count if the prior is smoothed"
_COUNTED = (
    "P(value | class) = (the class’s items with this value + k) / "
    "(the class’s items + k × the number of values)"
)
_LIKELIHOOD = (
    "within the class, a word or a category has its smoothed share, (count + k) / (total + k × the number of "
    "values), and a number has the density exp(−(x − μ)² / 2σ²) / √(2πσ²)"
)
_JOINT = "P(class, x) = P(class) × the product of each P(value | class)"
_SET_BY_HAND = "this probability is set by hand, so read it from what is given"


def bayes_rule(
    explanation: Explanation,
    notation: str,
    notes: list[str],
    exact: Callable[[], list[list[Fraction]] | None],
    repeated: Collection[int],
) -> list[Section]:
    """Write out one prediction's joints, evidence and posteriors in one of NOTATIONS.

    `exact` returns the factors as fractions, if it can. The features in `repeated` are counts, whose factors
    are written as powers.
    """
    notes = [*notes, *explanation.notes]
    if notation == "logs":
        return _in_logs(explanation, ["Logarithms are natural.", *notes])
    if notation == "fractions":
        if factors := exact():
            return _in_fractions(explanation, factors, notes)
        notes.insert(0, "Exact fractions need a small table of whole counts, so these are decimals.")
    return _in_products(explanation, repeated, notes)


def joint_lines(explanation: Explanation, tables: Tables) -> list[WorkedLine]:
    """An exercise's working for each class: the prior, each factor with its counts, and their product."""
    terms, lines = explanation.terms, []
    rows = {
        (event.feature, event.value): row for row, event in enumerate(tables.events) if not event.condition
    }
    for y, label in enumerate(explanation.classes):
        prior = tables.estimate(0, y)
        counts, rule = ("", _SET_BY_HAND) if prior.by_hand else (prior.fraction, _PRIOR)
        factors = [WorkedLine.of(prior.name, prior.value, counts, y, rule)]
        for j, name, value, log in zip(
            terms.features, terms.names, terms.values, terms.scores[:, y], strict=True
        ):
            shown = name if value is None else f"{name} = {value if isinstance(value, str) else short(value)}"
            found = (
                tables.estimate(rows[j, value], y) if isinstance(value, str) and (j, value) in rows else None
            )
            counts = found.fraction if found and not found.by_hand else ""
            rule = _COUNTED if counts else _SET_BY_HAND if found else _LIKELIHOOD
            factors.append(WorkedLine.of(f"P({shown} | {label})", math.exp(log), counts, y, rule))
        few = len(factors) <= FEW_FACTORS
        product = " × ".join(from_log(log) for log in (terms.base[y], *terms.scores[:, y])) * few
        lines += [
            *factors[: None if few else 1],
            WorkedLine.of(f"P({label}, x)", math.exp(explanation.scores[y]), product, y, _JOINT),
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
        (f"{joint} / {evidence} {equals(chance(p))}",)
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
        (f"exp({joint} − ({fixed(total)})) {equals(chance(p))}",)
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


def _chained(factors: list[Cell], operator: str) -> list[Piece]:
    """Join factors with an operator. A sum writes “− a” and not “+ −a”, as one would on paper."""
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


def exact_factors(
    made: Callable[[], Sequence[Tables]],
    kinds: dict[int, str],
    parents: dict[int, int],
    schema: Schema,
    item: Array,
    terms: Terms,
) -> list[list[Fraction]] | None:
    """The prior and each term's factor as fractions by class, or None if they are too many or irrational.

    `made` returns the tables to look them up in, and `kinds` names each feature's Naive Bayes likelihood.
    """
    named = set(terms.features.tolist())
    absent = [j for j, kind in kinds.items() if -1 in named and j not in named and kind != "multinomial"]
    groups = [absent if j < 0 else [j] for j in terms.features.tolist()]
    powers = {j: item[j] if kinds.get(j) == "multinomial" else 1 for group in groups for j in group}
    irrational = any(kinds.get(j) == "gaussian" or power % 1 for j, power in powers.items())
    if irrational or sum(powers.values()) > _MOST_FACTORS:
        return None

    tables = made()
    labels = range(len(tables[0].classes))
    places = {
        (e.feature, e.value, e.condition): (each, i) for each in tables for i, e in enumerate(each.events)
    }

    def value(j: int) -> str:
        if j in schema.levels:
            return schema.levels[j][int(item[j])]
        return "1" if kinds[j] == "bernoulli" else ""

    def factor(j: int, label: int) -> Fraction:
        linked = j in parents and not np.isnan(item[parents[j]])
        each, row = places[j, value(j), f"{schema.names[parents[j]]} = {value(parents[j])}" if linked else ""]
        p = each.estimate(row, label).exact
        return 1 - p if kinds.get(j) == "bernoulli" and not item[j] > 0 else p ** int(powers[j])

    factors = [[tables[0].estimate(0, label).exact for label in labels]]
    factors += [
        [math.prod((factor(j, y) for j in each), start=Fraction(1)) for y in labels] for each in groups
    ]
    digits = max(sum(math.log10(row[label].denominator) for row in factors) for label in labels)
    return factors if digits <= _MOST_DIGITS else None
