"""Tooltips and tables for single words, terms and cues in a text's explanation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base import sparse
from core.base.formatting import addend, counted, number
from core.base.frozen import Matrix
from core.data.items import Texts
from core.features.group import FeatureType
from core.features.text.bags import TfIdf
from core.features.text.cues import Cues
from core.models.bayes.discrete import Multinomial
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.scores import difference
from core.models.terms import LikelihoodStyle, ProductStyle
from core.training.by_word import WordTerms
from core.training.preparation import Setup
from core.views.text.evidence import WordEvidence

_MOST_TERMS = 8


@dataclass(frozen=True, eq=False)
class Usage:
    """How often each class uses each word in the training part, where a taught text counts by its weight."""

    setup: Setup
    positions: dict[str, int]
    counts: Matrix

    @classmethod
    def of(cls, setup: Setup) -> "Usage":
        texts, rows = setup.dataset.items, setup.example_rows
        assert isinstance(texts, Texts)
        shape = len(setup.dataset.classes), len(texts)
        weights = np.ones(len(rows)) if setup.examples.weights is None else setup.examples.weights
        members = sparse.csr_array((weights, (setup.dataset.labels[rows], rows)), shape)
        return cls(setup, {word: j for j, word in enumerate(texts.vocabulary)}, members @ texts.counts)

    def count(self, word: str, label: int) -> int:
        return round(self.counts[label, self.positions[word]]) if word in self.positions else 0


def word_details(evidence: WordEvidence, position: int, usage: Usage) -> str:
    """Describe one word of a text: its counts by class, its probabilities or weight, and what it adds."""
    breakdown, word, terms = evidence.breakdown, evidence.words[position], evidence.terms_of(position)
    times = evidence.words.count(word)
    lines = [f"“{word[:60]}”: {counted(times, 'time')} here"]
    if evidence.unseen[position] and not terms and not evidence.classifier.extractor.meaning:
        return f"{lines[0]}\nIt is not among the words kept from training, so it is ignored."
    if usage.counts.nnz:
        pair = zip(breakdown.names, (breakdown.favoured, breakdown.other), strict=True)
        lines.append(
            ("In training, by weight: " if "today-weight" in usage.setup.settings else "In training: ")
            + ", ".join(f"{usage.count(word, i):,} in {name}" for name, i in dict(pair).items())
        )
    if not terms:
        return "\n".join([*lines, "It has no term of its own in this verdict."])
    if isinstance(gathered := evidence.explanation.terms, WordTerms) and word in gathered.words:
        lines += _parts(evidence, gathered, word)
    elif len(terms) == 1 and evidence.explanation.terms.names[terms[0]] == word:
        lines += _factors(evidence, terms[0])
    else:
        lines += [
            f"{breakdown.cells(term)[0]}: {', '.join(_factors(evidence, term))}"
            for term in terms[:_MOST_TERMS]
        ]
    alike = np.allclose(evidence.adds[np.array(evidence.words, object) == word], evidence.adds[position])
    each = "on average" if evidence.classifier.extractor.meaning else "each time"
    together = f" {each if alike else 'here'}, {addend(evidence.totals[word])} in all"
    return "\n".join([*lines, _adds(evidence, evidence.adds[position], together * (times > 1))])


def term_details(evidence: WordEvidence, term: int, usage: Usage) -> str:
    name = evidence.explanation.terms.names[term]
    if name in evidence.totals and len(evidence.terms_of(position := evidence.words.index(name))) == 1:
        return word_details(evidence, position, usage)
    return "\n".join([name, *_factors(evidence, term), _adds(evidence, evidence.breakdown.adds[term])])


def how_terms_arise(evidence: WordEvidence) -> str:
    """Say what the table's values are, and how a row's figures give its contribution."""
    classifier, style = evidence.classifier, evidence.explanation.terms.style
    model, (_, value, *factors) = classifier.model, evidence.breakdown.headers()[:-1]
    likelihoods = model.likelihoods if isinstance(model, NaiveBayes) else ()
    if isinstance(style, ProductStyle):
        rule = f"A word adds {value} × weight."
    elif isinstance(style, LikelihoodStyle) and any(isinstance(each, Multinomial) for each in likelihoods):
        rule = f"A word adds {value} × ln({' ÷ '.join(factors)})."
    else:
        return ""
    scaled = any(isinstance(group, TfIdf) for group in classifier.extractor.groups)
    return rule + " Its value is a TF-IDF: a count, scaled down for common words and long texts." * scaled


class CueRow(NamedTuple):
    name: str
    value: str
    adds: float
    term: int | None


def cue_rows(evidence: WordEvidence) -> list[CueRow]:
    extractor, features = evidence.classifier.extractor, evidence.explanation.terms.features
    group = next(group for group in extractor.groups if isinstance(group, Cues))
    measured = [extractor.measured.names[extractor.origins[features[term]]] for term in evidence.cues]
    rows = []
    for cue, value in zip(group.cues, group.transform(evidence.item).toarray()[0].tolist(), strict=True):
        terms = [term for term, name in zip(evidence.cues, measured, strict=True) if name == cue.name]
        shown = ("no", "yes")[int(value)] if cue.type == FeatureType.BINARY else number(value)
        rows.append(
            CueRow(cue.name, shown, float(evidence.breakdown.adds[terms].sum()), next(iter(terms), None))
        )
    return rows


def _parts(evidence: WordEvidence, gathered: WordTerms, word: str) -> list[str]:
    """Lines that give a word's share of the meaning, then of each pair and letter run, strongest first."""
    breakdown, shares = evidence.breakdown, gathered.shares[[gathered.words.index(word)]]
    scores = gathered.parts.scores[shares.indices]
    adds = shares.data * difference(scores[:, breakdown.favoured], scores[:, breakdown.other])
    of_meaning = evidence.classifier.extractor.of_meaning[gathered.parts.features[shares.indices]]
    ranked = np.argsort(-np.abs(adds), kind="stable")
    ranked = ranked[~of_meaning[ranked]]
    lines = [f"Its meaning in this context: {addend(adds[of_meaning].sum())}"] * bool(of_meaning.any())
    lines += [f"{gathered.parts.names[shares.indices[j]]}: {addend(adds[j])}" for j in ranked[:_MOST_TERMS]]
    if len(rest := ranked[_MOST_TERMS:]):
        lines.append(f"{counted(len(rest), 'other part')}: {addend(adds[rest].sum())}")
    return lines


def _factors(evidence: WordEvidence, term: int) -> list[str]:
    pairs = zip(evidence.breakdown.headers()[1:-1], evidence.breakdown.cells(term)[1:-1], strict=True)
    return [f"{header} = {cell}" for header, cell in pairs if cell and header != "count"]


def _adds(evidence: WordEvidence, adds: float, together: str = "") -> str:
    towards = f", towards {evidence.breakdown.names[int(adds < 0)]}" if adds else ""
    return f"Adds {addend(adds)}{together}{towards}"
