"""Each check of the contract fails on the fault that it guards against."""

import dataclasses

import numpy as np
import pytest

from core.base.frozen import replace
from core.data.columns.base import Feature
from core.models.examples import Examples
from core.models.linear import gradient_step, logistic
from core.models.linear.logistic import Logistic
from core.models.neighbours.knn import NearestNeighbours
from core.models.scores import ScoreKind
from core.models.trees.questions import Question
from core.training import classifier
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import Timeline
from tests.core.models import contract
from tests.datasets import small_table, table
from tests.toy import Centres

CABINS = table("AABBB" * 8, cabin=["C124", "C124", None, None, "E46"] * 8)
PLAIN = {"solver": "gradient", "adaptive": False, "passes": 2, "penalty": 30}


def rule_without_its_penalty(patch):
    rule = gradient_step.GradientStep.gradient_rule
    patch.setattr(
        gradient_step.GradientStep, "gradient_rule", lambda self, error: rule(self, error).operands[0]
    )


def rule_without_its_decay(patch):
    rate = logistic.adaptive_rate
    patch.setattr(logistic, "adaptive_rate", lambda alpha, factors: rate(alpha, factors._replace(decay=1)))


def update_left_unsaid(patch):
    describe = Centres.describe_step

    def partly(self, examples, after):
        step = describe(self, examples, after)
        return type(step)(sentences=step.sentences, updates=step.updates[:1])

    patch.setattr(Centres, "describe_step", partly)


def gap_taken_for_a_value_in_a_tree(patch):
    said_of = Question.said_of
    patch.setattr(classifier, "in_own_values", lambda terms, *_: terms)
    patch.setattr(Question, "said_of", lambda self, value: said_of(self, np.nan_to_num(value, nan=1)))


def gap_taken_for_the_mean(patch):
    stated = Feature.stated
    patch.setattr(Feature, "stated", lambda self, cell: stated(self, 1.0 if cell is None else cell))


def scores_called_shares(patch):
    patch.setattr(Centres, "spec", dataclasses.replace(Centres.spec, score_kind=ScoreKind.SHARE))


def weights_ignored(patch):
    objective = Logistic.objective
    patch.setattr(
        Logistic, "objective", lambda self, own, *rest: objective(self, replace(own, weights=None), *rest)
    )


def second_class_always_positive(patch):
    patch.setattr(Examples, "positive_second", property(lambda self: self))


def examples_kept_in_silence(patch):
    patch.setattr(NearestNeighbours, "reveals", lambda self, noun: ["Some numbers."])


@pytest.mark.parametrize(
    ("fault", "model", "settings", "check"),
    [
        (rule_without_its_penalty, "logistic", PLAIN, contract.check_steps),
        (rule_without_its_decay, "logistic", {"solver": "gradient"}, contract.check_steps),
        (update_left_unsaid, "centres", {}, contract.check_steps),
        (gap_taken_for_a_value_in_a_tree, "tree", {}, contract.check_reasons),
        (gap_taken_for_the_mean, "logistic", {}, contract.check_reasons),
        (scores_called_shares, "centres", {}, contract.check_probabilities),
        (weights_ignored, "logistic", {}, contract.check_weights),
        (second_class_always_positive, "perceptron", {}, contract.check_positive_class),
        (examples_kept_in_silence, "knn", {}, contract.check_export),
    ],
)
def test_the_check_passes_without_the_fault_and_fails_with_it(
    monkeypatch, toy, fault, model, settings, check
):
    def run():
        begun = Timeline.begin(
            set_up(CABINS if model == "tree" else small_table(90, 2), Recipe(model=model, settings=settings))
        )
        check(begun.advanced(begun.plan.steps))

    run()
    fault(monkeypatch)
    with pytest.raises(AssertionError):
        run()
