"""Finds what keeps an object alive, to say why a closed tab was not freed."""

import gc
import sys
from collections import defaultdict, deque
from functools import partial
from types import ModuleType

from PySide6.QtWidgets import QMainWindow

_MOST_CHAINS = 3  # for each object


def chains_to(kind):
    """Describes the shortest chains of references from a module, the window or Qt to objects of a class."""
    objects = gc.get_objects()
    places, referrers = {id(each): place for place, each in enumerate(objects)}, defaultdict(list)
    for place in range(len(objects)):
        for target in map(id, gc.get_referents(objects[place])):
            if target in places:
                referrers[places[target]].append(place)

    def is_root(place):
        # Besides its referrers, `objects` and the argument hold it. Any other reference comes from C++.
        unexplained = sys.getrefcount(objects[place]) - 2 - len(referrers[place])
        return unexplained > 0 or isinstance(objects[place], ModuleType | QMainWindow)

    found = set()
    for start in [place for place, each in enumerate(objects) if type(each) is kind]:
        chains, queue, roots = {start: (start,)}, deque([start]), []
        while queue and len(roots) < _MOST_CHAINS:
            if is_root(place := queue.popleft()):
                roots.append(place)
            for referrer in set(referrers[place]) - chains.keys():
                chains[referrer] = (referrer, *chains[place])
                queue.append(referrer)
        found |= {" → ".join(_name(objects[place]) for place in chains[root]) for root in roots}
    return sorted(found, key=len)


def _name(held):
    named = held.func if isinstance(held, partial) else held
    return named.__qualname__ if hasattr(named, "__code__") else type(named).__name__
