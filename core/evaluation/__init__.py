"""Predictions beside the truth, and the figures that follow."""
