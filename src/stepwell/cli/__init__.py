"""The `stepwell` command. It only parses arguments, calls an engine or a server, and prints the result."""

import signal
import sys
from collections.abc import Sequence

from stepwell.cli.command_tree import add_commands
from stepwell.cli.parser import UsageError, parse


def main(argv: Sequence[str] | None = None) -> int:
    try:
        try:
            args = parse(sys.argv[1:] if argv is None else argv, add_commands)
        except UsageError as error:
            from stepwell.cli.lifetime import refuse_usage

            return refuse_usage(error, argv)
        from stepwell.cli.lifetime import run_handler  # Loaded only now, so that --help is instant.

        return run_handler(args)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
