"""`nn-playground inspect`"""

import argparse
from pathlib import Path
from typing import Any

from playground.cli.options import print_json, print_table
from playground.cli.table_flags import (
    add_table_flags,
    choices_from,
    naming_flags,
    read_file,
    with_flag,
)
from playground.data.tables import Choices, Reading, Table, interpret, parse
from playground.texts import Problem, text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, text or xlsx; - reads the input")
    add_table_flags(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _as_json(reading: Reading) -> dict[str, Any]:
    table, data = reading.table, reading.data
    return {
        "rows": table.rows,
        "header": table.header,
        "target": data.target.name,
        "task": data.task,
        "classes": reading.class_counts or None,
        "positive": data.classes[1] if data.task == "binary" else None,
        "rows_without_target": reading.rows_without_target,
        **{key: getattr(table, key) for key in ("encoding", "sheet", "separator", "decimal")},
        "skip": table.skip,
        "columns": [
            {
                "name": field.name,
                "kind": field.kind,
                "missing": field.missing,
                "mean": field.mean,
                "categories": len(field.categories) or None,
                "role": role,
            }
            for field, role in zip(table.fields, reading.roles, strict=True)
        ],
        "notes": [str(with_flag(note)) for note in reading.notes],
    }


def _print_columns(table: Table, roles: list[str | None]) -> None:
    form = f"sheet {table.sheet}" if table.sheet else f"{table.encoding}, {table.separator}"
    header = "a header" if table.header else "no header"
    print(f"{table.rows:,} rows; {form}; decimal {table.decimal}; {header}.\n")
    rows = [
        [f"{c:>2} {f.name}", f.kind, f.missing, f.mean, len(f.categories) or None, role]
        for c, (f, role) in enumerate(zip(table.fields, roles, strict=True), 1)
    ]
    print_table([["   column", "kind", "missing", "mean", "values", "role"], *rows])


def run(args: argparse.Namespace) -> None:
    choices = Choices(**choices_from(args))
    with naming_flags():
        table = parse(read_file(args.file), choices)
        try:
            reading = interpret(table, Path(args.file).name, choices)
        except Problem:
            if not args.json:  # the columns help in choosing another target
                _print_columns(table, [None] * len(table.fields))
            raise
    if args.json:
        print_json(_as_json(reading))
        return
    _print_columns(table, [text(f"tables.role.{role}") for role in reading.roles])
    data = reading.data
    print(f"\nTarget: {data.target.name} ({data.task}).")
    if counts := reading.class_counts:
        print("Classes: " + ", ".join(f"{name} ({n:,})" for name, n in counts.items()) + ".")
    if data.task == "binary":
        print(f"Positive: {data.classes[1]}.")
    for note in reading.notes:
        print(f"note: {with_flag(note)}")
