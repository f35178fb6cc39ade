"""The errors that commands show as a message instead of a traceback."""

# What data of the wrong shape raises when it is used.
MALFORMED = (AttributeError, LookupError, OverflowError, TypeError, ValueError)


class UserError(Exception):
    """Something the user can put right. The message names the cause and, where there is one, the remedy."""


class MachineFault(Exception):
    """The machine failed, through a full disk or too much load. No team is to blame, and trying again may work."""
