"""The ten worked examples."""

from core.models.hand_set import BIAS, HandSet
from core.presenters.problems import NEXT_WEIGHTS
from core.training.recipe import Recipe
from scripts.course.draft import (
    NO_STRIP,
    Draft,
    excerpt,
    homework,
    no_rows,
    row,
    table,
    text,
    texts,
    yes_or_no,
)


def bayes_rule() -> Draft:
    tables = {"known sender": yes_or_no(0.1, 0.7), "has a link": yes_or_no(0.12, 0.07)}
    recipe, misprinted = (
        homework("naive-bayes", hand_set=HandSet({"spam": 0.4, "safe": 0.6}, own))
        for own in (tables, tables | {"has a link": yes_or_no(0.12, 0.007)})
    )
    dataset = no_rows("Bayes’ rule", ("safe", "spam"), dict.fromkeys(tables, ("yes", "no")))
    return (
        Draft("1 · Bayes’ rule", recipe, dataset, probe=row(dict.fromkeys(tables, "yes")))
        .stop(
            "Multiply, add, divide",
            """The joints are 0.4 × 0.1 × 0.12 = 0.0048 for spam and 0.6 × 0.7 × 0.07 = 0.0294 for safe. Their
            sum, the *evidence*, is 0.0342, so P(spam) = 0.1404.""",
        )
        .stop(
            "One wrong digit",
            "Some class notes print 0.007 for 0.07 and still claim 14%. With 0.007, P(spam) is 0.6202.",
            recipe=misprinted,
        )
        .exercise(
            "This email has a link too, but its sender is unknown.",
            "posterior:spam",
            row({"known sender": "no", "has a link": "yes"}),
            recipe=recipe,
        )
    )


def counting() -> Draft:
    rows = [
        ("no", "2", "spam"), ("no", "1", "spam"), ("yes", "2", "spam"),
        ("yes", "0", "safe"), ("yes", "1", "safe"),
    ]  # fmt: skip
    dataset, probe = (
        table("Counting", ("known sender", "FREE"), rows),
        row({"known sender": "yes", "FREE": "1"}),
    )
    view = {"model.view": "tables", "model.probabilities": "1::P(FREE = 0 | class)", **NO_STRIP}
    return (
        Draft(
            "2 · Counting", homework("naive-bayes", {"k": 0}), dataset, probe=probe, page="Model", view=view
        )
        .stop(
            "Learning is counting",
            """Of the five emails on the Data page two are safe, and one of those never says FREE. So P(FREE =
            0 | safe) = 1/2.""",
        )
        .stop(
            "From counts to a verdict",
            "With k = 0, a known sender with one FREE has P(spam) = 0.250.",
            page="Try",
            view={"try.notation": "fractions", **NO_STRIP},
        )
        .stop(
            "Smoothing",
            """With k = 1 it is 0.400. Smooth the prior too, and it is 0.372. Tools disagree on exactly these
            conventions, so check which your course uses.""",
            settings={"k": 1},
        )
    )


def maximum_likelihood() -> Draft:
    dataset = table("Maximum likelihood", ("item",), [("email", label) for label in ("spam", "spam", "safe")])
    view = {"model.view": "tables", "model.probabilities": "2::P(class)", **NO_STRIP}
    recipe = homework("naive-bayes", {"k": 0, "smooth-prior": True})
    return (
        Draft("3 · Maximum likelihood", recipe, dataset, page="Model", view=view)
        .stop(
            "The likeliest θ",
            """Two emails are spam and one is safe. If each is spam with probability θ, that sample has the
            likelihood L(θ) = θ^2(1 − θ). The curve peaks at 2/3, the plain share.""",
        )
        .stop(
            "Laplace’s estimate",
            "Pretend to have seen one more of each class: k = 1 gives 3/5.",
            settings={"k": 1},
        )
        .stop(
            "Too much pretending",
            "With k = 100 the estimate is 102/203, and the three emails hardly matter any more.",
            settings={"k": 100},
        )
    )


def logs() -> Draft:
    chances = {"zebra": (0.001, 0.001), "prize": (0.09, 0.001), "the": (0.909, 0.998)}
    tables = {word: {"1": {"spam": spam, "safe": safe}} for word, (spam, safe) in chances.items()}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.5, "safe": 0.5}, tables))
    return (
        Draft(
            "4 · Logs",
            recipe,
            texts("Logs", (), ("safe", "spam")),
            probe=text("prize" + " zebra" * 400),
            view={"try.evidence": "working", "try.notation": "logs"},
        )
        .stop(
            "Add logs, never multiply",
            """“Zebra” has probability 0.001 in both classes, and this text says it 400 times. A computer that
            multiplies those factors gets 0. Their log is a harmless −2763.1 in each class, and cancels.""",
        )
        .stop(
            "Only the difference counts",
            """“Prize” is 90 times likelier in spam, which adds 4.5 to the log-odds, and a log-odds of 4.5 is
            98.9%, with the zebras or without. Delete the prize, and the classes tie.""",
            probe=text("prize zebra"),
        )
    )


def tf_idf() -> Draft:
    first = "Guardians of the Galaxy"
    titles = [(first, "original"), (f"{first} Vol. 2", "sequel"), (f"{first} Vol. 3", "sequel")]
    recipe = homework("perceptron", features=("tf-idf",))
    return (
        Draft(
            "5 · TF-IDF",
            recipe,
            texts("TF-IDF", titles),
            page="Data",
            view={"data.side": "words", **NO_STRIP},
        )
        .stop(
            "A word in every text says nothing",
            """Each TF in the first title is 1/4. All four words have IDF = log(3/3) = 0, so its vector is
            zeros.""",
        )
        .stop(
            "Rare words weigh most",
            """In the second title each TF is 1/6. “Vol” has an IDF of 0.4055 and “2” has 1.0986, so they get
            0.0676 and 0.1831. Add a title with none of these words, and “galaxy” starts to count.""",
            view={"data.side": "words", "data.items": "0::" + titles[1][0], **NO_STRIP},
        )
    )


