"""Lessons on ways to learn, and on judging what was learnt."""

from core.base.frozen import replace
from core.training.recipe import Recipe
from scripts.course.draft import NO_STRIP, Draft, excerpt


def overfitting() -> Draft:
    recipe = Recipe(model="tree", data="moons", settings={"size": 500, "noise": 1, "depth": 30}, seed=1)
    return (
        Draft("Overfitting", recipe, page="Boundary")
        .stop(
            "Fencing in the noise",
            """This tree reaches 100% on training, and is more than 15 points worse on validation, which was
            best within the first ten splits. Drag back along the curves.""",
        )
        .stop(
            "Less is more",
            "A tree of depth 2 does worse on training, and better on validation.",
            settings={"depth": 2},
        )
    )


def choosing_k() -> Draft:
    recipe = Recipe(model="knn", data="moons", settings={"size": 500, "noise": 0.85, "neighbours": 1}, seed=2)
    return (
        Draft("Choosing k on validation", recipe, page="Tune", view=NO_STRIP)
        .stop(
            "Training accuracy cannot choose",
            """With k = 1 each training point is its own neighbour, so training says 100%, while validation
            says 79%. Validation is best at k = 21.""",
        )
        .stop(
            "What k does",
            "One neighbour, on the right, makes an island of every stray point. Twenty-one outvote them.",
            settings={"neighbours": 21},
            page="Boundary",
            beside=recipe,
        )
        .stop(
            "Then test, once",
            """The validation figure flatters, since k was chosen on it. The test part has played no role, so
            open it now for an honest figure.""",
            page="Evaluate",
            view={"evaluate.view": "test", **NO_STRIP},
        )
    )


def costs() -> Draft:
    recipe = Recipe(model="logistic", data="blobs", settings={"size": 500, "noise": 1.5})
    dear = replace(recipe, costs=(("B", "A", 5.0),), metric="cost")
    return (
        Draft("What a mistake costs", dear, page="Boundary", beside=recipe, view=NO_STRIP)
        .stop(
            "The threshold follows the costs",
            """A missed B costs 5 and a false alarm 1. Saying B then costs 1 − p, and saying A costs 5p, so
            the verdict is B above p = 1/6. The left boundary is there, and the right one at 1/2.""",
        )
        .stop(
            "More mistakes, less cost",
            """The weights are the same. On validation these verdicts make more mistakes than those at 1/2,
            but miss fewer Bs, and cost less in all.""",
            page="Evaluate",
        )
    )


def instance_based() -> Draft:
    recipe = Recipe(model="knn", data="spiral")
    return (
        Draft("Model-based against instance-based", recipe, page="Boundary", view=NO_STRIP)
        .stop(
            "Remember, or summarise",
            """Nearest neighbours keeps all 180 training points, and follows the spiral at over 95%. Logistic
            regression boils them down to 3 weights, can only draw a line, and stays below 80%.""",
            beside=recipe.changed(model="logistic"),
        )
        .stop(
            "The data is the model",
            "Every answer is a search among the stored points. Click anywhere to see its neighbours.",
            beside=None,
        )
    )


def generative() -> Draft:
    dataset = excerpt("mnist", "1,500 digits", dict.fromkeys("0123456789", 150))
    recipe = Recipe(model="naive-bayes", features=("on-off",))
    return (
        Draft("Generative against discriminative", recipe, dataset, page="Model", view=NO_STRIP)
        .stop(
            "What a digit looks like",
            """Naive Bayes is *generative*: it learns P(x | y). Its pictures are the digits themselves, and
            Sample draws new ones. Those are speckled, because each pixel is drawn alone.""",
        )
        .stop(
            "What tells digits apart",
            """Logistic regression is *discriminative*: it learns only P(y | x). It cannot sample, but it is
            more accurate on validation.""",
            "logistic",
        )
        .stop(
            "Draw a digit",
            """This one has learnt the directions of strokes from thousands of drawings. See which of yours
            speak for its verdict.""",
            recipe=Recipe(data="handwriting"),
            data=None,
            page="Try",
        )
    )


def feedback() -> Draft:
    recipe = Recipe(model="perceptron", data="blobs", settings={"classes": 3, "size": 300, "noise": 0.5})
    return (
        Draft("With labels, without them, and from reward", recipe, page="Boundary")
        .stop(
            "With labels",
            "This perceptron is told the right class after every mistake, and passes 90% on validation.",
        )
        .stop(
            "From reward",
            """The bandit hears only whether its pick was right. It must explore, so it makes more mistakes on
            the way.""",
            "bandit",
        )
        .stop(
            "Without labels",
            """From the positions alone, k-means finds groups that match the classes for over 90% of the
            points. But nothing says which group is which class.""",
            view={"boundary.groups": True, **NO_STRIP},
        )
    )


WAYS = (overfitting, choosing_k, costs, instance_based, generative, feedback)
