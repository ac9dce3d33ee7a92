"""What the Boundary page draws: a plane through the features, and the regions that a model makes on it."""
