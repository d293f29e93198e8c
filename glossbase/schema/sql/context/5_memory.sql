-- Finding a term and its translation in a memory, whose two sides are corpora whose sentences share their ids.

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
