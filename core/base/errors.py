"""The one error that is the user's to fix, and the one warning."""


class InputError(ValueError):
    """A file, a setting or a recipe cannot be used. The message names the cause, and is plain text."""


class InputWarning(UserWarning):
    """An input was used, but something in it may make a verdict wrong."""
