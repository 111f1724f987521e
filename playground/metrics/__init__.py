"""Confusion counts, threshold curves and regression scores."""
