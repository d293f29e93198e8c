"""English."""

from glossbase.lang.rules import Language, Model, words

_PAST_FORMS = words(
    "bit:bite bore:bear bound:bind dove:dive fell:fall felt:feel found:find ground:grind lay:lie left:leave "
    "lit:light rose:rise saw:see shot:shoot smelt:smell spat:spit spoke:speak stole:steal thought:think won:win "
    "wound:wind drove:drive broke:break rung:ring drunk:drink"
)
_GAP = '[pos="DET|ADJ|NUM" | tag="PRP\\$"]{0,3}'
_RELATIONS = {
    "NOUN": {
        "modifier": '@[pos="ADJ|NOUN"] {}',
        "modifies": '{} @[pos="NOUN"]',
        "object of": '@[pos="VERB"] ' + _GAP + ' {} [:pos!="NOUN":]',
        "subject of": '{} [pos="ADV" | tag="MD" | lemma="have"]{0,2} @[pos="VERB" & lemma!="have"]',
        "of": '{} "of" ' + _GAP + ' @[pos="NOUN"]',
        "preposition after it": '{} @[pos="ADP"]',
        "and/or": '{} "and|or" @[pos="NOUN"] | @[pos="NOUN"] "and|or" {}',
    },
    "VERB": {
        "object": "{} " + _GAP + ' @[pos="NOUN"] [:pos!="NOUN":]',
        "subject": '@[pos="NOUN"] [pos="ADV" | tag="MD" | lemma="have"]{0,2} {}',
        "adverb": '@[pos="ADV"] {} | {} @[pos="ADV"]',
        "particle or preposition": '{} @[pos="ADP"]',
    },
}

LANGUAGE = Language(
    clitics=r"(?i:['’](?:s|ll|re|ve|d|m)|n['’]t)\b",
    before_clitic=r"[A-Za-z]{2,6}?(?=[nN]['’][tT]\b)",
    model=Model("en_core_web_sm", 12, "MIT"),
    particles=words("in on out up off down back away"),
    pronouns=" (?:it|they|them|he|him|she|her|ones?|these|those|that of|there|itself|themselves) ",
    capital_months=True,
    scales={"bn": 10**9, "mn": 10**6, "tn": 10**12},
    number_words={
        0: words("no none nil"),
        1: words("a an once single"),
        2: words("both twice double dual couple pair half"),
        3: words("thrice triple"),
        12: words("dozen noon"),
    },
    endings=(("", "s"), ("", "es"), ("y", "ies")),
    further_endings=(("", "ed"), ("e", "ed"), ("y", "ied"), ("", "ing"), ("e", "ing")),
    abbreviations=words(
        "Mr Mrs Ms Dr Prof St Mt Gen Gov Sen Rep Rev Capt Col Lt Sgt Hon vs cf approx ca viz Fig Figs Eq Vol pp Ch "
        "Dept incl Feb Apr Aug Sep Sept Oct Nov Dec Jan"
    ),
    final_abbreviations=words("etc Inc Ltd Corp Co Jr Sr Bros"),
    starters=words(
        "The A An This That These Those It He She They We You I In On At For But And If When While As After However "
        "There Then His Her Its Their Our Please"
    ),
    word_tail=r"(?:(?<=\bNo)|(?<=\bno)|(?<=\bArt))\.(?= ?\d)|(?<=et al)\.",
    particle_tag="RP",
    lemmas_from_model=True,
    base_tags=("NN", "NNP", "JJ", "VB", "RB", "IN", "RP"),
    relations=_RELATIONS,
    past_forms=dict(pair.split(":") for pair in _PAST_FORMS),
    modifier_tags=("VBN", "VBG"),
    respellings=((r"(?<=\w{3})our", "or"), (r"(?<=\w{3})([iy])s(?=e|ation|ing)", r"\1z"), (r"(?<=\w[tb])re\b", "er")),
    other_endings=("ing",),
    gerund_tag="VBG",
    plural_tags=("NNS", "NNPS"),
    links_nouns=("for", "'s"),
    past_tags=("VBD", "VBN"),
    marked_labels=words(
        "obs. obsolete archaic dated old-fashioned rare poet. literary coll. colloquial slang sl. vulg. vulgar pej. "
        "humor. dialect dialectal regional Sc. Scot. Ir. Austr. NZ"
    ),
    inflects_last=True,
    of_words=("of",),
    article_forms=words("the a an"),
    articles=("the",),
    infinitive_marker="to",
    placeholders=r"(?:(?:to do|doing) )?(?:sb|sth)\b\.?",
    possessive=(r"(?:sb|sth)\.?['’]s", "someone's"),
    prepositions=tuple("about against as at between for from in into of on onto to toward towards upon with".split()),
    copula="be",
    conjunctions=("and", "or", "to"),
)
