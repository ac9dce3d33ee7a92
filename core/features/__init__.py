"""Features: what a model is told about an item."""
