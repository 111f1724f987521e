"""Plotly figures and stage frames, from finished numbers."""
