"""The whole arithmetic of one prediction, step by step."""

from core.base.formatting import listed
from core.base.worksheet import Section, chance, fixed, short
from core.data import tokenisers
from core.data.items import Items, Texts
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.weights import Linear
from core.training.explanation import Explanation
from core.training.frame import Frame
from core.views.working import bayes, linear


def working(frame: Frame, item: Items, notation: bayes.Notation = "products") -> list[Section]:
    """The notation matters only to models that multiply probabilities."""
    classifier, model = frame.classifier, frame.model
    x = classifier.features(item)
    explanation = classifier.explain_features(x)
    if isinstance(model, NaiveBayes | BayesNet):
        warning = [Section("Warning", notes=[found])] if (found := frame.setup.by_hand[1]) else []
        return warning + bayes.working(classifier, model, x, explanation, notation) + _ignored(frame, item)
    if isinstance(model, Linear):
        return linear.working(frame, model, x, explanation) + _ignored(frame, item)
    return [_shares(explanation)]


def _ignored(frame: Frame, item: Items) -> list[Section]:
    if not isinstance(item, Texts):
        return []
    extractor = frame.classifier.extractor
    unknown = extractor.unseen_words(tokenisers.words(item.readable(0).text, extractor.tokeniser))
    if not unknown:
        return []
    return [Section("Ignored", notes=[f"Not in the training vocabulary: {listed(unknown)}."])]


def _shares(explanation: Explanation) -> Section:
    """For a tree, neighbours or the baseline, whose terms add up to the class shares themselves."""
    terms = explanation.terms
    rows = [(terms.base_name, "", *map(fixed, terms.base))]
    for name, value, scores in zip(terms.names, terms.values, terms.scores, strict=True):
        rows.append((name, short(value) if isinstance(value, float) else value or "", *map(fixed, scores)))
    rows.append(("P(class | x)", "", *map(chance, explanation.scores)))
    header = ("term", "value" if terms.examples is None else "distance", *explanation.classes)
    lines = [(f"verdict: {explanation.verdict}",)]
    return Section("Class shares", header, rows, lines, explanation.notes, {len(rows) - 1})
