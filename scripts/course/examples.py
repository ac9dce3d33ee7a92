"""The ten worked examples."""

from core.models.hand_set import BIAS, HandSet
from core.training.recipe import Recipe
from scripts.course.draft import Draft, excerpt, homework, no_rows, row, table, text, texts, yes_or_no


def bayes_rule() -> Draft:
    note = """
        There is no data here: the prior and both tables are set by hand. In full… shows it all: the joints
        are 0.4 × 0.1 × 0.12 = 0.0048 for spam and 0.6 × 0.7 × 0.07 = 0.0294 for safe. Their sum, the
        evidence, is 0.0342, so P(spam) = 0.1404.

        Try: some class notes print 0.007 for 0.07 and still claim 14%. On the Model page choose Set by hand,
        type 0.007 and 0.993, and P(spam) becomes 0.6202.
    """
    tables = {"known sender": yes_or_no(0.1, 0.7), "has a link": yes_or_no(0.12, 0.07)}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.4, "safe": 0.6}, tables))
    dataset = no_rows("Bayes’ rule", ("safe", "spam"), dict.fromkeys(tables, ("yes", "no")))
    return Draft("1 · Bayes’ rule", note, recipe, dataset, probe=row(dict.fromkeys(tables, "yes")))


def counting() -> Draft:
    note = """
        Naive Bayes learns by counting the five rows on the Data page. With k = 0 the Model page shows P(FREE
        = 0 | safe) = 1/2, and a known sender with one FREE has P(spam) = 0.250.

        Try: set k to 1, and it becomes 0.400. Smooth the prior too, and it is 0.372. Tools disagree on
        exactly these conventions, so check which your course uses.
    """
    rows = [
        ("no", "2", "spam"), ("no", "1", "spam"), ("yes", "2", "spam"),
        ("yes", "0", "safe"), ("yes", "1", "safe"),
    ]  # fmt: skip
    dataset, probe = (
        table("Counting", ("known sender", "FREE"), rows),
        row({"known sender": "yes", "FREE": "1"}),
    )
    return Draft("2 · Counting", note, homework("naive-bayes", {"k": 0}), dataset, probe=probe)


def maximum_likelihood() -> Draft:
    note = """
        Two emails are spam and one is safe. If each is spam with probability θ, that sample has the
        likelihood L(θ) = θ²(1 − θ). Select P(class) under spam: the curve peaks at 2/3, the plain share.

        The prior is smoothed here, so k = 1 gives 3/5. Try k = 100: the estimate is 102/203, and the three
        emails hardly matter any more.
    """
    dataset = table("Maximum likelihood", ("item",), [("email", label) for label in ("spam", "spam", "safe")])
    recipe = homework("naive-bayes", {"smooth-prior": True})
    return Draft("3 · Maximum likelihood", note, recipe, dataset, "Model")


def logs() -> Draft:
    note = """
        “Zebra” has probability 0.001 in both classes, and this text says it 400 times. A computer that
        multiplies those factors gets 0. Their log is a harmless −2763.1: choose In full… and then
        Logs.

        “Prize” is 90 times likelier in spam, which adds 4.5 to the log-odds, and a log-odds of 4.5 is 98.9%.
        Try deleting zebras: nothing changes. Delete the prize, and the classes tie.
    """
    chances = {"zebra": (0.001, 0.001), "prize": (0.09, 0.001), "the": (0.909, 0.998)}
    tables = {word: {"1": {"spam": spam, "safe": safe}} for word, (spam, safe) in chances.items()}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.5, "safe": 0.5}, tables))
    return Draft(
        "4 · Logs", note, recipe, texts("Logs", (), ("safe", "spam")), probe=text("prize" + " zebra" * 400)
    )


def tf_idf() -> Draft:
    note = """
        Select a title to see its words. Each TF is 1/4 in the first and 1/6 in the others. The four shared
        words have IDF = log(3/3) = 0, “vol” has 0.4055, and “2” and “3” have 1.0986. So the first vector is
        all zeros, and the second has 0.0676 for “vol” and 0.1831 for “2”.

        Try adding a title with none of these words: “galaxy” starts to count.
    """
    first = "Guardians of the Galaxy"
    dataset = texts(
        "TF-IDF", [(first, "original"), (f"{first} Vol. 2", "sequel"), (f"{first} Vol. 3", "sequel")]
    )
    recipe = homework("perceptron", features=("tf-idf",))
    return Draft("5 · TF-IDF", note, recipe, dataset, "Data", text(f"{first} Vol. 2"))


