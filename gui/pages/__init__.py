"""The pages of a tab. They know the controller, and never each other."""
