"""Lessons on one idea each."""

from core.base.frozen import replace
from core.models.hand_set import HandSet
from core.training.experiment import built_in
from core.training.recipe import Recipe
from scripts.course.draft import Draft, excerpt, homework, no_rows, row, table, text, texts, yes_or_no


def three_words() -> Draft:
    note = """
        A spam filter that knows three words, with every probability set by hand. An email with Cash and Free
        but no Now has P(spam) = 0.8889. The missing word is evidence too: it speaks for safe.

        Try leaving Now unobserved. Its factor drops out of both products, and P(spam) rises to 0.9231. With
        none of the three words it falls to 0.1407.
    """
    chances = {"Cash": (0.3, 0.05), "Free": (0.6, 0.2), "Now": (0.5, 0.25)}
    tables = {word: yes_or_no(*own) for word, own in chances.items()}
    recipe = homework("naive-bayes", hand_set=HandSet({"spam": 0.4, "safe": 0.6}, tables))
    dataset = no_rows("Three words", ("safe", "spam"), dict.fromkeys(tables, ("yes", "no")))
    return Draft(
        "Spam from three words", note, recipe, dataset, probe=row({"Cash": "yes", "Free": "yes", "Now": "no"})
    )


def zero_counts() -> Draft:
    note = """
        This text is plainly spam, but no spam in training said “lunch”. With k = 0 that one count of zero
        multiplies the whole product by 0, so spam is impossible, whatever the other words say.

        Try k = 1: the verdict turns to spam, at over 90%. Then try k = 1000: the pretended counts drown the
        real ones, and the answer sinks back to the prior of one half.
    """
    labelled = [
        ("free cash prize", "spam"), ("win free cash now", "spam"),
        ("claim free prize win cash prize", "spam"), ("are you free for lunch", "safe"),
        ("bring cash for the prize draw", "safe"), ("did we win the match", "safe"),
    ]  # fmt: skip
    dataset = texts("Zero counts", labelled, credit="These texts are model-written and model-labelled.")
    probe = text("win a free lunch and a free cash prize")
    return Draft("Zero counts and smoothing", note, homework("naive-bayes", {"k": 0}), dataset, probe=probe)


def independence() -> Draft:
    note = """
        The three columns are copies of one fact: 80% of the emails that say FREE are spam. Naive Bayes takes
        them for three independent witnesses, counts the fact three times, and claims 98.5%.

        Try leaving two columns unobserved, which gives the honest 80%. Or choose the Bayesian network: it
        links the copies, finds that they add nothing, and says 80% with all three.
    """
    header = ("says FREE", "says free", "says Free")
    counts = {("yes", "spam"): 8, ("no", "spam"): 2, ("yes", "safe"): 2, ("no", "safe"): 8}
    rows = [(said, said, said, label) for (said, label), count in counts.items() for _ in range(count)]
    dataset, probe = table("Copied columns", header, rows), row(dict.fromkeys(header, "yes"))
    return Draft("When independence fails", note, homework("naive-bayes", {"k": 0}), dataset, probe=probe)


def never_settles() -> Draft:
    note = """
        These classes overlap, so no line separates them. Play the run: the perceptron makes mistakes in every
        pass, its line jumps after each one, and where it ends is an accident of the last few points.

        Try Average the weights. The same updates happen, but their mean comes to rest: over the last pass its
        training accuracy stays within 2 points, where the plain line swings by more than 20.
    """
    recipe = Recipe(model="perceptron", data="blobs", settings={"size": 300, "noise": 1.5, "passes": 10})
    return Draft("A perceptron that never settles", note, recipe, page="Boundary")


def many_lines() -> Draft:
    note = """
        Many lines separate these points. The perceptron stops at the first that it finds, however close it
        passes to a point. Switch Shuffle each pass off, and it finds another, just as right on this data.

        Try logistic regression. It rewards being confidently right, so its line keeps further from the
        nearest point than either of those, and it finds that same line in any order.
    """
    points = built_in(Recipe(data="blobs", settings={"size": 40, "noise": 0.5}, seed=1))
    recipe = Recipe(model="perceptron", settings={"standardize": False}, split=(100, 0, 0))
    return Draft("Many separating lines", note, recipe, replace(points, name="Many lines"), "Boundary")


def xor() -> Draft:
    note = """
        Opposite corners share a class. No line can part them, and the perceptron ends below 70%.

        Try ticking Squares and products. The product x₁ × x₂ is positive in one class and negative in the
        other, so the same rule now converges, and that feature gets the largest weight. The boundary is still
        straight, but in five dimensions.
    """
    return Draft("XOR and added features", note, Recipe(model="perceptron", data="xor"), page="Boundary")


def overfitting() -> Draft:
    note = """
        This tree may grow until every leaf is pure, so it reaches 100% on training by fencing in single noisy
        points. On validation it is more than 15 points worse.

        Try dragging back along the curves: validation was best within the first ten splits. Or set Depth to
        2, which does worse on training and better on validation.
    """
    recipe = Recipe(model="tree", data="moons", settings={"size": 500, "noise": 1, "depth": 30}, seed=1)
    return Draft("Overfitting", note, recipe, page="Boundary")


def instance_based() -> Draft:
    note = """
        Nearest neighbours is instance-based: it fits nothing, keeps all 180 training points, and searches
        them for every answer. So it follows the spiral, at over 95% on validation.

        Try logistic regression, which is model-based. It boils the points down to 3 weights and needs them no
        more, but it can only draw a line, and stays below 80%. Compare the two on the Model page.
    """
    return Draft(
        "Model-based against instance-based", note, Recipe(model="knn", data="spiral"), page="Boundary"
    )


def generative() -> Draft:
    note = """
        Naive Bayes is generative: it learns what each digit looks like, P(x | y). Its pictures are the digits
        themselves, and Sample draws new ones. They are speckled because each pixel is drawn alone.

        Try logistic regression, which is discriminative: it learns only P(y | x). Its pictures show what
        tells the digits apart, and it cannot sample, but it is more accurate on validation.
    """
    dataset = excerpt("mnist", "1,500 digits", dict.fromkeys("0123456789", 150))
    recipe = Recipe(model="naive-bayes", features=("on-off",))
    return Draft("Generative against discriminative", note, recipe, dataset, "Model")


def feedback() -> Draft:
    note = """
        With labels: this perceptron is told the right class after every mistake, and passes 90% on
        validation.

        From reward: choose Bandit, which hears only whether its pick was right. It must explore to find the
        answer, so it makes more mistakes on the way, and its curve is the average reward.

        Without labels: switch on Groups. From the positions alone, k-means finds groups that match the
        classes for over 90% of the points, but nothing says which group is which class.
    """
    recipe = Recipe(model="perceptron", data="blobs", settings={"classes": 3, "size": 300, "noise": 0.5})
    return Draft("With labels, without them, and from reward", note, recipe, page="Boundary")


BAYES = (three_words, zero_counts, independence)
LINES = (never_settles, many_lines, xor)
WAYS = (overfitting, instance_based, generative, feedback)
