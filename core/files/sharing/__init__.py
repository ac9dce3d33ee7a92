"""Privacy for outputs that are shared: an exported model, its code, a report, or a run.

Every such output is made from `shared(experiment)`, and described by `account`.
"""

from core.files.sharing.account import Account, Output, account
from core.files.sharing.transform import (
    Shared,
    shared,
    with_unknown_words_unnamed,
    without_items,
    without_left_out,
)

__all__ = [
    "Account",
    "Output",
    "Shared",
    "account",
    "shared",
    "with_unknown_words_unnamed",
    "without_items",
    "without_left_out",
]
