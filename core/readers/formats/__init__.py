"""One module for each file format. Each gives a grid of cells as written, or items such as pictures."""
