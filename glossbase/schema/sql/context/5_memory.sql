-- A translation memory as evidence. Its two sides are corpora whose sentences share their ids.

CREATE OR REPLACE FUNCTION term_uses(corpus int, term text, size int, any_form boolean)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[], total bigint) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    parts text[] := term_tokens(corpus, term);
    rules language_rules := rules_of(setting(corpus, 'lang'));
    ids int[];
    has text := 'true';
    follows text := 'true';
    first text;
BEGIN
    FOR part IN 1..cardinality(parts) LOOP
        ids := ARRAY(
            SELECT w.id FROM (
                SELECT id FROM lemma_of(corpus, parts[part])
                UNION (SELECT lemma_id FROM word WHERE any_form AND corpus_id = corpus AND key = parts[part]
                       ORDER BY count + 0 DESC LIMIT 1)) l,
                LATERAL (SELECT id FROM word WHERE corpus_id = corpus AND lemma_id = l.id OFFSET 0) w
            UNION SELECT id FROM word WHERE any_form AND corpus_id = corpus AND key = parts[part]
            -- A tagger takes a defined term for a name, which is its own lemma: the Deliverables.
            UNION SELECT w.id FROM unnest(regular_forms(rules, parts[part]) || regular_bases(rules, parts[part])) other, LATERAL (
                SELECT id FROM word WHERE any_form AND length(parts[part]) > 3 AND corpus_id = corpus AND key = other
                AND (pos = 'PROPN' OR EXISTS (SELECT FROM lemma_by_key(corpus, parts[part]) WHERE pos = 'PROPN'))) w);
        IF ids = '{}' THEN RETURN; END IF;
        has := format('%s AND words && %L', has, ids);
        follows := format('%s AND words[i + %s] = ANY (%L)', follows, part - 1, ids);
    END LOOP;
    first := format('(SELECT i FROM generate_series(1, cardinality(words)) i WHERE %s LIMIT 1)', follows);
    RETURN QUERY EXECUTE format(
        'SELECT id, %s, lemmas, total FROM (SELECT id, words, lemmas, count(*) OVER () AS total FROM %I'
        ' WHERE %s AND %s IS NOT NULL ORDER BY cardinality(words) > $2, hashint8extended(id, 0) LIMIT $1) sample',
        first, 'sentence_' || corpus, has, CASE WHEN cardinality(parts) > 1 THEN first ELSE 'id' END)
    USING size, cardinality(parts);
END $$;
COMMENT ON FUNCTION term_uses IS
    'A sample of the sentences with a folded term, first those that are just the term. With any_form, its words may be'
    ' forms of other lemmas too';

CREATE OR REPLACE FUNCTION memory_choices(
    source int, target int, term text, size int, listed text[] DEFAULT '{}', any_form boolean DEFAULT false)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[], their_words int[], their_lemmas int[], first int, last int,
               dice float8, rivals bigint)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    length int := cardinality(term_tokens(source, term));
    -- Without spaces, word breaks are a library's guess, and one word's translation may be several tokens.
    width int := CASE WHEN (rules_of(setting(target, 'lang'))).word_breaks = '' THEN length ELSE 2 * length + 1 END;
BEGIN
    RETURN QUERY
    WITH pair AS MATERIALIZED (
        SELECT s.*, t.words, t.lemmas AS theirs FROM term_uses(source, term, size, any_form) s,
               LATERAL (SELECT * FROM sentence t WHERE t.corpus_id = target AND t.id = s.sentence_id OFFSET 0) t
    ), met AS MATERIALIZED (
        SELECT DISTINCT sentence_id, unnest(theirs) AS id FROM pair
    ), associated AS MATERIALIZED (
        SELECT c.id, l.key = ANY (listed) AS is_listed, c.n, total,
               2 * least(c.n * total / sampled, l.count) / (total + l.count) AS dice,
               -- A neighbour may belong to the translation if much of its use is with the term.
               c.n > 1 AND c.n * total / sampled > 0.15 * l.count / length ^ 3 AS is_bound
        FROM (SELECT max(total)::float8 AS total, count(*) AS sampled FROM pair) whole,
             (SELECT id, count(*) AS n FROM met GROUP BY id) c,
             LATERAL (SELECT * FROM lemma l WHERE (c.n > 1 OR total < 30) AND l.corpus_id = target AND l.id = c.id
                      OFFSET 0) l
        WHERE l.content OR l.key = ANY (listed)
    ), best AS MATERIALIZED (
        SELECT DISTINCT ON (sentence_id) sentence_id, id, n, dice,
            count(*) OVER (PARTITION BY sentence_id, merit) AS rivals
        FROM met JOIN associated USING (id), LATERAL (SELECT dice * CASE WHEN is_listed THEN 4 ELSE 1 END) m (merit)
        WHERE is_listed OR dice > 0.03 AND (n > 1 OR total < 3) ORDER BY sentence_id, merit DESC, id
    ), bound AS MATERIALIZED (
        -- With each best word, those that come along in half of its pairs; for a single word, in nearly all.
        SELECT b.id, b.id || array_agg(a.id) AS ids FROM (SELECT DISTINCT id, n FROM best WHERE width > 1) b
        JOIN associated a ON a.is_bound AND a.n >= b.n * CASE length WHEN 1 THEN 0.9 ELSE 0.5 END GROUP BY b.id
    )
    SELECT p.sentence_id, p.start, p.lemmas, p.words, p.theirs,
           CASE WHEN cardinality(p.lemmas) = length THEN 1 ELSE coalesce(run.a, at) END,
           CASE WHEN cardinality(p.lemmas) = length THEN cardinality(p.theirs) ELSE coalesce(run.b, at) END, best.dice,
           CASE WHEN cardinality(p.lemmas) = length THEN 0
               ELSE greatest(best.rivals - coalesce(run.b - run.a, 0), 1) END
    FROM pair p LEFT JOIN best USING (sentence_id) LEFT JOIN bound USING (id)
    CROSS JOIN array_position(p.theirs, best.id) at LEFT JOIN LATERAL (
        SELECT a, b FROM generate_series(greatest(at - width + 1, 1), at) a,
                         generate_series(at, least(a + width - 1, cardinality(p.theirs))) b
        WHERE bound.ids IS NOT NULL AND p.theirs[a:b] <@ bound.ids ORDER BY a - b, a LIMIT 1) run ON true;
END $$;
COMMENT ON FUNCTION memory_choices IS
    'A sample of the pairs with a term, each with the target words that go with the term most; listed ones count more.'
    ' rivals is how many words would have done as well, or 0 where the unit is just the term';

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
