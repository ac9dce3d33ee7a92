"""Assignments in the window: setting one, starting one's own copy, and marking a class's files."""
