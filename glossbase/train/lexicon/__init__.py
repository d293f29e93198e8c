"""Bilingual lexicons from comparable corpora: the article's methods, and the default."""
