"""The first schema."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None

# The SHA-256 of schema.routines() at this revision. Stores reload their views and functions only when
# they migrate, so a test demands a new revision whenever that digest changes.
routines = "706f5665f64bf344cdbae628109446df7ee6c6d017ab61c20fd5181c3a833356"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(Path(__file__).with_suffix(".sql").read_text("utf-8"))
