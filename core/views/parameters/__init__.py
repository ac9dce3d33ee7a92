"""A model opened up: its tables, weights and pictures, as data for the Model page."""
