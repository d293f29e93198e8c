"""Searching and exporting translation memories."""
