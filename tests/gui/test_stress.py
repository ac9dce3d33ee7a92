import pytest

from core.models import MODELS
from gui.shell.tab import PAGES
from tests.gui.monkey import Monkey, awkward_datasets


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_user_meets_no_fault(user, seed, tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    monkey = Monkey(user, seed, folder)
    monkey.run(200)
    if monkey.faults:
        raise monkey.faults[0]


@pytest.mark.parametrize("place", range(9))
def test_every_page_takes_degenerate_data(user, place):
    user.open(awkward_datasets()[place])
    titles = [model.title for model in MODELS.values()]
    for turn, page in enumerate(PAGES):
        user.go(page)
        user.choose("model", titles[(place + turn) % len(titles)])
        assert user.controller.frame
        assert user.tab.banner.isHidden(), user.reads()
