"""Lessons on logistic regression and support vector machines."""

from core.base.frozen import replace
from core.models.hand_set import BIAS, HandSet
from core.models.scores import sigmoid as logistic_function
from core.presenters.problems import NEXT_WEIGHTS, VERDICT
from core.training.experiment import built_in
from core.training.recipe import Recipe
from scripts.course import pictures
from scripts.course.draft import NO_STRIP, Draft, homework, no_rows, row, table


def sigmoid() -> Draft:
    """From a score to a probability."""
    recipe = homework("logistic", hand_set=HandSet(weights={"+1": {BIAS: -3, "f₁": 4, "f₂": 2}}))
    dataset = no_rows("Two features", ("-1", "+1"), {"f₁": None, "f₂": None})
    return (
        Draft("The sigmoid", recipe, dataset, probe=row({"f₁": 2, "f₂": 0}), view={"try.picture": "curve"})
        .stop(
            "How sure is a score?",
            """A linear score z = w · f can be any number. *Logistic regression* turns it into a probability
            with the *sigmoid*:

            σ(z) = 1 / (1 + e^{−z})

            Here the bias is −3, and the weights are 4 and 2. For the point (2, 0), z = 5 and P(+1) =
            0.9933.""",
        )
        .predict("Which value of f_1 makes the classes equally likely? Type it into **f₁**.")
        .picture(pictures.curve(lambda share: logistic_function(12 * share - 6)))
        .stop(
            "On the boundary",
            """At f_1 = 0.75 the score is 0, and each class gets 0.5.

            The curve is steepest here, so a small move changes the probability most. Far from the boundary it
            flattens towards 0 or 1, and never reaches either.""",
            probe=row({"f₁": 0.75, "f₂": 0}),
        )
        .exercise("The weights are the same, and the point is new.", "posterior:+1", row({"f₁": 1, "f₂": -1}))
        .remember(
            "The score’s sign gives the class, and its size says how sure the model is.",
            "The sigmoid turns that score into a probability.",
        )
    )


def logistic_step() -> Draft:
    """One update, in proportion to the error."""
    credit = "The example is from Jurafsky and Martin’s textbook."
    dataset = table("One review", ("praise", "blame"), [(3, 2, "1")], credit).with_classes(["0"])
    recipe = homework("logistic", {"rate": 0.1, "passes": 3})
    return (
        Draft("A step of logistic regression", recipe, dataset, page="Boundary", step=1)
        .stop(
            "Move by the size of the error",
            """A review has 3 words of praise and 2 of blame, and its true class y* is 1. The model gives that
            class the probability p = σ(w · f(x)), and learns by this rule:

            w ← w + α δ f(x)

            The *error* δ is y* − p. From weights of 0, p was 0.5. With the *learning rate* α = 0.1, the bias
            has become 0.05, and the weights 0.15 and 0.1.""",
        )
        .predict("The review is now classed rightly. Will the weights move again? Press **Step**.")
        .picture(pictures.formula("w ← w + α δ f(x)", "δ = y* − p"))
        .stop(
            "Yes, but by less",
            """This time p was 0.668, so the error was 0.332 and the step was smaller.

            A perceptron would have stopped, since its guess was right. Logistic regression goes on for as
            long as it could be surer.""",
            step=2,
        )
        .exercise("Take the third step.", NEXT_WEIGHTS)
        .remember(
            "The error is the true class minus the probability.",
            "Each weight moves by the rate × the error × its feature.",
        )
    )


