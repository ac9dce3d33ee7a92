"""From a recipe to a trained classifier and its timeline."""
