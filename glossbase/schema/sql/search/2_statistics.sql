-- Frequencies, collocations, keywords, and documents' similarity to a corpus.

CREATE OR REPLACE FUNCTION filtered(corpus int, filter jsonb)
RETURNS TABLE (words int[], lemmas int[]) LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN QUERY EXECUTE
        format('SELECT words, lemmas FROM %I s WHERE %s', 'sentence_' || corpus, filter_sql(corpus, filter));
END $$;
COMMENT ON FUNCTION filtered IS 'The sentences whose metadata contains the filter';

CREATE OR REPLACE FUNCTION word_counts(corpus int, filter jsonb DEFAULT NULL) RETURNS SETOF word LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    IF filter IS NULL OR filter = '{}' THEN
        RETURN QUERY SELECT * FROM word WHERE corpus_id = corpus;
    ELSE
        RETURN QUERY SELECT w.corpus_id, w.id, c.n, w.lemma_id, w.form, w.key, w.lemma, w.tag, w.pos
        FROM (SELECT id, count(*) AS n FROM (SELECT unnest(words) AS id FROM filtered(corpus, filter)) t GROUP BY id) c
        JOIN word w ON w.corpus_id = corpus AND w.id = c.id;
    END IF;
END $$;
COMMENT ON FUNCTION word_counts IS 'The table word, counted within a filter';

CREATE OR REPLACE FUNCTION freq(
    corpus text, unit text DEFAULT 'lemma', n int DEFAULT 1, most bigint DEFAULT 50, pos text DEFAULT NULL,
    filter jsonb DEFAULT NULL)
RETURNS TABLE (item text, count bigint, per_million float8) LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    the_corpus int := object_id('corpus', corpus);
    map int[];
BEGIN
    IF unit NOT IN ('form', 'lower', 'lemma', 'pos', 'tag') THEN
        RAISE 'the unit is form, lower, lemma, pos or tag';
    END IF;
    IF n NOT BETWEEN 1 AND 9 THEN RAISE 'n must be from 1 to 9'; END IF;
    IF n = 1 THEN
        RETURN QUERY EXECUTE format(
            'SELECT item, n::bigint, (1e6 * n / tokens)::float8 FROM ('
            '  SELECT %I AS item, sum(count) FILTER (WHERE pos = coalesce($3, pos)) AS n,'
            '         sum(sum(count)) OVER () AS tokens'
            '  FROM word_counts($1, $2) GROUP BY 1) t'
            ' WHERE n > 0 ORDER BY n DESC, item COLLATE "C" LIMIT $4',
            replace(unit, 'lower', 'key')) USING the_corpus, filter, upper(pos), most;
        RETURN;
    END IF;
    IF pos IS NOT NULL THEN RAISE 'a part of speech narrows single words only; use kwic for patterns'; END IF;
    -- Words with the same unit count as the first of them, so that n-grams group by integers.
    EXECUTE format(
        'SELECT array_agg(first ORDER BY id)'
        ' FROM (SELECT id, min(id) OVER (PARTITION BY %I COLLATE "C") AS first FROM %I) t',
        replace(unit, 'lower', 'key'), 'word_' || the_corpus) INTO map;
    RETURN QUERY EXECUTE format(
        'WITH top AS ('
        '   SELECT ARRAY[%2$s] AS ids, count(*) AS n'
        '   FROM (SELECT words, generate_series(1, cardinality(words) - %4$s + 1) AS i FROM filtered($1, $2)) t'
        '   GROUP BY %2$s ORDER BY n DESC, %2$s LIMIT $4)'
        ' SELECT (SELECT string_agg((SELECT %1$I FROM %3$I w WHERE w.id = u.id), '' '' ORDER BY i)'
        '         FROM unnest(ids) WITH ORDINALITY u (id, i)),'
        '        n, (1e6 * n / (SELECT sum(cardinality(words)) FROM filtered($1, $2)))::float8 FROM top',
        replace(unit, 'lower', 'key'),
        (SELECT string_agg(format('$3[words[i + %s]]', k), ', ') FROM generate_series(0, n - 1) k),
        'word_' || the_corpus, n) USING the_corpus, filter, map || '{}'::int[], most;
