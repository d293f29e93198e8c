"""Checking translated files."""
