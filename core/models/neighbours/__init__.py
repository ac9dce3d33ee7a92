"""Models that remember their examples."""
