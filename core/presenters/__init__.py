"""What pages draw of each model. `presenter.py` is the interface, and serves any model not listed here."""

from typing import Any

from core.base.settings import Setting, Settings
from core.models.additive.additive import Additive
from core.models.baseline import Baseline
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.bandit import Bandit
from core.models.linear.logistic import Logistic
from core.models.linear.perceptron import Perceptron
from core.models.linear.weights import Linear
from core.models.margin.svm import KernelSvm, LinearSvm, Svm
from core.models.model import Model
from core.models.neighbours.knn import NearestNeighbours
from core.models.network.network import Network
from core.models.trees.adaboost import AdaBoost
from core.models.trees.boosting import Boosting
from core.models.trees.forest import Forest
from core.models.trees.tree import Tree
from core.presenters.adaboost import AdaBoostPresenter
from core.presenters.additive import AdditivePresenter
from core.presenters.baseline import BaselinePresenter
from core.presenters.bayes import BayesNetPresenter, NaiveBayesPresenter
from core.presenters.ensembles import BoostingPresenter, ForestPresenter
from core.presenters.linear import BanditPresenter, LinearPresenter, LogisticPresenter
from core.presenters.neighbours import NeighboursPresenter
from core.presenters.network import NetworkPresenter
from core.presenters.perceptron import PerceptronPresenter
from core.presenters.presenter import Presenter
from core.presenters.svm import KernelSvmPresenter, LinearSvmPresenter, SvmPresenter
from core.presenters.trees import TreePresenter

PRESENTERS: dict[type, type[Presenter[Any]]] = {
    Model: Presenter,
    Baseline: BaselinePresenter,
    NaiveBayes: NaiveBayesPresenter,
    BayesNet: BayesNetPresenter,
    Linear: LinearPresenter,
    Perceptron: PerceptronPresenter,
    Logistic: LogisticPresenter,
    Additive: AdditivePresenter,
    Bandit: BanditPresenter,
    Svm: SvmPresenter,
    LinearSvm: LinearSvmPresenter,
    KernelSvm: KernelSvmPresenter,
    Network: NetworkPresenter,
    NearestNeighbours: NeighboursPresenter,
    Tree: TreePresenter,
    Forest: ForestPresenter,
    AdaBoost: AdaBoostPresenter,
    Boosting: BoostingPresenter,
}


def presenter_class(model: type[Model]) -> type[Presenter[Any]]:
    """The presenter listed for a model's class, or else for its nearest base class."""
    return next(PRESENTERS[base] for base in model.__mro__ if base in PRESENTERS)


def shown_settings(model: type[Model], settings: Settings, real_numbers: bool) -> list[Setting]:
    """The model's settings that are worth showing, given whether any feature is a real number."""
    shows = presenter_class(model).shows_setting
    return [setting for setting in model.spec.settings if shows(setting, settings, real_numbers)]
