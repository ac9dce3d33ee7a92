"""A tab's state: what the user chose, the playhead, the undo history, and the workers that do the work."""
