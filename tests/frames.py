"""A trained model, and what it shows."""

from core.training.experiment import set_up
from core.training.frame import Frame
from core.training.timeline import fit


def trained(dataset, recipe, step=None):
    setup = set_up(dataset, recipe)
    return Frame(setup, setup.classifier(fit(setup, step)))


def displayed(frame, title):
    """The data of the display with this title, or None if the model offers none. A profile has no title."""
    offered = {display.title: display for display in frame.presenter.displays()}
    return offered[title].make() if title in offered else None
