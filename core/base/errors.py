"""The exception and the warning for problems with a user's input."""


class InputError(ValueError):
    """A file, a setting or a recipe cannot be used. The message names the cause, and is plain text."""


class InputWarning(UserWarning):
    """An input was used, but something in it may make a verdict wrong."""
