"""Lessons on Bayes’ rule and Naive Bayes."""

from core.models.hand_set import HandSet
from scripts.course import pictures
from scripts.course.draft import NO_STRIP, Draft, homework, no_rows, row, table, text, texts, yes_or_no


def bayes_rule() -> Draft:
    """From a few clues to the probability of spam."""
    tables = {"known sender": yes_or_no(0.1, 0.7), "has a link": yes_or_no(0.12, 0.07)}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.4, "safe": 0.6}, tables))
    dataset = no_rows("Two clues", ("safe", "spam"), dict.fromkeys(tables, ("yes", "no")))
    return (
        Draft("Bayes’ rule", recipe, dataset, probe=row(dict.fromkeys(tables, "yes")))
        .stop(
            "Is this email spam?",
            """An email comes from a known sender and has a link. How likely is it to be spam?

            We know that 40% of all mail is spam. The sender is known in 10% of spam and 70% of safe mail.
            There is a link in 12% of spam and 7% of safe mail.

            These figures go from a class y to the clues x. *Bayes’ rule* turns them round:

            P(y | x) = P(y) P(x | y) / P(x)""",
        )
        .picture(pictures.probabilities)
        .stop(
            "Multiply, add, divide",
            """Multiply each class’s share, its *prior*, by the chance of each clue. This gives its *joint*.

            - spam: 0.4 × 0.1 × 0.12 = 0.0048

            - safe: 0.6 × 0.7 × 0.07 = 0.0294

            Their sum, 0.0342, is the *evidence* P(x). Divide by it, and the *posterior* P(spam | x) is
            0.1404.""",
        )
        .predict("Would the email be more or less suspect without its link? Set **has a link** to no.")
        .stop(
            "Less suspect",
            """Links are commoner in spam, so the lack of one speaks for safe. The factors 0.12 and 0.07
            become 0.88 and 0.93, and the posterior falls to 0.0827.

            A clue matters as far as its chance differs between the classes. The known sender, at 0.1 against
            0.7, matters far more than the link.""",
            probe=row({"known sender": "yes", "has a link": "no"}),
        )
        .exercise(
            "This email has a link, and its sender is unknown.",
            "posterior:spam",
            row({"known sender": "no", "has a link": "yes"}),
        )
        .remember(
            "A joint is the prior times the chance of the clues.",
            "A posterior is one joint divided by the sum of them all.",
        )
    )


def three_words() -> Draft:
    """What present, absent and unseen words say."""
    chances = {"Cash": (0.3, 0.05), "Free": (0.6, 0.2), "Now": (0.5, 0.25)}
    tables = {word: yes_or_no(*own) for word, own in chances.items()}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.4, "safe": 0.6}, tables))
    dataset = no_rows("Three words", ("safe", "spam"), dict.fromkeys(tables, ("yes", "no")))
    return (
        Draft("Naive Bayes", recipe, dataset, probe=row({"Cash": "yes", "Free": "yes", "Now": "no"}))
        .stop(
            "Spam from three words",
            """This filter asks whether an email says Cash, Free and Now. How should it combine the answers?

            *Naive Bayes* assumes that, within a class y, each word’s presence f is independent of the others.
            Their chances can then be multiplied:

            P(y, x) = P(y) P(f_1 | y) P(f_2 | y) P(f_3 | y)

            The class with the larger product wins.""",
        )
        .picture(pictures.probabilities)
        .stop(
            "An absent word is evidence",
            """This email says Cash and Free, but not Now. Now is missing from 50% of spam and 75% of safe
            mail, so its absence speaks for safe. The other two words outweigh it, and P(spam) = 0.8889.""",
        )
        .predict(
            """Suppose that nobody looked for Now. Will P(spam) rise or fall? Set **Now** to (unobserved)."""
        )
        .stop(
            "An unobserved word is not",
            """When we do not know whether Now is there, its factor drops out of both products. The evidence
            for safe goes with it, and P(spam) rises to 0.9231.""",
            probe=row({"Cash": "yes", "Free": "yes", "Now": None}),
        )
        .exercise(
            "This email says none of the three words.", "posterior:spam", row(dict.fromkeys(tables, "no"))
        )
        .remember(
            "Naive Bayes multiplies one factor for each feature.",
            "An absent word has a factor too. An unobserved one has none.",
        )
    )


