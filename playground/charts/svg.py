"""A Plotly figure as plain SVG, for pictures that leave the page and can run no script.

It draws what `plane_figure` and `history_figure` use: heat maps, one contour, lines and markers.
"""

import base64
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from html import escape, unescape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from PIL import Image

from playground.nn import Array

INK, RULE = "#1c2530", "#d9dee4"
LEFT, RIGHT, BOTTOM, LINE = 66, 16, 46, 20
Scale = Callable[[Any], Array]  # from an axis's units to pixels
# Each shape's corners, for a marker of radius 1.
_CORNERS = {
    "triangle-up": [(0, -1.2), (1.15, 0.8), (-1.15, 0.8)],
    "triangle-down": [(0, 1.2), (1.15, -0.8), (-1.15, -0.8)],
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
}


def _words(label: str | None) -> str:
    """Undo `plain`, and drop the control characters that XML forbids."""
    return re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", unescape(label or ""))


def _text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {extra}>{escape(words)}</text>'


def _rgba(color: str) -> list[float]:
    if color.startswith("#"):
        return [*bytes.fromhex(color[1:]), 255]
    red, green, blue, opacity = map(float, re.findall(r"[\d.]+", color))
    return [red, green, blue, 255 * opacity]


def _shades(values: Array, scale: Any, low: float, high: float) -> Array:
    """(..., 4) bytes."""
    share = np.nan_to_num((np.asarray(values, float) - low) / (high - low))
    stops, colors = [stop for stop, _ in scale], np.array([_rgba(color) for _, color in scale])
    return np.stack([np.interp(share, stops, own) for own in colors.T], -1).round().astype("u1")


def _heatmap(trace: Any, across: Scale, up: Scale) -> str:
    png = io.BytesIO()
    pixels = _shades(trace.z[::-1], trace.colorscale, trace.zmin, trace.zmax)
    Image.fromarray(pixels).save(png, "png")
    # A value belongs to its pixel's centre.
    x, y = across(trace.x), up(trace.y)
    dx, dy = x[1] - x[0], y[0] - y[1]
    return (
        f'<image x="{x[0] - dx / 2:.2f}" y="{y[-1] - dy / 2:.2f}" width="{dx * len(x):.2f}" '
        f'height="{dy * len(y):.2f}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )


def _contour(trace: Any, across: Scale, up: Scale) -> str:
    """Marching squares: in each cell, join the places on its sides where z meets the level."""
    z = np.nan_to_num(np.asarray(trace.z, float) - trace.contours.start, posinf=1e38, neginf=-1e38)
    x, y, above = across(trace.x), up(trace.y), (z >= 0).astype(int)
    corners_above = above[:-1, :-1] + above[1:, :-1] + above[:-1, 1:] + above[1:, 1:]
    path = []
    for i, j in np.argwhere(corners_above % 4).tolist():
        ring, cuts = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)], []
        for a, b in zip(ring, ring[1:] + ring[:1], strict=True):
            if above[a] != above[b]:
                t = z[a] / (z[a] - z[b])
                at = x[a[1]] + t * (x[b[1]] - x[a[1]]), y[a[0]] + t * (y[b[0]] - y[a[0]])
                cuts.append(f"{at[0]:.1f} {at[1]:.1f}")
        path += [f"M{start}L{end}" for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    return _stroke("".join(path), trace.line)


def _stroke(path: str, line: Any) -> str:
    dashes = 'stroke-dasharray="5 5"' if line.dash else ""
    return (
        f'<path d="{path}" fill="none" stroke="{line.color}" stroke-width="{line.width}" '
        f'stroke-linecap="round" stroke-linejoin="round" {dashes}/>'
    )


def _marker(x: float, y: float, symbol: str, radius: float, color: str) -> str:
    hollow, shape = symbol.endswith("-open"), symbol.removesuffix("-open")
    paint = f'fill="#fff" stroke="{color}" stroke-width="1.3"' if hollow else f'fill="{color}"'
    if shape not in _CORNERS:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" {paint}/>'
    corners = " ".join(f"{x + radius * u:.1f},{y + radius * v:.1f}" for u, v in _CORNERS[shape])
    return f'<polygon points="{corners}" {paint}/>'


def _scatter(trace: Any, across: Scale, up: Scale) -> str:
    x, y = across(trace.x), up(trace.y)
    drawn = np.flatnonzero(np.isfinite(x + y))
    if trace.mode == "lines":
        points = "L".join(f"{x[i]:.1f} {y[i]:.1f}" for i in drawn)
        return _stroke(f"M{points}h0" if points else "", trace.line)
    look = trace.marker
    if isinstance(look.color, str):
        colors = [look.color] * len(x)
    else:
        shades = _shades(look.color, look.colorscale, look.cmin, look.cmax)
        colors = [f"#{shade[:3].tobytes().hex()}" for shade in shades]
    symbol, radius = look.symbol, look.size / 2
    return "".join(_marker(x[i], y[i], symbol, radius, colors[i]) for i in drawn)


def _legend(fig: go.Figure, width: int) -> tuple[list[str], int]:
    """Its parts, and its height."""
    parts, x, y = [], float(LEFT), LINE
    for trace in fig.data:
        if not (trace.name and len(trace.x)) or trace.showlegend is False:
            continue
        name = _words(trace.name)
        name = name if len(name) <= 40 else f"{name[:26]}…{name[-13:]}"
        room = 34 + sum(13 if unicodedata.east_asian_width(c) in "WF" else 6.8 for c in name)
        if x + room > width and x > LEFT:
            x, y = LEFT, y + LINE
        if trace.mode == "lines":
            parts.append(_stroke(f"M{x} {y - 4}h15", trace.line))
        else:
            color = trace.marker.color if isinstance(trace.marker.color, str) else INK
            parts.append(_marker(x + 9, y - 4, trace.marker.symbol, 4, color))
        parts.append(_text(x + 20, y, name, "start"))
        x += room
    return parts, y + 10


def _ticks(axis: Any) -> Iterator[tuple[float, str]]:
    """The axis's own labels, or else about five round numbers."""
    if axis.ticktext is not None:
        yield from zip(axis.tickvals, map(_words, axis.ticktext), strict=True)
        return
    low, high = axis.range
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * m for m in (1, 2, 5, 10, 20) if (high - low) / (unit * m) <= 6)
    for n in range(math.ceil(low / step), math.floor(high / step) + 1):
        digits = len(str(abs(n))) + 1
        value = float(f"{n * step:.{digits}g}")
        short = f"{value:,.12g}" if abs(value) < 1e6 else f"{value:.{digits}g}"
        yield value, short.replace("-", "−")


