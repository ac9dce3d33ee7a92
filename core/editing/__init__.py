"""The user's changes to a dataset: its cells, columns, rows, classes and points."""
