"""Lessons on the different ways in which a machine can learn."""

from core.data.dataset import NO_CLASS
from core.models.k_means import Start
from core.training.recipe import Recipe
from core.views.exercises.k_means import NEXT_CENTRES
from scripts.course import pictures
from scripts.course.draft import NO_STRIP, Draft, excerpt, homework, table


def instance_based() -> Draft:
    """Remembering the examples, or summarising them."""
    recipe = Recipe(model="knn", data="spiral")
    return (
        Draft("Nearest neighbours", recipe, page="Boundary", view=NO_STRIP)
        .stop(
            "Remember, or summarise?",
            """Logistic regression, on the right, boils 180 training points down to 3 weights. It can only
            draw a line, and gets less than 80% of unseen points right.

            *Nearest neighbours*, on the left, keeps every point. To classify a new one, it lets the k nearest
            vote. With k = 5 it gets over 95%.""",
            beside=recipe.changed(model="logistic"),
        )
        .predict("Will more voters follow the spiral better? Set **Neighbours** to 51.")
        .picture(pictures.plane)
        .stop(
            "The vote is no longer local",
            """So many neighbours reach into the other arm, and accuracy falls below 80%. Click anywhere on
            the plane to see which points vote there.""",
            settings={"neighbours": 51},
            beside=None,
        )
        .remember(
            "Nearest neighbours has nothing to train. The data is the model.",
            "It can follow any shape, but must search its examples for every answer.",
        )
    )


def generative() -> Draft:
    """Learning what a digit is, or what sets it apart."""
    dataset = excerpt("mnist", "1,500 digits", dict.fromkeys("0123456789", 150))
    recipe = Recipe(model="naive-bayes", features=("on-off",))
    return (
        Draft("Generative or discriminative", recipe, dataset, page="Model", view=NO_STRIP)
        .stop(
            "What does a digit look like?",
            """A *generative* model learns P(x | y): what the items x of each class y look like. Naive Bayes
            is one. These pictures are its chance of ink at each pixel.

            Such a model can also make up new digits, by drawing each pixel with its chance.""",
        )
        .predict("Will they look handwritten? Open **Sample**.")
        .picture(pictures.class_means)
        .stop(
            "Speckled",
            """The shapes are right, but there are no strokes. Naive Bayes treats pixels as independent, so it
            does not know that ink lies next to ink.""",
            view={"model.view": "sample", **NO_STRIP},
        )
        .stop(
            "What tells digits apart?",
            """Logistic regression is *discriminative*: it learns only P(y | x). Its pictures show where ink
            speaks for a digit or against it. It cannot make up digits, but it reads unseen ones more
            accurately.""",
            "logistic",
            view={"model.view": "pictures", **NO_STRIP},
        )
        .stop(
            "Draw a digit",
            "This model has learnt from thousands of drawings. Draw one, and see which strokes speak for it.",
            recipe=Recipe(data="handwriting"),
            data=None,
            page="Try",
            view=NO_STRIP,
        )
        .remember(
            "A generative model describes each class, and can make new examples.",
            "A discriminative one learns only the differences, and often classifies better.",
        )
    )


def k_means() -> Draft:
    """Finding groups without any labels."""
    points = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]
    columns, credit = ("x₁", "x₂"), "The points are from Han and Kamber’s textbook."
    dataset = table("Eight points", columns, [(*point, NO_CLASS) for point in points], credit)
    dataset = dataset.without_blank_class()

    def from_rows(*rows: int) -> Start:
        return Start(len(rows), 0, columns, tuple(tuple(map(float, points[row - 1])) for row in rows))

    def at(step: int) -> dict[str, str | bool]:
        return {"boundary.groups": True, "boundary.k-means-step": str(step), **NO_STRIP}

    return (
        Draft("k-means", homework("baseline"), dataset, page="Boundary", k_means=from_rows(1, 4, 7))
        .stop(
            "Groups without labels",
            """These points have no classes. Can we still find three groups? *k-means* starts from k centres,
            and repeats two steps:

            - Give each point to its nearest centre.

            - Move each centre to the mean of its points.

            The centres are at (2, 10), (5, 8) and (1, 2), and the points have just been given out.""",
            view=at(1),
        )
        .predict("Which centre will move furthest, and which not at all? Press **Next step**.")
        .stop(
            "The centres move",
            """The first centre has only its own point, and stays. The second has five, and moves furthest, to
            (6, 6). The third moves to (1.5, 3.5).

            Some points may now be nearer to another centre, so both steps are repeated.""",
            view=at(2),
        )
        .stop(
            "Until nothing changes",
            """After three rounds no point changes its group. The centres end at (3.667, 9), (7, 4.333) and
            (1.5, 3.5).

            No step can raise the sum of squared distances from points to their centres, so the run must
            end.""",
            view=at(7),
        )
        .picture(pictures.groups)
        .exercise(
            "The points are the same, but the centres start elsewhere.",
            NEXT_CENTRES,
            k_means=from_rows(2, 3, 7),
        )
        .remember(
            "k-means assigns points and moves centres by turns.",
            "The result depends on the start, so try several.",
        )
    )


def feedback() -> Draft:
    """Three kinds of feedback on the same points."""
    recipe = Recipe(model="perceptron", data="blobs", settings={"classes": 3, "size": 300, "noise": 0.5})
    return (
        Draft("Labels, rewards, or neither", recipe, page="Boundary")
        .stop(
            "What is the learner told?",
            """In *supervised learning*, every example comes with its true class. This perceptron learns three
            classes that way, with only 10 mistakes in all its training.

            In *reinforcement learning*, the learner hears only whether its own choice was right.""",
        )
        .predict("Will that take more mistakes? Press **Next** to see a learner that gets only rewards.")
        .picture(pictures.plane)
        .stop(
            "Only rewards",
            """This *bandit* is never told the right class. To find it, it must sometimes *explore*, by trying
            a class that it does not believe in. It too ends with over 90% right, but makes 158
            mistakes on the way.

            Press **Start** and then **Next mistake** to watch it guess.""",
            "bandit",
        )
        .stop(
            "No feedback at all",
            """In *unsupervised learning* there are only the points. The groups that k-means finds match the
            classes for over 90% of them, but nothing says which group is which class.""",
            view={"boundary.groups": True, **NO_STRIP},
        )
        .remember(
            "Labels teach fastest. Rewards must be paid for by exploring.",
            "With neither, a learner can find groups, but cannot name them.",
        )
    )


LESSONS = (instance_based, generative, k_means, feedback)
