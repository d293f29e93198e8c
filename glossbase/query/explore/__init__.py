"""Exploring a corpus."""
