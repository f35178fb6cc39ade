"""The one error that commands show as a message instead of a traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and, where there is one, the remedy."""
