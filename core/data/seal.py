"""The record of which items and test figures have been in sight. It goes by `Dataset.ids`."""

from collections import Counter

import numpy as np

from core.base.frozen import Array, Frozen, replace
from core.data.identity import contained


class Look(Frozen):
    """One showing of a test figure."""

    items: Array
    """The ids of the test items that were scored."""
    model: str
    """A digest of all that made the model."""
    answers: str
    """A digest of the test items' contents and classes, as they then stood."""

    def repeats(self, other: "Look") -> bool:
        return (self.model, self.answers) == (other.model, other.answers)


class Seal(Frozen):
    seen: Array = np.zeros(0, np.uint64)
    """The sorted ids of the items that have stood outside the test part, or were shown in another way."""
    looks: tuple[Look, ...] = ()
    unrecorded_looks: int | None = None
    """A format 1 file that was saved in the window counted this many looks, and recorded no items."""
    unrecorded_change: bool = False
    """In that file, the recipe had changed since the first look."""

    def showing(self, ids: Array) -> "Seal":
        """Gives the seal after these items have come into sight."""
        new = ids[~contained(ids, self.seen)]
        return replace(self, seen=np.sort(np.concatenate([self.seen, new]))) if len(new) else self

    def after(self, look: Look) -> "Seal":
        # Looks at the same items share one array, which a saved file then holds once.
        same = (earlier.items for earlier in self.looks if np.array_equal(earlier.items, look.items))
        return replace(self, looks=(*self.looks, replace(look, items=next(same, look.items))))

    def including(self, other: "Seal") -> "Seal":
        """Gives the seal with whatever the other records and this one lacks. A look in both counts once."""
        seal, own = self.showing(other.seen), Counter((look.model, look.answers) for look in self.looks)
        for look in other.looks:
            own[look.model, look.answers] -= 1
            if own[look.model, look.answers] < 0:
                seal = seal.after(look)
        return seal

    def looks_at(self, ids: Array) -> list[Look]:
        """Gives the looks that scored any of these items."""
        parts = {id(look.items): look.items for look in self.looks}
        touched = {key for key, items in parts.items() if contained(items, ids).any()}
        return [look for look in self.looks if id(look.items) in touched]
