-- What query/translate/composing.py needs to translate a compound or a phrase part by part.

CREATE OR REPLACE FUNCTION part_options(r resources, part text, written text, has_verb boolean, scores jsonb)
RETURNS TABLE (key text, text text, pos text, share float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH ruled AS MATERIALIZED (
        SELECT * FROM rulings(r.glossaries || r.lexicons, r.lang, ARRAY[part])
        WHERE r.glossaries || r.lexicons <> '{}' AND fits_part(r, term, case_sensitive, pos, written, has_verb)
    ), listed AS (
        -- The parts of terms are mostly nouns and adjectives, and common ones.
        SELECT key, (array_agg(target ORDER BY weight DESC))[1] AS text, mode() WITHIN GROUP (ORDER BY e.pos) AS pos,
               coalesce(sqrt((scores -> key)::float8), sum(
                   probability * sqrt(back_probability) * (1 + coalesce(l.count, 30 * target_frequency, 0)) ^ 0.4
                   * CASE WHEN headword THEN 1 ELSE 0.2 END * CASE WHEN e.pos IN ('VERB', 'ADV') THEN 0.2 ELSE 1 END
                   * CASE WHEN key ~ ' ' THEN 0.3 ELSE 1 END)) AS weight
        FROM (SELECT btrim(key, '…') AS key, btrim(target, '…') AS target,  -- Servo… is listed for this very use
                     pos, weight, probability, back_probability, target_frequency, headword
              FROM entries(r, part, r.lang)) e
        LEFT JOIN LATERAL (SELECT count FROM lemma_by_key(r.corpus, e.key)) l ON true
        WHERE NOT is_forbidden(r, ARRAY[part], key) AND (scores ? key) IS NOT FALSE GROUP BY key
    ), best AS (
        SELECT key, translation AS text, coalesce(g.pos, l.pos) AS pos, 1.0 / place ^ 2 AS weight
        FROM ruled g LEFT JOIN listed l USING (key) WHERE NOT forbidden
        UNION ALL SELECT * FROM listed
        WHERE NOT EXISTS (SELECT FROM ruled WHERE NOT forbidden OR ruled.key = listed.key)
        ORDER BY weight DESC, key LIMIT 6
    )
    SELECT key, text, pos, (weight / sum(weight) OVER ())::float8 FROM best ORDER BY weight DESC, key;
END $$;
COMMENT ON FUNCTION part_options IS
    'A part''s likeliest translations: a glossary''s, or else the dictionaries''; by `scores`, if there are any';

CREATE OR REPLACE FUNCTION attestations(r resources, keys text[], phrases text[])
RETURNS TABLE (key text, text text, count float8) LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT key, min(text), sum(count)::float8
    FROM (SELECT DISTINCT unnest(r.corpus || r.subject_corpora || r.memory_targets) AS id) c, LATERAL (
        SELECT key, text, count FROM lemma WHERE corpus_id = c.id AND key = ANY (keys)
        UNION ALL SELECT key, NULL, term_frequency(c.id, key) FROM unnest(phrases) key WHERE c.id IS NOT NULL) found
    WHERE count > 0 GROUP BY key
$$;
COMMENT ON FUNCTION attestations IS 'How often the corpora and the memories have some words and phrases';
