"""Where words end in the scripts that have no spaces."""

from collections.abc import Callable

from glossbase.lang.analysers import ANALYSERS

# Thai and Lao, Burmese, Khmer, kana and ideographs; without their digits and punctuation.
UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)


def _by_icu(text: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(text, "und"))


def _chinese(text: str) -> list[str]:
    """jieba knows far more simplified words than ICU, and few traditional ones."""
    if text.encode("gb2312", "ignore").decode("gb2312") != text:
        return _by_icu(text)
    import rjieba

    return list(rjieba.cut(text))


BREAKERS: dict[str, Callable[[str], list[str]]] = {
    "icu": _by_icu,
    "jieba": _chinese,
    "sudachi": lambda text: ANALYSERS["sudachi"]().cut(text),
}
