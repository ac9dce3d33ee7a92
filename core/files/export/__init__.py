"""Exports a model with its preprocessing as Python or SQL that runs without Perceptory."""

from os import PathLike
from pathlib import Path

from core.base.errors import InputError
from core.files.atomic import write_text
from core.files.export.features import portable_form, traced
from core.files.export.python import python_module
from core.files.export.sql import DIALECTS, sql_query
from core.files.overwriting import guarded
from core.files.sharing import Account, Output, account, shared
from core.training.experiment import Experiment

__all__ = ["DIALECTS", "check_exportable", "write_export"]


def check_exportable(experiment: Experiment) -> None:
    """Raises InputError if the model or its features have no form as code."""
    traced(experiment.classifier.extractor, portable_form(experiment.classifier.model))


def write_export(
    experiment: Experiment, path: str | PathLike[str], table: str, dialect: str, keep_rare: bool = False
) -> Account:
    """Writes Python or SQL, by the name's ending, and returns the account of what the file reveals."""
    output = {".py": Output.PYTHON, ".sql": Output.SQL}.get(Path(path).suffix.lower())
    if output is None:
        raise InputError(f"{path} must end in .py for a Python module, or in .sql for a query.")
    with guarded(path, experiment):
        check_exportable(experiment)  # before the model is trained again
        public = shared(experiment, keep_rare).experiment
        code = python_module(public) if output is Output.PYTHON else sql_query(public, table, dialect)
        write_text(Path(path), code)
    return account(experiment, output, keep_rare)
