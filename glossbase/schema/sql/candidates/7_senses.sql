-- What is known of a word's candidates whatever the context: what their entries say, and which of them are one sense.

CREATE OR REPLACE FUNCTION term_labels(sense jsonb, wanted text) RETURNS SETOF text LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT jsonb_array_elements_text(sense -> 'labels')
    UNION SELECT jsonb_array_elements_text(term -> 'labels')
    FROM jsonb_array_elements((sense -> 'sources') || (sense -> 'targets')) term
    WHERE term ? 'labels' AND fold(term ->> 'text') = wanted;
END;
COMMENT ON FUNCTION term_labels IS 'The labels of an entry, and of one of its terms';

CREATE OR REPLACE FUNCTION entry_facts(r resources, word text, wanted text[]) RETURNS TABLE (key text, facts jsonb)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH own AS MATERIALIZED (
        SELECT e.key, e.dictionary::bigint * 1000000000 + s.id AS sense, s.data, e.dictionary,
               ARRAY(SELECT term_labels(s.data, e.key)) AS labels
        FROM entries(r, word, r.lang) e, unnest(e.senses[:6]) number,
             LATERAL (SELECT * FROM dictionary_sense WHERE dictionary_id = e.dictionary AND id = number OFFSET 0) s
        WHERE pos_fits(e.pos, wanted)
    ), written AS MATERIALIZED (
        -- The words of each entry: its synonyms and its glosses, in both languages.
        SELECT DISTINCT sense, token, (side = 'sources') = (setting(dictionary, 'source') = r.lang) AS foreign_word
        FROM (SELECT DISTINCT ON (sense) * FROM own) o, unnest('{sources,targets}'::text[]) side,
             jsonb_array_elements(data -> side) term, regexp_split_to_table(
                 fold(concat_ws(' ', term ->> 'text', term ->> 'gloss')) COLLATE "und-x-icu", '[^\w-]+') found,
             LATERAL (SELECT found COLLATE "default") t (token)
        WHERE length(token) > 2 AND token <> word
    ), meant AS MATERIALIZED (
        SELECT token, foreign_word, m.id FROM (SELECT DISTINCT token, foreign_word FROM written) w, LATERAL (
            SELECT id FROM lemma_of(r.corpus, token) WHERE content AND NOT foreign_word
            UNION ALL SELECT id FROM likely_translations(r, ARRAY[token], NULL, 2)
            WHERE foreign_word AND NOT is_stop_word(r, token)) m
    )
    SELECT key, jsonb_build_object(
        'senses', array_agg(DISTINCT sense),
        'marked', avg((labels && ((r.source).marked_labels || (r.target).marked_labels))::int)::real,
        'related', (SELECT (array_agg(DISTINCT m.id))[:24] FROM own o JOIN written USING (sense)
                    JOIN meant m USING (token, foreign_word) WHERE o.key = own.key))
    FROM own GROUP BY key;
END $$;
COMMENT ON FUNCTION entry_facts IS 'Each translation''s entries, their labels, and the lemmas that they speak of';

CREATE OR REPLACE FUNCTION usage_facts(r resources, word text, candidate text) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    -- Each source word hands its frequency on to its translations; the share is this word's of all that one gets.
    RETURN (SELECT jsonb_strip_nulls(jsonb_build_object(
        'share', (sum(given) FILTER (WHERE key = word) / sum(given))::real,
        -- No list has phrases. One is at most as frequent as what it translates, and far rarer than its rarest word.
        'general', CASE WHEN strpos(candidate, ' ') = 0 OR max(source_frequency) > 0 THEN max(source_frequency) ELSE least(
            coalesce(sum(target_frequency * back_probability), 0),
            (SELECT min(e.source_frequency) / 30 FROM string_to_table(candidate, ' ') token,
                 LATERAL (SELECT source_frequency FROM entries(r, token, r.target_lang) LIMIT 1) e))::real END,
        'resemblance', resemblance(word, candidate)::real))
        FROM (SELECT *, (coalesce(target_frequency, 0) + 0.05) ^ 0.8 * back_probability AS given
              FROM entries(r, candidate, r.target_lang)) back);
END $$;
COMMENT ON FUNCTION usage_facts IS
    'P(word | candidate), by the general frequencies of all that the candidate translates; its own; and their'
    ' resemblance';

CREATE OR REPLACE FUNCTION with_senses(r resources, word text, wanted text[], known jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    alike CONSTANT float8 := 0.6;  -- the cosine from which two words are one sense
    c record;
    leaders text[] := '{}';
    entries_of jsonb[] := '{}';
    vectors halfvec[] := '{}';
    leader text;
    added jsonb := '{}';
BEGIN
    FOR c IN
        WITH described AS MATERIALIZED (
            SELECT k.key, l.count, v.embedding,
                   k.value || coalesce(f.facts, '{}') || coalesce(t.facts, '{}') || usage_facts(r, word, k.key) AS links
            FROM jsonb_each(known) k LEFT JOIN entry_facts(r, word, wanted) f USING (key)
            LEFT JOIN phrase_facts(r, word, ARRAY(SELECT key FROM jsonb_each(known) WHERE value ? 'origin')) t
                USING (key)
            LEFT JOIN LATERAL lemma_of(r.corpus, k.key) l ON true LEFT JOIN LATERAL vector_of(r, l.id) v ON true
            WHERE k.value ? 'origin'
        )
        SELECT * FROM described
        ORDER BY (coalesce(count, 0) + 1) * (coalesce((links ->> 'share')::float8, 0) + 1e-6) DESC, key COLLATE "C"
    LOOP
        -- A word joins the likeliest word before it that leads an entry of its own, or that is used as it is.
        SELECT u.key INTO leader FROM unnest(leaders, entries_of, vectors) WITH ORDINALITY u (key, senses, embedding, i)
        WHERE inner_product(u.embedding, c.embedding) >= alike
           OR EXISTS (SELECT FROM jsonb_path_query(u.senses, '$[*]') s WHERE c.links -> 'senses' @> s)
              AND coalesce(inner_product(u.embedding, c.embedding) >= 0.2, true)
        ORDER BY i LIMIT 1;
        IF leader IS NULL THEN
            leader := c.key;
            leaders := leaders || leader;
            entries_of := array_append(entries_of, c.links -> 'senses');
            vectors := array_append(vectors, c.embedding);
        END IF;
        added := added || jsonb_build_object(c.key, jsonb_strip_nulls(c.links - 'senses' || jsonb_build_object(
            'sense', known -> leader -> 'translation')));
    END LOOP;
    RETURN known || added;
END $$;
COMMENT ON FUNCTION with_senses IS 'Adds to each proposed candidate its facts, and its sense: the likeliest word for it';
