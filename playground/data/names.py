"""What columns, classes and inputs are called on screen. The results are plain text."""

import re

from playground.data.dataset import Column, Dataset
from playground.data.features import Term
from playground.texts import has_text, text

_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def shown(data: Dataset, name: str, lang: str) -> str:
    """A built-in set's names are translated; an upload's stay as they are."""
    key = f"data.name.{name}"
    return text(key, lang) if not data.name and has_text(key) else name


def axis_title(data: Dataset, column: Column, lang: str) -> str:
    return shown(data, column.name, lang) + (f" ({column.unit})" if column.unit else "")


def class_names(data: Dataset, lang: str) -> list[str]:
    """One name per value of y. With several labels, that is one per combination."""
    names = [shown(data, name, lang) for name in data.classes]
    if data.task != "multilabel":
        return names
    combinations = ([n for i, n in enumerate(names) if y >> i & 1] for y in range(2 ** len(names)))
    return [" + ".join(labels) or text("settings.word.none", lang) for labels in combinations]


def _brief(name: str) -> str:
    name = re.sub(r"\s*[(（].*[)）]$", "", name) or name
    return name if len(name) <= 9 else f"{name[:7]}…"


def term_name(data: Dataset, term: Term, lang: str, brief: bool = False) -> str:
    """`brief` shortens the names in a compound term, so that what differs stays in view."""
    names = {c: shown(data, data.columns[c].name, lang) for c in term.columns}
    if brief and term != Term(term.columns[:1]):
        names = {c: _brief(name) for c, name in names.items()}
    first = term.columns[0]
    if term.category is not None:
        return (
            f"{names[first]} = {shown(data, data.columns[first].categories[term.category], lang)}"
        )
    if term.sine:
        return f"sin {names[first]}"
    powers = {c: term.columns.count(c) for c in names}
    return "·".join(
        names[c] + (str(n).translate(_POWERS) if n > 1 else "") for c, n in powers.items()
    )
