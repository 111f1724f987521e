"""A run's pictures as SVG, for the PNG download and the report."""

import numpy as np
import plotly.graph_objects as go

from playground.charts import palette
from playground.charts.figure import figure, plain
from playground.charts.plane import plane_figure
from playground.charts.svg import to_svg
from playground.texts import text
from playground.training.run import Run

MOST_POINTS = 6000


def plane_picture(run: Run, lang: str) -> str:
    setup = run.setup
    used = {c for term in setup.encoder.terms for c in term.columns}
    caption = text("share.picture.held", lang) if used - set(setup.plane.axes) else ""
    fig = plane_figure(setup, run.network, lang, height=484, most_points=MOST_POINTS)
    for axis, column in zip((fig.layout.xaxis, fig.layout.yaxis), setup.plane.columns, strict=True):
        if 0 < len(column.categories) <= 12:
            names = [plain(name[:10]) for name in column.categories]
            axis.update(tickvals=list(range(len(names))), ticktext=names)
    return to_svg(fig, caption=caption)


def history_figure(run: Run, kind: str, lang: str) -> go.Figure:
    """`kind` is "j" or "score"."""
    regression = run.setup.data.task == "regression"
    title = "loss" if kind == "j" else "r2" if regression else "accuracy"
    fig = figure(text("share.figure.epoch", lang), text(f"share.figure.{title}", lang), 226)
    seen = [np.zeros(1)]
    for split, color, dash in (("train", palette.TRAIN, None), ("cv", palette.CV, "dash")):
        values = run.history.figure(f"{kind}_{split}")[:, 0].astype(float)
        if (known := np.isfinite(values)).any():
            line, name = {"color": color, "width": 2, "dash": dash}, f"data.split.{split}"
            epochs = run.history.epochs.copy()
            fig.add_scatter(x=epochs, y=values, mode="lines", line=line, name=text(name, lang))
            seen.append(values[known])
    low, high = np.concatenate(seen).min(), np.concatenate(seen).max()
    fig.update_yaxes(range=[0, 1.05 * high or 1] if kind == "j" else [max(low, -1), 1.03])
    return fig.update_xaxes(range=[0, max(5, run.epoch)])


def report_pictures(run: Run, lang: str) -> list[str]:
    """The plane, the loss and the score."""
    curves = (to_svg(history_figure(run, kind, lang)) for kind in ("j", "score"))
    return [plane_picture(run, lang), *curves]
