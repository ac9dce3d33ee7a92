"""Lessons on neural networks."""

from core.models.hand_set import HandSet
from core.models.network.units import UNIT_BIAS
from core.presenters.problems import NEXT_WEIGHTS
from core.training.recipe import Recipe
from scripts.course import pictures
from scripts.course.draft import NO_STRIP, Draft, homework, row, table

_DIAGRAM = {"model.view": "network", **NO_STRIP}


def backpropagation() -> Draft:
    """How hidden units learn from the error."""
    weights = {
        "h₁": {UNIT_BIAS: 0, "x₁": 0.5, "x₂": -0.5},
        "h₂": {UNIT_BIAS: -1, "x₁": 1, "x₂": 0.5},
        "1": {UNIT_BIAS: 0.5, "(h₁)": 1, "(h₂)": -1},
    }
    recipe = homework("network", {"passes": 2}, hand_set=HandSet(weights=weights))
    dataset, probe = table("One example", ("x₁", "x₂"), [(1, 2, "1")]).with_classes(["0"]), {"x₁": 1, "x₂": 2}
    return (
        Draft("Backpropagation", recipe, dataset, probe=row(probe), step=0, page="Model", view=_DIAGRAM)
        .stop(
            "A network of three units",
            """Each unit takes a weighted sum of its inputs, adds a bias, and applies the sigmoid σ. Two
            *hidden* units feed the output. Click a unit to see its weights.

            For x = (1, 2), the hidden units give 0.3775 and 0.7311. The output’s sum is 0.1465, so class 1
            gets p = 0.5366.

            The true class is 1. But nobody tells a hidden unit what it should have said. How can it
            learn?""",
        )
        .picture(pictures.network(2, 2, 1))
        .stop(
            "Pass the error backwards",
            """The output’s error is δ = 1 − p = 0.4634. A hidden unit takes its share through its weight v
            into the output, and the slope of its sigmoid:

            δ_h = h (1 − h) v δ

            Then every weight moves by the rate α × its unit’s error × its input.""",
            view={"model.view": "network", "step": False},
        )
        .predict(
            """The weight v is 1 for h_1, and −1 for h_2. Whose weights must rise, and whose must fall? Press
            **Step**."""
        )
        .stop(
            "Each unit gets its share",
            """The error of h_1 is 0.1089, so its weights rise. That of h_2 is −0.0911, so its weights fall.
            The card works out the first of these, with α = 0.5.

            After this one step, p has risen from 0.5366 to 0.6612.""",
            step=1,
            view={"model.view": "network"},
        )
        .exercise("Now take that same step yourself, for all three units.", NEXT_WEIGHTS, step=0)
        .stop(
            "Features that are learnt",
            """Here four hidden units have learnt XOR, which no single line separates. Each has found a line
            of its own, and the output combines them to get over 95% right.""",
            recipe=Recipe(model="network", data="xor", settings={"hidden": "4", "passes": 100}),
            data=None,
            probe=None,
            exercise=None,
            step=None,
            page="Model",
            view=_DIAGRAM,
        )
        .remember(
            "Outputs go forwards, and errors go backwards through the same weights.",
            "Hidden units are features that the network learns for itself.",
        )
    )


def squared_error() -> Draft:
    """Backpropagation as many textbooks write it."""
    weights = {
        "h₁": {UNIT_BIAS: -0.4, "x₁": 0.2, "x₂": 0.4, "x₃": -0.5},
        "h₂": {UNIT_BIAS: 0.2, "x₁": -0.3, "x₂": 0.1, "x₃": 0.2},
        "1": {UNIT_BIAS: 0.1, "(h₁)": -0.3, "(h₂)": -0.2},
    }
    settings = {"loss": "squared", "rate": 0.9, "passes": 1}
    recipe, cells = (
        homework("network", settings, hand_set=HandSet(weights=weights)),
        {"x₁": 1, "x₂": 0, "x₃": 1},
    )
    credit = "The example is from Han and Kamber’s textbook."
    dataset = table("One example", tuple(cells), [(*cells.values(), "1")], credit).with_classes(["0"])
    return (
        Draft(
            "Squared error", recipe, dataset, probe=row(cells), page="Model", view={"model.view": "network"}
        )
        .stop(
            "Another measure of error",
            """A network learns by reducing a *loss*. Many textbooks use the squared error ½ (y − o)², where y
            is the true class and o the output. The output’s error then includes the sigmoid’s slope:

            δ = o (1 − o) (y − o)

            Before this step, o was 0.4739. With y = 1, δ = 0.1312. The hidden units get −0.0087 and
            −0.0065.""",
        )
        .predict("Under the log loss, δ is just y − o. Will the step be larger? Set **Loss** to Log.")
        .picture(pictures.network(3, 2, 1))
        .stop(
            "Four times as large",
            """Now δ = 0.5261. The slope o (1 − o) is never above 1/4, and it vanishes as o nears 0 or 1. So
            under squared error, a network that is sure and wrong hardly learns.""",
            settings={"loss": "log"},
        )
        .exercise("Take the step under squared error.", NEXT_WEIGHTS, step=0, recipe=recipe)
        .remember(
            "The loss decides the output’s δ. The rest of backpropagation is the same.",
            "The log loss corrects confident mistakes faster, so classifiers prefer it.",
        )
    )


LESSONS = (backpropagation, squared_error)
