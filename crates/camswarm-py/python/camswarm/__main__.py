"""The `camswarm` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    """Runs the command in a process that is set up as the compiled one's is."""
    # Python's handler would never get to run, and the command installs its own while it has files to clear away.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # An output file must not be given the number of a standard stream that was closed.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    sys.exit(_native.scenes.command(["camswarm", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
