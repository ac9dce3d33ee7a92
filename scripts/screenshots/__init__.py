"""Takes the manual's pictures by following each guide's steps in the real window."""
