"""The regular expressions that people write for CQP, which are PCRE's, in PostgreSQL's dialect."""

import re
import unicodedata
import warnings
from functools import cache
from itertools import groupby

_PIECE = re.compile(
    r"\\[pP](?:\{[^}]*\}|\w)|\\x\{\w+\}|\\Q.*?(?:\\E|$)|\\.|\[:\^?\w+:\]|\[\^?\]?|\(\?[a-zA-Z>|#]|[*+?}]\+|.", re.DOTALL
)
_CLASSES = {"L": "[:alpha:]", "Nd": "[:digit:]"}
_ESCAPES = {r"\b": r"\y", r"\B": r"\Y", r"\z": r"\Z", r"\h": " "}


@cache
def _ranges(name: str, negated: bool) -> str:
    """A general category, such as Lu, or a script, such as Greek, for use inside brackets."""
    if name in _CLASSES and not negated:
        return _CLASSES[name]

    def has(code: int) -> bool:
        letter = chr(code)
        if len(name) <= 2:
            return unicodedata.category(letter).startswith(name)
        return unicodedata.name(letter, "").startswith("CJK" if name == "Han" else name.upper() + " ")

    codes = [*range(1, 0xD800), *range(0xE000, 0x20000)]
    runs = [(inside, list(run)) for inside, run in groupby(codes, has)]
    if len(runs) == 1:
        raise ValueError(f"unknown property {name!r}")
    return "".join(rf"\U{run[0]:08x}-\U{run[-1]:08x}" for inside, run in runs if inside != negated)


def for_postgresql(regex: str) -> str:
    """Raises ValueError for what is malformed, or would mean something else there."""
    ours, checkable, bracketed = [], [], False
    for piece in _PIECE.findall(regex):
        own, plain_piece = piece, piece
        if piece[:2] in (r"\p", r"\P") and len(piece) > 2:
            inner = _ranges(piece[2:].strip("{}^"), (piece[1] == "P") != ("^" in piece))
            own, plain_piece = inner if bracketed else f"[{inner}]", "a"
        elif piece.startswith(r"\x{"):
            own = plain_piece = rf"\U{int(piece[3:-1], 16):08x}"
        elif piece.startswith(r"\Q"):
            own = plain_piece = re.escape(piece[2:].removesuffix(r"\E"))
        elif bracketed:
            bracketed = piece not in ("]", "[]", "[^]")
            plain_piece = "a" if piece.startswith("[:") else piece
        elif piece[0] == "[":
            if piece.startswith("[:"):
                raise ValueError(f"{piece} belongs inside brackets: [{piece}]")
            bracketed = True
        elif piece in _ESCAPES:
            own, plain_piece = _ESCAPES[piece], ""
        elif piece.startswith("(?") or (len(piece) == 2 and piece[0] != "\\" and piece[1] == "+"):
            raise ValueError(f"{piece} is not supported; (?i) may stand at the start")
        ours.append(own)
        checkable.append(plain_piece)
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile("".join(checkable))
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(error) from None
    return re.sub(r"(?<!\\)\{,(?=\d+\})", "{0,", "".join(ours))


def required_letters(regex: str) -> str:
    """The longest run of ASCII letters that every match has, where the expression is simple enough to tell."""
    if re.search(r"[|(\\{]|\[\^?[\[\]]|\[:", regex):
        return ""
    runs: list[str] = re.findall("[A-Za-z]+", re.sub(r"\[[^\]]*\]|.[?*]", " ", regex))
    return max(runs, key=len, default="")
