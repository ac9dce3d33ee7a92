"""How the support vector machine is shown: its margins, its support vectors and their multipliers."""

from typing import Any, TypeVar

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, dense
from core.base.markup import superscript
from core.base.settings import Settings
from core.base.worksheet import Section, short
from core.models.examples import Examples
from core.models.explanation import Explanation
from core.models.expression import LONGEST_VECTOR, written
from core.models.linear.weights import activations
from core.models.margin.dual import TOLERANCE, Dual, DualProblem
from core.models.margin.hinge import rounded_hinge
from core.models.margin.svm import KernelSvm, LinearSvm
from core.presenters.displays import Display, Geometry, Written
from core.presenters.landscape import Loss
from core.presenters.linear import LinearPresenter
from core.presenters.prediction import decision
from core.presenters.presenter import DISCRIMINATIVE, KEEPS_EXAMPLES, Presenter
from core.presenters.problems import WorkedLine, summed_scores

S = TypeVar("S", bound=LinearSvm | KernelSvm)
_MOST_ROWS = 1000


class SvmPresenter(Presenter[S]):
    """What the presenters of the linear and the kernel machine share."""

    why_no_samples = DISCRIMINATIVE

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        if settings["kernel"] != "linear":
            return f"ŷ = {'sign' if classes == 2 else 'argmax'}(Σ α_i y_i K(x, x_i) + b)"
        return LinearPresenter.formula(settings, classes)

    def margin_widths(self) -> Array | None:
        """The width of each machine's margin, if it has one in the space of the features."""
        return None

    def _support_display(self) -> list[Display[Any]]:
        """The view that lists the support vectors, if the model has kept its multipliers."""
        if not (dual := self.model.dual):
            return []

        def table() -> Written:
            problem = self.model.problem(self.examples)
            sections = _support_vectors(self.examples, problem, dual, self.margin_widths())
            return Written("The examples on which it rests", sections)

        return [Display("Support vectors", "Each example whose multiplier α is above 0.", Written, table)]

    def outcome(self) -> str:
        model = self.model
        if not model.step:
            return ""
        if not model.dual:
            hinge = "hinge squared" if model.settings.get("squared") else "hinge’s corner rounded"
            converged = f"Converged after {counted(model.step, 'iteration')}, with the {hinge}."
            return converged if model.finished else "Not converged. Try a smaller C."
        if not model.finished:
            return (
                "Not converged: the multipliers are still moving. "
                "Try a smaller C, or standardise the features."
            )
        support = counted(len(model.dual.support()), "support vector")
        if model.by_pairs:
            return f"Converged: at the optimum, with {support}."
        within = number(TOLERANCE[False])
        return f"Converged by blocks of pairs, with {support}, to within {within} of a margin."


class LinearSvmPresenter(SvmPresenter[LinearSvm], LinearPresenter[LinearSvm]):
    def loss(self) -> Loss:
        exact, c = self.model.by_pairs, self.model.number("c")
        if self.model.settings.get("squared") and not exact:
            return Loss(
                "the mean squared hinge loss plus |w|² / 2CN", lambda m: np.maximum(1 - m, 0) ** 2, 1 / c
            )
        name = "hinge loss" if exact else "hinge loss, with its corner rounded,"
        of_margins = (lambda m: np.maximum(1 - m, 0)) if exact else (lambda m: rounded_hinge(m)[0])
        return Loss(f"the mean {name} plus |w|² / 2CN", of_margins, 1 / c)

    def margin_widths(self) -> Array:
        lengths = np.linalg.norm(self.model.weights[:, :-1], axis=1)
        return np.asarray(np.divide(2, lengths, out=np.full(len(lengths), np.inf), where=lengths > 0))

    def displays(self) -> list[Display[Any]]:
        return [*super().displays(), *self._support_display()]

    def geometry(self) -> Geometry:
        return super().geometry()._replace(support=self._support)

    def _support(self) -> Array:
        """Indices of the support vectors. With no multipliers, they are the examples inside the margin."""
        model, examples = self.model, self.examples
        if not len(examples):
            return np.zeros(0, int)
        if model.dual:
            return model.dual.support()
        margins = model.hinge(examples).signed(activations(examples.x, model.weights).T)
        return np.flatnonzero((margins < 1).any(axis=0) & (model.step > 0))


