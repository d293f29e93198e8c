-- A translation memory as evidence: each unit with the word votes for a translation.

CREATE OR REPLACE FUNCTION remembered_translations(r resources, p marked_word) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    listed text[];
BEGIN
    IF r.memories = '{}' THEN RETURN '{}'; END IF;
    listed := ARRAY(SELECT key FROM entries(r, p.word, r.lang));
    RETURN (
        WITH cue AS MATERIALIZED (
            -- The word expert: a pair votes by the words that it shares with the context, rare and near ones most.
            SELECT source, l.id, max(least(ln((SELECT (summary ->> 'tokens')::float8 FROM object WHERE id = source)
                                              / l.count) - 3, 6) / sqrt(abs(place - p.first))) AS weight
            FROM unnest(r.memory_sources) source, unnest(p.lemmas) WITH ORDINALITY u (lemma, place),
                 lemma_of(source, lemma) l
            WHERE place NOT BETWEEN p.first AND p.last AND lemma <> p.word GROUP BY 1, 2
        ), choice AS MATERIALIZED (
            SELECT m.*, c.*, l.pos, l.key, l.text
            FROM unnest(r.memories, r.memory_sources, r.memory_targets) m (memory, source, target),
                 memory_choices(m.source, m.target, p.word, 400, listed) c
            LEFT JOIN LATERAL (SELECT * FROM lemma l WHERE c.first = c.last
                               AND l.corpus_id = m.target AND l.id = c.their_lemmas[c.first] OFFSET 0) l ON true
        ), phrase AS MATERIALIZED (
            -- An unlisted word stands for the listed phrase that it is in: mot for mot de passe.
            SELECT target, part, key, lemma_ids(target, key) AS ids
            FROM unnest(listed) key, string_to_table(replace(key, '''', ' '), ' ') part
            JOIN (SELECT DISTINCT target, key AS part FROM choice) chosen USING (part)
            WHERE key LIKE '% %' AND part <> ALL (listed)
        ), vote AS MATERIALIZED (
            SELECT c.memory, c.sentence_id, c.dice, c.rivals, CASE WHEN whole.key IS NULL THEN c.pos END AS pos,
                   coalesce(whole.key, c.key) AS lemma_key,
                   CASE WHEN c.first = c.last THEN coalesce(whole.key, c.text)
                        WHEN c.first < c.last THEN closed_up(spell(c.target, c.their_words[c.first:c.last], '{}')) END AS text,
                   exp(least(0.6 * (
                       SELECT coalesce(sum(
                           weight * CASE WHEN id = ANY (c.lemmas[c.start - 3:c.start + 3]) THEN 1.5 ELSE 0.7 END), 0)
                       FROM cue WHERE cue.source = c.source AND id = ANY (c.lemmas) AND weight > 0), 12)) AS weight
            FROM choice c LEFT JOIN LATERAL (
                SELECT key FROM phrase
                WHERE (target, part) = (c.target, c.key) AND run_start(c.their_lemmas, ids) IS NOT NULL
                ORDER BY cardinality(ids) DESC, key COLLATE "C" LIMIT 1) whole ON true
        )
        SELECT coalesce(jsonb_object_agg(key, facts), '{}') FROM (
            SELECT coalesce(lemma_key, fold(text)) AS key, jsonb_build_object(
                'translation', min(text COLLATE "C"), 'fits', bool_or(pos_fits(pos, p.pos)),
                'is_listed', fold(min(text)) = ANY (listed), 'is_alone', count(min(text)) OVER () = 1,
                'dice', coalesce(max(dice), 1), 'share', count(*) / (sum(count(*)) OVER () + 2.0),
                -- A unit counts less the more it leaves open, and twice if it is just the term.
                'count', sum(1 / greatest(rivals, 0.5)),
                'expert', sum(weight) / (sum(sum(weight)) OVER () + 2),
                'example', (array_agg(jsonb_build_array(memory, sentence_id) ORDER BY weight DESC, sentence_id))[1]) AS facts
            FROM vote GROUP BY 1) counted WHERE key IS NOT NULL);
END $$;
COMMENT ON FUNCTION remembered_translations IS 'By key: how often the memories translate the word so, and in such contexts';
