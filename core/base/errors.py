"""The exception and the warning for problems with a user's input."""


class InputError(ValueError):
    """A file, a setting or a recipe cannot be used. The message names the cause, and is plain text.

    >>> perceptory.load("iris", label="kind")
    Traceback (most recent call last):
    core.base.errors.InputError: iris is a bundled set, which takes no options for reading.
    """


class MissingEncoder(InputError):
    """An encoder is absent or damaged, or lacks its libraries. The message gives the commands to run."""

    name = ""
    """The name of the encoder to get, or "" if only libraries are lacking."""
    problem = ""
    """The message without its commands, for the window, which gets encoders in its own way."""


class InputWarning(UserWarning):
    """An input was used, but something in it, such as an unseen category, may make a prediction wrong.

    >>> import warnings
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     _ = perceptory.predict(iris, [[510, 3.5, 1.4, 0.2]])
    >>> caught[0].category.__name__
    'InputWarning'
    """
