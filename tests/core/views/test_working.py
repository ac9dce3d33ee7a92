"""The written arithmetic against exact fractions and a plain loop, on random small tables."""

import itertools
import math
import random
import re
from fractions import Fraction

import numpy as np
import pytest

from core.base.worksheet import Section, chance, fixed, latex, markdown, plain
from core.data.bundled import load_bundled
from core.models import MODELS
from core.presenters.perceptron import MOST_ROWS
from core.presenters.prediction import from_log
from core.training.experiment import set_up
from core.training.frame import frame_at
from core.training.recipe import Recipe
from core.training.timeline import Timeline
from core.views.breakdown import Breakdown
from core.views.working import working
from tests.datasets import SMALL, homework, messages, rows, table, texts
from tests.frames import displayed, trained


def laplace(count, total, k, values):
    return (count + k) / (total + k * values) if total + k else Fraction(1, values)


def exact_joints(frame, item):
    return list(working(frame, item, "fractions")[0].rows[-1][2:])


@pytest.mark.parametrize("smooth_prior", [False, True])
@pytest.mark.parametrize("k", [Fraction(0), Fraction(1, 10), Fraction(1), Fraction(3)])
def test_naive_bayes_on_tables_agrees_with_fractions(k, smooth_prior):
    for seed in range(25):
        uniform = random.Random(seed)
        labels = [uniform.choice("ABC") for _ in range(uniform.randint(2, 9))]
        columns = {name: [uniform.choice(["u", "v", "w", None]) for _ in labels] for name in "fgh"}
        columns = {name: ["u", *cells[1:]] for name, cells in columns.items()}
        asked = {name: uniform.choice([*cells, None]) for name, cells in columns.items()}
        joints = []
        for label in sorted(set(labels)):
            joint = laplace(labels.count(label), len(labels), k * smooth_prior, len(set(labels)))
            for name, cells in columns.items():
                own = [cell for cell, y in zip(cells, labels, strict=True) if y == label and cell]
                if asked[name]:
                    joint *= laplace(own.count(asked[name]), len(own), k, len(set(cells) - {None}))
            joints.append(joint)
        frame = trained(
            table(labels, **columns), homework("naive-bayes", k=float(k), smooth_prior=smooth_prior)
        )
        item = rows(**{name: [value] for name, value in asked.items()})
        assert exact_joints(frame, item) == joints
        assert np.exp(frame.classifier.predict(item).scores[0]) == pytest.approx(list(map(float, joints)))
        for notation in ("products", "logs", "fractions"):
            posteriors = working(frame, item, notation)[-1]
            if not sum(joints):
                assert "no posterior" in posteriors.notes[0]
                continue
            for line, joint in zip(posteriors.lines, joints, strict=False):
                assert float(plain(line).split()[-1]) == pytest.approx(joint / sum(joints), abs=1.1e-4)


@pytest.mark.parametrize("features", ["counts", "presence"])
@pytest.mark.parametrize("k", [Fraction(0), Fraction(1, 2), Fraction(1)])
def test_naive_bayes_on_texts_agrees_with_fractions(features, k):
    for seed in range(20):
        uniform = random.Random(seed)
        *bags, asked = (uniform.choices("abcde", k=uniform.randint(1, 5)) for _ in range(7))
        labels, known = list("XYXYXX"), {word for bag in bags for word in bag}
        joints = []
        for label in "XY":
            own = [bag for bag, y in zip(bags, labels, strict=True) if y == label]
            joint, words = Fraction(len(own), 6), [word for bag in own for word in bag]
            for word in known:
                if features == "counts":
                    joint *= laplace(words.count(word), len(words), k, len(known)) ** asked.count(word)
                else:
                    on = laplace(sum(word in bag for bag in own), len(own), k, 2)
                    joint *= on if word in asked else 1 - on
            joints.append(joint)
        frame = trained(
            texts(labels, list(map(" ".join, bags))), homework("naive-bayes", [features], k=float(k))
        )
        assert exact_joints(frame, messages(" ".join(asked))) == joints


