"""Users' files: `read` gives labelled data, and `read_inputs` gives items for a trained model."""

from core.features.novelty import Expected
from core.readers.options import Options, Role
from core.readers.paths import read, read_inputs
from core.readers.results import Correctable, Heading, Inputs, LoadResult, Preview

__all__ = [
    "Correctable",
    "Expected",
    "Heading",
    "Inputs",
    "LoadResult",
    "Options",
    "Preview",
    "Role",
    "read",
    "read_inputs",
]
