"""`nn-playground export`"""

import argparse
import sys

from playground.cli.options import writable
from playground.sharing.code import LIBRARIES, export_code
from playground.sharing.files import load_run
from playground.sharing.writing import write_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="an experiment file")
    parser.add_argument("--to", required=True, choices=LIBRARIES, help="the library to write for")
    parser.add_argument(
        "--weights",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="hold the trained weights, ready to predict (the default); or else hold the rows, "
        "and train afresh",
    )
    parser.add_argument(
        "--output", type=writable, metavar="FILE", help="write here (default: standard output)"
    )


def run(args: argparse.Namespace) -> None:
    # Python reads a script as UTF-8, whatever the terminal's own encoding is.
    script = export_code(load_run(args.model), args.to, args.weights).encode()
    if args.output:
        write_file(args.output, script)
    else:
        sys.stdout.buffer.write(script)
        sys.stdout.buffer.flush()
