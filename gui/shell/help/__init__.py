"""The Help menu's windows: the manual, the shortcuts and About."""
