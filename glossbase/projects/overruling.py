"""Telling the user when an edit or a decision does not have the last word."""

from collections import defaultdict
from collections.abc import Sequence

from glossbase.lang.term_matching import Rule
from glossbase.lang.text import fold
from glossbase.progress import note
from glossbase.projects.glossary_pairs import glossary_key
from glossbase.projects.resolver import chosen
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

Decision = tuple[str, str, bool]  # a term, a translation, and whether that is forbidden

_RULINGS = "SELECT term_key, translation, forbidden FROM rulings(%s, %s, %s)"
_NAMED = 5


def tell_what_overrules(
    store: Store, edited: Object, lang: str, decisions: Sequence[Decision], *, is_gone: bool = False
) -> None:
    """An earlier glossary or lexicon in the list that says otherwise; and once a term is gone, any that has it."""
    owner = objects.project_of(store, edited)
    with store.for_project(owner.name if owner else store.project):
        listed = [one for role in ("glossary", "lexicon") for one in chosen(store, role, langs=edited.langs)]
    ids, keys = [one.id for one in listed], [glossary_key(term, lang) for term, _, _ in decisions]
    for other in listed[: None if is_gone else ids.index(edited.id)] if edited.id in ids else ():
        rules = defaultdict[str, Rule](Rule)
        for row in store.rows(_RULINGS, [[other.id], lang, keys]) if other.id != edited.id else ():
            rules[row["term_key"]].add(row["translation"], row["forbidden"])
        said = {
            term: ", ".join([*rule.allowed, *(f"{text} (forbidden)" for text in rule.forbidden)])
            for key, (term, translation, forbidden) in zip(keys, decisions, strict=True)
            if (rule := rules.get(key)) and (is_gone or _prevails(other, rule, edited, fold(translation), forbidden))
        }
        if said:
            terms = "; ".join(f"{term} → {text}" for term, text in list(said.items())[:_NAMED])
            more = f"; and {len(said) - _NAMED:,} more" * (len(said) > _NAMED)
            note(
                f"Note: {other} {'still counts' if is_gone else 'goes first'}, and has {terms}{more}.",
                command="lexicon promote" if (edited.kind, other.kind) == ("lexicon", "glossary") else "",
            )


def _prevails(other: Object, rule: Rule, edited: Object, key: str, forbidden: bool) -> bool:
    """A ban holds among things of its kind, and only a pair that is typed into a glossary lifts one."""
    allowed = list(map(fold, rule.allowed))
    if forbidden:
        return other.kind != edited.kind and key in allowed
    return allowed[:1] not in ([], [key]) or (edited.kind == "lexicon" and key in map(fold, rule.forbidden))
