"""What each language has, and adding a language's tagger."""

from collections.abc import Callable
from typing import Any

from glossbase.errors import BadInput, NotFound
from glossbase.lang import known_languages, language
from glossbase.lang.codes import language_code
from glossbase.lang.morphology import dictionary_code, stemmer
from glossbase.lang.network import is_shipped
from glossbase.lang.taggers import load_model
from glossbase.programs import has_spacy_model, remove_spacy_model, spacy_model
from glossbase.progress import note


def _described(code: str) -> dict[str, Any]:
    from langcodes import Language

    rules, model = language(code), language(code).model
    library = rules.analyser.partition("-")[0]
    is_built_in = bool(library) or is_shipped(code)
    state = "built in" if is_built_in else model and ("added" if has_spacy_model(model.name) else "to add")
    return {
        "code": code,
        "language": Language.get(code, normalize=False).display_name(),
        "words": rules.word_breaks or "spaces",
        "lemmas": library or ("simplemma" if dictionary_code(code) else None),
        "stems": "snowball" if stemmer(code) else None,
        "tagger": state,
        "model": model.name if model else library or None,
        "megabytes": model.megabytes if model else None,
        "licence": model.licence if model else None,
    }


def list_languages() -> list[dict[str, Any]]:
    """Where each gets its words, lemmas and stems; and its `tagger`: built in, added, to add, or None."""
    return [_described(code) for code in known_languages()]


def add_language(code: str, *, agrees: Callable[[str], bool] | None = None) -> dict[str, Any]:
    """Fetch the language's tagger, for all of the user's stores. A non-commercial one needs a yes from `agrees`."""
    code = language_code(code)
    model, row = language(code).model, _described(code)
    if row["tagger"] in ("built in", "added"):
        about = f"{model.name}, {model.megabytes} MB, under {model.licence}" if model else row["model"]
        note(f"{row['language']} has its tagger already: {about}.")
        return row
    if not model:
        name = row["language"] if code in known_languages() else repr(code)
        raise NotFound(f"there is no tagger for {name} to add; all else works without one", command="language list")
    about = f"The tagger for {row['language']} is spaCy's {model.name}: {model.megabytes} MB, under {model.licence}."
    note(about)
    if model.is_non_commercial and not (agrees and agrees("Its licence rules out commercial use. Fetch it?")):
        raise BadInput(f"{model.name} is for non-commercial use only ({model.licence}), and was not fetched", "yes")
    spacy_model(model.name)
    load_model(model.name)
    note("It tags all new text. A corpus or a memory that is stored already needs tagging again.", command="retag")
    return _described(code)


def remove_language(code: str) -> None:
    """Delete a tagger that was added. Stored text keeps its tags."""
    model = language(code := language_code(code)).model
    if not model or is_shipped(code) or not has_spacy_model(model.name):
        raise NotFound(f"no tagger has been added for '{code}'", command="language list")
    remove_spacy_model(model.name)
    note(f"Deleted {model.name}.")
