-- Candidates from the dictionary's phrases: one that spans the word and its neighbours here ("central bank"), and
-- all others that contain the word.

CREATE OR REPLACE FUNCTION unexplained_lemmas(r resources, phrases text[], own_forms text[])
RETURNS TABLE (key text, phrases_with bigint) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_mergejoin = off AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH written AS MATERIALIZED (
        SELECT DISTINCT phrase, word
        FROM unnest(phrases) phrase, entries(r, phrase, r.lang) e, regexp_split_to_table(e.key, '[ -]') word
    ), piece AS MATERIALIZED (
        SELECT word, unnest(ARRAY[CASE WHEN l.content THEN l.key END, parts.modifier, parts.head]) AS key
        FROM (SELECT DISTINCT word FROM written WHERE length(word) > 2) w
        LEFT JOIN LATERAL lemma_of(r.corpus, word) l ON true
        LEFT JOIN LATERAL (SELECT * FROM compound_parts(r, coalesce(l.key, word))
                           WHERE (r.target).compounds) parts ON true
    ), other AS MATERIALIZED (
        SELECT phrase, word FROM unnest(phrases) phrase, string_to_table(phrase, ' ') word WHERE word <> ALL (own_forms)
    ), meaning AS MATERIALIZED (
        SELECT w.word, e.key FROM (SELECT DISTINCT word FROM other) w,
             unnest(regular_bases(r.source, w.word)) form, entries(r, form, r.lang) e
    )
    SELECT key, count(*) FROM (
        SELECT phrase, key FROM written JOIN piece USING (word) WHERE key IS NOT NULL
        EXCEPT SELECT phrase, key FROM other JOIN meaning USING (word)) unexplained
    GROUP BY key;
END $$;
COMMENT ON FUNCTION unexplained_lemmas IS
    'Lemmas in the translations of phrases, compound parts included, that the phrases'' other words do not account for';

CREATE OR REPLACE FUNCTION phrase_entries(r resources, from_lang text, forms text[])
RETURNS TABLE (source text, key text, pos text, dictionary int, senses int[]) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT t.source, t.key, t.pos, d, t.senses FROM unnest((r).dictionaries) d, LATERAL (
        SELECT source, key, pos, senses FROM translation WHERE dictionary_id = d AND lang = from_lang
        AND string_to_array(source, ' ') && forms AND strpos(source, ' ') > 0 OFFSET 0) t;
END;
COMMENT ON FUNCTION phrase_entries IS 'The dictionaries'' phrases that have one of these words, with their translations';

CREATE OR REPLACE FUNCTION phrases_containing(r resources, word text, wanted text[]) RETURNS text[]
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    own_forms text[] := regular_forms(r.source, word);
BEGIN
    RETURN ARRAY(
        SELECT source FROM (
            SELECT DISTINCT source FROM phrase_entries(r, r.lang, own_forms)
            WHERE pos = 'VERB' OR wanted IS DISTINCT FROM '{VERB}') found
        ORDER BY length(source), source COLLATE "C" LIMIT 400);
END $$;
COMMENT ON FUNCTION phrases_containing IS 'The shortest of the dictionaries'' phrases that have a form of the word';

CREATE OR REPLACE FUNCTION from_inside_other_entries(r resources, word text, wanted text[])
RETURNS TABLE (key text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT key, phrases_with::float8
    FROM unexplained_lemmas(r, phrases_containing(r, word, wanted), regular_forms(r.source, word));
END $$;
COMMENT ON FUNCTION from_inside_other_entries IS
    'What the word comes out as inside phrases: job in "job losses", Stellenabbau';

CREATE OR REPLACE FUNCTION from_narrower_terms(r resources, word text, wanted text[])
RETURNS TABLE (key text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT e.key, sum(e.back_probability::float8)
    FROM unnest(phrases_containing(r, word, wanted)) phrase, entries(r, phrase, r.lang) e
    WHERE pos_fits('NOUN', wanted) AND e.pos = 'NOUN' AND strpos(e.key, ' ') = 0
      AND word = regexp_replace(phrase, CASE WHEN (r.source).head_last THEN '^[^ ]+ ' ELSE ' [^ ]+$' END, '')
    GROUP BY e.key;
END $$;
COMMENT ON FUNCTION from_narrower_terms IS
    'Kinds of it: "central bank" for bank';

CREATE OR REPLACE FUNCTION from_spanning_entry(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p marked_word := q.p;
BEGIN
    RETURN QUERY
    SELECT coalesce(l.key, e.key), CASE WHEN l.key <> e.key THEN l.text ELSE e.target END, e.probability::float8, phrase
    FROM unnest(q.spanning) phrase, entries(r, phrase, r.lang) e LEFT JOIN LATERAL lemma_of(r.corpus, e.key) l ON true
    WHERE strpos(e.key, ' ') = 0 AND (pos_fits(e.pos, p.pos) OR p.pos[1] <> 'VERB') AND EXISTS (
        SELECT FROM string_to_table(phrase, ' ') w
        WHERE w <> ALL (p.word || p.forms[p.first:p.last] || p.lemmas[p.first:p.last]) AND NOT is_stop_word(r, w));
END $$;
COMMENT ON FUNCTION from_spanning_entry IS
    'One word for a phrase that spans the word and its neighbours: central bank, Zentralbank';

CREATE OR REPLACE FUNCTION from_inside_spanning_entry(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p marked_word := q.p;
BEGIN
    RETURN QUERY
    SELECT key, NULL::text, 1::float8, NULL::text
    FROM unexplained_lemmas(r, q.spanning, ARRAY[p.word, array_to_string(p.forms[p.first:p.last], ' ')])
    WHERE q.spanning <> '{}';
END $$;
COMMENT ON FUNCTION from_inside_spanning_entry IS
    'What the word comes out as inside such a phrase: Bank in Zentralbank';
