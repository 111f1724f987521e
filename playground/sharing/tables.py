"""A run's rows and history as tables. `spreadsheet.to_csv` writes them out."""

import numpy as np
import pandas as pd

from playground.data.splits import SPLITS
from playground.experiment.setup import Setup
from playground.nn import Array
from playground.training.history import History


def _named(positions: Array, names: tuple[str, ...]) -> Array:
    """A missing cell stays empty."""
    known = np.where(np.isnan(positions), len(names), positions).astype(int)
    return np.array([*names, None], object).take(known)


def data_table(setup: Setup) -> pd.DataFrame:
    """The rows in their own order and units, placed points last, with the split of each."""
    data, splits = setup.data, [setup.splits[name] for name in SPLITS]
    order = np.argsort(np.concatenate([rows.ids for rows in splits]))
    x = np.concatenate([rows.x for rows in splits])[order]
    y = np.concatenate([rows.y for rows in splits])[order]
    columns = [("split", np.repeat(np.array(SPLITS, object), [len(r.y) for r in splits])[order])]
    for column, cells in zip(data.columns, x.T, strict=True):
        whole = (np.abs(cells) < 2**53).all() and (cells == np.round(cells)).all()
        numbers = cells.astype(np.int64) if whole else cells
        columns.append(
            (column.name, _named(cells, column.categories) if column.categories else numbers)
        )
    if data.task == "multilabel":
        columns += [(name, y.astype(np.int64) >> i & 1) for i, name in enumerate(data.classes)]
    else:
        answers = y if data.task == "regression" else _named(y, data.classes)
        columns.append((data.target.name, answers))
    names = [name for name, _ in columns]
    while names[0] in names[1:]:
        names[0] += "_"
    return pd.DataFrame(dict(enumerate(cells for _, cells in columns))).set_axis(names, axis=1)


def history_table(history: History, task: str) -> pd.DataFrame:
    score = "r2" if task == "regression" else "accuracy"
    values = history.values[:, 0]
    names = ["j_train", "j_cv", f"{score}_train", f"{score}_cv"]
    names += [f"gradient_layer_{i + 1}" for i in range(values.shape[1] - len(names))]
    return pd.DataFrame({"epoch": history.epochs, **dict(zip(names, values.T, strict=True))})
