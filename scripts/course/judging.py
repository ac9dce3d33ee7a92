"""Lessons on judging a model honestly."""

import numpy as np

from core.base.frozen import replace
from core.training.experiment import built_in
from core.training.recipe import Recipe
from scripts.course import pictures
from scripts.course.draft import NO_STRIP, Draft, excerpt, table, text

_OVERLAPPING = Recipe(model="logistic", data="blobs", settings={"size": 500, "noise": 1.5})


def baseline() -> Draft:
    """The figure that any model must beat."""
    dataset = excerpt("spam", "250 emails", {"safe": 165, "spam": 85})
    return (
        Draft("The baseline", Recipe(model="baseline"), dataset, page="Evaluate", view=NO_STRIP)
        .stop(
            "Is 66% a good score?",
            """*Accuracy* is the share of verdicts that are right. This filter scores 66% on emails that it
            has not seen.

            Yet it reads nothing. It is the *baseline*, which always answers with the commonest class. The
            table shows that it calls every email safe, and catches no spam.""",
        )
        .predict("How much will reading the words help? Change the **Model** below to Naive Bayes.")
        .picture(pictures.confusion)
        .stop(
            "Reading the words",
            """Naive Bayes scores 94%. The baseline made 17 mistakes on these 50 emails, and this filter makes
            3. That gap is what it has learnt.""",
            "naive-bayes",
        )
        .stop(
            "Try it on your own words",
            """This filter has learnt from thousands of emails. Type one of your own, and see whether you can
            get an offer past it.""",
            recipe=Recipe(data="spam"),
            data=None,
            page="Try",
            probe=text("Click here to claim your free prize before the meeting tomorrow."),
        )
        .remember(
            "An accuracy means little until it stands beside the baseline.",
            "The rarer a class, the higher the score for ignoring it.",
        )
    )


def precision_recall() -> Draft:
    """Misses, false alarms, and the trade between them."""
    curves = {"evaluate.view": "curves", **NO_STRIP}
    return (
        Draft("Precision, recall and ROC", _OVERLAPPING, page="Evaluate", view=NO_STRIP)
        .stop(
            "Two kinds of mistake",
            """Suppose that B is an illness, and this model is a test for it. It finds 45 Bs and misses 5. It
            also raises 10 false alarms.

            *Recall* is the share of true Bs that it finds: 45/50, or 90%.

            *Precision* is the share of its alarms that are right: 45/55, or 81.8%.

            Accuracy alone would not tell the two kinds of mistake apart.""",
        )
        .stop(
            "Moving the threshold",
            """The model says B when its probability passes a *threshold*, now 0.5. The *ROC curve* shows
            every threshold at once. It plots recall against the *false-positive rate*, the share of As that
            raise an alarm.""",
            view=curves,
        )
        .predict("If the threshold falls, what happens to recall, and to precision? Drag **Threshold** left.")
        .picture(pictures.roc)
        .stop(
            "One rises, the other falls",
            """At 0.2, recall is up to 96% and precision is down to 65.8%.

            The curve itself has not moved. Its area, 0.928, is the chance that a random B scores above a
            random A. Guessing gives one half.""",
            recipe=replace(_OVERLAPPING, threshold=0.2),
        )
        .remember(
            "Misses lower the recall, and false alarms lower the precision.",
            "The threshold trades one for the other. The ROC area judges the ranking.",
        )
    )


def costs() -> Draft:
    """Letting the stakes set the threshold."""
    dear = replace(_OVERLAPPING, costs=(("B", "A", 5.0),), metric="cost")
    return (
        Draft("What a mistake costs", dear, page="Boundary", beside=_OVERLAPPING, view=NO_STRIP)
        .stop(
            "When a miss is worse",
            """Suppose that missing a B costs 5, and a false alarm costs 1. If B has probability p, saying A
            costs 5p on average, and saying B costs 1 − p.

            The cheaper verdict is B as soon as p passes 1/6. The left boundary lies there. The right one, of
            the same model, lies at the usual 1/2.""",
        )
        .predict("On the right, 15 unseen points are wrong. Will the left have fewer? Open **Evaluate**.")
        .picture(pictures.plane)
        .stop(
            "More mistakes, less cost",
            """It makes 27 mistakes, but only 1 of them is a missed B, where there were 5. So the total cost
            falls from 35 to 31.""",
            page="Evaluate",
        )
        .remember(
            "The most accurate verdicts need not be the cheapest.",
            "The best threshold is a false alarm’s cost, divided by the sum of both costs.",
        )
    )


