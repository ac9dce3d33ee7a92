import numpy as np
import pytest

from core.base.frozen import replace
from core.data.split import Part
from core.splitting.parts import SplitPlan, split
from tests.datasets import small_pictures, small_table, small_texts, table


@pytest.mark.parametrize("sizes", [(50, 50), (70, 21, 9), (3,) * 20, (1, 1, 98)])
def test_every_class_is_cut_in_the_same_shares(sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    parts = split(table(labels, a=labels), SplitPlan((60, 20, 20), 0, textbook=True))
    assert np.abs(np.array(parts.sizes()) - len(labels) * np.array([0.6, 0.2, 0.2])).max() <= 1
    for label, size in enumerate(sizes):
        counts = np.bincount(parts.parts[labels == label], minlength=3)
        assert np.abs(counts - size * np.array([0.6, 0.2, 0.2])).max() < 1.5
        assert counts[Part.TRAIN] >= 1


def test_the_seed_alone_decides():
    first, again, other = (
        split(small_table(), SplitPlan((60, 20, 20), seed, textbook=True)).parts.tolist()
        for seed in (0, 0, 1)
    )
    assert first == again != other


def test_an_empty_share_gets_nothing():
    assert split(small_table(91), SplitPlan((100, 0, 0), 0, textbook=True)).sizes() == (91, 0, 0)
    assert split(small_table(91), SplitPlan((70, 0, 30), 0, textbook=True)).sizes()[Part.VALIDATION] == 0


@pytest.mark.parametrize("build", [small_texts, small_pictures])
def test_identical_items_never_straddle_two_parts(build):
    thrice = build(30).take(np.tile(np.arange(30), 3))
    parts = split(thrice, SplitPlan((60, 20, 20), 0, textbook=True)).parts.reshape(3, 30)
    assert (parts == parts[0]).all()
    assert set(parts[0]) == set(Part)


def test_a_standard_test_part_is_kept_with_its_twins_and_taught_items_train():
    rows = np.arange(61)
    dataset = replace(small_pictures(60).take(rows % 60), standard_test=rows >= 50, taught=rows % 50 >= 40)
    parts = split(dataset, SplitPlan((60, 20, 20), 0, textbook=True))
    assert parts.rows(Part.TEST).tolist() == [0, *range(50, 61)]
    assert (parts.parts[40:50] == Part.TRAIN).all()
