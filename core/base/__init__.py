"""What knows nothing of classifiers: immutable values, settings, limits, progress and formatting."""
