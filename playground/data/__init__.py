"""Data sets, splits, and the way from a row to a network's inputs."""
