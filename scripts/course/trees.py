"""Lessons on decision trees, and on ensembles of them."""

from core.data.dataset import Dataset
from core.training.recipe import Recipe
from scripts.course import pictures
from scripts.course.draft import NO_STRIP, Draft, homework, row, table

_DAYS = """
    Sunny Hot High Weak No, Sunny Hot High Strong No, Overcast Hot High Weak Yes, Rain Mild High Weak Yes,
    Rain Cool Normal Weak Yes, Rain Cool Normal Strong No, Overcast Cool Normal Strong Yes,
    Sunny Mild High Weak No, Sunny Cool Normal Weak Yes, Rain Mild Normal Weak Yes,
    Sunny Mild Normal Strong Yes, Overcast Mild High Strong Yes, Overcast Hot Normal Weak Yes,
    Rain Mild High Strong No
"""
_TREE, _RIVALS = {"model.view": "tree"}, {"model.view": "written", **NO_STRIP}


def _play_tennis() -> Dataset:
    rows = [day.split() for day in _DAYS.split(",")]
    credit = "The fourteen days are Quinlan’s, as Mitchell’s textbook gives them."
    return table("PlayTennis", ("Outlook", "Temperature", "Humidity", "Wind"), rows, credit)


def id3() -> Draft:
    """Asking the question that tells most."""
    recipe = homework("tree", {"branches": "all", "unit": "bits"})
    return (
        Draft("Decision trees", recipe, _play_tennis(), page="Model", view=_TREE | NO_STRIP)
        .stop(
            "Shall we play tennis?",
            """This *decision tree* answers by asking about the weather. It was learnt from 14 days. How did
            it choose its questions?

            *Entropy* measures how mixed the classes are, from their shares p:

            H = −Σ p log₂ p

            The *ID3* rule asks the question that lowers the entropy most. That fall is its *information
            gain*.""",
        )
        .picture(pictures.tree("Outlook", "Sunny", "Overcast", "Rain"))
        .stop(
            "The first question",
            """With 9 Yes and 5 No, the entropy is 0.940 bits. Outlook gains 0.247, Humidity 0.152, Wind 0.048
            and Temperature 0.029. So Outlook comes first, and each branch is then treated the same way.""",
            step=1,
            view={"model.view": "written", "step": False},
        )
        .predict(
            "Of the 5 rainy days, just the 2 windy ones are No. What will Wind gain there? Press **Step**."
        )
        .stop(
            "All that there is to gain",
            """Wind splits the rainy days into two *pure* branches, each of one class and with an entropy of
            0. So it gains the whole 0.971 bits that those days had.""",
            step=2,
            view=_TREE,
        )
        .exercise("Temperature was one of Wind’s rivals for the rainy days.", "gain:Temperature", step=1)
        .remember(
            "Gain is the entropy before, minus the branches’ entropy weighted by their sizes.",
            "A tree takes the best question now, and never looks ahead.",
        )
    )


def gini() -> Draft:
    """Measuring a split without logarithms."""
    counts = {"family": (1, 3), "sports": (8, 0), "luxury": (1, 7)}
    rows = [(car, label) for car, own in counts.items() for label in "A" * own[0] + "B" * own[1]]
    dataset = table("Twenty customers", ("car",), rows, "The counts are from Tan and others’ textbook.")
    recipe = homework("tree", {"branches": "all", "criterion": "gini"})
    return (
        Draft("The Gini index", recipe, dataset, page="Model", view=_TREE)
        .stop(
            "How mixed is a branch?",
            """A tree looks for branches that are nearly of one class. The *Gini index* is the chance that two
            random draws from a branch differ in class. With class shares p:

            G = 1 − Σ p²

            These customers start at 0.5. Family cars have 0.375, sports cars 0, and luxury cars 0.219.
            Weighted by size, that is 0.1625.""",
        )
        .predict("Could a split into two branches do better? Set **Branches** to Two.")
        .picture(pictures.tree("car", "family", "sports", "luxury"))
        .stop(
            "Not quite",
            """The best such split sets sports cars against the rest, and leaves 0.1667. Merging two branches
            can never lower the index.""",
            settings={"branches": "two"},
            step=1,
        )
        .exercise(
            "These are 14 days, and whether tennis was played on each.",
            "gini:Humidity",
            recipe=recipe,
            data=_play_tennis(),
            step=0,
        )
        .remember(
            "The index is 0 for a pure branch, and largest for an even mix.",
            "The best split has the lowest index, weighted by the branches’ sizes.",
        )
    )


