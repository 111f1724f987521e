"""Tables as CSV that is safe to open in a spreadsheet."""

import re

import pandas as pd

# A spreadsheet skips leading spaces, and East Asian editions read the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|[\s\ufeff]*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def as_text(cell: object) -> object:
    """Put an apostrophe before text that would run as a formula. "-1" is a number, and stays."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def to_csv(frame: pd.DataFrame) -> bytes:
    """Without the index. Excel needs the byte-order mark to read UTF-8, and so Chinese."""
    safe = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = [as_text(cell) for cell in frame.iloc[:, place].tolist()]
            safe.isetitem(place, pd.array(cells, dtype=object))
    header = [str(as_text(str(name))) for name in frame.columns]
    # With this line ending, a cell that holds either of its characters is quoted.
    lines = safe.to_csv(index=False, header=header, lineterminator="\r\n")
    return lines.encode("utf-8-sig", errors="replace")  # a name may hold bytes that are not text
