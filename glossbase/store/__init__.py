"""Connecting, the embedded server, named objects, bulk transfer and backup."""