def counting() -> Draft:
    """Where the probabilities come from."""
    rows = [
        ("no", "2", "spam"), ("no", "1", "spam"), ("yes", "2", "spam"),
        ("yes", "0", "safe"), ("yes", "1", "safe"),
    ]  # fmt: skip
    dataset = table("Five emails", ("known sender", "FREE"), rows)
    probe = row({"known sender": "yes", "FREE": "1"})
    view = {"model.view": "tables", "model.probabilities": "1::P(FREE = 0 | class)", **NO_STRIP}
    recipe = homework("naive-bayes", {"k": 0})
    return (
        Draft("Learning by counting", recipe, dataset, probe=probe, page="Model", view=view)
        .stop(
            "Where do the chances come from?",
            """Naive Bayes needs the chance of each value in each class. It learns them by counting labelled
            examples:

            P(value | class) = count / N

            N is the number of examples of that class. Our five emails, on the **Data** page, record whether
            the sender is known and how often FREE appears. Two are safe, and one of those never says FREE.
            So:

            P(FREE = 0 | safe) = 1/2""",
        )
        .picture(pictures.formula("P(value | class)", "= count / N"))
        .stop(
            "From counts to a verdict",
            """A known sender says FREE once. Multiplying the counted fractions gives P(spam) = 0.25.

            Five emails are thin evidence. *Smoothing* adds k pretended examples of every value to each
            count.""",
            page="Try",
            view={"try.notation": "fractions", **NO_STRIP},
        )
        .predict("Will that make the verdict more sure, or less? Set **Smoothing k** to 1.")
        .stop(
            "Less sure",
            """Each chance is now (count + k) / (N + k × the number of values), and P(spam) moves to 0.4.

            Some courses smooth the prior as well. Tick **Smooth the prior too**, and it is 0.372.""",
            settings={"k": 1},
        )
        .remember(
            "Training Naive Bayes is counting.",
            "Smoothing pulls each estimate towards equal chances.",
        )
    )


def maximum_likelihood() -> Draft:
    """Why the counted share is the best guess."""
    dataset = table("Three emails", ("item",), [("email", label) for label in ("spam", "spam", "safe")])
    view = {"model.view": "tables", "model.probabilities": "2::P(class)", **NO_STRIP}
    recipe = homework("naive-bayes", {"k": 0, "smooth-prior": True})
    return (
        Draft("Maximum likelihood", recipe, dataset, page="Model", view=view)
        .stop(
            "What share of mail is spam?",
            """We have seen two spam emails and one safe one. Call the true share of spam θ. The chance of
            seeing just this sample is its *likelihood*:

            L(θ) = θ × θ × (1 − θ)

            The rule of *maximum likelihood* is to choose the θ that makes the sample likeliest. The curve
            shows L(θ). It peaks at 2/3, the share that we counted.""",
        )
        .picture(pictures.curve(lambda theta: 6.75 * theta**2 * (1 - theta)))
        .stop(
            "Laplace’s estimate",
            """Three emails could easily mislead. *Laplace smoothing* pretends that we have seen k more of
            each class. With k = 1 that makes three spam in five, so the estimate is 3/5.""",
            settings={"k": 1},
        )
        .predict("Where will the estimate go if we pretend much more? Set **Smoothing k** to 100.")
        .stop(
            "Almost one half",
            "The estimate is 102/203. The three real emails hardly matter beside so many pretended ones.",
            settings={"k": 100},
        )
        .remember(
            "The counted share is the estimate that makes the data likeliest.",
            "Smoothing mixes it with equal shares, and k says how strongly.",
        )
    )


