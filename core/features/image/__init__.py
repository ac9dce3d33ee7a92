"""These modules turn a picture into features."""
