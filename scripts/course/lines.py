"""Lessons on linear models, from the perceptron to kernels."""

from core.base.frozen import replace
from core.models.hand_set import BIAS, HandSet
from core.presenters.problems import NEXT_WEIGHTS
from core.training.experiment import built_in
from core.training.recipe import Recipe
from scripts.course.draft import NO_STRIP, Draft, homework, table


def perceptron() -> Draft:
    rows = [(1, 1, "-"), (3, 2, "+"), (2, 4, "+"), (3, 4, "+"), (2, 3, "-")]
    dataset = table("Five points", ("f₁", "f₂"), rows, "The points are from the notes of Berkeley’s CS188.")
    recipe = homework("perceptron", {"passes": 1}, hand_set=HandSet(weights={"+": {BIAS: -1}}))
    return (
        Draft("The perceptron’s rule", recipe, dataset, page="Boundary", step=2)
        .stop(
            "Learn only from mistakes",
            """From w = [−1, 0, 0], the bias first, row 1 is right and changes nothing. Row 2 is wrong, so w ←
            w + y* f(x) gives [0, 3, 2]. Press Step to go on.""",
        )
        .exercise("Rows 3 and 4 were right.", NEXT_WEIGHTS, step=4)
        .stop(
            "One pass",
            "It ends at w = [−1, 1, −1]. The trace has a row for each step.",
            exercise=None,
            step=None,
            page="Model",
            view={"model.view": "written", **NO_STRIP},
        )
    )


def never_settles() -> Draft:
    recipe = Recipe(model="perceptron", data="blobs", settings={"size": 300, "noise": 1.5, "passes": 10})
    return (
        Draft("A perceptron that never settles", recipe, page="Boundary")
        .stop(
            "No line separates these",
            """Press Play. Every pass makes mistakes, and in the last one training accuracy still swings by
            more than 20 points.""",
        )
        .stop(
            "The average comes to rest",
            "The same updates happen, but their mean stays within 2 points over the last pass.",
            settings={"averaged": True},
        )
    )


def many_lines() -> Draft:
    points = replace(
        built_in(Recipe(data="blobs", settings={"size": 40, "noise": 0.5}, seed=1)), name="Many lines"
    )
    recipe = Recipe(model="perceptron", settings={"standardize": False}, split=(100, 0, 0))
    return (
        Draft(
            "Many separating lines",
            recipe,
            points,
            page="Boundary",
            view={"boundary.other-runs": True, **NO_STRIP},
        )
        .stop(
            "The first line that works",
            """The perceptron stops at the first line that separates the points, however close it passes to
            one. Each coloured line is where another order of the same points ends, and all make no
            mistake.""",
        )
        .stop(
            "One best line",
            """Logistic regression rewards being confidently right. It finds the same line in any order, and
            keeps further from the nearest point.""",
            "logistic",
        )
    )


def xor() -> Draft:
    recipe = Recipe(model="perceptron", data="xor")
    return (
        Draft("XOR and added features", recipe, page="Boundary")
        .stop("No line will do", "Opposite corners share a class, and the perceptron ends below 70%.")
        .stop(
            "A feature that does",
            """x_1 × x_2 is positive in one class and negative in the other. With it the same rule converges,
            and it gets the largest weight. The boundary is still straight, but in five dimensions.""",
            recipe=recipe.changed(features=("columns", "products")),
        )
    )


def gradient_ascent() -> Draft:
    plain = {"bias": False, "adaptive": False, "penalty": 0, "batch": 64, "passes": 20}
    recipe = Recipe(
        model="logistic", data="blobs", split=(100, 0, 0), settings={"size": 60, "noise": 1.3, **plain}
    )
    return (
        Draft(
            "Gradient ascent and the learning rate",
            recipe,
            page="Model",
            view={"model.view": "weight-space", **NO_STRIP},
        )
        .stop(
            "Small steps",
            """Each place is a pair of weights, and darker fits better. A step w ← w + α g follows the
            gradient of the log-likelihood. With α = 0.05 every step gains, but twenty do not reach the best
            place.""",
            settings={"rate": 0.05},
        )
        .stop("Larger steps", "With α = 1, the same twenty steps arrive.", settings={"rate": 1})
        .stop(
            "Too large",
            """With α = 30 the first step overshoots to a worse fit than the start, and the path never
            settles.""",
            settings={"rate": 30},
        )
    )


def margin() -> Draft:
    dataset = table("Three points", ("x₁", "x₂"), [(1, 1, "-1"), (2, 0, "-1"), (2, 3, "+1")])
    blobs = Recipe(model="svm", data="blobs", settings={"size": 100, "noise": 0.45}, seed=1)
    return (
        Draft("The margin", homework("svm"), dataset, page="Boundary", view=NO_STRIP)
        .stop(
            "The widest street",
            """Of all separating lines, w = (0.4, 0.8) and b = −2.2 leave the widest margin: 2 / |w| = √5. It
            rests on the two ringed *support vectors*, each with α = 0.4. Move the third a little, and nothing
            changes.""",
        )
        .stop(
            "A few points decide",
            "With a hard margin, 2 of these 60 training points fix the line.",
            recipe=blobs,
            data=None,
            settings={"c": 1000},
        )
        .stop(
            "A soft margin",
            "A small C lets points stand inside the margin. It widens, and now rests on 14 of them.",
            settings={"c": 0.1},
        )
    )


def kernels() -> Draft:
    recipe = Recipe(model="svm", data="circles", settings={"noise": 0.3})
    bent = recipe.with_settings({"kernel": "rbf"})
    return (
        Draft("Kernels", recipe, page="Boundary", view=NO_STRIP, beside=bent)
        .stop(
            "Likeness in place of a dot product",
            """No line parts two rings: the left model stays below 65%. The right one scores a point by its
            likeness to each support vector, K(a, b) = e^{−γ |a − b|²}, and passes 95% on validation.""",
        )
        .stop(
            "Too narrow a kernel",
            """On the left γ = 30, so each point reaches only its own neighbourhood. Training is perfect, and
            validation is worse.""",
            recipe=bent.with_settings({"gamma": 30}),
        )
    )


LINES = (perceptron, never_settles, many_lines, xor, gradient_ascent, margin, kernels)
