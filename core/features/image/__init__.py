"""Features of a picture."""
