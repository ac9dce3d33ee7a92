import pytest

from benchmarks.stress.samples import awkward_datasets
from core.models import MODELS
from gui.shell.tab import PAGES


@pytest.mark.parametrize("place", range(9))
def test_every_page_takes_degenerate_data(user, place):
    user.open(awkward_datasets()[place])
    titles = [model.spec.title for model in MODELS.values()]
    titles = titles[:6] if place % 2 else titles[6:]
    for turn, page in enumerate(PAGES):
        user.go(page)
        user.choose("model", titles[(place + turn) % len(titles)])
        assert user.controller.frame
        assert user.tab.banner.isHidden(), user.reads()