def gain_ratio() -> Draft:
    """A handicap for questions with many answers."""
    days = [day.split() for day in _DAYS.split(",")]
    rows = [(court, *day) for court, day in zip("BBAAADBECCDEFF", days, strict=True)]
    header = ("Court", "Outlook", "Temperature", "Humidity", "Wind")
    dataset = table(
        "PlayTennis, with courts", header, rows, f"{_play_tennis().credit} The courts are made up."
    )
    recipe = homework("tree", {"branches": "all", "unit": "bits"})
    return (
        Draft("The gain ratio", recipe, dataset, page="Model", step=1, view=_RIVALS)
        .stop(
            "Many branches flatter",
            """A tree asks the question with the highest *information gain*, the fall in entropy. Here it is
            which court was booked, with 0.315 bits. But its 6 branches are so small that some are pure by
            luck.

            The *gain ratio* divides the gain by the entropy of the branches’ sizes, which grows with their
            number.""",
        )
        .predict("Will Court still win? Set **Split by** to Gain ratio.")
        .picture(pictures.tree("Court", *"ABCDEF"))
        .stop(
            "Outlook wins",
            """Court’s gain is divided by 2.557, which leaves 0.1232. Outlook has only three branches, and
            its ratio is 0.2467 / 1.5774 = 0.1564.""",
            settings={"criterion": "gain-ratio"},
            step=1,
        )
        .exercise("Wind is another candidate for the first question.", "gain-ratio:Wind", step=0)
        .remember(
            "Information gain favours columns with many values.",
            "The gain ratio charges a split for how finely it cuts the data.",
        )
    )


def adaboost() -> Draft:
    """Weak rules that learn from each other’s mistakes."""
    rows = [(x, f"{sign}1") for x, sign in enumerate("+++---+++-")]
    dataset = table("Ten points", ("x",), rows, "The example is from Li Hang’s textbook.")
    return (
        Draft("AdaBoost", homework("adaboost", {"trees": 3}), dataset, page="Boundary", step=1)
        .stop(
            "Can weak rules add up?",
            """A *stump* makes one cut, and no cut separates these points. *AdaBoost* lets several stumps
            vote. If a stump’s mistakes have the total weight ε, its vote is:

            α = ½ ln((1 − ε) / ε)

            The first cuts at 2.5, with ε = 0.3 and α = 0.4236. Its mistakes then gain weight, and are drawn
            larger.""",
        )
        .predict("Where must the next stump cut to get the heavy points right? Press **Step**.")
        .picture(pictures.formula("α = ½ ln((1 − ε) / ε)"))
        .stop(
            "Just beyond them",
            """It cuts at 8.5. It too is wrong on three points, but those are light. So ε is only 0.2143, and
            it earns the larger vote of 0.6496.

            After each round, a mistake’s weight is multiplied by e^α, and any other by e^{−α}. All are then
            scaled to add up to 1.""",
            step=2,
        )
        .exercise("The third round is next.", "vote")
        .stop(
            "Three stumps get all ten",
            """The third cuts at 5.5, with ε = 0.1818 and α = 0.7520. At every point, the stumps that are
            right now outvote the one that is wrong.""",
            exercise=None,
            step=None,
            page="Boundary",
        )
        .remember(
            "Each round attends to what the last one got wrong.",
            "The smaller a stump’s weighted error, the larger its vote.",
        )
    )


def ensembles() -> Draft:
    """Two ways to make many trees better than one."""
    forest = Recipe(model="forest", data="moons", settings={"size": 500, "noise": 0.6}, seed=2)
    stumps = forest.changed(model="boosting").with_settings({"depth": 1})
    five = table("Five points", ("x",), [(x, str(int(x > 2))) for x in range(1, 6)])
    return (
        Draft("Forests and boosting", forest, page="Boundary", beside=stumps, step=1, view={"step": False})
        .stop(
            "One tree is not enough",
            """The deep tree on the left follows the noise, and the single cut on the right is too simple.
            Both get less than 85% of unseen points right.

            A *random forest* averages deep trees, each grown on a random resample. *Boosting* adds small
            trees, each fitted to what is still wrong.""",
        )
        .predict("Which side will grow smoother, and which more detailed? Press **Play**.")
        .stop(
            "A hundred trees each",
            """The forest’s trees make different mistakes, which averaging smooths away. Boosting has built a
            bend out of many straight cuts. Both now get over 90% right.""",
            step=None,
        )
        .picture(pictures.plane)
        .stop(
            "One round of boosting",
            """Of these five points, the last three are of class 1, so each starts at p = 0.6. One tree cuts
            at 2.5, and nudges each side towards its class: to 0.5 below the cut, and 0.6801 above.""",
            recipe=homework("boosting", {"trees": 1, "depth": 1, "rate": 0.5, "penalty": 1}),
            data=five,
            beside=None,
            page="Try",
            probe=row({"x": 4}),
            view=NO_STRIP,
        )
        .remember(
            "A forest steadies trees that are too flexible.",
            "Boosting strengthens trees that are too simple, a small step at a time.",
        )
    )


LESSONS = (id3, gini, gain_ratio, adaboost, ensembles)
