"""German."""

import re

from glossbase.lang.rules import Language, Model, words


def _respell(form: str, lemma: str) -> str:
    """simplemma answers Flüsse with the old spelling Fluß. After ie and ei the ß is right: floss, fließen."""
    if re.search("[*:·_]innen$", form):
        return form.removesuffix("nen")
    return re.sub("(?<!ie)(?<!ei)ß", "ss", lemma) if "ss" in form and "ß" not in form else lemma


_GAP = '[pos="DET|ADJ|ADV|NUM"]{0,3}'
_OF = '[lemma="der|ein|dieser|sein|ihr|unser" & word=".*e[rs]"]'
_LATE_VERB = '[tag="VV(INF|PP|IZU)"]'
_RELATIONS = {
    "NOUN": {
        "adjective": '@[tag="ADJA"] {}',
        "verb after it": '{} [tag="PTKZU"]? @' + _LATE_VERB,
        "finite verb after it": '{} @[tag="VVFIN"]',
        "finite verb before it": '@[tag="VVFIN"] ' + _GAP + " {}",
        "its genitive": "{} " + _OF + ' [pos="ADJ"]? @[pos="NOUN"]',
        "genitive of": '@[pos="NOUN"] ' + _OF + ' [pos="ADJ"]? {}',
        "preposition before it": '@[pos="ADP"] ' + _GAP + " {}",
        "preposition after it": '{} @[pos="ADP"]',
        "and/or": '{} "und|oder" @[pos="NOUN"] | @[pos="NOUN"] "und|oder" {}',
    },
    "VERB": {
        "noun before it": '@[pos="NOUN"] [tag="PTKZU"]? {}',
        "noun after it": "{} " + _GAP + ' @[pos="NOUN"]',
        "adverb": '@[tag="ADV|ADJD"] [tag="PTKZU"]? {} | {} @[tag="ADV|ADJD"]',
        "preposition": '{} @[tag="APPR|APPRART"] | @[tag="APPR|APPRART"] ' + _GAP + ' [pos="NOUN"] {}',
    },
}

LANGUAGE = Language(
    dotted_ordinals=True,
    abbreviations=words(
        "Abb Abk Abs Abschn Abt allg Anh Anl Anm Aufl Az Bd Bde Bsp bspw bzgl bzw ca Dipl Dr dt ebd ehem eigtl "
        "einschl engl entspr ev evtl exkl Fa Fr franz frz geb gegr gem gest ggf ggü griech Hr Hrsg hl Ing inkl insb "
        "insg ital Kap kath lat lfd lt  med Mio Mill min mind Mrd Nr Nrn Pkt Prof rd Rn sog St Str Tab Tel Tsd "
        "urspr vgl vs Ziff zit zzgl Feb Apr Aug Sep Sept Okt Nov Dez"
    ),
    final_abbreviations=words("usw usf etc Chr Co ff dgl Jh Jhd Std"),
    starters=words(
        "Der Die Das Den Dem Des Ein Eine Einen Einem Einer Er Sie Es Wir Ich Ihr Man Dies Diese Dieser Dieses Im "
        "In Am An Auf Aus Bei Mit Nach Von Vor Zu Zum Zur Für Seit Um Und Aber Doch Denn Auch Als Wenn Weil Da Dann "
        "Danach Dabei Damit Daher Deshalb Dort Hier So Nun Jetzt Wie Was Wer Sein Seine Ihre Außerdem Bis Während "
        "Bitte"
    ),
    particle_tag="PTKVZ",
    joins_particles=("VVFIN", "VVIMP", "VAFIN"),
    base_tags=("VVINF", "VAINF", "VMINF", "ADV", "APPR", "KON", "KOUS", "PTKVZ", "PROAV", "TRUNC", "FM", "XY"),
    relations=_RELATIONS,
    model=Model("de_core_news_sm", 14, "MIT"),
    infinitive="(?<=e[lr])n|en",
    has_plain_infinitives=True,
    prefixes=words(
        "ab an auf aus be bei durch ein ent er ge gegen hinter in inter miss mit nach ober sub super trans über um un "
        "unter ur ver vor wider zer zu des dis ex im kon pro re"
    ),
    suffixes=words("schaft heit keit bar sam los haft lich tum chen lein ling ator ion ung innen"),
    suffixed="[*:·_/]-?in(?:nen)?$",
    verbal_nouns="ung(?:en)?",
    separates_verbs=True,
    links_nouns=words("des der von für"),
    pronouns=r" (?:er|ihn|ihm|es|sie|ihnen|diese[rsmn]?|dessen|deren|solche[rsmn]?|dort|da(?:r?(?:in|auf|an|aus|über)"
    r"|mit|von|für|zu|bei)|(?:der|die|das|den|dem)(?:selben?|jenigen?| des| der| von)|keine[rs]?|eine[rs] der) ",
    number_words={
        0: ("kein",),
        1: words("ein einzel"),
        2: words("beide doppel zwo paar halb anderthalb eineinhalb"),
        12: ("dutzend",),
    },
    endings=(("", "e"), ("", "n"), ("", "en"), ("", "s")),
    further_endings=(("en", "t"), ("en", "e"), ("en", "te"), ("n", "t"), ("", "er"), ("", "es"), ("", "em")),
    other_endings=("es", "er", "em", "ern", "se", "sen", "ses", "nen"),
    infinitive_ending="en",
    capital_nouns=True,
    respell=_respell,
    article_forms=words("der die das den dem des ein eine einen einem einer eines"),
    compounds=True,
    respellings=(("ß", "ss"), ("ph(?=ie|ot|on)", "f"), ("(?<=en)ti(?=[ae]l)", "zi")),
    links=("s", "n", "en", "es", "e", "-"),
    dropped=("e", "en"),
    usual_links=(("(ung|heit|keit|schaft|ion|tät|ling|tum)$", "s"), ("^(?!Ge).*[^ei]e$", "n")),
    adjective_endings={"m": "er", "f": "e", "n": "es", "pl": "e"},
    marked_labels=words(
        "veraltet veraltend altertümlich poet. selten ugs. vulg. derb pej. humor. Kindersprache Jugendsprache "
        "Ös. Schw. Bayr. Süddt. Norddt. Mitteldt. Mittelwestdt. Mittelostdt. Nordostdt. Nordwestdt. BW Lie. Lux. Tirol "
        "österr. schweiz. südd. nordd. regional"
    ),
    articles=("der", "die", "das"),
    word_tail=r"(?<=\bArt)\.(?= ?\d)|[*:·](?:innen\w{0,30}|in)\b|[*·](?:r|n|e)\b",
    placeholders=r"etw\.|jdn\.|jdm\.|jd\.|jmdn\.|jmdm\.",
    possessive=(r"jds\.", "jemandes"),
    prepositions=tuple(
        (
            "an auf aus bei durch für gegen gegenüber hinter in mit nach neben über um unter von vor zu zwischen als"
        ).split()
    ),
    reflexive=("sich",),
    copula="sein",
    conjunctions=("und", "oder", "bzw", "sowie", "als", "wie", "bis", "noch"),
)
