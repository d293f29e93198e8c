"""The tables. Big ones are partitioned by the object that owns them, so that dropping it is instant."""

from glossbase.schema.tables import data, edited, models, parts

__all__ = ["data", "edited", "metadata", "models"]

metadata = parts.metadata