END $$;
COMMENT ON FUNCTION freq IS
    'The most frequent words or n-grams, also per million tokens of the corpus or of the filter';

CREATE OR REPLACE FUNCTION log_likelihood(o float8, r float8, c float8, n float8)
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN sign(o - r * c / n) * 2 * (
    CASE WHEN o > 0 THEN o * ln(o * n / (r * c)) ELSE 0 END
    + CASE WHEN r > o THEN (r - o) * ln((r - o) * n / (r * (n - c))) ELSE 0 END
    + CASE WHEN c > o THEN (c - o) * ln((c - o) * n / ((n - r) * c)) ELSE 0 END
    + CASE WHEN n - r - c + o > 0 THEN (n - r - c + o) * ln((n - r - c + o) * n / ((n - r) * (n - c))) ELSE 0 END);
COMMENT ON FUNCTION log_likelihood IS
    'G2 of a 2 x 2 table from one cell, its row and column totals and the total; negative below expectation';

CREATE OR REPLACE FUNCTION collocates(
    corpus text, query text, before int DEFAULT 5, after int DEFAULT 5, measure text DEFAULT 'log_dice',
    most bigint DEFAULT 50, min_count int DEFAULT 3, pos text DEFAULT NULL, filter jsonb DEFAULT NULL)
