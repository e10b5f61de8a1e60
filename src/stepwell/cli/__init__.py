"""The `stepwell` command. It parses, calls the engine and prints; the rules are all below it."""

import signal
from collections.abc import Sequence

from stepwell.cli.parser import UsageError, build_parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        try:
            args = build_parser().parse_args(argv)
        except UsageError as error:
            from stepwell.cli.lifetime import refuse_usage

            return refuse_usage(error, argv)
        from stepwell.cli.lifetime import carry_out  # Loaded only now, so that --help is instant.

        return carry_out(args)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
