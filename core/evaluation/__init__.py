"""Evaluation of predictions against true labels: metrics, curves, calibration and thresholds."""
