"""The first schema."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None

# The SHA-256 of schema.routines() at this revision. Stores reload their views and functions only when
# they migrate, so a test demands a new revision whenever that digest changes.
routines = "2254afd77fef5b6c3e1bdff7964d33f43b77d1539f840b6bdd3c7817cdc1d35b"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
