"""The `stepwell` command. It parses, calls the engine and prints; the rules are all below it."""

import sys
from collections.abc import Sequence

from stepwell.cli.parser import build_parser

INTERRUPTED = 130
REFUSED = 2


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)

    # Loaded only now, so that --help and usage errors are instant.
    import asyncio
    import importlib

    from stepwell.cli.terminal import Terminal
    from stepwell.errors import StepwellError

    module, _, function = args.handler.partition(":")
    handler = getattr(importlib.import_module(f"stepwell.cli.{module}"), function)
    terminal = Terminal(as_json=args.json)
    try:
        status: int = asyncio.run(handler(args, terminal))
    except StepwellError as error:
        terminal.refuse(error)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        sys.stderr.flush()
    return status
