"""The one serialisable record of how an experiment is made."""

import dataclasses
import math
from typing import Any

import msgspec
import numpy as np

from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.frozen import Array, replace
from core.base.settings import Setting, Settings, Value
from core.data.dataset import Dataset
from core.data.generated import GENERATORS
from core.data.items import KINDS, Kind
from core.data.split import Part, Shares, Split
from core.features.extractor import COLUMN_WEIGHT, GROUPS, STANDARDIZE, usual_features
from core.features.table import AS_IN_LECTURES, MIN_CATEGORY_ROWS, POOLING_FROM
from core.features.text.bags import Bag
from core.features.text.meaning import Meaning
from core.models import MODELS
from core.models.hand_set import HandSet
from core.models.spec import DataTraits
from core.splitting.parts import AUTO, SplitPlan
from core.splitting.splitters import SPLITTERS
from core.training.metrics import F1_AGAINST_FLAGGING_ALL, METRICS, Metric
from core.training.problem import suited_metric, suited_positive, usual_positive

SHUFFLE = Setting(
    "shuffle", "Shuffle each pass", True, "Takes the examples in a seeded random order, not the file’s."
)
TAUGHT_WEIGHT = Setting(
    "taught-weight", "Taught examples count", 30, "How many ordinary examples each taught one counts for.",
    1, 1000, stops=(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500),
)  # fmt: skip
TODAY_WEIGHT = Setting(
    "today-weight", "Today’s mail counts", 10,
    "How many messages of 2002 each message of today counts for in training.",
    1, 1000, stops=(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500),
)  # fmt: skip
CUTOFF = Setting(
    "cutoff", "Decision threshold", 0.0,
    "With two classes, the log-odds or activation that the positive class must exceed.", -1e9, 1e9,
)  # fmt: skip
CLASS_WEIGHT = Setting(
    "class-weight", "Class weights", "none",
    "Balanced makes an example count n / (classes × its class’s count), so that every class weighs the same.",
    choices=("none", "balanced"),
)  # fmt: skip
REAL_SHARES = Setting(
    "real-shares", "Correct probabilities", True,
    "Undoes the class weights in the probabilities, so that those are true of the real class shares.",
    when=("class-weight", ("balanced",)),
)  # fmt: skip
CHOOSE_THRESHOLD = Setting(
    "choose-threshold", "Choose the threshold", True,
    "For F1 or balanced accuracy, takes the threshold that does best on folds of the training part.",
    when=("class-weight", ("none",)),
)  # fmt: skip
MOST_COST = 1e9
Cost = tuple[str, str, float]
"""The cost of one kind of mistake: (true class, predicted class, cost)."""

_FOR_OWN_DATA: dict[Kind, tuple[str, tuple[str, ...]]] = {
    "table": ("additive", ("columns",)),
    "text": ("logistic", ("phrases", "spelling")),
}
"""The default model and features for a user's own data, where they differ from the lecture's."""
_TEXTBOOK: dict[str, Value] = {
    "shuffle": False,
    "standardize": False,
    "damp": False,
    "unit-length": False,
    "min-documents": 1,
    "adaptive": False,
    "taught-weight": 1,
    "today-weight": 1,
}


