"""Answers out: thin wrappers over the SQL functions."""
