"""Bundled datasets, samples, lessons and icons, read through importlib.resources."""
