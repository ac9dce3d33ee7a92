"""Practice problems against oracles that read only what the student is given, and the marking of answers."""

import math
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import entropy
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from core.base.errors import InputError
from core.base.frozen import replace
from core.base.worksheet import plain
from core.files.exercise_sheet import exercise_page
from core.files.storage import open_saved, save
from core.models import MODELS
from core.models.hand_set import BIAS, HandSet
from core.training.exercise import Exercise
from core.training.experiment import set_up, train
from core.training.recipe import Recipe
from core.training.timeline import fit
from core.views.exercises.marking import mark
from core.views.exercises.posing import pose, problems
from core.views.exercises.practice import SUBJECTS, practice
from tests.datasets import homework, messages, play_tennis, rows, small_table, table, texts


class Sheet:
    """What the exercise puts before the student, read back from its text."""

    def __init__(self, posed):
        self.prompt, self.parts = posed.problem.prompt, {part.title: part for part in posed.givens}
        if not (data := self.parts.get("Training data")):
            return
        self.columns = list(data.header[1:-1])
        self.x, self.y = [list(row[1:-1]) for row in data.rows], [row[-1] for row in data.rows]
        self.settings = dict(note.removesuffix(".").split(": ") for note in posed.givens[-1].notes)

    def row(self, title):
        return [cell.replace("−", "-") for cell in self.parts[title].rows[0]]

    def batch(self):
        """The weights, and the features and signs of the rows that the step learns from."""
        named = [int(letter) - 1 for letter in plain(self.parts["The step"].lines[0]) if letter.isdigit()]
        f = np.array([[1, *(cell.replace("−", "-") for cell in self.x[row])] for row in named], float)
        return np.array(self.row("Weights")[1:], float), f, np.array([int(self.y[row]) for row in named])


def naive_bayes(sheet):
    k, joints = int(sheet.settings["Smoothing k"]), {}
    for label, size in Counter(sheet.y).items():
        joints[label] = Fraction(size, len(sheet.y))
        for cell, column in zip(sheet.row("The item"), zip(*sheet.x, strict=True), strict=True):
            count = list(zip(column, sheet.y, strict=True)).count((cell, label))
            joints[label] *= Fraction(count + k, size + k * len(set(column)))
    (joint,) = (joints[label] for label in joints if f"P({label}" in sheet.prompt)
    return str(joint if ", x)" in sheet.prompt else joint / sum(joints.values()))


def perceptron(sheet):
    w, (f,), (y,) = sheet.batch()
    wrong = y * w @ f <= 0 if sheet.settings["z = 0 is a mistake"] == "on" else (1 if w @ f >= 0 else -1) != y
    return str((w + wrong * float(sheet.settings["Learning rate"]) * y * f).tolist())


def logistic(sheet):
    w, f, y = sheet.batch()
    slope = np.mean(
        [sign * own / (1 + math.exp(sign * w @ own)) for own, sign in zip(f, y, strict=True)], axis=0
    )
    return ", ".join(f"{own:.6f}" for own in w + float(sheet.settings["Learning rate"]) * slope)


def knn(sheet):
    neighbours, metric = int(sheet.settings["Neighbours"]), sheet.settings["Distance"]
    peer = KNeighborsClassifier(neighbours, metric=metric, algorithm="kd_tree")
    item = np.array([sheet.row("The item")], float)
    peer.fit(np.array(sheet.x, float), sheet.y)
    return f"{peer.predict_proba(item)[0, 0]:.6f}" if "P(A" in sheet.prompt else peer.predict(item)[0]


def asked_column(sheet):
    (place,) = (j for j, name in enumerate(sheet.columns) if re.search(f"of {name}[, ]", sheet.prompt))
    return [row[place] for row in sheet.x]


def id3(sheet):
    column = asked_column(sheet)
    apart = sum(entropy(list(Counter(own).values()), base=2) for own in (column, sheet.y))
    return f"{max(apart - entropy(list(Counter(zip(column, sheet.y, strict=True)).values()), base=2), 0):.6f}"


def gini(sheet):
    column = asked_column(sheet)
    cells = Counter(zip(column, sheet.y, strict=True)).items()
    return str(1 - sum(Fraction(count**2, column.count(value) * len(column)) for (value, _), count in cells))


def gain_ratio(sheet):
    return f"{float(id3(sheet)) / entropy(list(Counter(asked_column(sheet)).values()), base=2):.6f}"


def numbers(text):
    return np.array(re.findall(r"-?[\d.]+", str(text).replace("−", "-")), float)


def written(*vectors):
    return [", ".join(f"{part:.6f}" for part in vector) for vector in vectors]


