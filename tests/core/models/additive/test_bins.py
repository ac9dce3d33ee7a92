import numpy as np
import pytest

from core.models.additive.bins import bin_edges, bins_of, reach


@pytest.mark.parametrize("tail", [1, 9])
def test_many_values_fall_in_the_bins_that_a_binary_search_finds(tail):
    values = np.random.default_rng(0).normal(size=20_000) ** tail
    edges = bin_edges(values, 256)
    limits = reach(edges)[:-1]
    values = np.r_[values, edges[:-1], limits, np.nextafter(limits, np.inf), np.nan, 1e50, -1e50]
    assert (bins_of(values, edges, False) == reach(edges).searchsorted(values)).all()