def gradient_ascent() -> Draft:
    """Steps that are too small, right, and too large."""
    plain = {"bias": False, "adaptive": False, "penalty": 0, "batch": 64, "passes": 20}
    settings = {"size": 60, "noise": 1.3, **plain}
    recipe = Recipe(model="logistic", data="blobs", split=(100, 0, 0), settings=settings)
    return (
        Draft("The learning rate", recipe, page="Model", view={"model.view": "weight-space", **NO_STRIP})
        .stop(
            "Climbing to the best weights",
            """Each place on this map is a pair of weights, and darker places fit the data better. The
            *gradient* g points the way in which the fit improves fastest. *Gradient ascent* follows it:

            w ← w + α g

            With the *learning rate* α = 0.05 every step gains, but 20 steps fall short.""",
            settings={"rate": 0.05},
        )
        .predict("Will longer steps get there? Set **Learning rate** to 1.")
        .picture(pictures.formula("w ← w + α g"))
        .stop(
            "They arrive",
            """The same 20 steps now reach the best weights. They shorten by themselves on the way, because
            the gradient fades to nothing at the top.""",
            settings={"rate": 1},
        )
        .predict("Would a much larger rate be quicker still? Set **Learning rate** to 30.")
        .stop(
            "They overshoot",
            """The gradient describes only the ground nearby. The first step leaps to a worse fit than the
            start, and the path never settles.""",
            settings={"rate": 30},
        )
        .remember(
            "The gradient gives the direction, and the rate scales the step.",
            "If the fit improves slowly, raise the rate. If it jumps about, lower it.",
        )
    )


def softmax() -> Draft:
    """Probabilities for several classes."""
    weights = {label: {"f₁": z, "f₂": 1.0} for label, z in zip("ABC", (5.0, 6.0, -2.0), strict=True)}
    recipe = homework("logistic", {"bias": False}, hand_set=HandSet(weights=weights))
    dataset = no_rows("Three classes", "ABC", {"f₁": None, "f₂": None})
    return (
        Draft("The softmax", recipe, dataset, probe=row({"f₁": 1, "f₂": 0}))
        .stop(
            "Three scores, three chances",
            """Each class has a score z, here 5, 6 and −2. We want probabilities, which are positive and add
            up to 1. The *softmax* takes e^z for each class, and divides by their sum:

            P(y) = e^z / Σ e^z

            That gives 0.2689, 0.7309 and 0.0002.""",
        )
        .predict("Raising f_2 adds the same amount to every score. Which class will gain? Set **f₂** to 10.")
        .picture(pictures.probabilities)
        .stop(
            "None of them",
            """The scores are now 15, 16 and 8. Every e^z has grown by the same factor, which cancels in the
            division.

            So with two classes, one score can be fixed at 0. That softmax is the sigmoid.""",
            probe=row({"f₁": 1, "f₂": 10}),
        )
        .remember(
            "The softmax turns scores into probabilities, and keeps their order.",
            "Only the differences between the scores matter.",
        )
    )


def many_lines() -> Draft:
    """Why logistic regression finds only one."""
    blobs = built_in(Recipe(data="blobs", settings={"size": 40, "noise": 0.5}, seed=1))
    recipe = Recipe(model="perceptron", settings={"standardize": False}, split=(100, 0, 0))
    view = {"boundary.other-runs": True, **NO_STRIP}
    return (
        Draft(
            "Many separating lines", recipe, replace(blobs, name="Two clusters"), page="Boundary", view=view
        )
        .stop(
            "Which line is best?",
            """A perceptron stops at the first line that separates the classes. Each coloured line is where it
            ends for another order of the same points. All are free of mistakes, yet some barely miss a point.

            *Logistic regression* instead seeks the weights that make the true classes most probable.""",
        )
        .predict("Will its line depend on the order too? Change the **Model** below to Logistic regression.")
        .picture(pictures.plane)
        .stop(
            "One line, in any order",
            """The lines now coincide. A point close to the boundary gets a probability near one half, so the
            line gains by keeping away from both classes.""",
            "logistic",
        )
        .remember(
            "Counting mistakes cannot choose between separating lines.",
            "Logistic regression gives every line a figure of merit, and has a single best one.",
        )
    )


