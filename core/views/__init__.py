"""The data behind the window's pages, computed without Qt."""