def overfitting() -> Draft:
    """Perfect on the past, and poor on the future."""
    recipe = Recipe(model="tree", data="moons", settings={"size": 500, "noise": 1, "depth": 30}, seed=1)
    return (
        Draft("Overfitting", recipe, page="Boundary", view={"step": False})
        .stop(
            "Fencing in the noise",
            """This tree gets 100% of its training points right, by drawing a box round every stray one. Has
            it learnt the pattern?

            To find out, we score it on *validation* points, drawn hollow, that it never saw. It gets only
            67%. This is *overfitting*.""",
        )
        .predict("What will happen to each figure if it may ask only two questions? Set **Depth** to 2.")
        .picture(pictures.plane)
        .stop(
            "Less is more",
            """Training accuracy falls to 84.3%, but validation accuracy rises to 74%, so the gap is far
            narrower. The small tree has no room for the accidents of its sample, which would not repeat in
            new data.""",
            settings={"depth": 2},
        )
        .remember(
            "Judge a model on data that it was not trained on.",
            "A wide gap between training and validation is the sign of overfitting.",
        )
    )


def regularisation() -> Draft:
    """A penalty that trades variance for bias."""
    points = built_in(Recipe(data="moons", settings={"size": 400, "noise": 0.7}, seed=1))
    settings = {"hidden": "32,32", "passes": 300, "rate": 0.03, "batch": 64, "penalty": 0}
    recipe = Recipe(model="network", settings=settings, split=(10, 90, 0))
    return (
        Draft(
            "Regularisation",
            recipe,
            replace(points, name="Noisy moons"),
            page="Boundary",
            view={"step": False},
        )
        .stop(
            "A model that bends too easily",
            """This large network has only 40 training points, drawn filled. It gets them all right, but less
            than 80% of the hollow ones, which it has not seen.

            A model has high *variance* if its answers depend much on the luck of its sample.""",
        )
        .predict("Would another 40 points give much the same boundary? Set **Seed** to 1.")
        .stop(
            "High variance",
            """The two networks disagree on more than 15% of the points.

            *Regularisation* makes bending costly. Training then minimises its errors, the *loss*, plus a
            penalty on large weights:

            loss + ½ λ Σ w²""",
            recipe=replace(recipe, seed=1),
        )
        .predict("How will the boundary change? Set **Weight penalty**, which is λ, to 3.")
        .picture(pictures.plane)
        .stop(
            "Simpler, and steadier",
            """The boundary is almost straight, and the two samples now disagree on less than 8%. Both get
            more unseen points right than they did.

            The price is *bias*: an error that stays whatever the sample, since the moons are really
            curved.""",
            settings={"penalty": 3},
        )
        .predict("Is more always better? Set **Weight penalty** to 30.")
        .stop(
            "All bias",
            """The penalty has pressed the weights to nothing. The network no longer looks at the point, and
            gets 50% right, as a coin would.""",
            settings={"penalty": 30},
        )
        .remember(
            "Too little penalty means variance, and too much means bias.",
            "The best amount lies between. Choose it on data kept out of training.",
        )
    )