def sigmoid() -> Draft:
    note = """
        The weights [−3, 4, 2] are set by hand, the bias first. With f = [1, 2, 0] the dot product is z = 5,
        and the sigmoid turns it into P(+1) = 0.9933.

        Try f₁ = 0.75: then z = 0, the point lies on the boundary, and both classes get 0.5.
    """
    recipe = homework("logistic", hand_set=HandSet(weights={"+1": {BIAS: -3, "f₁": 4, "f₂": 2}}))
    dataset = no_rows("Sigmoid", ("-1", "+1"), {"f₁": None, "f₂": None})
    return Draft("6 · Sigmoid", note, recipe, dataset, probe=row({"f₁": 2, "f₂": 0}))


def softmax() -> Draft:
    note = """
        Three classes have the activations z = [5, 6, −2]. The softmax raises e to each and divides by the
        sum, which gives 0.2689, 0.7309 and 0.0002. In full… shows each step.

        Try f₂ = 10: it adds the same to every activation, and no probability moves. Only differences matter,
        which is why two classes can do with one weight vector, the other being zero. That softmax is the
        sigmoid.
    """
    weights = {label: {"f₁": z, "f₂": 1.0} for label, z in zip("ABC", (5.0, 6.0, -2.0), strict=True)}
    recipe = homework("logistic", {"bias": False}, hand_set=HandSet(weights=weights))
    dataset = no_rows("Softmax", "ABC", {"f₁": None, "f₂": None})
    return Draft("7 · Softmax", note, recipe, dataset, probe=row({"f₁": 1, "f₂": 0}))


def multiclass_perceptron() -> Draft:
    note = """
        One pass, in order, with no bias. The first row is right by luck, since a tie goes to the first class.
        Each mistake adds f(x) to the true class and subtracts it from the guess, which ends at A = [0, −1], B
        = [−1, 0] and C = [1, 1].

        Try going back to the start and stepping through. Trace shows all three steps as one table.
    """
    dataset = table("Multiclass perceptron", ("f₁", "f₂"), [(1, 0, "A"), (0, 1, "B"), (1, 1, "C")])
    recipe = homework("perceptron", {"passes": 1, "bias": False})
    return Draft("8 · Multiclass perceptron", note, recipe, dataset, "Model", row({"f₁": 1, "f₂": 1}))


def dot_product() -> Draft:
    note = """
        The weights start at w = [3, 4], and the only example is f = [4, 3], of class −1. In full…
        shows w · f = |w| |f| cos θ = 5 × 5 × 0.96 = 24: they point almost the same way, which is a mistake.

        Try one step. The update subtracts f, so this example’s activation falls by |f|² = 25, to −1.
    """
    hand_set = HandSet(weights={"+1": {"f₁": 3, "f₂": 4}})
    dataset = table("Dot product", ("f₁", "f₂"), [(4, 3, "-1")]).with_classes(["+1"])
    recipe = homework("perceptron", {"passes": 1, "bias": False}, hand_set=hand_set)
    return Draft("9 · Dot product", note, recipe, dataset, probe=row({"f₁": 4, "f₂": 3}), step=0)


def baseline() -> Draft:
    note = """
        66% of this mail is safe. The baseline always answers “safe”, so it scores 66% without reading a word,
        and its spam recall is 0. An accuracy means little until it stands beside this figure.

        Try Naive Bayes: it scores above 85%, and catches most of the spam.
    """
    dataset = excerpt("spam", "250 emails", {"safe": 165, "spam": 85})
    return Draft("10 · Baseline", note, Recipe(model="baseline"), dataset, "Evaluate")


EXAMPLES = (
    bayes_rule, counting, maximum_likelihood, logs, tf_idf, sigmoid, softmax, multiclass_perceptron,
    dot_product, baseline,
)  # fmt: skip
