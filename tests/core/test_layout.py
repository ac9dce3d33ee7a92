import pkgutil
import re
from pathlib import Path

import core

ROOT = Path(core.__file__).parent.parent


def test_no_module_takes_the_name_of_a_public_function():
    """Importing such a module would put it in the function's place."""
    assert {module.name for module in pkgutil.iter_modules(core.__path__)}.isdisjoint(core.__all__)


def test_the_architecture_page_accounts_for_every_folder():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    folders = {path.parent.name for top in ("core", "gui") for path in (ROOT / top).rglob("__init__.py")}
    assert folders <= set(re.findall(r"(\w+)/", page))
