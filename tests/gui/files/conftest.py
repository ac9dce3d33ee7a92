import pytest

from tests.gui.files.clerk import Clerk


@pytest.fixture
def clerk(user, monkeypatch):
    monkeypatch.setattr("gui.files.jobs.NOTICED_AFTER", 0)
    return Clerk(user)
