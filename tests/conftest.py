import os

import pytest

# The tests run side by side, and a second BLAS thread in each would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="module")
def short_curves():
    """Measuring a curve's thousand points takes most of the time of a small run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("core.training.timeline.CURVE_POINTS", 24)
        yield


@pytest.fixture
def toy(monkeypatch):
    """Lists the tests' own model, which is all that a new model needs."""
    from core.models import MODELS
    from tests.toy import Centres

    monkeypatch.setitem(MODELS, Centres.spec.name, Centres)
    return Centres
