import pytest

from core.base.errors import InputError
from tests.core.readers.samples import cells


def test_libsvm_is_known_by_its_content(opened):
    dataset = opened("# note\n1 qid:3 0:2 2:1e-1 # why\n2\n", "a1a").dataset
    assert cells(dataset.items) == {"feature 0": [2, 0], "feature 1": [0, 0], "feature 2": [0.1, 0]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2:x", "Line 2 has “2:x”"),
        ("1 2:1 2:3", "index 2 twice"),
        ("1,2 1:1", "several labels"),
        ("1 99999999:1", "20,000 columns"),
    ],
)
def test_bad_libsvm(opened, line, cause):
    with pytest.raises(InputError, match=cause):
        opened(f"0 1:1\n{line}\n", "a.libsvm")
