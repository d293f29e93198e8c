"""Lexicons and senses: showing, reviewing and exporting them."""
