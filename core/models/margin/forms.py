"""The one model, `svm`, behind which stands a class for each kernel."""

from core.base.settings import Settings
from core.models.examples import Examples
from core.models.hand_set import HandSet
from core.models.margin.kernel_svm import KernelSvm
from core.models.margin.linear_svm import LinearSvm
from core.models.margin.svm import Svm
from core.models.model import Model


class AnySvm(Svm, tag="svm"):
    @classmethod
    def variant(cls, settings: Settings) -> type[Model]:
        return KernelSvm if settings["kernel"] == "rbf" else LinearSvm

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Model:  # type: ignore[override]
        return cls.variant(settings).start(examples, settings, hand_set)
