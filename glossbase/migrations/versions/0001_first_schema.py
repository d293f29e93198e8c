"""The first schema."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None

# The SHA-256 of schema.routines() at this revision. Stores reload their views and functions only when
# they migrate, so a test demands a new revision whenever that digest changes.
routines = "0ffeab05dfa9fdbdde03f7f6f8297e7e3600720c86e4467e7fc1f1722f516827"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
