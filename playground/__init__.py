"""A neural-network playground on its own NumPy engine. See docs/api.md."""

from pathlib import Path


def app_folder() -> Path:
    """Where app.py, pages/ and static/ are: in the package if installed, else one folder up."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app").is_dir() else package.parent
