"""These modules turn a text into features."""
