import zipfile

import pytest

from core.data.dataset import Dataset
from core.data.items import Message
from core.features.text.counting import measure
from tests.datasets import table

KEEP = "Keep rare words and categories"
MENUS = {
    "m.perceptory": ("Export model",),
    "m.py": ("Export as", "Python"),
    "m.sql": ("Export as", "SQL"),
    "report.html": ("Report",),
    "run.html": ("Export as", "Run as a web"),
}


def written(path):
    if path.suffix != ".perceptory":
        return path.read_bytes()
    with zipfile.ZipFile(path) as zipped:
        return b"".join(map(zipped.read, zipped.namelist()))


@pytest.mark.parametrize("name", MENUS)
def test_the_account_comes_first_and_rare_categories_go_out_only_if_asked_for(user, clerk, tmp_path, name):
    villages = [f"Quillby {letter}" for letter in "abcdef"] + ["Leeds"] * 2
    user.open(table("ab" * 4, village=villages), "Model", model="perceptron", split=(100, 0, 0))
    for keep in (False, True):
        clerk.menu(*MENUS[name])
        assert "Left out: 6 categories that only one row" in user.reads(clerk.dialog)
        if keep:
            user.click(KEEP, clerk.dialog)
            assert "could name a person" in (shown := user.reads(clerk.dialog)) and "Left out" not in shown
        with clerk.choosing(path := tmp_path / f"{keep} {name}"):
            clerk.answer("Export…")
        assert (b"quillby" in written(path).lower()) == keep


def test_the_account_gives_the_exports_own_figure_and_a_cancel_writes_nothing(user, clerk):
    texts = [Message(f"{('win cash', 'lunch today')[n % 2]} name{n}") for n in range(20)]
    user.open(Dataset.of("texts", measure(texts), "ab" * 10), "Model", model="naive-bayes")
    clerk.menu("Export as", "Python")
    assert "validation accuracy is still 100%" in user.reads(clerk.dialog)
    clerk.answer("Cancel")
    assert not clerk.dialog and "Wrote" not in clerk.reads


def test_nothing_is_offered_where_nothing_is_rare(user, clerk):
    user.open("iris", "Model")
    clerk.menu("Report")
    assert "A plot of the rows" in (shown := user.reads(clerk.dialog)) and KEEP not in shown
