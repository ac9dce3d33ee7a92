"""A lesson in a tab: its note, and the way through its stops."""
