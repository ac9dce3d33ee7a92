"""A table model as one SELECT. The database scores each row in a chain of steps, with no other table."""

import math
from collections.abc import Sequence
from itertools import count

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.sql import QueryStep, cast, chained, identifier, literal
from core.files.export.features import cells_read, portable_form, traced
from core.files.export.sql_cells import cell_steps, headings, stored_name
from core.files.export.sql_scores import IMPOSSIBLE, SqlScores, double, first_of, total
from core.models.portable import Portable
from core.models.scores import TIED, ScoreKind
from core.training.classifier import FittedClassifier
from core.training.experiment import Experiment

DIALECTS = ("sqlite", "duckdb", "postgres", "spark")
_MOST_ARGUMENTS = 100


def sql_query(experiment: Experiment, table: str, dialect: str) -> str:
    """The query that gives the rows of `table`, which may be `schema.table`, with their verdicts."""
    if dialect not in DIALECTS:
        raise InputError(f"There is no dialect {quoted(dialect)}. They are: {', '.join(DIALECTS)}.")
    if not all(table.split(".")):
        raise InputError("The table to score needs a name.")
    classifier = experiment.classifier
    portable = portable_form(classifier.model)
    features = traced(classifier.extractor, portable)
    if classifier.layout.kind != "table" and not all(feature.columns for feature in features):
        raise InputError("SQL cannot cut a text into words as the model does. Export it as Python instead.")
    if portable.layers or portable.parents:
        raise InputError(
            "SQL is written for Naive Bayes, trees, linear and additive models. Export this one as Python."
        )
    columns = list(headings(experiment, dialect).values())
    row, scored = _apart(["input_row", "scored_row"], columns, dialect, "the_")
    steps, cells = cell_steps(experiment, cells_read(classifier.extractor, features), row, dialect)
    deciding, scores = _Deciding(classifier, portable, dialect, steps), SqlScores(portable, features, cells)
    results = deciding.results([scores.of_class(y) for y in range(len(classifier.classes))])

    figure = "P" if classifier.model.spec.score_kind.has_probabilities else "score"
    titles = _apart(
        ["verdict", *(f"{figure}({name})" for name in classifier.classes)], columns, dialect, "new "
    )
    source = ".".join(identifier(part, dialect) for part in table.split("."))
    query = _select(steps, dict(zip(titles, results, strict=True)), source, row, scored, dialect)

    heading = (
        f"-- {classifier.model.spec.title}, exported by Perceptory.\n"
        "-- A column may hold text, written as in training, or have a type of its own. NULL is missing.\n"
        "-- The steps called reading take each cell apart. What the model learnt is in score_by_class.\n"
    )
    if dialect == "postgres":
        heading += "-- Run SET jit = off first, or PostgreSQL may spend far longer compiling than scoring.\n"
    if dialect == "duckdb" and len(query) > 1_000_000:
        heading += "-- Run PRAGMA disable_optimizer first, or DuckDB may plan this for many minutes.\n"
    return f"{heading}{query}\n"


def _select(
    steps: dict[str, QueryStep], added: dict[str, str], source: str, row: str, scored: str, dialect: str
) -> str:
    """Assemble the final SELECT, which returns each row of `source` with the `added` result columns."""
    titles, results = [identifier(title, dialect) for title in added], list(added.values())
    if dialect in ("duckdb", "spark"):
        # These plan a lateral join badly, so the row passes through the steps as one value.
        whole = {"whole_rows": {row: f"STRUCT({row}.*)" if dialect == "spark" else row}}
        chosen = map("{} AS {}".format, results, titles)
        return chained(whole | steps, [f"{row}.*", *chosen], dialect, f"{source} AS {row}")
    if dialect == "postgres":
        joined = f" CROSS JOIN LATERAL (\n{chained(steps, results, dialect)}\n)"
        results = [f"{scored}.{name}" for name in results]
    else:
        # SQLite has no lateral join, but a function that gives a table may read the row beside it.
        packed = ", ".join(f"json_array({', '.join(some)})" for some in _batches(results))
        joined = f", json_each((\n{chained(steps, [f'json_array(json_array({packed}))'], dialect)}\n))"
        paths = ("$[{}][{}]".format(*divmod(place, _MOST_ARGUMENTS)) for place in range(len(results)))
        results = [f"json_extract({scored}.value, '{path}')" for path in paths]
    listed = "".join(map(",\n  {} AS {}".format, results, titles))
    return f"SELECT\n  {row}.*{listed}\nFROM {source} AS {row}{joined} AS {scored}"


def _apart(names: Sequence[str], columns: Sequence[str], dialect: str, prefix: str) -> list[str]:
    """Make result names unique, by the database's rules, among themselves and the table's columns.

    As in a file of predictions, all get the prefix if the table has one of them. One that is too long, or
    that the database takes for an earlier one, ends in a number.
    """
    taken, found = {stored_name(column, dialect) for column in columns}, []
    while any(stored_name(name, dialect) in taken for name in names):
        names = [prefix + name for name in names]
    for name in names:
        whole = name.replace("${", "$ {") if dialect == "spark" else name
        start = whole.encode()[:56].decode(errors="ignore") if dialect == "postgres" else whole
        numbered = (f"{start} {n}" if n > 1 else whole for n in count(1))
        found.append(next(each for each in numbered if stored_name(each, dialect) not in taken))
        taken.add(stored_name(found[-1], dialect))
    return found


