"""Lessons on networks and trees."""

from core.models.hand_set import HandSet
from core.models.network.units import UNIT_BIAS
from core.presenters.problems import NEXT_WEIGHTS
from core.training.recipe import Recipe
from scripts.course.draft import NO_STRIP, Draft, homework, row, table

_DAYS = """
    Sunny Hot High Weak No, Sunny Hot High Strong No, Overcast Hot High Weak Yes, Rain Mild High Weak Yes,
    Rain Cool Normal Weak Yes, Rain Cool Normal Strong No, Overcast Cool Normal Strong Yes,
    Sunny Mild High Weak No, Sunny Cool Normal Weak Yes, Rain Mild Normal Weak Yes,
    Sunny Mild Normal Strong Yes, Overcast Mild High Strong Yes, Overcast Hot Normal Weak Yes,
    Rain Mild High Strong No
"""


def backpropagation() -> Draft:
    weights = {
        "h₁": {UNIT_BIAS: 0, "x₁": 0.5, "x₂": -0.5},
        "h₂": {UNIT_BIAS: -1, "x₁": 1, "x₂": 0.5},
        "1": {UNIT_BIAS: 0.5, "(h₁)": 1, "(h₂)": -1},
    }
    recipe = homework("network", {"passes": 1}, hand_set=HandSet(weights=weights))
    dataset = table("One example", ("x₁", "x₂"), [(1, 2, "1")]).with_classes(["0"])
    return (
        Draft(
            "Backpropagation",
            recipe,
            dataset,
            probe=row({"x₁": 1, "x₂": 2}),
            step=0,
            view={"try.picture": "curve", **NO_STRIP},
        )
        .stop(
            "Forward",
            """Each unit takes σ of its weighted sum. For x = (1, 2), h = (0.3775, 0.7311), z = 0.1465 and p =
            0.5366.""",
        )
        .stop(
            "Backward",
            """The class is 1, so the output’s δ is 1 − p = 0.4634. Each hidden unit gets it times its weight
            and its slope: 0.1089 and −0.0911. A weight moves by α × δ × its input, and p rises to 0.6612.""",
            step=None,
            page="Model",
            view={},
        )
        .exercise("Do that step yourself, with α = 0.5.", NEXT_WEIGHTS, step=0)
        .stop(
            "Features that are learnt",
            """Four hidden units solve XOR, at over 95%. Each draws a line, and the output combines them.
            Press Play to watch them form.""",
            recipe=Recipe(model="network", data="xor", settings={"hidden": "4", "passes": 100}),
            data=None,
            probe=None,
            exercise=None,
            step=None,
            page="Model",
        )
    )


def id3() -> Draft:
    rows = [day.split() for day in _DAYS.split(",")]
    credit = "The fourteen days are Quinlan’s, as Mitchell’s textbook gives them."
    dataset = table("PlayTennis", ("Outlook", "Temperature", "Humidity", "Wind"), rows, credit)
    recipe = homework("tree", {"branches": "all", "unit": "bits"})
    return (
        Draft(
            "ID3’s gains", recipe, dataset, page="Model", step=1, view={"model.view": "written", **NO_STRIP}
        )
        .stop(
            "Ask what tells most",
            """Nine Yes and five No have an entropy of 0.940 bits. Outlook removes 0.247 of it, Humidity
            0.152, Wind 0.048 and Temperature 0.029. So Outlook is the root.""",
        )
        .exercise("The next split is among the five rainy days.", "gain:Temperature")
        .stop(
            "The whole tree",
            "Humidity decides under Sunny, and Wind under Rain. Every leaf is pure.",
            exercise=None,
            step=None,
            page="Model",
            view={"model.view": "tree", **NO_STRIP},
        )
    )


def ensembles() -> Draft:
    forest = Recipe(model="forest", data="moons", settings={"size": 500, "noise": 0.6}, seed=2)
    stumps = forest.changed(model="boosting").with_settings({"depth": 1})
    five = table("Five points", ("x",), [(x, str(int(x > 2))) for x in range(1, 6)])
    return (
        Draft("Bagging against boosting", forest, page="Boundary", beside=stumps, step=1)
        .stop(
            "One tree each",
            """The forest’s first tree is deep and fits the noise. Boosting’s asks one question, and is too
            simple. Both stay below 85% on validation. Press Play.""",
        )
        .stop(
            "A hundred each",
            """Bagging averages away the noise of independent trees. Boosting fits each stump to what is still
            wrong. Both pass 90%.""",
            step=None,
        )
        .stop(
            "One round by hand",
            """Five points start at log(3/2). One stump splits at 2.5, and with α = 0.5 and λ = 1 its leaves
            give p = 0.5000 and 0.6801.""",
            recipe=homework("boosting", {"trees": 1, "depth": 1, "rate": 0.5, "penalty": 1}),
            data=five,
            beside=None,
            page="Try",
            probe=row({"x": 4}),
        )
    )


BEYOND = (backpropagation, id3, ensembles)
