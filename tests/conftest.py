import os
import tempfile

import pytest

# The tests run side by side, and a second BLAS thread in each would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# No test sees the developer's own encoders. One that needs an encoder asks for its fixture.
_NO_ENCODERS = tempfile.TemporaryDirectory()
os.environ["PERCEPTORY_ENCODERS"] = _NO_ENCODERS.name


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


@pytest.fixture(scope="session")
def downloaded_encoders(pytestconfig):
    """A folder in pytest's cache that holds both encoders, which the first run downloads."""
    from filelock import FileLock

    from core.base.errors import InputError
    from core.encoders import store
    from core.encoders.catalogue import ENCODERS
    from core.encoders.installing import install

    folder = pytestconfig.rootpath / ".pytest_cache" / "d" / "encoders"
    with pytest.MonkeyPatch.context() as patch, FileLock(f"{folder}.lock"):
        patch.setenv("PERCEPTORY_ENCODERS", str(folder))
        try:
            for encoder in ENCODERS.values():
                install(encoder)
                store.require(encoder)
        except InputError as error:
            if os.environ.get("PERCEPTORY_NEED_ENCODERS"):
                raise
            pytest.skip(str(error).partition(" Try again")[0])
    return folder


@pytest.fixture
def encoders(downloaded_encoders, monkeypatch):
    """Puts both encoders on this computer for one test, which must not change their files."""
    monkeypatch.setenv("PERCEPTORY_ENCODERS", str(downloaded_encoders))
    return downloaded_encoders


@pytest.fixture(scope="module")
def module_encoders(downloaded_encoders):
    """As `encoders`, for a whole module and the fixtures that it shares."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERCEPTORY_ENCODERS", str(downloaded_encoders))
        yield downloaded_encoders


@pytest.fixture
def no_encoders(tmp_path, monkeypatch):
    """Call it to go on as on a computer with no encoders. It returns that computer's empty folder."""
    return lambda: monkeypatch.setenv("PERCEPTORY_ENCODERS", str(tmp_path / "none")) or tmp_path / "none"


@pytest.fixture
def hub(monkeypatch, no_encoders):
    """A computer with no encoders, whose Hugging Face Hub is a stand-in on loopback."""
    from tests.hub import serving

    no_encoders()
    yield from serving(monkeypatch)
