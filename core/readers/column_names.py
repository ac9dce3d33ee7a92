"""Guesses what a column is for from its name: a label, a text, an amount or an ID."""

from core.base.formatting import name_words

# The likeliest names come first. Beside “survived”, a “class” is that of a passenger's ticket.
_LABELS = (
    ("label", "class", "target", "labels", "classes", "survived"),
    (
        *("outcome", "sentiment", "species", "diagnosis", "digit", "spam", "is spam"),
        *("churn", "churned", "attrition", "exited", "fraud", "is fraud"),
    ),
    ("category", "language", "variety", "y", "rating", "stars"),
)
_TEXTS = {
    *("text", "message", "body", "content", "review", "sentence", "tweet", "sms", "email", "document"),
    *("subject", "comment", "paragraph", "headline"),
}
_AMOUNTS = {"price", "cost", "charges", "salary", "income", "sales", "revenue", "profit", "value", "rent"}
_IDS = {"id", "uuid", "guid", "index", "idx", "row", "rowid", "rownames", "no", "nr", "#", "key", "unnamed 0"}


def _words(name: str) -> str:
    return " ".join(name_words(name))


def label_rank(name: str) -> int | None:
    """How surely a column name means the label, from 0 for surely to 2 for perhaps. None if it does not."""
    words = _words(name)
    for rank, names in enumerate(_LABELS):
        if words in names:
            return rank
    return 1 if words.rpartition(" ")[2] in ("label", "sentiment", "target") else None


def names_text(name: str) -> bool:
    return _words(name).rpartition(" ")[2] in _TEXTS


def names_amount(name: str) -> bool:
    """Whether a column name, such as “price”, is that of an amount that people often want to predict."""
    return not _AMOUNTS.isdisjoint(_words(name).split())


def names_id(name: str) -> bool:
    words = _words(name)
    return words in _IDS or words.endswith(" id") or words.startswith("id ") or words == "row number"


def is_usual(name: str) -> bool:
    """Whether a cell is a common column name, such as “label” or “id”, and so suggests a header."""
    return _words(name) in (*_LABELS[0], "text", "message", "sentiment", "category", "id")
