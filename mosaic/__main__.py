"""Where the `mosaic` command starts."""

import gc
import os
import sys
from pathlib import Path


def run() -> int:
    if sys.stdout is None:  # closed by the caller, who wants only the result folder
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    try:
        from mosaic.cli.app import main
    except KeyboardInterrupt:
        return 130
    status = main()
    if "torch" not in sys.modules:  # its compiler would print a page about leaks
        gc.freeze()  # or Python would search all its objects for garbage as it ends
    return status


if __name__ == "__main__":
    raise SystemExit(run())
