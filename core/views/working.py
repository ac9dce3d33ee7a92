"""The whole arithmetic of one prediction: the model's own working, with what the experiment has to add."""

import dataclasses

import numpy as np

from core.base.formatting import listed
from core.base.frozen import Array, replace
from core.base.worksheet import Section, chance, short
from core.data import tokenisers
from core.data.items import Items, Texts
from core.models.decision import DecisionRule
from core.models.explanation import Explanation
from core.presenters.prediction import verdict_lines
from core.training.frame import Frame


def working(frame: Frame, item: Items, notation: str = "") -> list[Section]:
    """Write out the full arithmetic of one item's prediction, in one of the model's `notations` if any."""
    setup, classifier = frame.setup, frame.classifier
    x, explanation = classifier.features(item), classifier.explain(item, by_word=False)
    if classifier.correction is None:
        own = frame.presenter.working(x, explanation, notation)
    else:
        # The model works out its own probabilities, and the verdict has to wait for their correction.
        weighted = replace(classifier, rule=DecisionRule(), correction=None).explain(item, by_word=False)
        own = [
            dataclasses.replace(
                section, lines=[line for line in section.lines if line not in verdict_lines(weighted)]
            )
            for section in frame.presenter.working(x, weighted, notation)
        ]
        own += [_corrected(weighted, explanation, np.exp(-classifier.correction)), _verdict(explanation)]
    warning = [Section("Warning", notes=[found])] if (found := setup.by_hand[1]) else []
    return warning + own + _ignored(frame, item)


def _corrected(weighted: Explanation, explanation: Explanation, weights: Array) -> Section:
    assert weighted.probabilities is not None and explanation.probabilities is not None
    quotients = weighted.probabilities / weights
    figures = zip(weighted.probabilities, weights, quotients, explanation.probabilities, strict=True)
    rows = [
        (name, chance(before), short(weight), short(quotient), chance(after))
        for name, (before, weight, quotient, after) in zip(explanation.classes, figures, strict=True)
    ]
    return Section(
        "Real class shares",
        ("class", "P", "factor", "P / factor", "real P"),
        [*rows, ("sum", "", "", short(quotients.sum()), "1")],
        notes=["Each probability is divided by the factor by which the weights favoured its class."],
    )


def _verdict(explanation: Explanation) -> Section:
    rule = explanation.rule
    if rule.source == "weights" and rule.threshold is not None:  # one comparison is plainer than two costs
        explanation = replace(explanation, rule=DecisionRule("threshold", rule.positive, rule.threshold))
    return Section("Verdict", lines=verdict_lines(explanation))


def _ignored(frame: Frame, item: Items) -> list[Section]:
    if not isinstance(item, Texts) or frame.classifier.extractor.meaning:  # an encoder reads every word
        return []
    extractor = frame.classifier.extractor
    unknown = extractor.unseen_words(tokenisers.words(item.readable(0).text, extractor.tokeniser))
    if not unknown:
        return []
    return [Section("Ignored", notes=[f"Not in the training vocabulary: {listed(unknown)}."])]