def backpropagation(sheet):
    hidden, (out,) = (
        np.array([numbers(row[1:]) for row in sheet.parts[f"Weights into layer {n}"].rows]) for n in (1, 2)
    )
    f, rate = np.append(1, numbers(sheet.x[0])), float(sheet.settings["Learning rate"])
    h = np.append(1, expit(hidden @ f))
    o = expit(out @ h)
    delta = o * (1 - o) * (int(sheet.y[0]) - o)
    return written(out + rate * delta * h, *(hidden + rate * np.outer((h * (1 - h) * out * delta)[1:], f)))


def polynomial(sheet):
    peer = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=1000).fit(list(map(numbers, sheet.x)), sheet.y)
    return peer.predict([numbers(sheet.row("The item"))])[0]


def adaboost(sheet):
    first, limit, second = re.search("“(.+)” if x ≤ (.+), else “(.+)”", sheet.prompt).groups()
    is_wrong = np.where(numbers(sheet.x) <= float(limit), first, second) != np.array(sheet.y)
    weights = numbers([row[1] for row in sheet.parts["Weights for the next round"].rows])
    weights = np.array([float(Fraction(weight).limit_denominator(200)) for weight in weights])
    error = weights[is_wrong].sum()
    if "its vote" in sheet.prompt:
        return written([math.log((1 - error) / error) / 2])
    return written(weights / 2 / np.where(is_wrong, error, 1 - error))


def k_means(sheet):
    x = np.array([numbers(row[1]) for row in sheet.parts["Points"].rows])
    centres = np.array([numbers(line[0]) for line in sheet.parts["Starting centres"].lines])
    for _ in range(1 if "one round" in sheet.prompt else 20):
        groups = np.linalg.norm(x[:, None] - centres, axis=2).round(9).argmin(axis=1)
        centres = np.array([x[groups == k].mean(axis=0) for k in (0, 1)])
    return written(*centres)


SOLVERS = naive_bayes, perceptron, logistic, knn, id3, gini, gain_ratio, perceptron
ORACLES = dict(zip(SUBJECTS, (*SOLVERS, backpropagation, polynomial, adaboost, k_means), strict=True))


def marked(posed, *answers, **working):
    typed = [working.get(f"line{place}", "") for place in range(len(posed.problem.working))]
    return mark(posed, [*typed, *answers])


@pytest.mark.parametrize("subject", SUBJECTS)
def test_forty_practice_problems_of_each_subject_agree_with_an_oracle(subject):
    seen = set()
    for number in range(40):
        made = practice(subject, number)
        posed = pose(made.setup(), made.exercise)
        answers = np.atleast_1d(ORACLES[subject](Sheet(posed))).tolist()
        for answer, own in zip(answers, posed.problem.answers, strict=True):
            if not isinstance(own.value, str):
                parts = [float(Fraction(part)) for part in answer.strip("[]").split(", ")]
                assert own.value == pytest.approx(parts, abs=2e-6)
        assert marked(posed, *answers).right
        assert all(
            line.rule and not re.search(r"\d\.\d", line.rule) for line in posed.problem.lines().values()
        )
        seen.add(repr((posed.problem.prompt, posed.givens)))
    assert len(seen) >= (35 if subject in ("Polynomial kernel", "AdaBoost") else 40)
    assert repr(pose((again := practice(subject, 39)).setup(), again.exercise).givens) == repr(posed.givens)


def posed_on(dataset, recipe, asks, item=None, step=None):
    return pose(set_up(dataset, recipe), Exercise(asks=asks, item=item, step=step))


@pytest.fixture
def counting():
    data = table(["spam"] * 3 + ["safe"] * 2, known=["no", "no", "yes", "yes", "yes"], free=[*"21201"])
    return posed_on(data, homework("naive-bayes", k=1), "posterior:spam", rows(known=["yes"], free=["1"]))


@pytest.mark.parametrize("typed", ["0.4", "2/5", " 4 / 10 ", "40%", "0,400", ".4", "4e-1", "0.401"])
def test_an_answer_may_be_a_decimal_or_a_fraction(counting, typed):
    assert marked(counting, typed) == (True, "Right.", None, "")


@pytest.mark.parametrize("typed", ["0.41", "0.39", "0", "401/1000", "-0.4", "40", "1.0e999"])
def test_a_near_miss_is_wrong(counting, typed):
    right, message, line, _ = marked(counting, typed)
    assert (right, line) == (False, len(counting.problem.working))
    assert message.startswith("Not yet. Look again at this line: P(spam | x).") and not re.search(
        r"\d", message
    )


@pytest.mark.parametrize("typed", ["much", "1/0", "0.4 0.6", "", "1e9999", "nan"])
def test_what_is_no_answer_gets_a_message_that_gives_nothing_away(counting, typed):
    with pytest.raises(InputError) as refusal:
        marked(counting, typed)
    assert "0.4" not in str(refusal.value)


