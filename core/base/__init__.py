"""Utilities that know nothing of classifiers: immutable values, settings, limits and formatting."""
