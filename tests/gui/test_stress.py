import pytest

from core.models import MODELS
from gui.shell.tab import PAGES
from tests.datasets import small_table
from tests.gui.monkey import Monkey, awkward_datasets


def roam(user, seed, tmp_path, actions, files=1):
    (folder := tmp_path / "files").mkdir()
    monkey = Monkey(user, seed, folder)
    monkey.run(actions, files)
    if monkey.faults:
        raise monkey.faults[0]
    return monkey


def test_a_random_user_meets_no_fault(user, tmp_path):
    roam(user, 0, tmp_path, 120)


def test_a_random_user_who_lives_dangerously_loses_no_data(user, tmp_path):
    user.open(small_table())
    verified = roam(user, 1, tmp_path, 150, files=15).verified
    assert {"saves", "closes", "questions"} <= set(+verified), verified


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