def test_the_first_line_that_differs_is_named_without_its_value(counting):
    right, message, line, _ = marked(counting, "0.5", line0="2/5", line1="2/2", line2="1/7")
    assert (right, line) == (False, 1)
    assert message == "Not yet. Look again at this line: P(known = yes | safe)."
    assert counting.problem.working[1].worked.endswith("= (2 + 1) / (2 + 1 × 2) = 3/4 = 0.75")
    assert marked(counting, "", line1="1").line == 1
    with pytest.raises(InputError, match="So far it is right"):
        marked(counting, "", line1="3/4")


def test_the_givens_name_the_likelihoods_that_auto_chose():
    mixed = table("aabb", x=["u", "v", "u", "u"], z=[1.5, 2.5, 4.5, 7.5])
    posed = posed_on(mixed, homework("naive-bayes"), "joint:a", rows(x=["u"], z=[2.0]))
    assert Sheet(posed).settings["Likelihood"] == "categorical and gaussian"


def test_an_answer_with_one_significant_digit_is_told_why_it_is_not_enough():
    twelfth = posed_on(table("a" + "b" * 11, x=["u"] * 12), homework("naive-bayes"), "joint:a", rows(x=["u"]))
    assert marked(twelfth, "0.083").right
    for typed, is_rounded in (("0.08", True), ("8%", True), ("0.09", False), ("0.080", False)):
        right, message, *_ = marked(twelfth, typed)
        assert not right and ("two significant digits" in message) == is_rounded


def test_an_answer_under_another_convention_is_named(counting):
    start = replace(homework("perceptron"), hand_set=HandSet(weights={"+": {BIAS: -3, "a": 1}}))
    step = posed_on(table("+-", a=[3, 0]), start, "next-weights", step=0)
    gain = posed_on(play_tennis(), homework("tree", branches="all", unit="bits"), "gain:Outlook", step=0)
    tie = posed_on(table("ab", x=[1, 4]), homework("knn", neighbours=2), "verdict", rows(x=[3]))
    people = table("aabb", x=[0, 2, 3, 7])
    bell = posed_on(people, homework("naive-bayes"), "joint:a", rows(x=[1]))
    for posed, right, other, phrase in (
        (counting, "0.4", "1/4", "with no smoothing"),
        (counting, "0.4", "0.372", "where the prior is smoothed too"),
        (step, "[-3, 1]", "−2 4", "where z = 0 predicts −1"),
        (gain, "0.246", "0.171", "in nats"),
        (tie, "b", "a", "under another rule for ties"),
        (bell, "0.1995", "0.141", "where a variance is divided by n − 1"),
    ):
        assert marked(posed, right).right
        assert marked(posed, other).message.startswith(
            f"That is right {phrase}, but not as it is asked here."
        )


def test_the_fields_of_a_step_do_not_tell_whether_it_is_a_mistake():
    data = table("ABC", a=[1, 0, 1], b=[0, 1, 1])
    right, wrong = (posed_on(data, homework("perceptron"), "next-weights", step=step) for step in (0, 1))
    names = [[(line.name, line.rule) for line in own.problem.lines().values()] for own in (right, wrong)]
    assert names[0] == names[1]
    assert not np.any([line.value for line in right.problem.answers]) and any(wrong.problem.answers[0].value)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", ["table", "text"])
def test_every_problem_of_every_model_is_posed_and_takes_its_own_answer(model, kind):
    data = small_table(9) if kind == "table" else texts("abab", ["x y", "y z", "x x", "z"])
    item, setup = (
        data.items.take(np.array([1])) if kind == "table" else messages("x z z"),
        set_up(data, homework(model)),
    )
    for step in (0, 2):
        offered = problems(setup, fit(setup, step), item)
        assert "verdict" in offered
        for asks in list(offered)[::3]:
            posed = pose(setup, Exercise(asks=asks, step=step, item=item))
            lines = (*posed.problem.working, *posed.problem.answers)
            typed = [own if isinstance(own, str) else " ".join(map(repr, own)) for _, own, *_ in lines]
            assert mark(posed, typed) == (True, "Right.", None, "")


def test_an_exercise_is_saved_without_its_answer_and_printed_with_and_without_it(tmp_path):
    name = "<script>a</script>"
    data = table([name, "b", "b"], **{name: ["<i>", "<i>", "y"]})
    exercise = Exercise(asks="posterior:b", item=rows(**{name: ["<i>"]}))
    save(replace(train(data, homework("naive-bayes")), exercise=exercise), tmp_path / "a.perceptory")
    sheet, solution = (
        exercise_page(open_saved(tmp_path / "a.perceptory"), solved) for solved in (False, True)
    )
    assert ("0.6000" in sheet, "0.6000" in solution) == (False, True)
    assert all(
        "&lt;script&gt;" in page and "<script>" not in page and "<i>" not in page
        for page in (sheet, solution)
    )


def test_an_exercise_that_no_longer_fits_says_so():
    with pytest.raises(InputError, match="the gain of outlook"):
        posed_on(play_tennis(), Recipe(model="knn"), "gain:Outlook", step=0)
