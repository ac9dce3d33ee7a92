"""A linear model written out: the dot product, then the step, the sigmoid or the softmax."""

import math

import numpy as np

from core.base.frozen import Array, Matrix, dense
from core.base.worksheet import Section, chance, fixed, operand, short
from core.features.conversions import Rescale
from core.models.linear.weights import Linear
from core.training.explanation import Explanation
from core.training.frame import Frame
from core.views.working.bayes import FEW_FACTORS, from_log


def conventions(frame: Frame, model: Linear) -> list[str]:
    classes, settings = frame.classifier.classes, model.settings
    notes = ["The bias is the weight of a feature fixed at 1." if settings["bias"] else "There is no bias."]
    if model.binary:
        if classes != ("-1", "+1"):
            notes.append(
                f"“{classes[1]}”, the second class in sorted order, is +1, and “{classes[0]}” is −1."
            )
        notes.append(f"z = 0 predicts {'+1' if settings.get('zero-positive') else '−1'}.")
    else:
        notes.append("The highest activation wins, and a tie goes to the first class.")
    if settings.get("averaged"):
        notes.append("It predicts with the mean of the weights after every example seen.")
    conversions = frame.classifier.extractor.conversions
    if any(
        isinstance(step, Rescale) and (step.shift.any() or (step.scale != 1).any()) for step in conversions
    ):
        notes.append("Features are standardised on the training part, and the weights refer to those values.")
    return notes


def working(frame: Frame, model: Linear, x: Matrix, explanation: Explanation) -> list[Section]:
    owners = [1] if model.binary else list(range(len(explanation.classes)))
    sections = [_dot_products(frame, model, explanation, owners)]
    if explanation.probabilities is None:
        sections.append(_step(explanation, model.binary))
    else:
        squash = _sigmoid if model.binary else _softmax
        sections.append(squash(explanation, explanation.probabilities))
    if model.binary:
        sections += _angle(model.written(model.coefficients[1]), model.written(np.append(dense(x)[0], 1)))
    return sections


def _dot_products(frame: Frame, model: Linear, explanation: Explanation, owners: list[int]) -> Section:
    terms = explanation.terms
    values = [float(value or 0) for value in terms.values]
    entries = [("bias", 1.0, terms.base)] if model.settings["bias"] else []
    entries += zip(terms.names, values, terms.factors, strict=True)
    suffixes = [""] if model.binary else [f" of {label}" for label in explanation.classes]
    header = ["feature", "f", *(title for own in suffixes for title in (f"w{own}", f"w × f{own}"))]
    rows = [
        [name, short(f), *(short(cell) for y in owners for cell in (w[y], w[y] * f))]
        for name, f, w in entries
    ]
    rows.append(["z = w · f", "", *(cell for y in owners for cell in ("", short(explanation.scores[y])))])
    lines = [
        (f"z{own} = {' + '.join(f'{operand(w[y])} × {operand(f)}' for _, f, w in entries)}",
         f" = {short(explanation.scores[y])}")
        for y, own in zip(owners, suffixes, strict=True)
        if 0 < len(entries) <= FEW_FACTORS
    ]  # fmt: skip
    notes = [*conventions(frame, model), *explanation.notes]
    return Section("Dot product", header, rows, lines, notes, {len(entries)})


def _step(explanation: Explanation, binary: bool) -> Section:
    z = float(explanation.scores[1 if binary else explanation.label])
    if binary:
        side = "" if z == 0 else f" {'>' if z > 0 else '<'} 0"
        line = f"z = {short(z)}{side}, and ŷ = {'+1' if explanation.label else '−1'}"
    else:
        line = f"the highest activation is z of {explanation.verdict} = {short(z)}"
    return Section("Step", lines=[(line,), (f"verdict: {explanation.verdict}",)])


def _sigmoid(explanation: Explanation, probabilities: Array) -> Section:
    (first, second), z = explanation.classes, float(explanation.scores[1])
    lines = [
        (f"P({second} | x) = σ({short(z)}) = 1 / (1 + exp({short(-z)})) = {chance(probabilities[1])}",),
        (f"P({first} | x) = 1 − σ({short(z)}) = {chance(probabilities[0])}",),
        (f"verdict: {explanation.verdict}",),
    ]
    note = "z is the log-odds. The sigmoid is the softmax of two classes, the first with weights of zero."
    return Section("Sigmoid", lines=lines, notes=[note])


def _softmax(explanation: Explanation, probabilities: Array) -> Section:
    scores = explanation.scores
    rows = [
        (label, short(z), _exp(z), chance(p))
        for label, z, p in zip(explanation.classes, scores, probabilities, strict=True)
    ]
    total = ("sum", "", _exp(float(np.logaddexp.reduce(scores))), "1")
    lines = [("P(class | x) = exp(z) / Σ exp(z)",), (f"verdict: {explanation.verdict}",)]
    return Section("Softmax", ("class", "z", "exp(z)", "P(class | x)"), [*rows, total], lines)


def _exp(z: float) -> str:
    return fixed(math.exp(z)) if abs(z) < 9 else from_log(z)


def _angle(w: Array, f: Array) -> list[Section]:
    lengths = float(np.linalg.norm(w)), float(np.linalg.norm(f))
    if not all(lengths):
        return []
    z = float(w @ f)
    product = " × ".join(operand(round(factor, 4) or factor) for factor in (*lengths, z / math.prod(lengths)))
    lines = [(f"w · f = |w| |f| cos θ = {product} = {short(z)}",), (f"|f|² = {short(float(f @ f))}",)]
    return [Section("As lengths and an angle", lines=lines)]
