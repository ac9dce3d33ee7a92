"""Lessons on the perceptron, and on the features that it is given."""

from core.models.hand_set import BIAS, HandSet
from core.presenters.problems import NEXT_WEIGHTS
from core.training.recipe import Recipe
from scripts.course import pictures
from scripts.course.draft import NO_STRIP, Draft, homework, no_rows, row, table, texts

_TRACE = {"model.view": "written", **NO_STRIP}


def dot_product() -> Draft:
    """How weights and features make a score."""
    hand_set = HandSet(weights={"+1": {"f₁": 3, "f₂": 4}})
    dataset = no_rows("Two features", ("-1", "+1"), {"f₁": None, "f₂": None})
    recipe = homework("perceptron", {"bias": False}, hand_set=hand_set)
    view = {"try.picture": "vectors", **NO_STRIP}
    return (
        Draft("The dot product", recipe, dataset, probe=row({"f₁": 4, "f₂": 3}), view=view)
        .stop(
            "How does a line decide?",
            """A linear classifier has a weight for each feature. It multiplies each pair and adds them up.
            This *dot product* is the score:

            z = w · f = w_1 f_1 + w_2 f_2

            A positive score means class +1, and a negative one class −1.

            Here w = [3, 4] and f = [4, 3], so z = 12 + 12 = 24.""",
        )
        .picture(pictures.arrows)
        .stop(
            "Two lengths and an angle",
            """The same score can be read from the arrows. If θ is the angle between them:

            w · f = |w| |f| cos θ

            Both have length 5, and cos θ = 0.96, which gives 24 again.""",
        )
        .predict("At what angle will the score be 0? Drag the tip of f round, or set **f₁** to −4.")
        .stop(
            "At a right angle",
            """For f = [−4, 3] the score is −12 + 12 = 0. All points at a right angle to w score 0. They form
            the *decision boundary*, and beyond it the score is negative.""",
            probe=row({"f₁": -4, "f₂": 3}),
        )
        .remember(
            "The score measures how far f points the same way as w.",
            "The boundary is perpendicular to w, which points to the positive side.",
        )
    )


def perceptron() -> Draft:
    """Finding a line by correcting mistakes."""
    rows = [(1, 1, "-"), (3, 2, "+"), (2, 4, "+"), (3, 4, "+"), (2, 3, "-")]
    dataset = table("Five points", ("f₁", "f₂"), rows, "The points are from the notes of Berkeley’s CS188.")
    recipe = homework("perceptron", {"passes": 1}, hand_set=HandSet(weights={"+": {BIAS: -1}}))
    return (
        Draft("The perceptron’s rule", recipe, dataset, page="Boundary", step=1)
        .stop(
            "Learn from mistakes",
            """We want a line that separates + from −. The *perceptron* takes one point at a time, and guesses
            the sign of w · f(x). Only after a mistake does it change its weights:

            w ← w + y* f(x)

            The true class y* is +1 or −1. The features f(x) begin with a 1, whose weight is the *bias*.""",
        )
        .predict("Now w = [−1, 0, 0]. Next comes (3, 2), of class +. What will w become? Press **Step**.")
        .stop(
            "The first correction",
            """The point scored −1, which was a mistake. So its features [1, 3, 2] were added, and w is now
            [0, 3, 2].

            That point now scores 13. Adding a point’s features always raises its own score, and subtracting
            them lowers it. Other points may get better or worse.""",
            step=2,
        )
        .picture(pictures.formula("w ← w + y* f(x)", "after a mistake"))
        .exercise("The third and fourth points were right, so the fifth is next.", NEXT_WEIGHTS, step=4)
        .stop(
            "After one pass",
            """The table has a row for each step, and ends at w = [−1, 1, −1]. Some points are still on the
            wrong side, so training would go through them all again.""",
            exercise=None,
            step=None,
            page="Model",
            view=_TRACE,
        )
        .remember(
            "After a mistake, add a positive point or subtract a negative one.",
            "If some line separates the classes, enough passes will find one.",
        )
    )


def ties() -> Draft:
    """Two conventions, and two different answers."""
    dataset = table("Three points", ("f₁", "f₂"), [(-1, -1, "+"), (1, 0, "-"), (-1, 1.5, "+")])
    recipe = homework("perceptron", {"bias": False, "zero-mistake": True})
    return (
        Draft("A score of zero", recipe, dataset, page="Boundary", step=1)
        .stop(
            "Is a tie a mistake?",
            """A perceptron starts with weights of 0, so its first score z is always 0. Many courses count
            that as a mistake:

            if y* z ≤ 0, then w ← w + y* f(x)

            Here the true class y* is +1 or −1, and there is no bias. The first point, (−1, −1), has just been
            added to w.""",
        )
        .predict(
            """Next come (1, 0) of class −, and (−1, 1.5) of class +. Which will change w? Press **Next
            mistake**."""
        )
        .stop(
            "The third point",
            """The second point scores −1, and is right. The third scores −0.5, and is added. That gives
            w = [−2, 0.5], which gets all three right.""",
            step=3,
        )
        .picture(pictures.plane)
        .stop(
            "The other convention",
            """Other courses read a score of 0 as +. Then the first point is right and the second is wrong,
            and training ends at w = [−1, 0]. That separates the points too. **At z = 0** chooses the
            rule.""",
            settings={"zero-mistake": False},
            step=None,
            page="Model",
            view=_TRACE,
        )
        .remember(
            "The rule for ties changes the weights that you end with.",
            "If your answer differs from a book’s, check that rule first.",
        )
    )


