"""The roles that a column can have besides being a feature: group, time, weight, leak or left out."""

from typing import Literal

import msgspec

RoleKind = Literal["group", "time", "weight", "leak", "strong", "left-out"]


class ColumnRole(msgspec.Struct, frozen=True, omit_defaults=True):
    """The role of one column of a dataset's source.

    A `group` names the person or thing behind several rows, and a `time` says when each row happened.
    A `leak` would give the label away. A `strong` column nearly does, but may be honest, and so is kept.
    `left-out` covers every other column that is no feature.
    A column with a role may still stand typed among the items' columns, so that it can be restored.
    """

    kind: RoleKind
    reason: str = ""
    """Why it has the role, to follow the column's name and a colon. Empty if the user gave the role."""
    restored: bool = False
    """Whether the column is a feature despite its role, as when the user has asked for it."""

    @property
    def is_feature(self) -> bool:
        return self.kind in ("time", "strong") or self.restored
