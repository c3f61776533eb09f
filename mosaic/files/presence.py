"""Whether a path is there. To pathlib, one that we are forbidden to look at is not."""

from pathlib import Path


def exists(path: Path) -> bool:
    """Raises `PermissionError` where it cannot tell."""
    try:
        path.stat()
    except PermissionError:
        raise
    except OSError, ValueError:
        return False
    return True


def is_file(path: Path) -> bool:
    return exists(path) and path.is_file()
