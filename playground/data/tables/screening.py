"""Columns that should not be inputs: identifiers, dates, and those that give the answer away."""

import re

import numpy as np

from playground import limits
from playground.data.tables.fields import Field
from playground.data.tables.spelling import DATE
from playground.nn import Array

FEWEST_TO_JUDGE = 20  # in fewer rows, a column matches the target by chance
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|no\.?|nr|index|idx)|id[ _].*|row ?(names?|number)?|unnamed: \d+|#)"
    r"|.*[a-z]I[dD]|(?i:(passenger|customer|user|student|patient|sample|row)id)"
    r"|.*(编号|序号|学号|工号)"
)


def _is_dates(field: Field) -> bool:
    if field.kind == "text":
        some = field.categories[:: 1 + len(field.categories) // 50]
        return sum(bool(DATE.fullmatch(word[:60])) for word in some) > 0.8 * len(some)
    days = field.known  # written as a spreadsheet's serial number, or as 20240131
    if re.search(r"(?i)(^|[ _])date($|[ _])|日期", field.name):
        return bool(days.min() > 10_000)
    if not 19000101 <= days.min() <= days.max() <= 21001231:
        return False
    return bool(np.isin(days % 100, range(1, 32)).all() and (days // 100 % 100 <= 12).all())


def _is_identifier(field: Field, first: bool, header: bool) -> bool:
    known = field.known
    if _IDENTIFIER.fullmatch(field.name) or (header and first and not field.named):
        whole = (known == np.round(known)).all()
        return bool(whole and len(np.unique(known)) >= 0.9 * len(known) > 2)
    if field.kind == "text":
        return len(field.categories) == len(known) >= 10
    # A named column that counts 1, 2, 3 may well be the hours or the dose.
    return not field.named and len(known) >= 5 and counts_rows(field)


def counts_rows(field: Field) -> bool:
    values = field.values
    return field.kind == "number" and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def flaw(field: Field, first: bool, header: bool) -> str | None:
    """Why a column is no input or target, whatever the other columns hold."""
    if np.isnan(field.values).all():
        return "empty"
    if field.kind == "text" and len(field.categories) == 1:
        return "constant"
    if _is_dates(field):
        return "dates"
    if _is_identifier(field, first, header):
        return "identifier"
    return "too_wide" if len(field.categories) > limits.CATEGORIES else None


def _likeness(values: Array, y: Array, text: bool, classes: int) -> int:
    known = ~np.isnan(values)
    if known.sum() < max(FEWEST_TO_JUDGE, len(y) / 2):
        return 0
    values, y = values[known], y[known]
    if values.min() == values.max() or y.min() == y.max():
        return 0
    if not classes:
        if text or min(values.std(), y.std()) < 1e-100:
            return 0
        gap = 1 - abs(np.corrcoef(values, y)[0, 1])
        return 2 if gap < 1e-7 else int(gap < 1e-3)
    distinct, codes = np.unique(values, return_inverse=True)
    if 5 * len(distinct) <= len(y) and len(np.unique(codes * classes + y)) == len(distinct):
        return 2 if len(distinct) == len(np.unique(y)) else 1
    if text or classes > 2:
        return 0
    no, yes = values[y == 0], values[y == 1]
    return int(min(len(no), len(yes)) >= 10 and (no.max() < yes.min() or yes.max() < no.min()))


def likeness(values: Array, y: Array, text: bool, classes: int) -> int:
    """2 if a column is the target under another name, 1 if it settles the target alone, else 0.

    `classes` is 0 for regression.
    """
    if len(y) > 4000:
        # A sample clears nearly every column. It starts each class, so that a rare one is in it.
        rows = np.arange(0, len(y), len(y) // 2000)
        if classes:
            rows = np.r_[rows, np.flatnonzero(y != y[0])[:20], np.flatnonzero(y == y[0])[:20]]
        if not _likeness(values[rows], y[rows], text, classes):
            return 0
    return _likeness(values, y, text, classes)