def zero_counts() -> Draft:
    """One unseen word can overrule all the rest."""
    labelled = [
        ("free cash prize", "spam"), ("win free cash now", "spam"),
        ("claim free prize win cash prize", "spam"), ("are you free for lunch", "safe"),
        ("bring cash for the prize draw", "safe"), ("did we win the match", "safe"),
    ]  # fmt: skip
    dataset = texts("Six messages", labelled, credit="These texts are model-written and model-labelled.")
    probe, recipe = text("win a free lunch and a free cash prize"), homework("naive-bayes", {"k": 0})
    return (
        Draft("Zero counts and smoothing", recipe, dataset, probe=probe, view=NO_STRIP)
        .stop(
            "Why is this called safe?",
            """Naive Bayes multiplies the chances of a text’s words in each class, and learns them by
            counting. No spam in training said “lunch”, so that one factor of 0 rules spam out.

            *Smoothing* adds k to every word’s count, so that no chance is 0.""",
        )
        .predict("Will a single pretended count change the verdict? Set **Smoothing k** to 1.")
        .picture(pictures.formula("P(lunch | spam) = 0", "so the product is 0"))
        .stop(
            "Smoothing lifts the veto",
            """“Lunch” still speaks for safe, but the other words are now heard. The verdict is spam, at over
            90%.""",
            settings={"k": 1},
        )
        .predict("Is more smoothing better still? Set **Smoothing k** to 1000.")
        .stop(
            "Too much drowns the data",
            """The pretended counts swamp the real ones. Every word looks alike in both classes, and P(spam)
            sinks back to the prior of one half.""",
            settings={"k": 1000},
        )
        .remember(
            "Never seen does not mean impossible.",
            "Smooth a little, and choose k on examples that were kept out of training.",
        )
    )


def logs() -> Draft:
    """Why a computer adds instead of multiplying."""
    chances = {"zebra": (0.001, 0.001), "prize": (0.09, 0.001), "the": (0.909, 0.998)}
    tables = {word: {"1": {"spam": spam, "safe": safe}} for word, (spam, safe) in chances.items()}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.5, "safe": 0.5}, tables))
    dataset, probe = texts("Three words", (), ("safe", "spam")), text("prize" + " zebra" * 400)
    view = {"try.evidence": "working", "try.notation": "logs"}
    return (
        Draft("Adding logarithms", recipe, dataset, probe=probe, view=view)
        .stop(
            "A product too small to hold",
            """Naive Bayes multiplies one probability for each word. “Zebra” has probability 0.001 in both
            classes, and this text says it 400 times. A computer rounds that product to 0, and can no longer
            compare the classes.

            So it adds logarithms instead:

            log(a × b) = log a + log b

            The zebras then come to a harmless −2763.1.""",
        )
        .picture(pictures.formula("log(a × b)", "= log a + log b"))
        .stop(
            "Only the difference counts",
            """The verdict depends on the difference between the two sums, the *log-odds*. Zebras add the same
            to both, so one does as well as many.

            “Prize” is 90 times likelier in spam. It adds log 90 = 4.5, which makes P(spam) 98.9%.""",
            probe=text("prize zebra"),
        )
        .predict("What will a second “prize” do to the log-odds? Type it into the message.")
        .stop(
            "It doubles",
            """Each “prize” adds the same 4.5, so the log-odds is 9.0. The odds themselves are multiplied by
            90 again, and P(spam) is 99.99%.""",
            probe=text("prize zebra prize"),
        )
        .remember(
            "Add logarithms, because long products underflow to 0.",
            "Each word adds the log of how much likelier it is in one class.",
        )
    )


