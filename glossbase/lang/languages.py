"""The table of languages. One with many rules has a module of its own."""

from glossbase.lang import de, en
from glossbase.lang.rules import Language, words

LANGUAGES = {
    "de": de.LANGUAGE,
    "en": en.LANGUAGE,
    "af": Language(compounds=True, links=("s", "e", "-"), endings=(("", "e"), ("", "s")), of_words=("van",)),
    "ca": Language(elides=True, head_last=False, of_words=("de", "d'", "del"), endings=(("", "s"), ("a", "es"))),
    "cs": Language(dotted_ordinals=True),
    "da": Language(compounds=True, links=("s", "e", "-"), endings=(("", "e"), ("", "er")), dotted_ordinals=True),
    "es": Language(
        abbreviations=words("Sr Sra Srta Sres Dr Dra Ud Uds pág núm art aprox"),
        final_abbreviations=("etc",),
        starters=words("El La Los Las En Un Una Por Es Se Pero No"),
        head_last=False,
        of_words=("de", "del"),
        endings=(("", "s"), ("", "es"), ("ón", "ones")),
    ),
    "et": Language(compounds=True, links=("-",), endings=(("", "d"),), dotted_ordinals=True),
    "fi": Language(compounds=True, links=("n", "-"), endings=(("", "t"), ("", "n")), dotted_ordinals=True),
    "fr": Language(
        abbreviations=words("MM Mme Mlle Dr cf env ex chap vol"),
        final_abbreviations=("etc",),
        starters=words("Le La Les Il Elle Ils Nous Je Ce Cette En Un Une Mais Pour Dans"),
        elides=True,
        reflexive=("se", "s'"),
        head_last=False,
        of_words=("de", "d'", "du", "des", "à"),
        endings=(("", "s"), ("", "x"), ("al", "aux")),
    ),
    "hr": Language(lemmas_of="hbs", dotted_ordinals=True),
    "hu": Language(compounds=True, links=("-",), endings=(("", "k"), ("", "ok"), ("", "ek")), dotted_ordinals=True),
    "is": Language(compounds=True, links=("s", "a", "ar", "-"), dotted_ordinals=True),
    "it": Language(
        elides=True, head_last=False, of_words=("di", "del", "della", "a"), endings=(("o", "i"), ("a", "e"), ("e", "i"))
    ),
    "ja": Language(unspaced=True),
    "lb": Language(compounds=True, links=("s", "en", "e", "-"), capital_nouns=True),
    "lv": Language(dotted_ordinals=True),
    "nb": Language(
        lemmas_of="nb", compounds=True, links=("s", "e", "-"), endings=(("", "r"), ("", "er")), dotted_ordinals=True
    ),
    "nl": Language(
        conjunctions=("en", "of"),
        reflexive=("zich",),
        compounds=True,
        links=("s", "en", "e", "-"),
        endings=(("", "en"), ("", "s")),
        of_words=("van",),
    ),
    "pl": Language(dotted_ordinals=True),
    "pt": Language(head_last=False, of_words=("de", "do", "da"), endings=(("", "s"), ("", "es"), ("ão", "ões"))),
    "sk": Language(dotted_ordinals=True),
    "sl": Language(dotted_ordinals=True),
    "sv": Language(compounds=True, dropped=("a", "e"), endings=(("a", "or"), ("", "ar"), ("", "er"))),
    "th": Language(unspaced=True),
    "tr": Language(dotted_ordinals=True),
    "zh": Language(unspaced=True),
}
LANGUAGES |= {code: LANGUAGES[like] for code, like in {"bs": "hr", "sr": "hr", "no": "nb", "nn": "nb"}.items()}
