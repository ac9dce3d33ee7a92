"""The one serialisable record of how an experiment is made."""

import dataclasses
import math

import msgspec

from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.frozen import replace
from core.base.settings import Setting, Settings, Value
from core.data.generated import GENERATORS
from core.data.items import Kind
from core.data.split import Shares
from core.features.extractor import GROUPS, STANDARDIZE
from core.models import MODELS
from core.models.hand_set import HandSet
from core.models.model import DataTraits

SHUFFLE = Setting(
    "shuffle", "Shuffle each pass", True, "Takes the examples in a seeded random order, not the file’s."
)
TAUGHT_WEIGHT = Setting(
    "taught-weight", "Taught examples count", 30, "How many ordinary examples each taught one counts for.",
    1, 1000, stops=(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500),
)  # fmt: skip
CUTOFF = Setting(
    "cutoff", "Decision threshold", 0.0,
    "With two classes, the log-odds or activation that the positive class must exceed.", -1e9, 1e9,
)  # fmt: skip

_DEFAULTS: dict[Kind, tuple[str, str]] = {
    "table": ("columns", "logistic"),
    "image": ("strokes", "logistic"),
    "text": ("counts", "naive-bayes"),
}
_MEASURABLE: dict[Kind, tuple[Kind, ...]] = {
    "table": ("table",),
    "image": ("image",),
    "text": ("text", "table"),
}
_TEXTBOOK: dict[str, Value] = {
    "shuffle": False,
    "standardize": False,
    "damp": False,
    "unit-length": False,
    "min-documents": 1,
    "adaptive": False,
    "taught-weight": 1,
}


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """Whatever is left out takes the default that suits the data."""

    model: str = ""
    features: tuple[str, ...] = ()
    settings: dict[str, Value] = {}
    split: Shares = (60, 20, 20)
    seed: int = 0
    data: str = ""
    """The name of the bundled or generated set, if it is one."""
    columns: tuple[str, ...] = ()
    """If any are named, only these columns of a table are used."""
    known_senders: tuple[str, ...] = ()
    textbook: bool = False
    """Defaults are the raw textbook forms, not whatever classifies best."""
    homework: bool = False
    """As on the window's homework tabs, the defaults also leave out the penalty."""
    positive: str = ""
    """Of two classes, this one is +1. If it is empty, `positive_class` takes the usual one."""
    hand_set: HandSet = msgspec.field(default=HandSet(), name="given")

    def completed(self, kind: Kind) -> "Recipe":
        """Checked, with its model and features named and its settings in their own types."""
        features, model = _DEFAULTS[kind]
        recipe = replace(
            self, model=self.model or model, features=tuple(dict.fromkeys(self.features)) or (features,)
        )
        recipe._check(kind)
        declared = {setting.name: setting for setting in recipe.declared()}
        if unknown := self.settings.keys() - declared.keys():
            raise InputError(
                f"“{min(unknown)}” is not a setting of {recipe.model} on {', '.join(recipe.features)}. "
                f"Its settings are: {', '.join(declared)}."
            )
        return replace(
            recipe, settings={name: declared[name].check(value) for name, value in self.settings.items()}
        )

    def _check(self, kind: Kind) -> None:
        if self.model not in MODELS:
            raise InputError(f"There is no model “{self.model}”. The models are: {', '.join(MODELS)}.")
        suitable = [name for name, group in GROUPS.items() if group.kind in _MEASURABLE[kind]]
        for name in self.features:
            if name not in suitable:
                wordy = kind == "table" and name in GROUPS and GROUPS[name].kind == "text"
                raise InputError(
                    f"“{name}” is not a feature of {kind} data. Choose from: {', '.join(suitable)}."
                    + (" To count a column’s words, read it as the text." if wordy else "")
                )
        if (
            len(self.split) != 3
            or self.split[0] <= 0
            or min(self.split) < 0
            or not math.isclose(sum(self.split), 100)
        ):
            raise InputError(
                "The split must be three shares that add up to 100, with some for training, such as 60/20/20."
            )
        if not 0 <= self.seed < 2**63:
            raise InputError(f"The seed must be a whole number from 0 to {2**63 - 1}, not {self.seed}.")

    @property
    def reads_columns(self) -> bool:
        return any(name in GROUPS and GROUPS[name].kind == "table" for name in self.features)

    def data_settings(self) -> tuple[Setting, ...]:
        return GENERATORS[self.data].settings if self.data in GENERATORS else ()

    def feature_settings(self) -> tuple[Setting, ...]:
        return tuple(dict.fromkeys(setting for name in self.features for setting in GROUPS[name].settings))

    def can_standardise(self, settings: Settings) -> bool:
        """Whether the `standardize` setting has an effect."""
        mixed = any(GROUPS[name].mixed_units for name in self.features)
        return mixed and MODELS[self.model].input_form(settings).comparable

    def declared(self) -> tuple[Setting, ...]:
        """Every setting that this recipe accepts."""
        own = (*self.data_settings(), *self.feature_settings(), STANDARDIZE, *MODELS[self.model].declared)
        return (*own, SHUFFLE, TAUGHT_WEIGHT, CUTOFF)

    def defaults(self, kind: Kind, training_rows: int) -> tuple[Setting, ...]:
        """The declared settings, each with the default that suits this data."""
        generated = self.data in GENERATORS
        traits = DataTraits(
            kind, self.features, training_rows, generated, self.textbook, self.homework, self.settings
        )
        # Generated points share one scale, and their arithmetic is easier to follow as they are.
        suited = {"standardize": not generated} | MODELS[self.model].suggest(traits)
        if self.textbook:
            suited |= _TEXTBOOK
        return tuple(dataclasses.replace(s, default=suited.get(s.name, s.default)) for s in self.declared())

    def resolved(self, kind: Kind, training_rows: int) -> dict[str, Value]:
        """The value of every setting."""
        return {s.name: self.settings.get(s.name, s.default) for s in self.defaults(kind, training_rows)}

    def positive_class(self, classes: tuple[str, ...]) -> int:
        """The one chosen, or else the second, except that a plus is positive against a minus."""
        if len(classes) != 2:
            return min(1, len(classes) - 1)
        if self.positive in classes:
            return classes.index(self.positive)
        first, second = (name.replace("−", "-").lower() for name in classes)
        return 0 if (first, second) in (("+", "-"), ("+ve", "-ve")) else 1

    def check_positive(self, classes: tuple[str, ...]) -> None:
        if self.positive and len(classes) != 2:
            raise InputError(f"A positive class is one of two, but this data has {len(classes):,} classes.")
        if self.positive and self.positive not in classes:
            raise InputError(f"There is no class {quoted(self.positive)}. The classes are {listed(classes)}.")

    def with_positive(self, name: str, classes: tuple[str, ...]) -> "Recipe":
        """A threshold is the positive class's, so it changes sign with that class and keeps its verdicts."""
        changed = replace(self, positive=name)
        return (
            changed.mirrored() if changed.positive_class(classes) != self.positive_class(classes) else changed
        )

    def mirrored(self) -> "Recipe":
        """With the threshold as the other of two classes would state it."""
        cutoff = float(self.settings.get("cutoff", 0))
        return self.with_settings({"cutoff": -cutoff}) if cutoff else self

    def with_settings(self, settings: dict[str, Value]) -> "Recipe":
        return replace(self, settings={**self.settings, **settings})

    def changed(self, **changes: object) -> "Recipe":
        """With another model, features or data, keeping the chosen settings that still mean the same."""
        recipe = replace(self, **changes)
        kept = {setting.name for setting in recipe.declared() if setting in self.declared()}
        return replace(
            recipe, settings={name: value for name, value in recipe.settings.items() if name in kept}
        )
