"""What every part of the window uses: the theme, the preferences and the wording of problems."""
