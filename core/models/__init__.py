"""The models, one to a file."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, TypeAlias

from core.models.baseline import Baseline
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.bandit import Bandit
from core.models.linear.logistic import Logistic
from core.models.linear.perceptron import Perceptron
from core.models.model import Model
from core.models.neighbours.knn import NearestNeighbours
from core.models.trees.tree import Tree

_ALL: tuple[type[Model], ...] = (
    Baseline,
    NaiveBayes,
    BayesNet,
    Perceptron,
    Logistic,
    NearestNeighbours,
    Tree,
    Bandit,
)
MODELS = {model.name: model for model in _ALL}

if TYPE_CHECKING:
    AnyModel: TypeAlias = Model
else:
    AnyModel = reduce(or_, _ALL)
