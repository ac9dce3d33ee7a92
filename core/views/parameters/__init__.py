"""A model's parameters as tables, plots and pictures, for the Model page."""
