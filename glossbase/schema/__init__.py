"""The store's tables (tables.py), and its views and functions (sql/)."""

SCHEMA = "glossbase"
REVISION = "0001"  # the newest migration; kept here so that connecting need not import Alembic


def routines() -> str:
    """Every view and function. Files are numbered in the order in which they depend on each other."""
    from importlib.resources import files

    scripts = sorted((files(__name__) / "sql").iterdir(), key=lambda script: script.name)
    return "\n".join(script.read_text("utf-8") for script in scripts if script.name.endswith(".sql"))
