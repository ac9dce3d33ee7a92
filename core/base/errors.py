"""The one error that is the user's to fix."""


class InputError(ValueError):
    """A file, a setting or a recipe cannot be used. The message names the cause, and is plain text."""