class KernelSvmPresenter(SvmPresenter[KernelSvm]):
    why_no_code = KEEPS_EXAMPLES

    def summary(self) -> str:
        model = self.model
        kernel = f"degree {model.degree}" if model.degree else f"γ = {number(model.gamma, 4)}"
        return f"{counted(len(model.support), 'support vector')}, with {kernel}."

    def displays(self) -> list[Display[Any]]:
        return self._support_display()

    def geometry(self) -> Geometry:
        return Geometry(support=lambda: self.model.support if len(self.examples) else np.zeros(0, int))

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        model, terms, classes = self.model, explanation.terms, explanation.classes
        assert terms.examples is not None
        label = model.positive if len(classes) == 2 else explanation.label
        order, item = model.support.searchsorted(terms.examples), dense(x)[0].astype(float)
        rows: list[tuple[str, ...]] = [("bias", "", "", "", "", short(model.biases[label]))]
        for rank, k in enumerate(order.tolist()):
            if coefficient := model.coefficients[k, label]:
                vector, similarity = dense(model.vectors[k : k + 1])[0], float(terms.values[rank] or 0)
                compared = vector @ item if model.degree else (vector - item) @ (vector - item)
                figures = compared, similarity, coefficient, terms.scores[rank, label]
                name = self.example_name(model.support[k], terms.names[rank])
                rows.append((name, classes[model.labels[k]], *map(short, figures)))
        rows.append(("z", "", "", "", "", short(explanation.scores[label])))
        header = ("support vector", "class", "x · xᵢ" if model.degree else "|x − xᵢ|²", "K", "α y", "α y K")
        title = (
            "Support vectors" if len(classes) == 2 else f"The machine of {classes[label]} against the rest"
        )
        notes = [*explanation.notes, *["K compares standardised features."] * self.standardised]
        return [Section(title, header, rows, (), notes, {len(rows) - 1}), decision(explanation)]

    def given(self) -> list[Section]:
        model = self.model
        if not 0 < max(model.vectors.shape) <= LONGEST_VECTOR or len(model.biases) != 2:
            return []
        vectors = zip(model.support, dense(model.vectors), model.coefficients[:, model.positive], strict=True)
        rows = [(self.example_name(k, ""), written(x, 6) or "", short(ay)) for k, x, ay in vectors]
        lines = [(f"b = {short(model.biases[model.positive])}",)]
        return [Section("Support vectors", ("", "xᵢ", "α y"), rows, lines)] if rows else []

    def lines_to_scores(self, x: Matrix, explanation: Explanation) -> list[WorkedLine]:
        model, terms, item = self.model, explanation.terms, dense(x)[0]
        if not self.given() or terms.examples is None:
            return summed_scores(explanation)
        lines, rule = (
            [],
            "K = (x · row + 1) to the power of the degree" if model.degree else "K = exp(−γ |x − row|²)",
        )
        for k, example in enumerate(model.support):
            pair = [written(each, 6) for each in (item, dense(model.vectors)[k])]
            worked = f"exp(−{short(model.gamma)} × |{pair[0]} − {pair[1]}|²)"
            if model.degree:
                worked = f"({pair[0]} · {pair[1]} + 1){superscript(model.degree)}"
            similarity = float(terms.values[terms.examples.tolist().index(example)] or 0)
            lines.append(
                WorkedLine.of(f"K with {self.example_name(example, '')}", similarity, worked, rule=rule)
            )
        rule = "z = bias + Σ α y K, summed over the support vectors"
        return [*lines, *(line._replace(rule=rule) for line in summed_scores(explanation))]


def _support_vectors(
    examples: Examples, problem: DualProblem, dual: Dual, widths: Array | None
) -> list[Section]:
    narrow, several = len(examples.schema) <= LONGEST_VECTOR, len(dual.signed) > 1
    machines, found = np.nonzero(dual.signed)
    rows = []
    for machine, k in zip(machines[:_MOST_ROWS].tolist(), found.tolist(), strict=False):
        y, signed = problem.sides[machine, k], dual.signed[machine, k]
        z = y - dual.residuals[machine, k] + dual.biases[machine]
        rows.append(
            (
                f"{examples.row_number(k):,}",
                *[examples.classes[machine]] * several,
                examples.classes[examples.y[k]],
                *([written(dense(examples.x[k : k + 1])[0], 5) or ""] if narrow else []),
                short(y),
                short(abs(signed)) + " = C" * bool(signed == problem.limits[machine, k]),
                short(round(y * z, 6)),
            )
        )
    header = ("row", *["machine"] * several, "class", *["f(x)"] * narrow, "y", "α", "y z")
    lines = []
    for machine, bias in enumerate(dual.biases[:12].tolist()):
        width = "" if widths is None else f", and the margin is 2 / |w| = {short(widths[machine])} wide"
        lines.append((f"{examples.classes[machine]}: " * several + f"b = {short(bias)}{width}",))
    notes = [
        "At the optimum, y z = 1 where 0 < α < C. An example inside the margin, or beyond it, has α = C."
    ]
    if len(found) > _MOST_ROWS:
        notes.append(f"These are the first {_MOST_ROWS:,} of {len(found):,}.")
    return [Section("Support vectors", header, rows, lines, notes)]
