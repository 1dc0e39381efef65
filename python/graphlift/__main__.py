"""The `graphlift` command."""

import signal
import sys
from typing import NoReturn

from graphlift import _native


def main() -> NoReturn:
    # Python would only note an interrupt until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command_line(["graphlift", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
