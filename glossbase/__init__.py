"""Glossbase: a corpus store on PostgreSQL that translates words in context."""

__version__ = "0.1.0"
