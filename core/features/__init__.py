"""Feature extraction: turns items into the numeric matrix that a model reads."""
