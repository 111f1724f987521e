"""A visitor's own table: from a file's bytes to a Dataset, saying what was understood.

`source` finds the text, `layout` the table in it, `cells` parses it, `fields` tells numbers from
text, and `roles` picks the target and the inputs. Importing this package imports pandas.
"""

from typing import Any

from playground.data.dataset import Dataset
from playground.data.tables.cells import Table, parse
from playground.data.tables.choices import Choices
from playground.data.tables.roles import Reading, interpret

__all__ = ["Choices", "Reading", "Table", "interpret", "parse", "read_table"]


def read_table(content: bytes, name: str, **choices: Any) -> Dataset:
    """The data set in a CSV, TSV, text or xlsx file. `choices` are the fields of `Choices`.

    Raises Problem. To see what was understood and left out, call `parse` and then `interpret`.
    """
    chosen = Choices(**choices)
    return interpret(parse(content, chosen), name, chosen).data
