"""Bayes' rule written out: joints, evidence and posteriors, as products, logs or exact fractions."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import numpy as np
from scipy.special import logsumexp

from core.base.formatting import number, probability, superscript
from core.base.frozen import Array, Matrix, dense
from core.base.worksheet import Cell, Line, Part, Section, chance, fixed, joined, plain, short
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.likelihoods import Gaussian, Multinomial
from core.models.bayes.naive_bayes import NaiveBayes
from core.training.classifier import Classifier
from core.training.explanation import Explanation
from core.views.working.exact import exact_factors

Notation = Literal["products", "logs", "fractions"]
Generative = NaiveBayes | BayesNet

FEW_FACTORS = 12
"""A product up to this long is written out on a line."""
_LAPLACE = {
    "categorical": "Categorical: P(value | class) = (count + k) / (N + k × values)",
    "bernoulli": "Bernoulli: P(on | class) = (count + k) / (N + 2k), and a feature that is off counts too",
    "multinomial": "Multinomial: P(word | class) = (count + k) / (N + k × words), once for each occurrence",
}


def conventions(model: Generative) -> list[str]:
    k = short(model.number("k"))
    smoothing = f"k = {k}" + ("" if model.number("k") else ", the maximum-likelihood estimate")
    if isinstance(model, BayesNet):
        notes = [f"{_LAPLACE['categorical']}, within each value of the feature’s parent; {smoothing}."]
    else:
        counted = [p for p in model.likelihoods if p.hand_set is None or np.isnan(p.hand_set).any()]
        notes = [f"{_LAPLACE[p.name]}; {smoothing}." for p in counted if p.name in _LAPLACE]
        if any(isinstance(p, Gaussian) for p in model.likelihoods):
            notes.append("Gaussian: a density, which may exceed 1. A counted variance is divided by n.")
        if any(p.hand_set is not None and not np.isnan(p.hand_set).all() for p in model.likelihoods):
            notes.append("Entries set by hand are used as typed, with no smoothing.")
        if model.hand_set_prior is not None:
            return [*notes, "The prior is set by hand."]
    return [*notes, f"The prior is {'smoothed too' if model.settings['smooth-prior'] else 'not smoothed'}."]


def working(
    classifier: Classifier, model: Generative, x: Matrix, explanation: Explanation, notation: Notation
) -> list[Section]:
    notes = [*conventions(model), *explanation.notes]
    if notation == "logs":
        return _in_logs(explanation, ["Logarithms are natural.", *notes])
    if notation == "fractions":
        if factors := exact_factors(classifier, dense(x)[0], explanation.terms):
            return _in_fractions(explanation, factors, notes)
        notes.insert(0, "Exact fractions need a small table of whole counts, so these are decimals.")
    return _in_products(explanation, model, notes)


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
    if share in (0, 1):
        return ""
    return f" {text}" if (text := chance(float(share))).startswith(">") else f" = {text}"


def _in_products(explanation: Explanation, model: Generative, notes: list[str]) -> list[Section]:
    terms, scores = explanation.terms, explanation.scores
    likelihoods = model.likelihoods if isinstance(model, NaiveBayes) else ()
    repeated = {j for p in likelihoods if isinstance(p, Multinomial) for j in p.features.tolist()}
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
        odds = f"{joints[1]} − ({joints[0]}) = {fixed(scores[1] - scores[0])}"
        lines.append((f"log-odds of {classes[1]} against {classes[0]} = {odds}",))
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
    return Section("Posteriors", lines=[*lines, (f"verdict: {explanation.verdict}",)])


def _probabilities(explanation: Explanation) -> Array:
    assert explanation.probabilities is not None
    return explanation.probabilities


def _log_evidence(scores: Array) -> float:
    return float(logsumexp(scores)) if (scores > -np.inf).any() else -np.inf


def from_log(log: float) -> str:
    """exp(log) to four digits, however far beyond a float's range it lies."""
    if log == -math.inf or -11 < log < 20:
        return probability(math.exp(log), 4)
    if abs(log) > 1e9:  # the digits before the power would be only rounding
        return f"exp({number(log, 4)})"
    power = math.floor(log / math.log(10) + 1e-5)
    return f"{number(math.exp(log - power * math.log(10)), 4)}·10{superscript(power)}"
