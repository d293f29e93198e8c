"""Bosnian."""

from glossbase.lang import hr

LANGUAGE = hr.LANGUAGE
