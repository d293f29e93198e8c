-- A glossary's say on a word's parts and neighbours: their translations may hide in a longer word or phrase.

CREATE OR REPLACE FUNCTION is_forbidden(r resources, terms text[], wanted text) RETURNS boolean LANGUAGE sql STABLE
RETURN (r).forbidding <> '{}' AND EXISTS (
    SELECT FROM forbidden_pair f
    WHERE f.dictionary_id = ANY ((r).forbidding) AND f.lang = (r).lang AND f.source = ANY (terms)
      AND wanted IN (f.key, (SELECT l.key FROM lemma_of((r).corpus, f.key) l)));
COMMENT ON FUNCTION is_forbidden IS 'Whether a dictionary in use forbids this translation of any of the terms';

CREATE OR REPLACE FUNCTION fits_part(r resources, term text, case_sensitive boolean, pos text, written text, has_verb boolean)
RETURNS boolean LANGUAGE sql STABLE
RETURN (fits_case(term, case_sensitive, written, true)  -- or inside a compound, with a small first letter
        OR (r).source.compounds AND strpos(written, fold(left(term, 1)) || substr(term, 2)) > 1)
    AND (pos IS DISTINCT FROM 'VERB' OR has_verb
         OR NOT EXISTS (SELECT FROM entries(r, fold(term), (r).lang) e WHERE e.pos = 'NOUN'));
COMMENT ON FUNCTION fits_part IS
    'Whether a glossary''s term is meant by a written part: not a verb by what may be a noun, nor an abbreviation by a word';

CREATE OR REPLACE FUNCTION terms_around(r resources, p marked_word)
RETURNS TABLE (term text, written text, nearness int, is_cut boolean) LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT term, written, min(nearness), is_cut FROM (
        SELECT array_to_string((p).forms[a:b - 1] || last, ' '), array_to_string((p).written[a:b], ' '),
               CASE WHEN a >= (p).first AND b <= (p).last THEN 1 WHEN a <= (p).last + 1 AND b >= (p).first - 1 THEN 2 ELSE 3 END,
               false
        FROM generate_series(greatest((p).first - 2, 1), (p).last + 3) a,
             generate_series(a, least((p).last + 3, cardinality((p).forms))) b,
             unnest(ARRAY[(p).forms[b], (p).lemmas[b]]) last
        WHERE a > (p).first OR b < (p).last
        UNION ALL SELECT part, array_to_string((p).written[(p).first:(p).last], ' '), 1, true
        FROM regexp_split_to_table((p).word, '[ -]') piece, LATERAL (
            SELECT piece UNION ALL SELECT substr(piece, at, size) || ending
            FROM generate_series(1, length(piece)) at, generate_series(2, length(piece) - at + 1) size,
                 unnest(''::text || (r).source.dropped) ending
            WHERE (r).source.compounds AND length(piece) <= 60) parts (part)
        WHERE part <> (p).word
    ) found (term, written, nearness, is_cut) GROUP BY term, written, is_cut;
END;
COMMENT ON FUNCTION terms_around IS
    'What may be a term in the marked words or near them; see the type ruling. One that is cut out may be mere letters';

