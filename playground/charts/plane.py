"""The plane as a Plotly figure: a network's surface and boundary under the data."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from playground.charts import palette
from playground.charts.figure import figure, plain
from playground.data.names import axis_title, class_names
from playground.experiment.setup import Setup
from playground.metrics.decisions import cutoff, decide
from playground.nn import HEADS, Array, Network, logits
from playground.texts import text

TINT = 0.42
DIVERGING = [
    [0, palette.faded(palette.NEGATIVE, TINT)],
    [0.499, palette.faded(palette.NEGATIVE, 0)],
    [0.501, palette.faded(palette.POSITIVE, 0)],
    [1, palette.faded(palette.POSITIVE, TINT)],
]


def plane_figure(
    setup: Setup,
    network: Network,
    lang: str = "en",
    *,
    height: int = 380,
    bare: bool = False,
    most_points: int = 2000,
) -> go.Figure:
    """`bare` leaves out the axes and legend, for a gallery."""
    across, up = setup.plane.columns
    titles = ("", "") if bare else (axis_title(setup.data, axis, lang) for axis in (across, up))
    x_title, y_title = titles
    fig = figure(x_title, y_title, height, showlegend=not bare)
    fig.update_xaxes(range=[across.low, across.high], showgrid=False, visible=not bare)
    fig.update_yaxes(range=[up.low, up.high], showgrid=False, visible=not bare)
    points = _points(setup, lang, 4 if bare else 7, most_points)
    return fig.add_traces([*_surface(setup, network, 40 if bare else 80), *points])


def _surface(setup: Setup, network: Network, side: int) -> list[Any]:
    plane, encoder, task = setup.plane, setup.encoder, setup.data.task
    xs, ys = (np.linspace(axis.low, axis.high, side) for axis in plane.columns)
    z = logits(network, encoder.inputs(plane.grid(side))).reshape(side, side, -1).astype(float)
    output = encoder.original(HEADS[network.head].output(z))
    quiet = {"showlegend": False, "hoverinfo": "skip"}
    if plane.shows_target:
        line = {"color": palette.POSITIVE, "width": 3}
        return [go.Scatter(x=xs, y=output[0, :, 0], mode="lines", line=line, **quiet)]

    def wash(values: Array, scale: list[Any], low: float = 0, high: float = 1) -> go.Heatmap:
        shade = {"colorscale": scale, "zmin": low, "zmax": high, "showscale": False}
        return go.Heatmap(x=xs, y=ys, z=values.astype("f4"), zsmooth="best", **shade, **quiet)

    def boundary(margin: Array) -> go.Contour:
        levels = {"start": 0, "end": 0, "size": 1, "coloring": "none"}
        line = {"color": palette.MUTED, "width": 2}
        return go.Contour(x=xs, y=ys, z=margin.astype("f4"), contours=levels, line=line, **quiet)

    if task == "regression":
        return [wash(output[..., 0], DIVERGING, setup.data.target.low, setup.data.target.high)]
    threshold = setup.settings.threshold
    margins = [own - np.clip(cutoff(threshold), -1e6, 1e6) for own in np.moveaxis(z, -1, 0)]
    if task == "binary":
        return [wash(output[..., 0], DIVERGING), boundary(margins[0])]
    answers = decide(output, network.head, threshold)
    washes = []
    for answer in np.unique(answers):
        color = palette.class_color(answer)
        scale = [[0, palette.faded(color, 0)], [1, palette.faded(color, TINT)]]
        washes.append(
            wash(output[..., answer] if task == "multiclass" else answers == answer, scale)
        )
    if task == "multiclass":
        margins = [z[..., c] - np.delete(z, c, -1).max(-1) for c in np.unique(answers)]
    return [*washes, *map(boundary, margins)]


def _points(setup: Setup, lang: str, size: int, most: int) -> list[go.Scatter]:
    """Train points are filled and cv points hollow. The rarest class is drawn last, on top."""
    data, plane, traces = setup.data, setup.plane, []
    low, high = np.array([(axis.low, axis.high) for axis in plane.columns]).T
    share = min(1, most / max(1, len(setup.splits["train"].y) + len(setup.splits["cv"].y)))
    names = class_names(data, lang)
    for split, suffix in (("train", ""), ("cv", "-open")):
        rows = setup.splits[split].take(slice(int(np.ceil(share * len(setup.splits[split].y)))))
        x, y = (low + plane.places(rows.x, rows.y) * (high - low)).astype("f4").T
        split_name = text(f"data.split.{split}", lang)
        groups: list[tuple[str, Array | slice, dict[str, Any]]] = []
        if data.task != "regression":
            labels, counts = np.unique(rows.y.astype(int), return_counts=True)
            for label in labels[np.argsort(-counts, kind="stable")]:
                look = {"color": palette.class_color(label), "symbol": palette.class_shape(label)}
                groups.append((f"{plain(names[label])} · {split_name}", rows.y == label, look))
        elif plane.shows_target:
            color = palette.CV if suffix else palette.TRAIN
            groups.append((split_name, slice(None), {"color": color, "symbol": "circle"}))
        else:
            scale = [[0, palette.NEGATIVE], [0.5, "#b9bec6"], [1, palette.POSITIVE]]
            ends = {"cmin": data.target.low, "cmax": data.target.high}
            shade = {"color": rows.y, "colorscale": scale, "symbol": "circle", **ends}
            groups.append((split_name, slice(None), shade))
        for name, which, look in groups:
            marker = {**look, "symbol": look["symbol"] + suffix, "size": size}
            traces.append(
                go.Scatter(x=x[which], y=y[which], mode="markers", marker=marker, name=name)
            )
    return traces
