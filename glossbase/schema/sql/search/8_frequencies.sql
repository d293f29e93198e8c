-- Frequencies of words, of n-grams, and of what a query finds.

CREATE OR REPLACE FUNCTION match_freq(
    corpus text, query text, unit text DEFAULT 'lemma', most bigint DEFAULT 50, filter jsonb DEFAULT NULL,
    key text DEFAULT NULL, spread boolean DEFAULT true)
RETURNS TABLE (item text, count bigint, per_million float8, documents bigint, dispersion float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET jit = off SET enable_memoize = off AS $$
DECLARE
    the_corpus int := object_id('corpus', corpus);
    pattern jsonb := as_pattern(the_corpus, query);
    span text := CASE WHEN pattern @? '$.**.labels ? (@ == "@")' THEN 'm.target:m.target' ELSE 'm.first:m.last' END;
    part text := CASE WHEN key IS NULL THEN 'NULL::text'
                      ELSE operand_sql(the_corpus, jsonb_build_object('attribute', key, 'metadata', true), NULL) END;
BEGIN
    -- Gries's DP is half the summed gaps between each document's share of the hits and its share of the text.
    RETURN QUERY EXECUTE format($sql$
        WITH hit AS (
            SELECT %1$s AS item, %2$s AS part, m.document_id, count(*) AS n
            FROM (%3$s) m, LATERAL (SELECT * FROM %4$I WHERE id = m.sentence_id OFFSET 0) s GROUP BY 1, 2, 3
        ), size AS (
            SELECT document_id, %2$s AS part, sum(tokens) AS tokens FROM (
                SELECT document_id, %6$s AS metadata, sum(cardinality(words)) AS tokens FROM %4$I s
                WHERE $2 AND %5$s GROUP BY 1, 2) s GROUP BY 1, 2
        ), shared AS (
            SELECT h.*, s.total, h.n / sum(h.n) OVER (PARTITION BY item) AS found, s.tokens / s.total AS expected
            FROM hit h LEFT JOIN (SELECT *, sum(tokens) OVER (PARTITION BY part)::float8 AS total FROM size) s
            ON s.document_id = h.document_id AND coalesce(s.part, '') = coalesce(h.part, '')
        )
        SELECT item, sum(n)::bigint, 1e6 * sum(n)::float8 / min(total), count(*),
               round(((sum(abs(found - expected)) + 1 - sum(expected)) / 2)::numeric, 10)::float8
        FROM shared WHERE item IS NOT NULL GROUP BY item ORDER BY 2 DESC, item COLLATE "C" LIMIT $1 $sql$,
        CASE WHEN key IS NOT NULL THEN part ELSE format(
            '(SELECT string_agg((SELECT %s FROM %I w WHERE w.id = u.id), '' '') FROM unnest(s.words[%s]) u (id))',
            attribute_sql(the_corpus, unit), 'word_' || the_corpus, span) END,
        part, matches_sql(the_corpus, pattern, filter), 'sentence_' || the_corpus, filter_sql(the_corpus, filter),
        CASE WHEN key IS NULL THEN 'NULL::jsonb' ELSE 'metadata' END) USING most, spread;
END $$;
COMMENT ON FUNCTION match_freq IS
    'A query''s matches or targets, by a unit or a metadata key; per million of the text, or of that value''s part';

CREATE OR REPLACE FUNCTION ngram_counts(corpus int, units int[], n int, most bigint, test text, share real)
RETURNS TABLE (ids int[], count bigint) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET jit = off SET enable_sort = off SET hash_mem_multiplier = 4 AS $$
BEGIN
    -- Shifted slices walk a sentence once, where subscripts would unpack a long one again for every token.
    RETURN QUERY EXECUTE format(
        'SELECT ARRAY[%1$s], count(*) FROM (SELECT %2$s FROM %3$I s %4$s WHERE %5$s) t WHERE least(%1$s) > 0'
        ' GROUP BY %1$s ORDER BY 2 DESC, %1$s LIMIT $2',
        (SELECT string_agg(format('$1[w%s]', k), ', ') FROM generate_series(1, n) k),
        (SELECT string_agg(format('unnest(words[%1$s:cardinality(words) - %2$s]) AS w%1$s', k, n - k), ', ')
         FROM generate_series(1, n) k),
        'sentence_' || corpus, CASE WHEN share < 100 THEN format('TABLESAMPLE SYSTEM (%s) REPEATABLE (0)', share) END,
        test) USING units, most;
END $$;
COMMENT ON FUNCTION ngram_counts IS 'The commonest n-grams in a share of a corpus, of the words whose unit is not 0';

CREATE OR REPLACE FUNCTION freq(
    corpus text, unit text DEFAULT 'lemma', n int DEFAULT 1, most bigint DEFAULT 50, pos text DEFAULT NULL,
    filter jsonb DEFAULT NULL)
RETURNS TABLE (item text, count bigint, per_million float8) LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    the_corpus int := object_id('corpus', corpus);
    spelt text := attribute_sql(the_corpus, unit);
    test text := filter_sql(the_corpus, filter);
    tokens float8 := (SELECT summary ->> 'tokens' FROM object WHERE id = the_corpus);
    share real := least(100, 1e8 / tokens);
    units int[]; totals bigint[]; top jsonb;
    least_count float8 := 0;
    last_count float8;
BEGIN
    IF n NOT BETWEEN 1 AND 9 THEN RAISE 'n must be from 1 to 9'; END IF;
    IF pos IS NOT NULL THEN PERFORM require_tags(the_corpus); END IF;
    IF n = 1 THEN
        RETURN QUERY EXECUTE format(
            'SELECT item, n::bigint, (1e6 * n / tokens)::float8 FROM ('
            '  SELECT %s AS item, sum(count) FILTER (WHERE pos = coalesce($3, pos)) AS n,'
            '         sum(sum(count)) OVER () AS tokens'
            '  FROM word_counts($1, $2) w GROUP BY 1) t'
            ' WHERE n > 0 ORDER BY n DESC, item COLLATE "C" LIMIT $4', spelt)
        USING the_corpus, filter, upper(pos), most;
        RETURN;
    END IF;
    IF pos IS NOT NULL THEN
            RAISE 'a part of speech narrows single words only; patterns need a query' USING HINT = 'query';
        END IF;
    -- Words with the same unit count as the first of them, so that n-grams group by integers.
    EXECUTE format(
        'SELECT array_agg(first ORDER BY id), array_agg(total ORDER BY id) FROM (SELECT id, min(id) OVER same AS first,'
        ' (sum(count) OVER same)::bigint AS total FROM %I w WINDOW same AS (PARTITION BY %s COLLATE "C")) t',
        'word_' || the_corpus, spelt) INTO units, totals;
    -- No n-gram is commoner than its words. A sample tells how common the last one will be, and so which words can
    -- be left out. If it was rarer than that after all, its count is a sure bound for a second round.
    IF share < 70 AND most < 100000 THEN
        SELECT CASE WHEN count(*) = most THEN 70 / share * min(g.count) ELSE 0 END INTO least_count
        FROM ngram_counts(the_corpus, units, n, most, test, share) g;
    END IF;
    LOOP
        SELECT jsonb_agg(g), CASE WHEN count(*) = most THEN min(g.count) ELSE 0 END INTO top, last_count
        FROM ngram_counts(the_corpus, ARRAY(SELECT CASE WHEN total >= least_count THEN u ELSE 0 END
                                            FROM unnest(units, totals) t (u, total)), n, most, test, 100) g;
        EXIT WHEN last_count >= least_count;
        least_count := last_count;
    END LOOP;
    IF test <> 'true' THEN
        EXECUTE format('SELECT sum(cardinality(words)) FROM %I s WHERE %s', 'sentence_' || the_corpus, test)
        INTO tokens;
    END IF;
    RETURN QUERY EXECUTE format(
        'SELECT (SELECT string_agg((SELECT %s FROM %I w WHERE w.id = u.id), '' '') FROM unnest(ids) u (id)),'
        ' count, 1e6 * count / $2 FROM jsonb_to_recordset($1) g (ids int[], count bigint)',
        spelt, 'word_' || the_corpus) USING top, tokens;
END $$;
COMMENT ON FUNCTION freq IS
    'The most frequent words or n-grams, also per million tokens of the corpus or of the filter';
