"""What every Plotly figure starts from."""

import html
from typing import Any

import plotly.graph_objects as go


def plain(label: str) -> str:
    """Text that Plotly shows as it is. It would otherwise read tags, %{fields} and $TeX$."""
    return html.escape(label, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def figure(x_title: str = "", y_title: str = "", height: int = 320, **layout: Any) -> go.Figure:
    """An empty figure with a see-through background, so that it suits either theme."""
    fig = go.Figure(
        layout={
            "height": height,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "xaxis": {"title": {"text": plain(x_title)}, "automargin": True, "zeroline": False},
            "yaxis": {"title": {"text": plain(y_title)}, "automargin": True, "zeroline": False},
        }
    )
    return fig.update_layout(**layout) if layout else fig
