"""How failures and warnings reach the caller. The extension calls `fail` and `warn` too."""

import os
import warnings
from typing import NoReturn


class Error(Exception):
    """A model could not be read, changed or written. The message is the command line's."""

    __module__ = "graphlift"


class ModelWarning(UserWarning):
    """Something is lost or doubtful, but the work was done."""

    __module__ = "graphlift"


def fail(message: str) -> NoReturn:
    raise Error(message)


def warn(message: str) -> None:
    package = os.path.dirname(__file__) + os.sep
    warnings.warn(message, ModelWarning, stacklevel=2, skip_file_prefixes=(package,))