def margin() -> Draft:
    """The widest street between two classes."""
    dataset = table("Three points", ("x₁", "x₂"), [(1, 1, "-1"), (2, 0, "-1"), (2, 3, "+1")])
    blobs = Recipe(model="svm", data="blobs", settings={"size": 100, "noise": 0.45, "c": 1000}, seed=1)
    return (
        Draft("The margin", homework("svm"), dataset, page="Boundary", view=NO_STRIP)
        .stop(
            "The widest street",
            """Many lines separate these points. A *support vector machine* takes the one with the widest
            empty street around it, the *margin*.

            It scales w so that the street’s edges score +1 and −1. Then:

            width = 2 / |w|

            Here w = (0.4, 0.8) and the bias is −2.2, so the width is 2.236. The ringed points on the edges
            are the *support vectors*. They alone fix the line.""",
        )
        .stop(
            "A few points decide",
            """Only 2 of these 60 training points are support vectors.

            The cost C is the price of letting a point into the street. At 1000, none gets in.""",
            recipe=blobs,
            data=None,
        )
        .predict("If that is cheap, will there be more support vectors, or fewer? Set **Cost C** to 0.1.")
        .picture(pictures.plane)
        .stop(
            "A soft margin",
            """The street widens, and every point on it or in it is a support vector. There are now 14, so no
            single point can pull the line far.""",
            settings={"c": 0.1},
        )
        .remember(
            "The machine makes the margin as wide as it can.",
            "A small C accepts some intruders for a wider margin.",
        )
    )


def polynomial_kernel() -> Draft:
    """Added features that are never computed."""
    corners = [(1, 1, "+1"), (-1, -1, "+1"), (1, -1, "-1"), (-1, 1, "-1")]
    dataset, recipe = table("Four corners", ("x₁", "x₂"), corners), homework("svm", {"kernel": "polynomial"})
    return (
        Draft("The polynomial kernel", recipe, dataset, page="Boundary", view=NO_STRIP)
        .stop(
            "Curves from dot products",
            """No line separates these corners. Squares and products of x_1 and x_2 would, but with many
            columns there are too many to compute.

            A support vector machine needs only dot products between points. A *kernel* gives the dot product
            of the added features directly:

            K(a, b) = (a · b + 1)^2

            With it, the machine finds this boundary.""",
        )
        .picture(pictures.plane)
        .stop(
            "Scoring a point",
            """Each support vector adds its multiplier α, times its class y, times K. Here every α is 1/8, and
            the bias is 0.

            For (2, 1), K is 16 and 4 for the positive corners, and 4 and 0 for the negative ones. So z =
            2.""",
            page="Try",
            probe=row({"x₁": 2, "x₂": 1}),
        )
        .predict("What will z be at the mirror image of this point? Set **x₂** to −1.")
        .stop(
            "The sign turns",
            """The positive and negative corners swap their values of K, and z = −2. In fact this model’s
            score is always x_1 × x_2, although it never computes that feature.""",
            probe=row({"x₁": 2, "x₂": -1}),
        )
        .exercise("The model is the same, and the point is new.", VERDICT, row({"x₁": -2, "x₂": -3}))
        .remember(
            "A kernel is a dot product of features that need not be computed.",
            "The score is the bias plus α y K for each support vector.",
        )
    )


def kernels() -> Draft:
    """Boundaries of any shape, from nearness."""
    recipe = Recipe(model="svm", data="circles", settings={"noise": 0.3})
    bent = recipe.with_settings({"kernel": "rbf", "gamma": 0.5})
    return (
        Draft("The RBF kernel", recipe, page="Boundary", view=NO_STRIP, beside=bent)
        .stop(
            "Nearness in place of a line",
            """No line parts two rings, so the support vector machine on the left gets less than 65% right.

            The one on the right scores a point by how near it is to each support vector, with the *RBF
            kernel*:

            K(a, b) = e^{−γ |a − b|²}

            It gets over 95% of the *validation* points right. These are hollow, and took no part in
            training.""",
        )
        .stop(
            "How far does a point reach?",
            """K is 1 at the support vector itself, and fades with distance. The larger γ is, the sooner it
            fades. Both sides now show the same model.""",
            recipe=bent,
        )
        .predict("What shape will the left boundary take with a very short reach? Set **Kernel’s γ** to 30.")
        .picture(pictures.plane)
        .stop(
            "Islands",
            """Each point claims only its own neighbourhood. Training accuracy is 100%, but validation
            accuracy falls from 97.5% to 90%.""",
            settings={"gamma": 30},
        )
        .remember(
            "The RBF kernel can draw a boundary of any shape.",
            "Too large a γ memorises the training points. Choose it on validation.",
        )
    )


LOGISTIC = (sigmoid, logistic_step, gradient_ascent, softmax, many_lines)
MARGINS = (margin, polynomial_kernel, kernels)
