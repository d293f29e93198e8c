-- Whether a term is really part of a longer word: Öl of Motoröl, but not Stand of Betriebszustand. The dictionaries say
-- what is a word, where lang/compound_parts.py asks its word lists.

CREATE OR REPLACE FUNCTION listed_classes(r resources, lang text, word text) RETURNS SETOF text LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT pos FROM entries(r, word, lang) WHERE length(word) > 1 AND pos_fits(pos, '{NOUN,ADJ,VERB}');
END;
COMMENT ON FUNCTION listed_classes IS 'A word''s parts of speech, of those that compounds are made of';

CREATE OR REPLACE FUNCTION is_modifier(r resources, lang text, rules language_rules, letters text)
RETURNS boolean LANGUAGE sql STABLE
RETURN letters <> ALL ((rules).prefixes) AND EXISTS (
    SELECT FROM modifier_stems(rules, letters) stem, listed_classes(r, lang, stem) pos
    WHERE stem = letters OR length(letters) > 2 AND (stem <> letters || (rules).infinitive_ending OR pos_fits(pos, '{VERB}'))
    -- A verb may keep its ending's vowel: Melde|frist.
    UNION ALL SELECT FROM listed_classes(r, lang, letters || substr((rules).infinitive_ending, 2)) pos WHERE pos = 'VERB');
COMMENT ON FUNCTION is_modifier IS 'Whether some letters are a listed word, in a shape that may begin a compound';

CREATE OR REPLACE FUNCTION may_precede(r resources, lang text, rules language_rules, first text, part text)
RETURNS boolean LANGUAGE sql STABLE
RETURN CASE
    WHEN first = '' OR is_modifier(r, lang, rules, first) THEN true
    WHEN first = ANY ((rules).prefixes) THEN false
    ELSE coalesce(
        -- Its last letters may make a longer word of the part: a compound, as Lenkrad is, or none, as Zustand.
        (SELECT size > 2 AND is_modifier(r, lang, rules, right(first, size))
         FROM generate_series(1, length(first)) size, listed_classes(r, lang, right(first, size) || part)
         WHERE size < 5 OR right(first, size) = ANY ((rules).prefixes) ORDER BY size DESC LIMIT 1),
        length(part) > 4 AND length(first) > 1 AND length(first || part) > 8 OR EXISTS (
            SELECT FROM generate_series(4, length(first) - 2) size WHERE is_modifier(r, lang, rules, right(first, size)))) END;
COMMENT ON FUNCTION may_precede IS 'Whether what stands before a part ends in a word. Before a longer part, any will do';

CREATE OR REPLACE FUNCTION may_follow(r resources, lang text, rules language_rules, head text, part text)
RETURNS boolean LANGUAGE sql STABLE
RETURN head <> ALL ((rules).suffixes) AND (
    length(part) > 4 AND length(head) > 2 AND length(part || head) > 10
    OR EXISTS (SELECT FROM unnest(regular_bases(rules, head)) base, listed_classes(r, lang, base))
    OR EXISTS (SELECT FROM generate_series(4, length(head) - 3) size WHERE is_modifier(r, lang, rules, left(head, size))));
COMMENT ON FUNCTION may_follow IS 'Whether what stands after a part begins with a word. After a longer part, any will do';

CREATE OR REPLACE FUNCTION holds(r resources, lang text, key text, part text) RETURNS boolean LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    rules language_rules := CASE WHEN lang = r.lang THEN r.source ELSE r.target END;
    closed text := squeezed(part);
BEGIN
    IF strpos(' ' || translate(key, '-''', '  ') || ' ', ' ' || translate(part, '-''', '  ') || ' ') > 0 OR key = closed
    THEN RETURN true; END IF;
    IF NOT rules.compounds OR strpos(key, left(closed, -2)) = 0 THEN RETURN false; END IF;
    RETURN EXISTS (
        SELECT FROM (
            SELECT left(word, at - 1) AS first, substr(word, at) AS rest, substr(word, at + length(form)) AS head
            FROM regexp_split_to_table(key, '[ -]') word, generate_series(1, length(word)) at,
                 (SELECT joining_forms(rules, closed) UNION SELECT unnest(word_forms(rules, closed))) forms (form)
            WHERE substr(word, at) ^@ form AND (form ^@ closed OR length(closed) > 5)  -- Schul is Schule, but Wel no Welle
            OFFSET 0) cut
        WHERE may_precede(r, lang, rules, first, closed) AND CASE
            WHEN rest <> ALL (word_forms(rules, closed)) THEN may_follow(r, lang, rules, head, closed)
            -- Phrases inflect, and a compound may be a plural; but a Bettdecke is no Deck.
            ELSE rest = closed OR key LIKE '% %'
                 OR first <> '' AND rest = ANY (regular_forms(rules, closed)) AND may_precede(r, lang, rules, first, rest)
                    AND NOT EXISTS (SELECT FROM entries(r, rest, lang) WHERE pos = 'NOUN' AND headword) END);
END $$;
COMMENT ON FUNCTION holds IS 'Whether a key in the source or the target language is another, or a phrase or a compound with it';
