"""Alembic revisions. Each is plain SQL that knows nothing of today's schema; a released one is never edited."""
