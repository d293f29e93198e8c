-- A translation memory as evidence. Its two sides are corpora whose sentences share their ids.

CREATE OR REPLACE FUNCTION memory_choices(source int, target int, term text, size int, listed text[] DEFAULT '{}')
RETURNS TABLE (sentence_id bigint, start int, lemmas int[], lemma_id int, dice float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    frequency float8 := term_frequency(source, term);
BEGIN
    RETURN QUERY
    WITH pair AS MATERIALIZED (
        SELECT s.*, (SELECT lemmas FROM sentence t WHERE t.corpus_id = target AND t.id = s.sentence_id) AS theirs
        FROM samples(source, term, size) s
    ), met AS MATERIALIZED (
        SELECT DISTINCT sentence_id, unnest(theirs) AS id FROM pair
    ), associated AS MATERIALIZED (
        SELECT c.id, l.key = ANY (listed) AS is_listed, c.n,
               2 * least(c.n * frequency / (SELECT count(*) FROM pair), l.count) / (frequency + l.count) AS dice
        FROM (SELECT id, count(*) AS n FROM met GROUP BY id HAVING count(*) > 1 OR frequency < 30) c,
             LATERAL (SELECT * FROM lemma l WHERE l.corpus_id = target AND l.id = c.id OFFSET 0) l
        WHERE l.content OR l.key = ANY (listed)
    )
    SELECT p.sentence_id, p.start, p.lemmas, best.id, best.dice FROM pair p LEFT JOIN (
        SELECT DISTINCT ON (sentence_id) sentence_id, id, dice FROM met JOIN associated USING (id)
        WHERE is_listed OR dice > 0.03 AND (n > 1 OR frequency < 3)
        ORDER BY sentence_id, dice * CASE WHEN is_listed THEN 4 ELSE 1 END DESC, id) best USING (sentence_id);
END $$;
COMMENT ON FUNCTION memory_choices IS
    'A sample of the pairs with a term, each with the target lemma that goes with the term most; listed ones count more';

CREATE OR REPLACE FUNCTION remembered_translations(r resources, p marked_word) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    listed text[];
BEGIN
    IF coalesce(r.memories, '{}') = '{}' THEN RETURN '{}'; END IF;
    listed := ARRAY(SELECT key FROM entries(r, p.word, r.lang));
    RETURN (
        WITH cue AS MATERIALIZED (
            -- The word expert: a pair votes by the words that it shares with the context, rare and near ones most.
            SELECT source, l.id, max(least(ln((SELECT (summary ->> 'tokens')::float8 FROM object WHERE id = source)
                                              / l.count) - 3, 6) / sqrt(abs(place - p.first))) AS weight
            FROM unnest(r.memories) source, unnest(p.lemmas) WITH ORDINALITY u (lemma, place), lemma_of(source, lemma) l
            WHERE place NOT BETWEEN p.first AND p.last AND lemma <> p.word GROUP BY 1, 2
        ), vote AS MATERIALIZED (
            SELECT m.source, c.sentence_id, c.dice, l.key, l.text, l.pos, exp(least(0.6 * (
                SELECT coalesce(sum(weight * CASE WHEN id = ANY (c.lemmas[c.start - 3:c.start + 3]) THEN 1.5 ELSE 0.7 END), 0)
                FROM cue WHERE cue.source = m.source AND id = ANY (c.lemmas) AND weight > 0), 12)) AS weight
            FROM unnest(r.memories, r.memory_targets) m (source, target),
                 memory_choices(m.source, m.target, p.word, 400, listed) c
            LEFT JOIN LATERAL (SELECT * FROM lemma l WHERE l.corpus_id = m.target AND l.id = c.lemma_id OFFSET 0) l ON true
        )
        SELECT coalesce(jsonb_object_agg(key, facts), '{}') FROM (
            SELECT key, jsonb_build_object(
                'translation', min(text), 'fits', bool_or(pos_fits(pos, p.pos)), 'pairs', count(*), 'dice', max(dice),
                'share', count(*) / (sum(count(*)) OVER () + 2.0), 'expert', sum(weight) / (sum(sum(weight)) OVER () + 2),
                'example', (array_agg(jsonb_build_array(source, sentence_id) ORDER BY weight DESC, sentence_id))[1]) AS facts
            FROM vote GROUP BY key) counted WHERE key IS NOT NULL);
END $$;
COMMENT ON FUNCTION remembered_translations IS 'By key: how often the memories translate the word so, and in such contexts';
