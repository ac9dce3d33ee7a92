"""A tab's state: what the user chose, the playhead, the undo history, and the lanes that do the work."""
