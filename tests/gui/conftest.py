import gc
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # with no display, Qt does not find the fonts of Windows by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))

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