def choosing_k() -> Draft:
    """Why data is split into three parts."""
    recipe = Recipe(model="knn", data="moons", settings={"size": 500, "noise": 0.85, "neighbours": 1}, seed=2)
    return (
        Draft("Train, validate, test", recipe, page="Boundary", view=NO_STRIP)
        .stop(
            "How many neighbours?",
            """This model lets the k nearest training points vote. With k = 1, every stray point makes an
            island. Which k is best?

            The data has three parts. The model learns from *training*, we choose its settings on
            *validation*, and *test* is kept sealed until the end.""",
        )
        .predict("Which k will do best on the training part itself? Open **Tune**.")
        .picture(pictures.plane)
        .stop(
            "Training cannot choose",
            """With k = 1, each training point is its own nearest neighbour, so training says 100%. Validation
            says 79%.

            Validation is best at k = 21, with 89%. But that is the highest of many tries, so it may owe
            something to luck.""",
            page="Tune",
        )
        .stop(
            "Then test, once",
            """We have settled on k = 21. The test part had no say in that, so its figure is an honest one.
            Press **Open the test part**.""",
            settings={"neighbours": 21},
            page="Evaluate",
            view={"evaluate.view": "test", **NO_STRIP},
        )
        .remember(
            "Learn on training, choose on validation, and report on test.",
            "Once a part has guided a choice, its figure flatters.",
        )
    )


def cross_validation() -> Draft:
    """A steadier figure from a small set."""
    points = replace(
        built_in(Recipe(data="moons", settings={"size": 50, "noise": 0.7}, seed=1)), name="Few points"
    )
    recipe, view = Recipe(model="knn", split=(80, 20, 0)), {"tune.view": "cross-validation", **NO_STRIP}
    return (
        Draft("Cross-validation", recipe, points, page="Tune", view=view)
        .stop(
            "Too few points to spare",
            """With 50 points, we can hold out only 10 to score a model. A figure from so few is mostly luck.

            *Cross-validation* deals the points into 5 *folds*. It holds out each in turn, and trains on the
            rest. Here single folds score from 60% to 100%, and all together 84%.""",
        )
        .predict(
            "If we deal again, will the total move as much? Set **Seed** to 1, and press **Cross-validate**."
        )
        .picture(pictures.folds)
        .stop(
            "The total hardly moves",
            """The folds now run from 70% to 90%, but together they score 84% again. Every point is scored
            once, whichever fold it falls into.

            The interval is still wide, because these are still only 50 points.""",
            recipe=replace(recipe, seed=1),
        )
        .remember(
            "Cross-validation scores every point with a model that has not seen it.",
            "It costs one training for each fold, and pays most on small sets.",
        )
    )


def leakage() -> Draft:
    """When a random split lies."""
    random = np.random.default_rng(1)
    usual, ill = random.uniform(0, 10, (60, 2)), random.permutation(60) % 2
    rows = [
        (
            f"P{patient + 1}",
            *(usual[patient] + random.normal(0, 0.1, 2)).round(2),
            ("healthy", "ill")[ill[patient]],
        )
        for patient in range(60)
        for _ in range(5)
    ]
    credit = "The patients are generated, and who is ill was decided at random."
    dataset = table("Patients’ visits", ("patient", "marker A", "marker B"), rows, credit)
    recipe = Recipe(
        model="knn", settings={"neighbours": 1}, split=(70, 30, 0), group="patient", split_by="random"
    )
    return (
        Draft("Leakage", recipe, dataset, page="Boundary", view={"step": False})
        .stop(
            "Too good to be true",
            """Each of 60 patients had two blood markers measured on 5 visits. We held out a random 30% of the
            visits, and the nearest training visit diagnoses 96.7% of them rightly.

            A score is honest only if the held-out rows are as new to the model as its future cases will
            be.""",
        )
        .predict("How will it do on patients that it has never met? Set **Keep apart** to By group: patient.")
        .picture(pictures.plane)
        .stop(
            "No better than a coin",
            """With each patient’s visits kept together, it scores 51.1%. That is the truth: in this made-up
            data, who is ill was decided at random.

            The model had only been recognising patients by their other visits. That is *leakage*.""",
            recipe=recipe.splitting("group", "patient"),
        )
        .remember(
            "A random split lies when rows come in groups, or repeat.",
            "Hold out what will be new in use: whole people, or later dates.",
        )
    )


LESSONS = (
    baseline,
    overfitting,
    choosing_k,
    cross_validation,
    regularisation,
    precision_recall,
    costs,
    leakage,
)
