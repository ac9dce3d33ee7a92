"""A plane of points over a model's regions, as the Boundary and Try pages draw it."""