def sigmoid() -> Draft:
    recipe = homework("logistic", hand_set=HandSet(weights={"+1": {BIAS: -3, "f₁": 4, "f₂": 2}}))
    dataset = no_rows("Sigmoid", ("-1", "+1"), {"f₁": None, "f₂": None})
    return (
        Draft("6 · Sigmoid", recipe, dataset, probe=row({"f₁": 2, "f₂": 0}), view={"try.picture": "curve"})
        .stop(
            "From a score to a probability",
            """With w = [−3, 4, 2] and f = [1, 2, 0], the bias first, the dot product is z = 5. The sigmoid
            σ(z) = 1 / (1 + e^{−z}) turns it into P(+1) = 0.9933.""",
        )
        .stop(
            "On the boundary",
            "At f_1 = 0.75, z = 0 and both classes get 0.5. This is where the curve is steepest.",
            probe=row({"f₁": 0.75, "f₂": 0}),
        )
        .exercise("The weights are the same.", "posterior:+1", row({"f₁": 1, "f₂": -1}))
    )


def softmax() -> Draft:
    weights = {label: {"f₁": z, "f₂": 1.0} for label, z in zip("ABC", (5.0, 6.0, -2.0), strict=True)}
    recipe = homework("logistic", {"bias": False}, hand_set=HandSet(weights=weights))
    dataset = no_rows("Softmax", "ABC", {"f₁": None, "f₂": None})
    return (
        Draft("7 · Softmax", recipe, dataset, probe=row({"f₁": 1, "f₂": 0}))
        .stop(
            "Three scores, three probabilities",
            """The activations are z = [5, 6, −2]. The softmax takes e^z of each and divides by the sum, which
            gives 0.2689, 0.7309 and 0.0002.""",
        )
        .stop(
            "Only differences matter",
            """With f_2 = 10 every activation gains 10, and no probability moves. So two classes can do with
            one weight vector, the other being zero. That softmax is the sigmoid.""",
            probe=row({"f₁": 1, "f₂": 10}),
        )
    )


def multiclass_perceptron() -> Draft:
    dataset = table("Multiclass perceptron", ("f₁", "f₂"), [(1, 0, "A"), (0, 1, "B"), (1, 1, "C")])
    recipe = homework("perceptron", {"passes": 1, "bias": False})
    return (
        Draft(
            "8 · Multiclass perceptron",
            recipe,
            dataset,
            page="Model",
            view={"model.view": "written", **NO_STRIP},
            step=2,
        )
        .stop(
            "Add to the truth, subtract from the guess",
            """The first row is right by luck, since a tie goes to the first class. The second is called A, so
            its f(x) is added to B and subtracted from A.""",
        )
        .exercise("The third row is next.", NEXT_WEIGHTS)
        .stop(
            "After one pass",
            "It ends at A = [0, −1], B = [−1, 0] and C = [1, 1].",
            exercise=None,
            step=None,
            page="Model",
            view={"model.view": "written", **NO_STRIP},
        )
    )


def dot_product() -> Draft:
    hand_set = HandSet(weights={"+1": {"f₁": 3, "f₂": 4}})
    dataset = table("Dot product", ("f₁", "f₂"), [(4, 3, "-1")]).with_classes(["+1"])
    recipe = homework("perceptron", {"passes": 1, "bias": False}, hand_set=hand_set)
    view = {"try.picture": "vectors", **NO_STRIP}
    return (
        Draft("9 · Dot product", recipe, dataset, probe=row({"f₁": 4, "f₂": 3}), step=0, view=view)
        .stop(
            "Lengths and an angle",
            """For w = [3, 4] and f = [4, 3], w · f = |w| |f| cos θ = 5 × 5 × 0.96 = 24. **Drag either
            arrow.** The product turns negative as the angle passes 90°.""",
        )
        .stop(
            "One correction",
            """This f is of class −1, so 24 was a mistake. The perceptron subtracts f from w, and the
            activation falls by |f|^2 = 25, to −1.""",
            step=None,
        )
    )


def baseline() -> Draft:
    dataset = excerpt("spam", "250 emails", {"safe": 165, "spam": 85})
    return (
        Draft("10 · Baseline", Recipe(model="baseline"), dataset, page="Evaluate", view=NO_STRIP)
        .stop(
            "A figure to beat",
            """66% of this mail is safe. The baseline always answers “safe”, so it scores 66% without reading
            a word, and its spam recall is 0. An accuracy means little until it stands beside this figure.""",
        )
        .stop(
            "Reading the words", "Naive Bayes scores above 85%, and catches most of the spam.", "naive-bayes"
        )
        .stop(
            "Type an email",
            """This model has learnt from thousands of emails. Write one of your own, and watch each word push
            the verdict. Can you get an offer past it?""",
            recipe=Recipe(data="spam"),
            data=None,
            page="Try",
            probe=text("Click here to claim your free prize before the meeting tomorrow."),
        )
    )


EXAMPLES = (
    bayes_rule, counting, maximum_likelihood, logs, tf_idf, sigmoid, softmax, multiclass_perceptron,
    dot_product, baseline,
)  # fmt: skip
