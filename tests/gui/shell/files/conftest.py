import pytest

from tests.gui.shell.files.clerk import Clerk


@pytest.fixture
def clerk(user, monkeypatch):
    monkeypatch.setattr("gui.shell.files.jobs.NOTICED_AFTER", 0)
    return Clerk(user)
