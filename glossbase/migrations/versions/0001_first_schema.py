"""The first schema."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None

# The SHA-256 of schema.routines() at this revision. Stores reload their views and functions only when
# they migrate, so a test demands a new revision whenever that digest changes.
routines = "2081f6f9cbc06f593bc4945ae4569c5f4b344d1e2801532f6bf5bc52fffbedd4"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
