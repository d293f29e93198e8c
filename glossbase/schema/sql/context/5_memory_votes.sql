-- A translation memory as evidence: each unit with the word votes for a translation.

CREATE OR REPLACE FUNCTION is_name_at(corpus int, unit bigint, place int) RETURNS boolean LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    tokens int[] := (SELECT words FROM sentence WHERE corpus_id = corpus AND id = unit);
    tags text[] := ARRAY(SELECT (SELECT pos FROM word WHERE corpus_id = corpus AND id = tokens[at])
                         FROM generate_series(place - 1, place + 1) at ORDER BY at);
BEGIN
    RETURN coalesce(tags[2] = 'PROPN' AND (tags[1] IS DISTINCT FROM 'DET' OR tags[3] IN ('NOUN', 'PROPN')), false);
END $$;
COMMENT ON FUNCTION is_name_at IS
    'Whether a sentence''s token is tagged as a name. One with an article of its own is a term in capitals: the Ribbon';

CREATE OR REPLACE FUNCTION translates_neighbour(r resources, p marked_word, source int, beside int[], translation text)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM unnest(beside) neighbour,
            LATERAL (SELECT key FROM lemma WHERE corpus_id = source AND id = neighbour AND content OFFSET 0) l,
            entries(r, l.key, r.lang) e
        WHERE l.key <> ALL (p.lemmas[p.first - 2:p.last + 3]) AND holds(r, r.target_lang, translation, e.key));
END $$;
COMMENT ON FUNCTION translates_neighbour IS
    'Whether a unit''s word is or holds the translation of a lemma beside the term, which this sentence lacks';

CREATE OR REPLACE FUNCTION memory_votes(r resources, p marked_word, listed text[])
RETURNS TABLE (memory int, source int, sentence_id bigint, start int, lemmas int[], dice float8, rivals bigint,
               key text, text text, pos text)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH choice AS MATERIALIZED (
        SELECT m.*, c.*, l.pos, l.key, l.text, w.key AS form
        FROM unnest(r.memories, r.memory_sources, r.memory_targets) m (memory, source, target),
             memory_choices(m.source, m.target, p.word, 400, listed) c
        LEFT JOIN LATERAL (SELECT * FROM lemma l WHERE c.first = c.last
                           AND l.corpus_id = m.target AND l.id = c.their_lemmas[c.first] OFFSET 0) l ON true
        LEFT JOIN LATERAL (SELECT * FROM word w WHERE l.key <> ALL (listed) AND l.key IS NOT NULL
                           AND w.corpus_id = m.target AND w.id = c.their_words[c.first] OFFSET 0) w ON true
    ), phrase AS MATERIALIZED (
        -- An unlisted word stands for the listed phrase that it is in: mot for mot de passe.
        SELECT target, part, key, lemma_ids(target, key) AS ids
        FROM unnest(listed) key, string_to_table(replace(key, '''', ' '), ' ') part
        JOIN (SELECT DISTINCT target, key AS part FROM choice) chosen USING (part)
        WHERE key LIKE '% %' AND part <> ALL (listed)
    ), listed_form AS MATERIALIZED (
        -- Or for the entry that it is a form of, where the memory has another lemma: dringen for dringend.
        SELECT DISTINCT ON (form) form, key, target AS text, pos
        FROM entries(r, p.word, r.lang), unnest(word_forms(r.target, key)) form
        WHERE strpos(key, ' ') = 0 ORDER BY form, length(key) DESC, weight DESC, target COLLATE "C"
    )
    SELECT c.memory, c.source, c.sentence_id, c.start, c.lemmas, c.dice, c.rivals, v.key, v.text, v.pos
    -- A tagged noun is as its lemma says, and what may be one takes only a noun's endings: Drucker is no form of Druck.
    FROM choice c LEFT JOIN listed_form f ON f.form = c.form AND CASE
        WHEN f.key = c.form THEN true WHEN c.pos = 'NOUN' THEN false
        WHEN pos_fits(c.pos, '{NOUN}') AND pos_fits(f.pos, '{NOUN}') THEN c.form = ANY (regular_forms(r.target, f.key))
        ELSE f.pos IS DISTINCT FROM 'NOUN' END
    LEFT JOIN LATERAL (
        SELECT key FROM phrase WHERE (target, part) = (c.target, c.key) AND run_start(c.their_lemmas, ids) IS NOT NULL
        ORDER BY cardinality(ids) DESC, key COLLATE "C" LIMIT 1) whole ON true
    LEFT JOIN LATERAL (
        SELECT coalesce(whole.key, f.key, c.key) AS key,
               CASE WHEN c.first < c.last THEN closed_up(spell(c.target, c.their_words[c.first:c.last], '{}'))
                    ELSE coalesce(whole.key, f.text, c.text) END AS text,
               CASE WHEN whole.key IS NULL THEN coalesce(f.pos, c.pos) END AS pos
        WHERE CASE WHEN c.form IS NULL OR coalesce(whole.key, f.key) IS NOT NULL THEN true
                   WHEN p.written[p.first:p.last] = p.forms[p.first:p.last] AND listed <> '{}' AND c.form ^@ p.word
                   THEN NOT is_name_at(c.source, c.sentence_id, c.start)
                   ELSE NOT translates_neighbour(
                       r, p, c.source, ARRAY[c.lemmas[c.start - 1], c.lemmas[c.start + p.last - p.first + 1]], c.key) END
        OFFSET 0) v ON true;
END $$;
COMMENT ON FUNCTION memory_votes IS
    'A sample of the units with the word, each with its translation; or with none, if that is of a name or a longer term';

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
        ), vote AS MATERIALIZED (
            SELECT c.*, exp(least(0.6 * (
                SELECT coalesce(sum(
                    weight * CASE WHEN id = ANY (c.lemmas[c.start - 3:c.start + 3]) THEN 1.5 ELSE 0.7 END), 0)
                FROM cue WHERE cue.source = c.source AND id = ANY (c.lemmas) AND weight > 0), 12)) AS weight
            FROM memory_votes(r, p, listed) c
        )
        SELECT coalesce(jsonb_object_agg(key, facts), '{}') FROM (
            SELECT coalesce(key, fold(text)) AS key, jsonb_build_object(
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
