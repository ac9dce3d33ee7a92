"""Bundled datasets, samples, lessons, icons and templates, read through importlib.resources."""