def independence() -> Draft:
    """One fact, counted three times."""
    header = ("says FREE", "says free", "says Free")
    counts = {("yes", "spam"): 8, ("no", "spam"): 2, ("yes", "safe"): 2, ("no", "safe"): 8}
    rows = [(said, said, said, label) for (said, label), count in counts.items() for _ in range(count)]
    dataset, probe = (
        table("Copied columns", header, rows),
        row({header[0]: "yes", **dict.fromkeys(header[1:])}),
    )
    recipe = homework("naive-bayes", {"k": 0})
    return (
        Draft("When independence fails", recipe, dataset, probe=probe, view=NO_STRIP)
        .stop(
            "What if two clues are the same?",
            """Naive Bayes multiplies the chances of its clues, as if each were an independent witness.

            These three columns are exact copies. Of the emails that say FREE, 80% are spam, and from that
            clue alone the model rightly answers 80%.""",
        )
        .predict(
            """The copies add no knowledge. Will the answer stay the same? Set **says free** and **says Free**
            to yes."""
        )
        .stop(
            "One fact, counted three times",
            """The clue makes spam 4 times likelier, and the model multiplies by that for each copy. The odds
            become 64 to 1, so it claims 98.5%. The verdict is still right, but it is far too sure.""",
            probe=row(dict.fromkeys(header, "yes")),
        )
        .picture(pictures.probabilities)
        .stop(
            "Linking the copies",
            """A *Bayesian network* lets one feature depend on another. It learns that a copy adds nothing,
            and answers 80% again.""",
            "bayes-net",
        )
        .remember(
            "Naive Bayes counts related clues more than once.",
            "Trust its verdicts more than its probabilities.",
        )
    )


def gaussian() -> Draft:
    """Bell curves for features that are numbers."""
    male = [(6, 180, 12), (5.92, 190, 11), (5.58, 170, 12), (5.92, 165, 10)]
    female = [(5, 100, 6), (5.5, 150, 8), (5.42, 130, 7), (5.75, 150, 9)]
    rows = [(*cells, label) for label, own in (("male", male), ("female", female)) for cells in own]
    credit = "The eight people are the example in Wikipedia’s article on the Naive Bayes classifier."
    dataset = table("Eight people", ("height", "weight", "foot"), rows, credit)
    probe = row({"height": 6, "weight": 130, "foot": 8})
    recipe = homework("naive-bayes", {"variance": "sample"})
    return (
        Draft("Gaussian Naive Bayes", recipe, dataset, probe=probe, page="Model")
        .stop(
            "How do we count a height?",
            """We want to tell men from women by height, weight and foot size. A measurement seldom repeats,
            so its chance cannot be found by counting.

            *Gaussian Naive Bayes* fits a bell curve to each column in each class, from its mean and its
            variance. The men’s height has a mean of 5.855 feet.

            The height of the curve at a value, its *density*, takes the place of the counted chance.""",
            view={"model.view": "bells", **NO_STRIP},
        )
        .picture(pictures.bells)
        .stop(
            "Multiply the densities",
            """This person is 6 feet tall, weighs 130 pounds, and has a foot of 8 inches. The height speaks
            for male, but the other two outvote it. Prior times densities is 0.0005378 for female, and far
            less for male.""",
            page="Try",
            view={"try.picture": "scores", **NO_STRIP},
        )
        .predict("Would a weight typical of the men turn the verdict? Set **weight** to 175.")
        .stop(
            "Not even then",
            """P(male) rises only to 26%. The men’s feet vary so little that 8 inches lies far out in
            their curve’s tail, and outvotes both other columns.

            These variances divide by n − 1. Some courses divide by n, which narrows the curves. **Variance**
            chooses between the two.""",
            probe=row({"height": 6, "weight": 175, "foot": 8}),
        )
        .remember(
            "A number’s factor is a density, read from its class’s bell curve.",
            "A value far out in a curve’s tail counts heavily against that class.",
        )
    )


LESSONS = (bayes_rule, three_words, counting, maximum_likelihood, zero_counts, logs, independence, gaussian)
