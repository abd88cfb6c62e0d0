"""The error that commands show as a message instead of a traceback."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause and, if possible, the fix."""