def test_a_networks_fractions_are_its_scores_whichever_feature_is_unobserved():
    uniform = random.Random(0)
    columns = {name: uniform.choices("uv", k=12) for name in "fgh"}
    frame = trained(table(uniform.choices("AB", k=12), **columns), homework("bayes-net"))
    for cells in itertools.product(["u", "v", None], repeat=3):
        item = rows(**{name: [cell] for name, cell in zip("fgh", cells, strict=True)})
        joints = exact_joints(frame, item)
        assert all(isinstance(joint, Fraction) for joint in joints)
        assert list(map(math.log, joints)) == pytest.approx(frame.classifier.predict(item).scores[0])


def plain_loop(points, labels, bias, zero_positive, mira, passes):
    """Each step's guess and the weights after it, as the textbook has it."""
    classes = sorted(set(labels))
    weights = np.full((1 if len(classes) == 2 else len(classes), 2 + bias), Fraction(0))
    for point, label in list(zip(points, labels, strict=True)) * passes:
        f = np.array([Fraction(value) for value in [1] * bias + point])
        z, truth = list(weights @ f), classes.index(label)
        if len(classes) == 2:
            guess, moves = int(z[0] > 0 or (z[0] == 0 and zero_positive)), {0: 2 * truth - 1}
        else:
            guess = z.index(max(z))
            moves = {truth: 1, guess: -1}
        if guess != truth and f @ f:
            margin = sum(sign * z[row] for row, sign in moves.items())
            tau = min(1, (1 - margin) / (len(moves) * (f @ f))) if mira else 1
            for row, sign in moves.items():
                weights[row] += tau * sign * f
        yield classes[guess], weights.copy(), z


def numbers(cell):
    return [float(text) for text in cell.strip("[]").replace("−", "-").split(", ")]


@pytest.mark.parametrize("names", ["AB", "ABC"])
@pytest.mark.parametrize(("bias", "zero_positive", "mira"), list(itertools.product([False, True], repeat=3)))
def test_the_trace_is_the_plain_loop(names, bias, zero_positive, mira):
    for seed in range(12):
        uniform = random.Random(seed)
        labels = [*names, *uniform.choices(names, k=3)]
        points = [[uniform.randint(-3, 3), uniform.randint(-3, 3)] for _ in labels]
        recipe = homework(
            "perceptron", bias=bias, zero_positive=zero_positive, mira=mira, passes=2, averaged=True
        )
        frame = trained(table(labels, f=[p[0] for p in points], g=[p[1] for p in points]), recipe)
        (section,) = displayed(frame, "Trace").sections
        expected = list(plain_loop(points, labels, bias, zero_positive, mira, 2))
        # After a fractional step, a tie in exact arithmetic is no tie in floating point.
        if mira and any(z == [0] or len(set(z)) < len(z) for *_, z in expected[len(names) :]):
            continue
        for row, (guess, weights, _) in zip(section.rows[1:], expected, strict=True):
            assert row[section.header.index("ŷ")] == guess
            shown = [numbers(cell) for cell in row[-len(weights) :]]
            assert shown == pytest.approx(weights.astype(float), abs=5.01e-5)  # four decimals
        mean = np.mean([weights.astype(float) for _, weights, _ in expected], axis=0)
        assert [numbers(line[0].split(" = ")[1]) for line in section.lines] == pytest.approx(mean, abs=1e-4)


def test_a_long_trace_ends_at_the_playhead():
    frame = trained(table("ABBA" * 100, f=[1, 1, 2, 2] * 100), homework("perceptron", passes=3))
    (section,) = displayed(frame, "Trace").sections
    assert [len(section.rows), section.rows[1][0], section.rows[-1][0]] == [MOST_ROWS + 1, "201", "1200"]
    assert numbers(section.rows[-1][-1]) == frame.model.written(frame.model.weights[0]).tolist()


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("model", MODELS)
def test_every_model_is_worked_to_its_verdict(model, kind):
    dataset = SMALL[kind](30)
    frame, item = trained(dataset, Recipe(model=model)), dataset.items.take(np.array([7]))
    for notation in ("products", "logs", "fractions"):
        sheet = working(frame, item, notation)
        assert f"verdict: {frame.classifier.explain(item).verdict}\n" in markdown(sheet)
        assert all(len(row) == len(section.header) for section in sheet for row in section.rows)
        assert latex(sheet).isascii()


