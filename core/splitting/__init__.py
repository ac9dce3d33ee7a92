"""Divides a dataset into parts and folds without leakage, so that held-out scores are true of new items."""
