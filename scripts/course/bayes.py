"""Lessons on Naive Bayes."""

from core.models.hand_set import HandSet
from scripts.course.draft import NO_STRIP, Draft, homework, no_rows, row, table, text, texts, yes_or_no


def three_words() -> Draft:
    chances = {"Cash": (0.3, 0.05), "Free": (0.6, 0.2), "Now": (0.5, 0.25)}
    tables = {word: yes_or_no(*own) for word, own in chances.items()}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.4, "safe": 0.6}, tables))
    dataset = no_rows("Three words", ("safe", "spam"), dict.fromkeys(tables, ("yes", "no")))
    return (
        Draft(
            "Spam from three words", recipe, dataset, probe=row({"Cash": "yes", "Free": "yes", "Now": "no"})
        )
        .stop(
            "An absent word is evidence",
            "An email with Cash and Free but no Now has P(spam) = 0.8889. The absent word speaks for safe.",
        )
        .stop(
            "An unobserved word is not",
            "With Now unobserved, its factor drops out of both products, and P(spam) rises to 0.9231.",
            probe=row({"Cash": "yes", "Free": "yes", "Now": None}),
        )
        .exercise("This email has none of the three.", "posterior:spam", row(dict.fromkeys(tables, "no")))
    )


def zero_counts() -> Draft:
    labelled = [
        ("free cash prize", "spam"), ("win free cash now", "spam"),
        ("claim free prize win cash prize", "spam"), ("are you free for lunch", "safe"),
        ("bring cash for the prize draw", "safe"), ("did we win the match", "safe"),
    ]  # fmt: skip
    dataset = texts("Zero counts", labelled, credit="These texts are model-written and model-labelled.")
    probe, recipe = text("win a free lunch and a free cash prize"), homework("naive-bayes", {"k": 0})
    return (
        Draft("Zero counts and smoothing", recipe, dataset, probe=probe, view=NO_STRIP)
        .stop(
            "One zero vetoes",
            """No spam in training said “lunch”. With k = 0 that one count multiplies the whole product by 0,
            so spam is impossible, whatever the other words say.""",
        )
        .stop(
            "Smoothing lifts the veto",
            "With k = 1 the verdict turns to spam, at over 90%.",
            settings={"k": 1},
        )
        .stop(
            "Too much of it drowns the data",
            """With k = 1000 the pretended counts outweigh the real ones, and the answer sinks back to one
            half.""",
            settings={"k": 1000},
        )
    )


def independence() -> Draft:
    header = ("says FREE", "says free", "says Free")
    counts = {("yes", "spam"): 8, ("no", "spam"): 2, ("yes", "safe"): 2, ("no", "safe"): 8}
    rows = [(said, said, said, label) for (said, label), count in counts.items() for _ in range(count)]
    dataset, probe = table("Copied columns", header, rows), row(dict.fromkeys(header, "yes"))
    return (
        Draft(
            "When independence fails", homework("naive-bayes", {"k": 0}), dataset, probe=probe, view=NO_STRIP
        )
        .stop(
            "One fact, counted three times",
            """The columns are copies of one fact: 80% of the emails that say FREE are spam. Naive Bayes takes
            them for three independent witnesses, and claims 98.5%.""",
        )
        .stop(
            "Linking the copies",
            "The Bayesian network finds that a copy adds nothing, and gives the honest 80%.",
            "bayes-net",
        )
    )


def gaussian() -> Draft:
    male = [(6, 180, 12), (5.92, 190, 11), (5.58, 170, 12), (5.92, 165, 10)]
    female = [(5, 100, 6), (5.5, 150, 8), (5.42, 130, 7), (5.75, 150, 9)]
    rows = [(*cells, label) for label, own in (("male", male), ("female", female)) for cells in own]
    credit = "The eight people are the example in Wikipedia’s article on the Naive Bayes classifier."
    dataset = table("Eight people", ("height", "weight", "foot"), rows, credit)
    probe, recipe = (
        row({"height": 6, "weight": 130, "foot": 8}),
        homework("naive-bayes", {"variance": "sample"}),
    )
    return (
        Draft("Gaussian Naive Bayes", recipe, dataset, probe=probe, page="Model")
        .stop(
            "A bell curve for each class",
            """Numbers cannot be counted like words, so each class gets a mean and a variance for each column.
            The men’s height has the mean 5.855.""",
            view={"model.view": "bells", **NO_STRIP},
        )
        .stop(
            "Densities in place of counts",
            """Each factor is the curve’s height at the item’s value. The joints are 6.197·10^{−9} for male
            and 0.0005378 for female: six feet is tall, but the weight and the foot outvote it.""",
            page="Try",
            view={"try.picture": "scores", **NO_STRIP},
        )
        .stop(
            "n or n − 1",
            """That divided each variance by n − 1. Dividing by n narrows the curves, and the male joint falls
            more than tenfold. Courses differ, so it is a setting.""",
            settings={"variance": "population"},
        )
    )


BAYES = (three_words, zero_counts, independence, gaussian)
