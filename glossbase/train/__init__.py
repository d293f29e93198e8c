"""Stored data to stored models."""
