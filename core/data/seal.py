"""Guards the test set, by recording which items and test figures the user has seen."""

from collections import Counter

import numpy as np

from core.base.frozen import Array, Frozen, replace
from core.data.identity import contained, contained_in_sorted


class Look(Frozen):
    """A record of one occasion on which a test figure was shown."""

    items: Array
    """The ids of the test items that were scored."""
    model: str
    """A digest of everything that determined the model."""
    answers: str
    """A digest of the test items' contents and classes, as they then stood."""

    def repeats(self, other: "Look") -> bool:
        return (self.model, self.answers) == (other.model, other.answers)


class Seal(Frozen):
    seen: Array = np.zeros(0, np.uint64)
    """The sorted ids of the items that have stood outside the test part, or were shown in another way."""
    looks: tuple[Look, ...] = ()
    unrecorded_looks: int | None = None
    """The number of looks counted by a format 1 file, which did not record the items scored."""
    unrecorded_change: bool = False
    """Whether, in a format 1 file, the recipe had changed since the first look."""

    def showing(self, ids: Array) -> "Seal":
        """A copy of the seal in which the items with these ids are recorded as seen."""
        ids = np.sort(ids)  # a million are looked up ten times as fast in order
        if np.array_equal(ids, self.seen):  # as when a saved file is opened
            return self
        new = ids[~contained_in_sorted(ids, self.seen)]
        # A stable sort only has to merge the two sorted runs.
        return (
            replace(self, seen=np.sort(np.concatenate([self.seen, new]), kind="stable")) if len(new) else self
        )

    def after(self, look: Look) -> "Seal":
        # Looks at the same items share one array, which a saved file then holds once.
        same = (earlier.items for earlier in self.looks if np.array_equal(earlier.items, look.items))
        return replace(self, looks=(*self.looks, replace(look, items=next(same, look.items))))

    def including(self, other: "Seal") -> "Seal":
        """Merge another seal's seen items and looks into this one's. A look in both counts once."""
        seal, own = self.showing(other.seen), Counter((look.model, look.answers) for look in self.looks)
        for look in other.looks:
            own[look.model, look.answers] -= 1
            if own[look.model, look.answers] < 0:
                seal = seal.after(look)
        return seal

    def looks_at(self, ids: Array) -> list[Look]:
        parts = {id(look.items): look.items for look in self.looks}
        touched = {key for key, items in parts.items() if contained(items, ids).any()}
        return [look for look in self.looks if id(look.items) in touched]
