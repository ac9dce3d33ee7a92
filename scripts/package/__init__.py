"""Builds the bundles, which run with no Python installed."""
