import doctest
from pathlib import Path

import pytest

from core.models import abilities, expression, model, spec
from core.presenters import presenter


@pytest.mark.parametrize(
    "module", [abilities, expression, model, spec, presenter], ids=lambda module: module.__name__
)
def test_the_examples_in_the_interfaces_docstrings_are_true(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def test_the_architecture_page_shows_the_model_that_the_contract_tests_check():
    root = Path(__file__).parents[3]
    code = (root / "tests/toy.py").read_text(encoding="utf-8").partition("\n\n")[2]
    assert f"```python\n{code}```" in (root / "docs/architecture.md").read_text(encoding="utf-8")
