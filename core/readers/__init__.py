"""Users' files: `read` gives labelled data, and `read_inputs` gives items for a trained model."""

from core.readers.opening import read, read_inputs
from core.readers.options import ClassSource, Options, Role
from core.readers.paste import parse_pasted, type_column
from core.readers.picture import read_picture
from core.readers.reading import Correctable, Heading, Inputs, Preview, Reading, Skipped

__all__ = [
    "ClassSource",
    "Correctable",
    "Heading",
    "Inputs",
    "Options",
    "Preview",
    "Reading",
    "Role",
    "Skipped",
    "parse_pasted",
    "read",
    "read_inputs",
    "read_picture",
    "type_column",
]
