"""Datasets, their items, and their split into parts."""