def _batches(terms: Sequence[str]) -> list[Sequence[str]]:
    return [terms[at : at + _MOST_ARGUMENTS] for at in range(0, len(terms), _MOST_ARGUMENTS)]


class _Deciding:
    """Adds the steps that lead from the classes' scores to the verdict and the probabilities."""

    def __init__(
        self, classifier: FittedClassifier, portable: Portable, dialect: str, steps: dict[str, QueryStep]
    ) -> None:
        self.classifier, self.portable, self.dialect, self.steps = classifier, portable, dialect, steps
        self.kind = classifier.model.spec.score_kind

    def results(self, scores: list[str]) -> list[str]:
        """Add the decision steps. Return the aliases of the verdict and each class's probability or score."""
        if self.kind is ScoreKind.LOG_JOINT:
            scores = [self._extreme("max", [score, double(IMPOSSIBLE)]) for score in scores]
        scores = self._each("score", [cast(score, "double", self.dialect) for score in scores])
        if self.kind is ScoreKind.SHARE and len(scores) == 2:
            scores = self._each("share", [f"1 - {scores[1]}", scores[1]])
        if (correction := self.classifier.correction) is not None:
            pairs = list(zip(scores, correction, strict=True))
            if self.kind is ScoreKind.SHARE:
                weighted = self._each("weighted", [f"{own} * {double(math.exp(by))}" for own, by in pairs])
                scores = self._as_shares("corrected", weighted)
            else:
                scores = self._each("corrected", [f"{own} + {double(by)}" for own, by in pairs])
        chances = scores
        if self.kind.logarithmic:
            top = self._one("top_score", self._extreme("max", scores))
            odds = [f"EXP({self._extreme('max', [f'{score} - {top}', '-700'])})" for score in scores]
            chances = self._as_shares("probability", self._each("odds", odds))
        return [self._one("verdict", self._verdict(scores, chances)), *chances]

    def _each(self, title: str, expressions: Sequence[str]) -> list[str]:
        """Add a query step with an expression for each class, and return their aliases."""
        step = self.steps[f"{title}_by_class"] = {f"{title}_{y}": own for y, own in enumerate(expressions)}
        return list(step)

    def _one(self, name: str, expression: str) -> str:
        self.steps[f"with_{name}"] = {name: expression}
        return name

    def _as_shares(self, title: str, amounts: Sequence[str]) -> list[str]:
        whole = self._one(f"{title}_divisor", total(amounts))
        return self._each(title, [f"{amount} / {whole}" for amount in amounts])

    def _extreme(self, which: str, terms: Sequence[str]) -> str:
        if len(terms) > _MOST_ARGUMENTS:
            terms = [self._extreme(which, some) for some in _batches(terms)]
        function = which.upper() if self.dialect == "sqlite" else {"max": "GREATEST", "min": "LEAST"}[which]
        return f"{function}({', '.join(terms)})" if terms[1:] else terms[0]

    def _verdict(self, scores: Sequence[str], chances: Sequence[str]) -> str:
        rule, positive = self.classifier.rule, self.classifier.positive
        names = [literal(name, self.dialect) for name in self.classifier.classes]
        by_scores = self.kind in (ScoreKind.ACTIVATION, ScoreKind.LOG_ODDS)
        if rule.threshold is not None or (len(names) == 2 and (by_scores or rule.cutoff)):
            if rule.threshold is not None:
                wins = f"{chances[positive]} > {double(rule.threshold * (1 + TIED))}"
            elif self.kind is ScoreKind.SHARE:
                wins = f"{chances[positive]} > {double(1 / (1 + math.exp(min(-rule.cutoff, 700))))}"
            else:
                sign = ">=" if self.portable.zero_is_positive and not rule.cutoff else ">"
                wins = f"{scores[positive]} - {scores[1 - positive]} {sign} {double(rule.cutoff)}"
            return first_of([(wins, names[positive])], names[1 - positive])
        if rule.costs is not None:
            terms = (
                [f"{p} * {double(c)}" for p, c in zip(chances, own, strict=True)] for own in rule.costs.T
            )
            costs = self._each("cost", list(map(total, terms)))
            least = self._one("least_cost", self._extreme("min", costs))
            tests = [f"{cost} <= {least} * {double(1 + TIED)}" for cost in costs]
        else:
            merits, slack = (scores, "") if by_scores else (chances, f" * {double(1 - TIED)}")
            best = self._one("best", self._extreme("max", merits))
            tests = [f"{merit} >= {best}{slack}" for merit in merits]
        return first_of(zip(tests[:-1], names, strict=False), names[-1])
