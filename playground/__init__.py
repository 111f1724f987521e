"""A neural-network playground on its own NumPy engine. See docs/api.md."""
