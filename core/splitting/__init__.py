"""Divides a dataset into parts and folds, so that a figure on held-out items holds on new ones."""
