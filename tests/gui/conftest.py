import gc
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest

from tests.gui.user import User


@pytest.fixture(scope="session", autouse=True)
def _quick_collections():
    """Each test ends with a full collection, which need not walk all that has been imported."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch, short_curves):
    """Someone at a real window with real threads, which starts with no tab and remembers nothing."""
    monkeypatch.setattr("PySide6.QtCore.QStandardPaths.writableLocation", lambda _: str(tmp_path / "home"))
    someone = User(qtbot)
    yield someone
    someone.leave()
