import pytest

from core.readers import Options, read


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def opened(write):
    """Reads this content as a file, with these options."""
    return lambda content, name="data.csv", **options: read(write(name, content), Options(**options))
