"""The application around the tabs: the window, its menus, files, importing and help."""