RETURNS TABLE (collocate text, count bigint, frequency bigint,
               log_likelihood float8, log_dice float8, pmi float8, t_score float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
#variable_conflict use_column
DECLARE
    the_corpus int := object_id('corpus', corpus);
    whole boolean := filter IS NULL OR filter = '{}';
BEGIN
    IF measure NOT IN ('log_likelihood', 'log_dice', 'pmi', 't_score', 'count') THEN
        RAISE 'the measure is log_dice, log_likelihood, pmi, t_score or count';
    END IF;
    RETURN QUERY
    WITH hit AS MATERIALIZED (
        SELECT sentence_id, count(*) AS n,
               range_agg(int4range(first - before, last + after, '[]'))
                   - range_agg(int4range(first, last, '[]')) AS spans
        FROM matches(corpus, query, filter) GROUP BY sentence_id
    ), seen AS MATERIALIZED (
        -- A token in two windows counts once, and a match is not its own neighbour.
        SELECT id, count(*) AS n FROM (
            SELECT unnest(s.lemmas[lower(span):upper(span) - 1]) AS id
            FROM hit,
                 LATERAL (SELECT lemmas FROM sentence WHERE corpus_id = the_corpus AND id = hit.sentence_id OFFSET 0) s,
                 unnest(spans) span) t
        GROUP BY id
    ), part AS MATERIALIZED (
        SELECT lemma_id AS id, sum(count)::bigint AS n FROM word_counts(the_corpus, filter) WHERE NOT whole GROUP BY 1
    ), total AS MATERIALIZED (
        SELECT (SELECT sum(n) FROM hit)::float8 AS hits, (SELECT sum(n) FROM seen)::float8 AS spanned,
               coalesce((SELECT sum(n) FROM part),
                        (SELECT (summary ->> 'tokens')::bigint FROM object WHERE id = the_corpus))::float8 AS tokens
    ), scored AS (
        SELECT l.text, o.n, f.n AS frequency, log_likelihood(o.n, spanned, f.n, tokens) AS g2,
               14 + ln(2 * o.n / (hits + f.n)) / ln(2) AS dice, ln(o.n / expected) / ln(2) AS information,
               (o.n - expected) / sqrt(o.n) AS t
        FROM total, seen o LEFT JOIN part p USING (id),
             LATERAL (SELECT * FROM lemma l WHERE l.corpus_id = the_corpus AND l.id = o.id OFFSET 0) l,
             coalesce(p.n, l.count) f (n), LATERAL (SELECT spanned * f.n / tokens AS expected) e
        WHERE o.n >= min_count
          AND CASE WHEN collocates.pos IS NULL THEN l.key COLLATE "und-x-icu" ~ '\w'
                   ELSE l.pos = upper(collocates.pos) END
    )
    SELECT * FROM scored
    ORDER BY CASE measure WHEN 'log_likelihood' THEN g2 WHEN 'log_dice' THEN dice WHEN 'pmi' THEN information
                          WHEN 't_score' THEN t ELSE n END DESC,
             text COLLATE "C" LIMIT most;
END $$;
COMMENT ON FUNCTION collocates IS 'Lemmas near a query''s matches. With a filter, all totals are the filter''s own';

CREATE OR REPLACE FUNCTION keywords(
    corpus text, reference text, most bigint DEFAULT 50, pos text DEFAULT NULL, min_count int DEFAULT 3)
RETURNS TABLE (keyword text, count bigint, reference_count bigint, per_million float8, reference_per_million float8,
               log_likelihood float8, log_ratio float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    focus int := object_id('corpus', corpus);
    other int := object_id('corpus', reference);
    a float8 := (SELECT summary ->> 'tokens' FROM object WHERE id = focus);
    b float8 := (SELECT summary ->> 'tokens' FROM object WHERE id = other);
BEGIN
    IF setting(focus, 'lang') <> setting(other, 'lang') THEN RAISE 'the two corpora are in different languages'; END IF;
    RETURN QUERY
    SELECT f.text, f.count, n, 1e6 * f.count / a, 1e6 * n / b, log_likelihood(f.count, a, f.count + n, a + b),
           ln(f.count / a / (greatest(n, 0.5) / b)) / ln(2)
    FROM lemma f LEFT JOIN lemma r ON r.corpus_id = other AND r.key = f.key, coalesce(r.count, 0) n
    WHERE f.corpus_id = focus AND f.count >= min_count AND f.count / a > n / b
      AND CASE WHEN keywords.pos IS NULL THEN f.content ELSE f.pos = upper(keywords.pos) END
    ORDER BY 6 DESC, f.id LIMIT most;
END $$;
COMMENT ON FUNCTION keywords IS 'Lemmas that are more frequent in a corpus than in a reference, by log-likelihood';

CREATE OR REPLACE FUNCTION document_similarity(corpus text, core text)
RETURNS TABLE (document_id bigint, similarity float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_nestloop = off AS $$
#variable_conflict use_column
DECLARE
    general int := object_id('corpus', corpus);
    small int := object_id('corpus', core);
    documents float8 := (SELECT summary ->> 'documents' FROM object WHERE id = general);
BEGIN
    IF setting(general, 'lang') <> setting(small, 'lang') THEN
        RAISE 'the two corpora are in different languages';
    END IF;
    RETURN QUERY
    WITH term AS MATERIALIZED (
        SELECT t.document_id, t.id, count(*) AS n
        FROM (SELECT document_id, unnest(lemmas) AS id FROM sentence WHERE corpus_id = general) t
        JOIN lemma l ON l.corpus_id = general AND l.id = t.id AND l.content GROUP BY 1, 2
    ), weight AS MATERIALIZED (
        SELECT d.id, d.idf, coalesce(c.count, 0) * d.idf AS core
        FROM (SELECT id, ln((1 + documents) / count(*)) AS idf FROM term GROUP BY id) d
        JOIN lemma l ON l.corpus_id = general AND l.id = d.id LEFT JOIN lemma c ON c.corpus_id = small AND c.key = l.key
    )
    SELECT document_id, coalesce(
        sum(n * idf * w.core) / nullif(sqrt(sum((n * idf) ^ 2)) * (SELECT sqrt(sum(x.core ^ 2)) FROM weight x), 0), 0)
    FROM term JOIN weight w USING (id) GROUP BY document_id;
END $$;
COMMENT ON FUNCTION document_similarity IS
    'The cosine of each document with a core corpus, over TF-IDF of content lemmas (article, 3.1)';
