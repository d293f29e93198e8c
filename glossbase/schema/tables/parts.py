"""Short ways to declare tables and columns."""

from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def column(name: str, kind: Any, comment: str | None = None, *, null: bool = False) -> Column[Any]:
    return Column(name, kind, nullable=null, comment=comment)


def key_column(name: str, kind: Any = Text, comment: str | None = None) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False, comment=comment)


def owner_column(name: str) -> Column[Any]:
    return Column(name, Integer, ForeignKey("object.id", ondelete="CASCADE"), primary_key=True)


def table(name: str, comment: str, *items: Any) -> Table:
    return Table(name, metadata, *items, comment=comment)


def partitioned(name: str, comment: str, owner: str, *items: Any) -> Table:
    """Unique indexes stand in for primary keys here, since they can be built after loading."""
    return Table(
        name, metadata, column(owner, Integer), *items, comment=comment, postgresql_partition_by=f"LIST ({owner})"
    )