CREATE OR REPLACE FUNCTION rulings_around(r resources, p marked_word, offers jsonb) RETURNS ruling[]
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF r.glossaries || r.lexicons || r.forbidding = '{}' AND offers = '[]' THEN RETURN NULL; END IF;
    RETURN (
        WITH near AS MATERIALIZED (
            SELECT * FROM terms_around(r, p)
        ), ruled (term, translation, forbidden, is_glossary, pos, nearness, is_cut) AS MATERIALIZED (
            SELECT p.word, translation, forbidden, origin = 'glossary', NULL::text, -size, false
            FROM jsonb_to_recordset(p.terms) t (translation text, forbidden boolean, origin text, size int)
            UNION ALL SELECT p.word, o ->> 'translation', true, false, NULL, 0, false
            FROM jsonb_array_elements(offers) o WHERE o ->> 'origin' = 'forbidden'
            UNION ALL SELECT near.term, translation, forbidden, origin = 'glossary', pos, nearness, is_cut
            FROM rulers(r), rulings(owners, r.lang, ARRAY(SELECT DISTINCT term FROM near)) g JOIN near ON near.term = term_key
            WHERE fits_part(r, g.term, case_sensitive, pos, written, 'VERB' = ANY (p.tags[p.first:p.last]))
            UNION ALL SELECT source, target, true, false, NULL, nearness, is_cut
            FROM (TABLE near UNION ALL SELECT p.word, NULL, 0, false) wanted, forbidden_pair
            WHERE dictionary_id = ANY (r.forbidding) AND lang = r.lang AND source = term
        ), meant AS MATERIALIZED (
            SELECT * FROM ruled WHERE NOT is_cut OR holds(r, r.lang, p.word, term)
        )
        -- A ban is lifted where a nearer term, another one as near, or a glossary allows the same translation.
        SELECT array_agg((term, fold(translation), translation, forbidden,
                          is_glossary AND NOT forbidden AND pos_fits(pos, '{NOUN}'), nearness)::ruling)
        FROM meant ban WHERE NOT forbidden OR NOT EXISTS (
            SELECT FROM meant other WHERE NOT other.forbidden AND fold(other.translation) = fold(ban.translation)
            AND (other.nearness < ban.nearness AND (other.is_glossary OR NOT ban.is_glossary OR ban.nearness > 0)
                 OR other.nearness = ban.nearness AND (other.term <> ban.term OR other.is_glossary > ban.is_glossary))));
END $$;
COMMENT ON FUNCTION rulings_around IS 'What is allowed and forbidden for the marked words, their parts and their neighbours';

CREATE OR REPLACE FUNCTION with_drafted_parts(q question, own text[]) RETURNS text[] LANGUAGE sql STABLE
RETURN own || ARRAY(
    SELECT part FROM unnest((q).drafted) w, unnest(w.parts) part
    WHERE squeezed(own[1]) = ANY (w.keys) AND part IN (SELECT squeezed(key) FROM unnest((q).ruled))
      AND NOT ((q).r.target.compounds AND EXISTS (
        SELECT FROM unnest(w.keys || w.parts) longer, entries((q).r, longer, (q).r.target_lang)
        WHERE longer <> part AND strpos(longer, part) > 0)));
COMMENT ON FUNCTION with_drafted_parts IS
    'A word''s keys, with the ruled parts that the draft''s analysis found in it. In a listed word, `holds` is surer';

CREATE OR REPLACE FUNCTION holds_ban(r resources, ruled ruling[], keys text[], span text, is_entry boolean)
RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (
    SELECT FROM unnest(ruled) ban, unnest(keys) own
    -- An entry of the marked word answers only for its parts. Anything else may translate a neighbour as well.
    WHERE ban.forbidden AND CASE WHEN is_entry THEN ban.nearness = 1 ELSE ban.nearness < 3 OR strpos(fold(span), ban.term) > 0 END
      AND holds(r, (r).target_lang, own, ban.key)
      -- It may be just a part of the term that is wanted in its place: Dichtung, Flachdichtung.
      AND NOT EXISTS (SELECT FROM unnest(ruled) wanted, unnest(keys) whole
                      WHERE NOT wanted.forbidden AND wanted.key <> ban.key AND strpos(wanted.key, ban.key) > 0
                        AND strpos(squeezed(whole), squeezed(wanted.key)) > 0));
COMMENT ON FUNCTION holds_ban IS 'Whether a translation, by its keys and parts, is or holds a forbidden one';

CREATE OR REPLACE FUNCTION glossary_parts(q question, keys text[]) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT count(DISTINCT term) FROM unnest((q).ruled) part, unnest(keys) own
        WHERE is_binding AND nearness = 1 AND holds((q).r, (q).r.target_lang, own, part.key)
          AND NOT EXISTS (SELECT FROM unnest((q).ruled) longer WHERE NOT longer.forbidden AND longer.nearness = 1
                          AND longer.term <> part.term AND strpos(longer.term, part.term) > 0));
COMMENT ON FUNCTION glossary_parts IS 'For how many of the marked words'' parts a translation has the glossary''s word';
