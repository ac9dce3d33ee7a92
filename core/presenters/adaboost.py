"""How AdaBoost is shown: its stumps and their votes, the examples' weights, and exercises on a round."""

from typing import Any

from core.base.formatting import counted
from core.base.frozen import Matrix
from core.base.settings import Settings
from core.base.worksheet import Section, fixed, short
from core.models.explanation import Explanation
from core.models.trees.adaboost import AdaBoost
from core.models.trees.adaboost_step import MOST_LISTED, Round
from core.presenters.displays import Display, Geometry, Written
from core.presenters.prediction import decision
from core.presenters.presenter import DISCRIMINATIVE, Presenter
from core.presenters.problems import NEXT_WEIGHTS, Problem, WorkedLine, quantity_lines

_MOST_TYPED = 12


class AdaBoostPresenter(Presenter[AdaBoost]):
    why_no_samples = DISCRIMINATIVE

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = sign(Σ α_t h_t(x))" if classes == 2 else "ŷ = argmax_y Σ α_t [h_t(x) = y]"

    @property
    def _rounds(self) -> list[Round]:
        return list(map(self.model.round, range(self.model.step)))

    def summary(self) -> str:
        return f"{counted(self.model.step, 'stump')}."

    def displays(self) -> list[Display[Any]]:
        def stumps() -> Written:
            return Written("A row per round", [self._stumps()], grows=True)

        return [Display("Stumps", "Each round’s stump, with its error and its vote.", Written, stumps)]

    def _stumps(self) -> Section:
        rows = [
            (f"{each.number:,}", each.rule(self.examples), fixed(each.error), fixed(each.alpha))
            for each in self._rounds
        ]
        notes = ["Of stumps with equal errors, the first column and then the lowest threshold wins."]
        return Section("Stumps", ("round", "stump", "error ε", "vote α"), rows, notes=notes)

    def geometry(self) -> Geometry:
        return Geometry(weights=(lambda: self.model.weights(self.examples)) if len(self.examples) else None)

    def outcome(self) -> str:
        model = self.model
        if not model.finished:
            return f"Finished after {counted(model.step, 'round')}." if model.step else ""
        return (
            "Stopped: no stump beats chance." if model.errors[-1] else "Converged: a stump makes no mistake."
        )

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        classes = explanation.classes
        voting = [each for each in self._rounds if each.alpha]
        rows = [
            (f"{each.number:,}. {each.rule(self.examples)}", classes[each.says(x)[0]], fixed(each.alpha))
            for each in voting
        ]
        lines = [(line.worked,) for line in self.lines_to_scores(x, explanation)]
        notes = [f"A vote for “{classes[explanation.positive]}” is added, and any other taken away."]
        header = ("stump", "says", "vote α")
        return [Section("Votes", header, rows, lines, notes * (len(classes) == 2)), decision(explanation)]

    def lines_to_scores(self, x: Matrix, explanation: Explanation) -> list[WorkedLine]:
        nodes, classes, lines = self.model.nodes, explanation.classes, []
        votes = nodes.value[nodes.all_leaves(x).ravel()]
        for y in [explanation.positive] if len(classes) == 2 else range(len(classes)):
            parts = " + ".join(short(vote) for vote in votes[:, y] if vote).replace("+ −", "− ")
            name = "z" if len(classes) == 2 else f"z of {classes[y]}"
            rule = "z = the votes α of the stumps that say the class" + " − all other votes" * (
                len(classes) == 2
            )
            lines.append(
                WorkedLine.of(name, explanation.scores[y], parts * (len(votes) <= _MOST_TYPED), y, rule)
            )
        return lines

    def given(self) -> list[Section]:
        examples, weights = self.examples, self.model.weights(self.examples)
        rows = [
            (f"{examples.row_number(i):,}", short(weight)) for i, weight in enumerate(weights[:MOST_LISTED])
        ]
        listed = [Section("Weights for the next round", ("row", "D"), rows)] * (len(weights) <= MOST_LISTED)
        return [*[self._stumps()] * bool(self.model.step), *listed]

    def step_problems(self) -> dict[str, Problem]:
        model, examples = self.model, self.examples
        after = model.learn(examples, model.step + 1)
        stump = after.round(model.step)
        if not (stump.alpha and stump.error) or len(examples) > MOST_LISTED:
            return {}
        error, alpha, scale, _ = quantity_lines(model.describe_step(examples, after).working)
        said = f"Round {stump.number} takes the stump that says {stump.rule(examples)}. Work out"
        problems = {"vote": Problem(f"{said} its vote α.", [error], [alpha])}
        if len(examples) <= _MOST_TYPED:
            weights = after.weights(examples)
            worked = f"D′ = D exp(s) / Z = [{', '.join(map(fixed, weights))}]"
            rule = "next D = D exp(α) / Z if the stump is wrong on the row, or else D exp(−α) / Z"
            answer = WorkedLine("next weights", tuple(weights.tolist()), worked, rule=rule)
            problems[NEXT_WEIGHTS] = Problem(
                f"{said} every row’s next weight.", [error, alpha, scale], [answer]
            )
        return problems
