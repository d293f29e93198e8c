-- Collocations, keywords, and documents' similarity to a corpus.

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
    IF collocates.pos IS NOT NULL THEN PERFORM require_tags(the_corpus); END IF;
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

CREATE OR REPLACE FUNCTION lemma_counts(corpus int, filter jsonb)
RETURNS TABLE (id int, key text, text text, pos text, content boolean, count bigint) LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    SELECT id, key, text, pos, content, count FROM lemma WHERE corpus_id = corpus AND coalesce(filter, '{}') = '{}'
    UNION ALL
    SELECT id, key, text, pos, content, c.n FROM lemma JOIN (
        SELECT lemma_id AS id, sum(count)::bigint AS n FROM word_counts(corpus, filter) GROUP BY 1) c USING (id)
    WHERE corpus_id = corpus AND filter <> '{}'
$$;
COMMENT ON FUNCTION lemma_counts IS 'The table lemma, counted within a filter';

CREATE OR REPLACE FUNCTION subcorpus_keywords(
    corpus text, reference text, most bigint DEFAULT 50, pos text DEFAULT NULL, min_count int DEFAULT 3,
    filter jsonb DEFAULT NULL, reference_filter jsonb DEFAULT NULL)
RETURNS TABLE (keyword text, count bigint, reference_count bigint, per_million float8, reference_per_million float8,
               log_likelihood float8, log_ratio float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET enable_nestloop = off AS $$
#variable_conflict use_column
DECLARE
    focus int := object_id('corpus', corpus);
    other int := object_id('corpus', reference);
    -- A part of a corpus is compared with the rest of it.
    overlap int := (focus = other AND coalesce(reference_filter, '{}') = '{}')::int;
    wanted text := upper(pos);
BEGIN
    IF setting(focus, 'lang') <> setting(other, 'lang') THEN RAISE 'the two corpora are in different languages'; END IF;
    IF overlap = 1 AND coalesce(filter, '{}') = '{}' THEN
        RAISE 'name another corpus as the reference, or a part of this one' USING HINT = 'reference where';
    END IF;
    IF wanted IS NOT NULL THEN PERFORM require_tags(focus); END IF;
    RETURN QUERY
    WITH f AS MATERIALIZED (SELECT * FROM lemma_counts(focus, filter)),
         r AS MATERIALIZED (SELECT key, count FROM lemma_counts(other, reference_filter)),
         size AS MATERIALIZED (
             SELECT a, nullif((SELECT sum(count) FROM r) - overlap * a, 0)::float8 AS b
             FROM (SELECT sum(count)::float8 AS a FROM f) own)
    SELECT f.text, f.count, n, 1e6 * f.count / a, 1e6 * n / b, log_likelihood(f.count, a, f.count + n, a + b),
           ln(f.count / a / (greatest(n, 0.5) / b)) / ln(2)
    FROM size, f LEFT JOIN r USING (key), LATERAL (SELECT coalesce(r.count, 0) - overlap * f.count AS n) elsewhere
    WHERE f.count >= min_count AND f.count / a > n / b
      AND CASE WHEN wanted IS NULL THEN f.content ELSE f.pos = wanted END
    ORDER BY 6 DESC, f.id LIMIT most;
END $$;
COMMENT ON FUNCTION subcorpus_keywords IS 'keywords, with a filter on either side';

CREATE OR REPLACE FUNCTION keywords(
    corpus text, reference text, most bigint DEFAULT 50, pos text DEFAULT NULL, min_count int DEFAULT 3)
RETURNS TABLE (keyword text, count bigint, reference_count bigint, per_million float8, reference_per_million float8,
               log_likelihood float8, log_ratio float8)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT * FROM subcorpus_keywords(corpus, reference, most, pos, min_count)
$$;
COMMENT ON FUNCTION keywords IS 'Lemmas that are more frequent in a corpus than in a reference, by log-likelihood';
