-- A dictionary's phrases and examples are a small parallel text with subject labels. They tell how often a word is
-- translated so, in the company of which words, and on which subjects. An entry without a label counts under ''.

CREATE OR REPLACE FUNCTION subject_labels(r resources, dictionary int, sense int)
RETURNS TABLE (entry bigint, label text) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT dictionary::bigint * 1000000000 + coalesce(s.parent, s.id), coalesce(label, '')
    FROM (SELECT * FROM dictionary_sense WHERE dictionary_id = dictionary AND id = sense OFFSET 0) s
    LEFT JOIN LATERAL (SELECT data FROM dictionary_sense WHERE dictionary_id = dictionary AND id = s.parent OFFSET 0) up
        ON true
    LEFT JOIN jsonb_array_elements_text(coalesce(s.data -> 'labels', '[]') || coalesce(up.data -> 'labels', '[]')) label
        ON true;
END;
COMMENT ON FUNCTION subject_labels IS 'The labels of a sense and of its headword, under that headword''s number';

CREATE OR REPLACE FUNCTION entries_about(r resources, word text, most int)
RETURNS TABLE (source text, key text, dictionary int, sense int, is_own boolean) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    forms text[] := word_forms(r.source, word);
BEGIN
    RETURN QUERY
    SELECT word, e.key, e.dictionary, unnest(e.senses[:6]), true FROM entries(r, word, r.lang) e
    UNION ALL (
        SELECT t.source, t.key, t.dictionary, t.senses[1], false FROM phrase_entries(r, r.lang, forms) t
        ORDER BY hashtext(t.source), t.key COLLATE "C" LIMIT most);
END $$;
COMMENT ON FUNCTION entries_about IS 'A word''s own entries, and a sample of the phrases that have it';

CREATE OR REPLACE FUNCTION word_topics(r resources, word text) RETURNS jsonb LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    this_request text := ('topics', r.lang, r.dictionaries, r.editions, word)::text;
    result jsonb := (SELECT candidates FROM candidate_cache WHERE request = this_request LIMIT 1);
BEGIN
    IF result IS NOT NULL THEN RETURN result; END IF;
    WITH about AS MATERIALIZED (
        SELECT dictionary, sense, is_own, source FROM entries_about(r, word, 300) WHERE word IS NOT NULL
        UNION ALL SELECT d, (last * n / 4000 + 1)::int, false, NULL
        FROM unnest(r.dictionaries) d, generate_series(0, 3999) n,
             LATERAL (SELECT max(id)::bigint FROM dictionary_sense WHERE dictionary_id = d OFFSET 0) m (last)
             WHERE word IS NULL
    )
    SELECT jsonb_build_object('phrases', (SELECT count(DISTINCT source) FROM about), 'total', coalesce(sum(n), 0),
                              'labels', coalesce(jsonb_object_agg(label, n), '{}')) INTO result
    FROM (SELECT label, sum(weight) AS n FROM (
              SELECT label, 1 + 2 * bool_or(is_own)::int AS weight
              FROM (SELECT DISTINCT dictionary, sense, is_own FROM about) a, subject_labels(r, dictionary, sense)
              GROUP BY entry, label) labelled GROUP BY label) counted;
    IF can_change() THEN
        INSERT INTO candidate_cache VALUES (coalesce(r.corpus, r.dictionaries[1]), this_request, result);
    END IF;
    RETURN result;
END $$;
COMMENT ON FUNCTION word_topics IS 'The labels of the entries about a word, counted; for NULL, of entries at large';

CREATE OR REPLACE FUNCTION phrase_facts(r resources, word text, keys text[]) RETURNS TABLE (key text, facts jsonb)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH about AS MATERIALIZED (
        SELECT *, ' ' || translate(key, '-''', '  ') || ' ' AS spaced
        FROM entries_about(r, word, 1000)
    ), sought AS MATERIALIZED (
        -- A long word may stand inflected or in a compound, and a short one only by itself.
        SELECT key, CASE WHEN length(stem) < 4 THEN ' ' || key || ' '
                         WHEN (r.target).compounds THEN stem ELSE ' ' || stem END AS text,
               word_forms(r.target, key) AS forms
        FROM unnest(keys) key, regexp_replace(key, '(?<=.{5})(' || (r.target).infinitive_ending || '|[ey])$', '') stem
    ), used AS MATERIALIZED (
        SELECT s.key, a.source, a.dictionary, a.sense, a.is_own,
               NOT a.is_own AND a.key LIKE '% %' AND string_to_array(a.spaced, ' ') && s.forms AS is_alone
        FROM sought s JOIN about a ON CASE WHEN a.is_own THEN a.key = s.key ELSE strpos(a.spaced, s.text) > 0 END
    ), labels AS (
        SELECT key, jsonb_object_agg(label, n) AS labels FROM (
            SELECT key, label, sum(weight) AS n FROM (
                SELECT key, label, 1 + 2 * bool_or(is_own)::int AS weight
                FROM used JOIN (SELECT * FROM (SELECT DISTINCT dictionary, sense FROM used) u,
                    subject_labels(r, dictionary, sense)) l
                USING (dictionary, sense) GROUP BY key, entry, label) labelled GROUP BY key, label) counted GROUP BY key
    ), company AS (
        SELECT key, array_agg(DISTINCT token) AS company
        FROM (SELECT DISTINCT key, source FROM used WHERE NOT is_own) u,
             string_to_table(translate(source, '-/,.;:!?()', '          '), ' ') token
        WHERE length(token) > 2 AND NOT token ^@ word GROUP BY key
    )
    SELECT key, jsonb_build_object('labels', labels, 'company', company, 'phrase_share', (n / (every + 3.0))::real,
                                   'phrase_back', CASE WHEN alone > 0 THEN (alone / (3.0 + greatest(alone, (
        SELECT count(*) FROM (
            SELECT FROM word_forms(r.target, counted.key) forms, phrase_entries(r, r.target_lang, forms)
            LIMIT 50 * alone) theirs))))::real END, 'in_phrases', n)
    FROM (SELECT key, count(DISTINCT source) FILTER (WHERE NOT is_own) AS n, count(*) FILTER (WHERE is_alone) AS alone
          FROM used GROUP BY key) counted
    LEFT JOIN labels USING (key)
    LEFT JOIN company USING (key), (SELECT count(DISTINCT source) AS every FROM about) whole;
END $$;
COMMENT ON FUNCTION phrase_facts IS
    'Of the entries about a word that have each translation: their labels, their words, and their share of all about'
    ' the word, and of all that have the translation';