def multiclass_perceptron() -> Draft:
    """One weight vector for each class."""
    dataset = table("Three classes", ("f₁", "f₂"), [(1, 0, "A"), (0, 1, "B"), (1, 1, "C")])
    recipe = homework("perceptron", {"passes": 1, "bias": False})
    return (
        Draft("More than two classes", recipe, dataset, page="Boundary", step=1)
        .stop(
            "The highest score wins",
            """With three classes, a perceptron keeps a weight vector for each, and guesses the class whose
            score w · f(x) is highest. A tie goes to the first.

            After a mistake, it adds f(x) to the true class’s weights, and subtracts it from those of its
            guess.""",
        )
        .predict("All weights are still 0. Next comes (0, 1), of class B. Which will change? Press **Step**.")
        .stop(
            "Two vectors change",
            """The scores tied, so the guess was A. The point was added to B, which is now [0, 1], and
            subtracted from A, which is now [0, −1]. C had no part in the mistake, and stays as it was.""",
            step=2,
        )
        .exercise("The third point is next.", NEXT_WEIGHTS)
        .stop(
            "After one pass",
            "The third point was called B. So the pass ends at A = [0, −1], B = [−1, 0] and C = [1, 1].",
            exercise=None,
            step=None,
            page="Model",
            view=_TRACE,
        )
        .picture(pictures.plane)
        .remember(
            "Each class has its own weights, and the highest score wins.",
            "A mistake raises the true class’s score, and lowers that of the guess.",
        )
    )


def never_settles() -> Draft:
    """What happens when the classes overlap."""
    recipe = Recipe(model="perceptron", data="blobs", settings={"size": 300, "noise": 1.5, "passes": 10})
    return (
        Draft("When no line separates", recipe, page="Boundary", step=180)
        .stop(
            "Classes that overlap",
            """A perceptron moves its line after every mistake, and stops when it gets through all its
            training points without one.

            These classes overlap, so every line gets some points wrong. This is the line after one
            pass.""",
        )
        .predict("Will it come to rest near the best line? Press **Play**, and watch the curve.")
        .stop(
            "It never settles",
            """Even in the last pass, training accuracy swings by more than 20 points. The final line depends
            on whichever mistakes came last.

            The *averaged perceptron* makes the same updates, but predicts with the mean of all the weights
            that it has had.""",
            step=None,
        )
        .predict("How will the curve change? Tick **Average the weights**.")
        .stop(
            "The average comes to rest",
            "The swings cancel out. Over the last pass, training accuracy now stays within 2 points.",
            settings={"averaged": True},
        )
        .picture(pictures.plane)
        .remember(
            "A perceptron converges only if a line separates the classes.",
            "On noisy data, average its weights.",
        )
    )


def xor() -> Draft:
    """A new feature lets a line solve XOR."""
    recipe = Recipe(model="perceptron", data="xor")
    return (
        Draft("XOR and added features", recipe, page="Boundary", view=NO_STRIP)
        .stop(
            "No line will do",
            """Opposite corners share a class, a pattern called *XOR*. No line separates it, and the
            perceptron gets less than 70% right.

            But the score w · f(x) is linear only in the features, and we may compute any features we like
            from x_1 and x_2.""",
        )
        .predict(
            """Which would help most: x₁², x₂² or x₁ × x₂? Think of their signs in each corner. Then tick
            **Squares and products**."""
        )
        .stop(
            "The product",
            """x_1 × x_2 is positive in one class and negative in the other. It gets the largest weight, and
            the same learning rule now makes no mistakes.

            The boundary is flat in the space of all five features. It looks bent only in this plane.""",
            recipe=recipe.changed(features=("columns", "products")),
        )
        .picture(pictures.plane)
        .remember(
            "A linear model is only as good as its features.",
            "Added features can bend its boundary, with no change to the rule.",
        )
    )


def tf_idf() -> Draft:
    """Turning a text into numbers."""
    first = "Guardians of the Galaxy"
    titles = [(first, "original"), (f"{first} Vol. 2", "sequel"), (f"{first} Vol. 3", "sequel")]
    recipe = homework("perceptron", features=("tf-idf",))

    def selecting(title: int) -> dict[str, str | bool]:
        return {"data.side": "words", "data.items": f"0::{titles[title][0]}", **NO_STRIP}

    return (
        Draft("TF-IDF", recipe, texts("Three titles", titles), page="Data", view=selecting(0))
        .stop(
            "Which words matter in a text?",
            """A classifier needs a number for each word. *TF-IDF* multiplies two:

            - TF is the word’s share of this text.

            - IDF = log(texts / texts that have the word).

            In the first title each TF is 1/4. But all three titles have these words, so each IDF is log 1 =
            0.""",
        )
        .predict("Which word of the second title will weigh most? Click that title.")
        .picture(pictures.formula("TF × IDF", "frequent here, rare elsewhere"))
        .stop(
            "The rarest",
            """Each TF is now 1/6. “Vol” is in two of the titles, so its IDF is 0.4055 and its TF-IDF is
            0.0676. “2” is in this title alone, and gets 1.0986 and 0.1831.""",
            view=selecting(1),
        )
        .remember(
            "A word weighs most if it is frequent in this text and rare in the others.",
            "A word that is in every text cannot tell them apart, and weighs nothing.",
        )
    )


LESSONS = (dot_product, perceptron, ties, multiclass_perceptron, never_settles, xor, tf_idf)
