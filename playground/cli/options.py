"""The flags and output that the training commands share."""

import argparse
import json
from collections.abc import Sequence

from playground.experiment.edits import Experiment
from playground.experiment.settings import CONTROLS, DEFAULT_EPOCHS, Settings, public_name
from playground.texts import text


def add_settings(parser: argparse.ArgumentParser) -> None:
    """SETTINGS: one flag per setting, and the flags that name a table."""
    defaults = Settings().spelled() | {"epochs": str(DEFAULT_EPOCHS)}
    groups = {
        name: parser.add_argument_group(name)
        for name in dict.fromkeys(c.group for c in CONTROLS.values())
    }
    for field, control in CONTROLS.items():
        name = public_name(field)
        words = (
            f"{text(f'settings.{field}.help')} Use {control.allowed}. Default: {defaults[name]}."
        )
        groups[control.group].add_argument(f"--{name}", metavar="X", help=words.replace("%", "%%"))
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def experiment_from(args: argparse.Namespace) -> Experiment:
    values = {field: value for field in CONTROLS if (value := getattr(args, field)) is not None}
    return Experiment(Settings(**values))


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """The first column is aligned left and the rest right. None shows as a dash."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.4f}" if 1e-3 <= abs(value) < 1e6 or not value else f"{value:.3g}"
        return "-" if value is None else str(value)

    cells = [[cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")