def reads_meaning(model: str) -> bool:
    """Whether a model can use a meaning vector, which takes weighing its numbers together."""
    spec = MODELS[model].spec
    return spec.ignores_items or MODELS[model].input_form(spec.resolved({})).comparable


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """An experiment's model, features, settings, split and decision rule. Omitted ones suit the data."""

    model: str = ""
    features: tuple[str, ...] = ()
    settings: dict[str, Value] = {}
    split: Shares = (60, 20, 20)
    split_by: str = AUTO
    """The kind of splitter. With “auto”, it follows from `group` and `time`, or else from the data."""
    group: str = ""
    """The column that names each row's group. It is no feature."""
    time: str = ""
    seed: int = 0
    data: str = ""
    """The name of the bundled or generated set, if it is one."""
    bundled: bool = False
    """Whether the items came with Perceptory, as a lesson's do, although `data` does not name them."""
    columns: tuple[str, ...] = ()
    """The only columns of a table to use. If it is empty, all suitable ones are used."""
    known_senders: tuple[str, ...] = ()
    textbook: bool = False
    """Whether the defaults are the textbook's plain forms with no penalty, as on a homework tab."""
    plain: bool = False
    """Whether a model on generated points starts with the plain rule that is done by hand, as on Points."""
    positive: str = ""
    """The name of the positive class of two. If it is empty, `settled` chooses one."""
    metric: str = ""
    """The name of the evaluation metric. If it is empty, `settled` chooses one."""
    costs: tuple[Cost, ...] = ()
    """Misclassification costs, if the class of least expected cost is wanted. Unlisted ones are 1."""
    threshold: float | None = None
    """The probability that the positive class of two must exceed in order to be predicted."""
    hand_set: HandSet = msgspec.field(default=HandSet(), name="given")

    def completed(self, kind: Kind) -> "Recipe":
        """Validate the recipe, fill in its default model and features, and convert its settings' types."""
        model, features = self.default_choice(kind)
        if self.model not in ("", model):
            model, features = self.model, usual_features(kind)
        recipe = replace(self, model=model, features=tuple(dict.fromkeys(self.features)) or features)
        recipe._check(kind)
        if Meaning.name in recipe.features:
            recipe = replace(recipe, model=self.model)._beside_words()
        declared = {setting.name: setting for setting in recipe.declared()}
        if unknown := self.settings.keys() - declared.keys():
            raise InputError(
                f"“{min(unknown)}” is not a setting of {recipe.model} on {', '.join(recipe.features)}. "
                f"{recipe.model_advice(min(unknown), kind)}Its settings are: {', '.join(declared)}."
            )
        settings = {name: declared[name].check(value) for name, value in self.settings.items()}
        recipe = replace(recipe, settings=settings)
        recipe._check_deciding()
        return recipe

    def _beside_words(self) -> "Recipe":
        """Put the meaning features after word features, which are the default ones if none are named."""
        model, usual = _FOR_OWN_DATA["text"]
        if not reads_meaning(model := self.model or model):
            able = [name for name in MODELS if reads_meaning(name) and not MODELS[name].spec.ignores_items]
            raise InputError(
                f"{MODELS[model].spec.title} reads each feature on its own, and one number of a meaning "
                f"vector says little. Leave out “meaning”, or choose one of: {', '.join(able)}."
            )
        others = [name for name in self.features if name != Meaning.name]
        words = () if any(issubclass(GROUPS[name], Bag) for name in others) else usual
        return replace(self, model=model, features=(*words, *others, Meaning.name))

    def default_choice(self, kind: Kind) -> tuple[str, tuple[str, ...]]:
        if self.data == "mail" and not self.textbook:  # at unit length, long old messages swamp no new ones
            return "naive-bayes", ("phrases",)
        in_lectures = KINDS[kind].default_model, usual_features(kind)
        return in_lectures if self.is_textbook_work else _FOR_OWN_DATA.get(kind, in_lectures)

    def model_advice(self, setting: str, kind: Kind) -> str:
        """A sentence that names the `--model` to give for a setting of other models, or else ""."""
        having = [name for name, each in MODELS.items() if any(s.name == setting for s in each.spec.settings)]
        if not having or self.model in having:
            return ""
        having.sort(key=lambda name: name != KINDS[kind].default_model)
        return f"For {setting}, give {' or '.join(f'--model {name}' for name in having[:3])}. "

    def _check_deciding(self) -> None:
        if self.metric and self.metric not in METRICS:
            raise InputError(f"There is no metric {quoted(self.metric)}. They are: {', '.join(METRICS)}.")
        if len(self._rules()) > 1:
            raise InputError(
                "Costs, a threshold and a cutoff each decide the verdict. Give only one of them."
            )
        if self.needs_probabilities and not MODELS[self.model].spec.score_kind.has_probabilities:
            raise InputError(
                f"{'Costs need' if self.costs else 'A threshold needs'} probabilities, and {self.model} "
                "gives only scores. Choose another model, or set its cutoff."
            )
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"The threshold must be a probability from 0 to 1, not {self.threshold:g}.")
        for true, predicted, cost in self.costs:
            if true == predicted:
                raise InputError(f"A cost is that of a mistake, but {quoted(true)} is given as both classes.")
            if not 0 <= cost <= MOST_COST:
                raise InputError(f"A cost must be a number from 0 to {MOST_COST:,.0f}, not {cost:g}.")

    @property
    def is_textbook_work(self) -> bool:
        """Whether this is a bundled set, lesson or homework, which use the lecture's plain defaults."""
        return bool(self.data) or self.bundled or self.textbook

    @property
    def needs_probabilities(self) -> bool:
        return bool(self.costs) or self.threshold is not None

    @property
    def chosen_metric(self) -> Metric:
        if self.metric == "f1" and not self.is_textbook_work:
            return F1_AGAINST_FLAGGING_ALL
        return METRICS[self.metric or "accuracy"]

    @property
    def has_rule(self) -> bool:
        return bool(self._rules())

    def settled(self, dataset: Dataset, split: Split) -> "Recipe":
        """Fill in the positive class and the metric that suit the data, without reading the test part."""
        classes = dataset.classes
        if self.is_textbook_work or not classes:
            return replace(self, metric=self.metric or "accuracy")
        rows = np.flatnonzero(split.parts != Part.TEST)
        counts, totals = (
            np.bincount(dataset.labels[rows], weights, len(classes))
            for weights in (None, dataset.weights_of(rows))
        )
        positive = self.positive_class(classes)
        # Whoever gives a threshold or a cutoff without naming its class means the usual one.
        if len(classes) == 2 and self.positive not in classes and self._rules().keys() <= {"costs"}:
            positive = suited_positive(classes, totals)
        metric = self.metric or ("cost" if self.costs else suited_metric(positive, counts, totals))
        return replace(
            self, positive=classes[positive] if len(classes) == 2 else self.positive, metric=metric
        )

    def following(self, earlier: "Recipe") -> "Recipe":
        """Adjust the positive class and the metric after the user changed the `earlier` decision rule."""
        recipe = self
        if self.is_textbook_work:
            return recipe
        if not self.positive and self._rules().keys() - {"costs"}:
            recipe = replace(recipe, positive=earlier.positive)
        gained, lost = self.costs and not earlier.costs, earlier.costs and not self.costs
        if (gained or (lost and self.metric == "cost")) and self.metric == earlier.metric:
            recipe = replace(recipe, metric="")
        return recipe

    def deciding(
        self, cutoff: float = 0, threshold: float | None = None, costs: tuple[Cost, ...] = ()
    ) -> "Recipe":
        """Replace the decision rule by this cutoff, threshold or costs. With no arguments, remove it."""
        settings = {name: value for name, value in self.settings.items() if name != "cutoff"}
        settings |= {"cutoff": cutoff} if cutoff else {}
        return replace(self, settings=settings, threshold=threshold, costs=costs)

    def in_place_of(self, earlier: "Recipe") -> tuple["Recipe", str]:
        """Drop what an edit of `earlier` has displaced, such as a decision rule, and say so in a sentence."""
        if Meaning.name in self.features and self.model in MODELS and not reads_meaning(self.model):
            if Meaning.name not in earlier.features:
                return self.changed(
                    model="logistic"
                ), "Logistic regression is now used, to read the meanings."
            words = tuple(name for name in self.features if name != Meaning.name)
            return self.changed(
                features=words
            ), "This model cannot read meanings, so it uses the words alone."
        was = "costs" if earlier.costs else "decision threshold"
        if (
            self.needs_probabilities
            and self.model != earlier.model
            and not MODELS[self.model].spec.score_kind.has_probabilities
        ):
            return self.deciding(), f"This model gives no probabilities, so it decides without the {was}."
        now, before = self._rules(), earlier._rules()
        if len(now) > 1 and (fresh := {name: rule for name, rule in now.items() if name not in before}):
            return self.deciding(**fresh), f"This now decides the verdict, in place of the {was}."
        return self, ""

    def _rules(self) -> dict[str, Any]:
        rules = {
            "cutoff": self.settings.get("cutoff") or None,
            "threshold": self.threshold,
            "costs": self.costs or None,
        }
        return {name: rule for name, rule in rules.items() if rule is not None}

    def cost_matrix(self, classes: tuple[str, ...]) -> Array | None:
        """The matrix of costs, true × predicted. None if no cost names two of these classes."""
        known = [cost for cost in self.costs if cost[0] in classes and cost[1] in classes]
        if not known:
            return None
        matrix = 1 - np.eye(len(classes))
        for true, predicted, cost in known:
            matrix[classes.index(true), classes.index(predicted)] = cost
        return matrix

    def _check(self, kind: Kind) -> None:
        if self.model not in MODELS:
            raise InputError(f"There is no model “{self.model}”. The models are: {', '.join(MODELS)}.")
        measurable = (kind, "table") if kind == "text" else (kind,)  # columns may stand beside a text
        suitable = [name for name, group in GROUPS.items() if group.kind in measurable]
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
        if self.split_by not in (AUTO, *SPLITTERS):
            kinds = ", ".join((AUTO, *SPLITTERS))
            raise InputError(f"There is no split by {quoted(self.split_by)}. Choose from: {kinds}.")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"The seed must be a whole number from 0 to {2**63 - 1}, not {self.seed}.")

    @property
    def described(self) -> str:
        """A short description for the user: the feature groups, and the model's chosen settings."""
        if MODELS[self.model].spec.ignores_items:
            return "the most common class"
        own = (setting.name for setting in MODELS[self.model].spec.settings if setting.name in self.settings)
        settings = (f"{name} = {str(self.settings[name]).lower().removesuffix('.0')}" for name in own)
        return ", ".join((" + ".join(GROUPS[name].title for name in self.features), *settings))

    @property
    def reads_columns(self) -> bool:
        return any(name in GROUPS and GROUPS[name].kind == "table" for name in self.features)

    def used_columns(self, dataset: Dataset) -> tuple[str, ...]:
        """The dataset's columns that features may be made from.

        They are those that the recipe names or, if it names none, all that their role allows.
        Textbook work leaves out only a column of weights.
        """
        withheld = {
            name
            for name, role in dataset.roles.items()
            if not role.is_feature and (role.kind == "weight" or not self.is_textbook_work)
        }
        withheld.add(self.group)
        return self.columns or tuple(name for name in dataset.layout.table_columns if name not in withheld)

    def leak_warning(self, dataset: Dataset) -> str:
        """A warning to show beside scores if the model reads a leaking column, and otherwise ""."""
        used = self.used_columns(dataset) if self.reads_columns else ()
        leaks = [name for name, role in dataset.roles.items() if role.kind == "leak" and name in used]
        return f"Inflated by the leak{'s' * (len(leaks) > 1)} {listed(leaks, 3)}" if leaks else ""

    def split_plan(self, dataset: Dataset) -> SplitPlan:
        named = {kind: column for kind, column in (("group", self.group), ("time", self.time)) if column}
        kind = next(iter(named), AUTO) if self.split_by == AUTO else self.split_by
        columns = self.used_columns(dataset) if self.reads_columns else ()
        return SplitPlan(self.split, self.seed, kind, named.get(kind, ""), columns, self.is_textbook_work)

    def splitting(self, kind: str, column: str = "") -> "Recipe":
        """A copy that splits by this kind of splitter, and by this column if the splitter needs one."""
        return replace(self, split_by=kind, group=column * (kind == "group"), time=column * (kind == "time"))

    def splits_like(self, other: "Recipe") -> bool:
        names = ("split", "split_by", "group", "time", "seed")
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def data_settings(self) -> tuple[Setting, ...]:
        return GENERATORS[self.data].settings if self.data in GENERATORS else ()

    def feature_settings(self) -> tuple[Setting, ...]:
        own = tuple(dict.fromkeys(setting for name in self.features for setting in GROUPS[name].settings))
        return (*own, COLUMN_WEIGHT) if self._is_logistic_on_text and self.reads_columns else own

    @property
    def _is_logistic_on_text(self) -> bool:
        return self.model == "logistic" and any(GROUPS[name].kind == "text" for name in self.features)

    @property
    def left_to_folds(self) -> list[str]:
        """The settings that are chosen on folds of the training part, since the user has not given them."""
        if (
            self.is_textbook_work
            or not self._is_logistic_on_text
            or self.settings.get("solver") == "gradient"
        ):
            return []
        wanted = ["penalty", *[COLUMN_WEIGHT.name] * self.reads_columns]
        return [name for name in wanted if name not in self.settings]

    def can_standardise(self, settings: Settings) -> bool:
        mixed = any(GROUPS[name].mixed_units for name in self.features)
        return mixed and MODELS[self.model].input_form(settings).comparable

    def declared(self) -> tuple[Setting, ...]:
        """Every setting that this recipe accepts."""
        own = (
            *self.data_settings(),
            *self.feature_settings(),
            STANDARDIZE,
            *MODELS[self.model].spec.settings,
            *[TODAY_WEIGHT] * (self.data == "mail"),
        )
        return (*own, SHUFFLE, TAUGHT_WEIGHT, CLASS_WEIGHT, REAL_SHARES, CHOOSE_THRESHOLD, CUTOFF)

    def defaults(self, kind: Kind, training_rows: int) -> tuple[Setting, ...]:
        """The declared settings, each with the default that suits this data."""
        generated = self.data in GENERATORS
        is_own, plain = not self.is_textbook_work, self.plain and generated
        traits = DataTraits(
            kind, self.features, training_rows, generated, self.textbook, self.settings, is_own, plain
        )
        # Generated points share one scale, and their arithmetic is easier to follow as they are.
        suited = {"standardize": not generated} | MODELS[self.model].spec.suggest(traits)
        if self.textbook:
            suited |= _TEXTBOOK
        if training_rows < POOLING_FROM:
            suited[MIN_CATEGORY_ROWS.name] = 1
        if self.is_textbook_work:
            suited |= AS_IN_LECTURES | {REAL_SHARES.name: False, CHOOSE_THRESHOLD.name: False}
        return tuple(dataclasses.replace(s, default=suited.get(s.name, s.default)) for s in self.declared())

    def resolved(self, kind: Kind, training_rows: int) -> dict[str, Value]:
        """The value of every setting, with the defaults that suit this data filled in."""
        return {s.name: self.settings.get(s.name, s.default) for s in self.defaults(kind, training_rows)}

    def positive_class(self, classes: tuple[str, ...]) -> int:
        """The index of the positive class: the one that the recipe names, or else the conventional one."""
        if len(classes) != 2:
            return min(1, len(classes) - 1)
        return classes.index(self.positive) if self.positive in classes else usual_positive(classes)

    def check_classes(self, classes: tuple[str, ...]) -> None:
        for what, given in (("A positive class", self.positive), ("A threshold", self.threshold is not None)):
            if given and len(classes) != 2:
                raise InputError(f"{what} needs two classes, but this data has {len(classes):,}.")
        for name in filter(None, (self.positive, *(name for cost in self.costs for name in cost[:2]))):
            if name not in classes:
                raise InputError(f"There is no class {quoted(name)}. The classes are {listed(classes)}.")

    def with_positive(self, name: str, classes: tuple[str, ...]) -> "Recipe":
        """Make `name` the positive class, mirroring any threshold so that the predictions stay the same."""
        changed = replace(self, positive=name)
        return (
            changed.mirrored() if changed.positive_class(classes) != self.positive_class(classes) else changed
        )

    def mirrored(self) -> "Recipe":
        """Restate the threshold or cutoff for the other of two classes: 1 − threshold, or −cutoff."""
        if self.threshold is not None:
            return replace(self, threshold=round(1 - self.threshold, 15))
        cutoff = float(self.settings.get("cutoff", 0))
        return self.with_settings({"cutoff": -cutoff}) if cutoff else self

    def with_settings(self, settings: dict[str, Value]) -> "Recipe":
        return replace(self, settings={**self.settings, **settings})

    def changed(self, **changes: object) -> "Recipe":
        """Change fields such as the model or features, dropping the settings that no longer apply."""
        recipe = replace(self, **changes)
        kept = {setting.name for setting in recipe.declared() if setting in self.declared()}
        return replace(
            recipe, settings={name: value for name, value in recipe.settings.items() if name in kept}
        )
