"""A model with its preprocessing, as code that runs without Perceptory."""

from os import PathLike
from pathlib import Path

from core.base.errors import InputError
from core.files.atomic import write_text
from core.files.export.python import python_module
from core.files.export.sql import DIALECTS, sql_query
from core.files.overwriting import check_not_source
from core.training.experiment import Experiment

__all__ = ["DIALECTS", "write_export"]


def write_export(experiment: Experiment, path: str | PathLike[str], table: str, dialect: str) -> None:
    """The name's ending chooses between Python and SQL."""
    ending = Path(path).suffix.lower()
    if ending not in (".py", ".sql"):
        raise InputError(f"{path} must end in .py for a Python module, or in .sql for a query.")
    check_not_source(path, experiment.dataset)
    code = python_module(experiment) if ending == ".py" else sql_query(experiment.classifier, table, dialect)
    write_text(Path(path), code)
