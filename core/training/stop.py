"""One stop of a lesson: a note, and a state of the tab. Its model is trained again when it is entered."""

from collections.abc import Sequence

from core.base.frozen import Frozen, replace
from core.data.dataset import Dataset
from core.data.items import Items
from core.data.split import Split
from core.training.exercise import Exercise
from core.training.recipe import Recipe

View = dict[str, str | bool]
"""What each of the page's switches, lists and tables stands at, by its accessible name."""
MOST_STOPS = 200


class Stop(Frozen, kw_only=True):
    note: str = ""
    recipe: Recipe
    data: Dataset | int | None = None
    """None stands for the built-in set that the recipe names. A number comes only from `shared`."""
    split: Split | None = None
    """With None, the recipe makes it."""
    step: int | None = None
    """The playhead, or None for the finished model."""
    page: str = "Try"
    view: View = {}
    probe: Items | None = None
    exercise: Exercise | None = None
    beside: Recipe | None = None

    @property
    def dataset(self) -> Dataset | None:
        assert not isinstance(self.data, int)
        return self.data


def shared(stops: Sequence[Stop], own: Dataset) -> tuple[Stop, ...]:
    """Gives each dataset once. A repeat becomes its place among the distinct ones, where `own` is at 0."""
    places, written = {id(own): 0}, []
    for stop in stops:
        if id(stop.data) in places:
            stop = replace(stop, data=places[id(stop.data)])
        elif stop.data is not None:
            places[id(stop.data)] = len(places)
        written.append(stop)
    return tuple(written)


def resolved(stops: Sequence[Stop], own: Dataset) -> tuple[Stop, ...]:
    """Undoes `shared`."""
    datasets, read = [own], []
    for stop in stops:
        if isinstance(stop.data, Dataset):
            datasets.append(stop.data)
        elif stop.data is not None:
            if not 0 <= stop.data < len(datasets):
                raise ValueError("a stop names data that the file does not hold")
            stop = replace(stop, data=datasets[stop.data])
        read.append(stop)
    return tuple(read)