def test_users_text_stays_text_in_both_forms():
    cell = r"a|b *c* <s> 5% $_{x} \input"
    sheet = [Section("Joints", ("name", "p"), [(cell, Fraction(3, 5))], [("x₁² × ", Fraction(1, 2))])]
    assert markdown(sheet).splitlines()[2:] == [
        "| name | p |", "| :-- | --: |", r"| a\|b \*c\* \<s\> 5% \$\_{x} \\input | 3/5 |", "", "x₁² × 1/2",
    ]  # fmt: skip
    assert r"5\% \$\_\{x\} \ensuremath{\backslash}input & $\frac{3}{5}$ \\" in latex(sheet)
    assert r"x\ensuremath{_{1}}\ensuremath{^{2}} \ensuremath{\times} $\frac{1}{2}$" in latex(sheet)


def test_nothing_is_rounded_to_certainty():
    assert [chance(p) for p in (0, 1e-9, 0.99999, 1)] == ["0.0000", "1e−09", "> 0.9999", "1.0000"]
    assert fixed(-math.inf) == "−∞"
    assert [from_log(400 * math.log(0.001)), from_log(-math.inf)] == ["1·10⁻¹²⁰⁰", "0"]
    assert from_log(-3e50) == "exp(−3e+50)"


def test_latex_spells_greek_and_breaks_a_long_table_into_pages():
    written = latex([Section("ω", ("α", "σ"), [("1", "2")] * 41)])
    assert written.count(r"\ensuremath{\alpha} & \ensuremath{\sigma}") == 2
    assert r"\omega" in written


def test_words_that_training_never_saw_are_named_as_ignored():
    frame = trained(texts(["spam", "safe"], ["free cash", "lunch"]), homework("naive-bayes"))
    assert "Not in the training vocabulary: “zebra”." in markdown(working(frame, messages("free zebra")))


def test_a_model_without_a_bias_has_no_row_for_one():
    for bias in (False, True):
        frame = trained(table("AB", f=[1, -1]), homework("perceptron", bias=bias))
        assert len(Breakdown.of(frame.classifier.explain(rows(f=[2]))).base) == bias


@pytest.mark.parametrize("model", MODELS)
def test_every_models_step_needs_no_character_that_pdflatex_lacks(model):
    timeline = Timeline.begin(set_up(load_bundled("iris"), Recipe(data="iris", model=model))).advanced(2)
    step = frame_at(timeline, 2).last_step
    assert {sign for sign in latex(step.worksheet()) if not sign.isascii()} == set()


def test_latex_spells_any_superscript_capital_or_accent():
    written = latex([Section("Ω", lines=["wᵀ μ′ x̄ hⱼ 10⁻³"])])
    for command in (r"{\Omega}", "^{T}", "{{}'}", r"\bar{x}", "_{j}", r"^{\ensuremath{-}3}"):
        assert command in written


def test_a_latex_table_wraps_long_cells_and_carries_extra_columns_over():
    vector = "[" + ", ".join(["0.12345"] * 20) + "]"
    wrapped = re.search(r"\{lp\{([\d.]+)em", latex([Section("Examples", ("row", "f(x)"), [("1", vector)])]))
    assert 25 < float(wrapped[1]) < 30  # a line has 34.5 em, and the first column takes about 4
    names = [f"c{j}" for j in range(12)]
    tables = latex([Section("Scores", ("row", *names), [("first", *["0.12345"] * 12)])]).split(r"\begin{tab")[
        1:
    ]
    assert len(tables) == 2 and all("first" in own for own in tables)
    assert [name for own in tables for name in re.findall(r"c\d+", own)] == names


def test_a_gradient_step_on_a_single_class_has_no_error_to_correct():
    setup = set_up(table("aaa", x=[1, 2, 3.5]), homework("logistic", batch=1, penalty=0.0))
    step = frame_at(Timeline.begin(setup).advanced(1, 60), 1).last_step
    assert "to which it gave a probability of 1" in "".join(step.sentences[0])
    assert not step.shown[0].result.any()
