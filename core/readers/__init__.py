"""Users' files: `read` gives labelled data, and `read_inputs` gives items for a trained model."""

from core.readers.opening import read, read_inputs
from core.readers.options import Options, Role
from core.readers.reading import Correctable, Heading, Inputs, Preview, Reading

__all__ = ["Correctable", "Heading", "Inputs", "Options", "Preview", "Reading", "Role", "read", "read_inputs"]
