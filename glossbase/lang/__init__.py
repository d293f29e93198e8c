"""Languages: words, lemmas, tags and terms. Each language's rules are an entry in languages.py.

The rest of Glossbase asks `language(code)` and names no language. SQL gets the same rules as data.
"""

from functools import cache

from glossbase.lang.languages import LANGUAGES
from glossbase.lang.rules import Language

_DEFAULT = Language()


def known_languages() -> tuple[str, ...]:
    return tuple(sorted(LANGUAGES))


@cache
def language(code: str) -> Language:
    return LANGUAGES.get(code, _DEFAULT)
