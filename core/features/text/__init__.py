"""Features of a text."""
