"""The one error that commands show as a message instead of a traceback."""

# What data of the wrong shape raises when it is used.
MALFORMED = (AttributeError, LookupError, OverflowError, TypeError, ValueError)


class UserError(Exception):
    """Something the user can put right. The message names the cause and, where there is one, the remedy."""
