"""The models. `model.py` is their interface, and listing a class in `_ALL` makes it available everywhere."""

from typing import TYPE_CHECKING, Any, TypeAlias

from core.base.frozen import Tagged
from core.models.abilities import HasVariants
from core.models.additive.additive import Additive
from core.models.baseline import Baseline
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.bandit import Bandit
from core.models.linear.logistic import Logistic
from core.models.linear.perceptron import Perceptron
from core.models.margin.svm import Svm
from core.models.model import Model
from core.models.neighbours.knn import NearestNeighbours
from core.models.network.network import Network
from core.models.trees.adaboost import AdaBoost
from core.models.trees.boosting import Boosting
from core.models.trees.forest import Forest
from core.models.trees.tree import Tree

_ALL: tuple[type[Model], ...] = (
    Baseline,
    NaiveBayes,
    BayesNet,
    Perceptron,
    Logistic,
    Additive,
    Svm,
    Network,
    NearestNeighbours,
    Tree,
    Forest,
    AdaBoost,
    Boosting,
    Bandit,
)
MODELS = {model.spec.name: model for model in _ALL}

if TYPE_CHECKING:
    AnyModel: TypeAlias = Model
else:

    class AnyModel(Tagged):
        """A saved field that holds whichever of MODELS its tag names."""

        @classmethod
        def member(cls, fields: dict[str, Any]) -> type:
            model = MODELS[fields["model"]]
            return model.variant(fields["settings"]) if issubclass(model, HasVariants) else model

    AnyModel.register(Model)
