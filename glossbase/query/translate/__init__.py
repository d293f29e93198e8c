"""Translating words in context."""
