"""Refuses training that would not fit in memory, before any of that memory is taken."""

from core.base.limits import MODEL_SIZE, SCORES, TooLarge
from core.base.settings import Settings
from core.data.items import Kind
from core.models.examples import Examples
from core.models.model import Model

_FEWER_FEATURES: dict[Kind, str] = {
    "text": "Raise min-documents (“Fewest texts per word”)",
    "table": "Ignore some columns",
}


def check_room(model: type[Model], settings: Settings, examples: Examples, kind: Kind) -> None:
    classes, features = len(examples.classes), len(examples.schema)
    if (size := classes * features * model.spec.footprint(settings)) > MODEL_SIZE.most:
        raise TooLarge(
            f"{model.spec.title} would need {size / MODEL_SIZE.scale:.1f} GB for {classes:,} classes × "
            f"{features:,} features, and the limit is {MODEL_SIZE}. "
            f"{_FEWER_FEATURES.get(kind, 'Choose fewer features')}, or merge classes."
        )
    if classes * len(examples) > SCORES.most:
        raise TooLarge(
            f"{classes:,} classes × {len(examples):,} training items are more than the limit of {SCORES}. "
            "Train on a smaller share, or merge classes."
        )
