"""The whole arithmetic of one prediction: the model's own working, with what the experiment has to add."""

from core.base.formatting import listed
from core.base.worksheet import Section
from core.data import tokenisers
from core.data.items import Items, Texts
from core.training.frame import Frame


def working(frame: Frame, item: Items, notation: str = "") -> list[Section]:
    """`notation` is one of the model's `notations`, if it has any."""
    setup, x = frame.setup, frame.classifier.features(item)
    own = frame.model.working(setup.context, x, frame.classifier.explain(item), notation)
    warning = [Section("Warning", notes=[found])] if (found := setup.by_hand[1]) else []
    return warning + own + _ignored(frame, item)


def _ignored(frame: Frame, item: Items) -> list[Section]:
    if not isinstance(item, Texts):
        return []
    extractor = frame.classifier.extractor
    unknown = extractor.unseen_words(tokenisers.words(item.readable(0).text, extractor.tokeniser))
    if not unknown:
        return []
    return [Section("Ignored", notes=[f"Not in the training vocabulary: {listed(unknown)}."])]