def to_svg(fig: go.Figure, width: int = 520, caption: str = "") -> str:
    """On white. Both axes need a `range`; the layout's height is that of the plot with its axes."""
    legend, top = _legend(fig, width)
    x_axis, y_axis = fig.layout.xaxis, fig.layout.yaxis
    inner_width, inner_height = width - LEFT - RIGHT, fig.layout.height - BOTTOM
    floor = top + inner_height
    height = floor + BOTTOM + (LINE if caption else 0)

    def scale(axis: Any, start: float, length: float) -> Scale:
        low, high = axis.range
        return lambda v: start + length * ((np.asarray(v, float) - low) / (high - low)).clip(-9, 9)

    across, up = scale(x_axis, LEFT, inner_width), scale(y_axis, floor, -inner_height)
    box = f'x="{LEFT}" y="{top}" width="{inner_width}" height="{inner_height}"'
    draw = {"heatmap": _heatmap, "contour": _contour, "scatter": _scatter}
    parts = [f'<rect width="{width}" height="{height}" fill="#fff"/>', *legend]
    for value, label in _ticks(x_axis):
        parts.append(_text(float(across(value)), floor + 17, label))
    for value, label in _ticks(y_axis) if y_axis.title.text else ():
        y = float(up(value))
        parts.append(_text(LEFT - 6, y + 4, label, "end", 'font-size="12"'))
        if y_axis.showgrid is not False:
            parts.append(f'<path d="M{LEFT} {y:.1f}h{inner_width}" stroke="{RULE}"/>')
    # A nested picture clips what it holds.
    parts.append(f'<svg {box} viewBox="{LEFT} {top} {inner_width} {inner_height}">')
    parts += [draw[trace.type](trace, across, up) for trace in fig.data]
    parts.append(f'</svg><rect {box} fill="none" stroke="{RULE}"/>')
    middle, turned = top + inner_height / 2, 'transform="rotate(-90)"'
    parts.append(_text(LEFT + inner_width / 2, floor + 37, _words(x_axis.title.text)))
    parts.append(_text(-middle, 15, _words(y_axis.title.text), extra=turned))
    parts.append(_text(width / 2, height - 9, _words(escape(caption)), extra='font-size="12"'))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="13" '
        f'fill="{INK}">{"".join(parts)}</svg>'
    )
