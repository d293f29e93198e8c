-- A glossary's say on a word's parts and neighbours: their translations may hide in a longer word or phrase.

CREATE OR REPLACE FUNCTION is_forbidden(r resources, terms text[], wanted text) RETURNS boolean LANGUAGE sql STABLE
RETURN (r).forbidding <> '{}' AND EXISTS (
    SELECT FROM forbidden_pair f
    WHERE f.dictionary_id = ANY ((r).forbidding) AND f.lang = (r).lang AND f.source = ANY (terms)
      AND wanted IN (f.key, (SELECT l.key FROM lemma_of((r).corpus, f.key) l)));
COMMENT ON FUNCTION is_forbidden IS 'Whether a dictionary in use forbids this translation of any of the terms';

CREATE OR REPLACE FUNCTION terms_around(r resources, p marked_word) RETURNS TABLE (term text, nearness int)
LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT term, min(nearness) FROM (
        SELECT array_to_string((p).forms[a:b - 1] || last, ' '),
               CASE WHEN a >= (p).first AND b <= (p).last THEN 1 WHEN a <= (p).last + 1 AND b >= (p).first - 1 THEN 2 ELSE 3 END
        FROM generate_series(greatest((p).first - 2, 1), (p).last + 3) a,
             generate_series(a, least((p).last + 3, cardinality((p).forms))) b,
             unnest(ARRAY[(p).forms[b], (p).lemmas[b]]) last
        WHERE a > (p).first OR b < (p).last
        UNION ALL SELECT part, 1 FROM regexp_split_to_table((p).word, '[ -]') piece, LATERAL (
            SELECT piece WHERE piece <> (p).word
            UNION ALL SELECT part FROM compound_cuts((r).source, piece) cut, LATERAL (
                SELECT cut.head UNION ALL SELECT modifier_stems((r).source, cut.modifier)) parts (part)
            WHERE length(part) > 3 AND cut.modifier <> ALL ((r).source.prefixes)) parts (part)
    ) found (term, nearness) GROUP BY term;
END;
COMMENT ON FUNCTION terms_around IS 'What may be a term in the marked words or near them; see the type ruling';

CREATE OR REPLACE FUNCTION rulings_around(r resources, p marked_word, offers jsonb) RETURNS ruling[]
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF r.glossaries || r.lexicons || r.forbidding = '{}' AND offers = '[]' THEN RETURN NULL; END IF;
    RETURN (
        WITH near AS MATERIALIZED (
            SELECT * FROM terms_around(r, p)
        ), ruled (term, translation, forbidden, is_glossary, nearness) AS MATERIALIZED (
            SELECT p.word, translation, forbidden, origin = 'glossary', -size
            FROM jsonb_to_recordset(p.terms) t (translation text, forbidden boolean, origin text, size int)
            UNION ALL SELECT p.word, o ->> 'translation', true, false, 0
            FROM jsonb_array_elements(offers) o WHERE o ->> 'origin' = 'forbidden'
            UNION ALL SELECT term_key, translation, forbidden, origin = 'glossary', nearness
            FROM rulers(r), rulings(owners, r.lang, ARRAY(SELECT term FROM near)) g JOIN near ON near.term = term_key
            WHERE NOT (nearness = 1 AND p.is_lower AND is_cased(g.term, case_sensitive) AND g.term <> term_key)
            UNION ALL SELECT source, target, true, false, nearness
            FROM (TABLE near UNION ALL SELECT p.word, 0) wanted, forbidden_pair
            WHERE dictionary_id = ANY (r.forbidding) AND lang = r.lang AND source = term
        )
        -- A ban is lifted where a nearer term, another one as near, or a glossary allows the same translation.
        SELECT array_agg((term, fold(translation), translation, forbidden, is_glossary, nearness)::ruling)
        FROM ruled ban WHERE NOT forbidden OR NOT EXISTS (
            SELECT FROM ruled other WHERE NOT other.forbidden AND fold(other.translation) = fold(ban.translation)
            AND (other.nearness < ban.nearness AND (other.is_glossary OR NOT ban.is_glossary OR ban.nearness > 0)
                 OR other.nearness = ban.nearness AND (other.term <> ban.term OR other.is_glossary > ban.is_glossary))));
END $$;
COMMENT ON FUNCTION rulings_around IS 'What is allowed and forbidden for the marked words, their parts and their neighbours';

CREATE OR REPLACE FUNCTION holds(rules language_rules, key text, part text) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN strpos(' ' || translate(key, '-''', '  ') || ' ', ' ' || translate(part, '-''', '  ') || ' ') > 0
    OR key = squeezed(part)
    OR (rules).compounds AND length(part) > 4 AND strpos(key, squeezed(part)) > 0
       AND split_part(key, squeezed(part), 1) <> ALL ((rules).prefixes);
COMMENT ON FUNCTION holds IS 'Whether a key is another, or a phrase or a compound with it';

CREATE OR REPLACE FUNCTION holds_ban(r resources, ruled ruling[], keys text[], span text, is_entry boolean)
RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN EXISTS (
    SELECT FROM unnest(ruled) ban, unnest(keys) own
    -- An entry of the marked word answers only for its parts. Anything else may translate a neighbour as well.
    WHERE ban.forbidden AND CASE WHEN is_entry THEN ban.nearness = 1 ELSE ban.nearness < 3 OR strpos(fold(span), ban.term) > 0 END
      AND holds((r).target, own, ban.key)
      -- It may be just a part of the term that is wanted in its place: Dichtung, Flachdichtung.
      AND NOT EXISTS (SELECT FROM unnest(ruled) wanted, unnest(keys) whole
                      WHERE NOT wanted.forbidden AND wanted.key <> ban.key AND strpos(wanted.key, ban.key) > 0
                        AND strpos(squeezed(whole), squeezed(wanted.key)) > 0));
COMMENT ON FUNCTION holds_ban IS 'Whether a translation, by its keys and parts, is or holds a forbidden one';

CREATE OR REPLACE FUNCTION glossary_parts(q question, key text) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN (SELECT count(DISTINCT term) FROM unnest((q).ruled) part
        WHERE is_glossary AND NOT forbidden AND nearness = 1 AND holds((q).r.target, glossary_parts.key, part.key)
          AND NOT EXISTS (SELECT FROM unnest((q).ruled) longer WHERE NOT longer.forbidden AND longer.nearness = 1
                          AND longer.term <> part.term AND strpos(longer.term, part.term) > 0));
COMMENT ON FUNCTION glossary_parts IS 'For how many of the marked words'' parts a translation has the glossary''s word';

CREATE OR REPLACE FUNCTION forbidden_words(q question) RETURNS int[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    listed text[];
BEGIN
    IF NOT EXISTS (SELECT FROM unnest(q.ruled) WHERE forbidden) THEN RETURN '{}'; END IF;
    listed := ARRAY(SELECT squeezed(key) FROM entries(q.r, (q.p).word, (q.r).lang));
    RETURN ARRAY(
        SELECT unnest(numbers)
        FROM draft_uses(q.r, q.drafted, ARRAY(SELECT translation FROM unnest(q.ruled) WHERE forbidden AND nearness <= 1))
        WHERE is_whole
        UNION SELECT w.number FROM unnest(q.drafted) w
        WHERE holds_ban(q.r, q.ruled, w.keys || w.parts, w.span, w.keys && listed));
END $$;
COMMENT ON FUNCTION forbidden_words IS 'The numbers of the draft''s words that are, or hold, a forbidden translation';
