"""What the libraries know of a word by itself."""

from glossbase.lang import language
from glossbase.lang.text import plain


def lemmatize(form: str, lang: str) -> str:
    """The form's dictionary lemma; the form itself if simplemma lacks the word or the language."""
    import simplemma

    if not any(map(str.isalpha, form)):
        return form
    try:
        lemma = simplemma.lemmatize(plain(form), lang=language(lang).lemmas_of or lang)
    except ValueError:
        return form
    respell = language(lang).respell
    return respell(form, lemma) if respell else lemma


def is_word(form: str, lang: str) -> bool:
    """Whether simplemma's dictionary has the form."""
    import simplemma

    try:
        return simplemma.is_known(form, language(lang).lemmas_of or lang)
    except ValueError:
        return False
