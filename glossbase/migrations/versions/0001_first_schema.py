"""The first schema."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None

# The SHA-256 of schema.routines() at this revision. Stores reload their views and functions only when
# they migrate, so a test demands a new revision whenever that digest changes.
routines = "927fa001935f0104a3b5950a6e0607819cb98e5ffc625d70c969070a8861cbdd"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
