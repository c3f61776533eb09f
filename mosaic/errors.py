"""The one error that users are meant to see."""


class MosaicError(ValueError):
    """Bad input. The message names the file, the line if any, the cause and the remedy."""


def cause_of(error: Exception) -> str:
    """For a table of failures, which may come from a user's own code."""
    return str(error) if isinstance(error, MosaicError) else f"{type(error).__name__}: {error}"
