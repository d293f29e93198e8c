-- Whether a term is really part of a longer word: Öl of Motoröl, but not Stand of Betriebszustand. The dictionaries say
-- what is a word, where lang/compound_parts.py asks its word lists.

CREATE OR REPLACE FUNCTION listed_classes(r resources, lang text, word text) RETURNS SETOF text LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT pos FROM entries(r, word, lang) WHERE length(word) > 1 AND pos_fits(pos, '{NOUN,ADJ,VERB}');
END;
COMMENT ON FUNCTION listed_classes IS 'A word''s parts of speech, of those that compounds are made of';

CREATE OR REPLACE FUNCTION is_modifier(r resources, lang text, rules language_rules, first text, rest text)
RETURNS boolean LANGUAGE sql STABLE
RETURN first <> ALL ((rules).prefixes) AND (
    EXISTS (SELECT FROM modifier_stems(rules, first) stem, listed_classes(r, lang, stem) pos
            WHERE stem <> first || (rules).infinitive_ending OR stem = first OR pos_fits(pos, '{VERB}'))
    -- In a long word, other letters will do, unless the last of them make another word of the rest.
    OR length(first) > 1 AND length(first || rest) > 8 AND NOT EXISTS (
        SELECT FROM generate_series(1, 5) letters, listed_classes(r, lang, right(first, letters) || rest)));
COMMENT ON FUNCTION is_modifier IS 'Whether some letters are the first part of a compound';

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
            FROM regexp_split_to_table(key, '[ -]') word, joining_forms(rules, closed) form,
                 generate_series(1, length(word)) at
            WHERE substr(word, at) ^@ form AND (form ^@ closed OR length(closed) > 5)  -- Schul is Schule, but Wel no Welle
            OFFSET 0) cut
        WHERE (first = '' OR is_modifier(r, lang, rules, first, closed))
          AND CASE WHEN rest = ANY (word_forms(rules, closed)) THEN rest = closed OR key LIKE '% %'  -- phrases inflect
                   ELSE head <> ALL (rules.suffixes) AND (length(head) > 2 AND length(rest) > 10 OR EXISTS (
                       SELECT FROM unnest(regular_bases(rules, head)) base, listed_classes(r, lang, base))) END);
END $$;
COMMENT ON FUNCTION holds IS 'Whether a key in the source or the target language is another, or a phrase or a compound with it';
