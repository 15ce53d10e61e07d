"""The error that the command line shows without a traceback."""


class UserError(Exception):
    """Bad input or set-up. The message names the cause and, where there is one, the fix."""
