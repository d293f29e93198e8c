-- Lexicons against gold pairs.

CREATE OR REPLACE FUNCTION lexicon_ranks(lexicon text, sources text[], targets text[])
RETURNS TABLE (source text, ranked boolean, rank int)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    WITH term AS MATERIALIZED (
        SELECT side, id, unnest(ARRAY[key, nullif(fold(text), key)]) AS key FROM lexicon_term
        WHERE lexicon_id = (SELECT object_id('lexicon', lexicon))
    )
    SELECT g.source, count(c.rank) > 0, min(c.rank) FILTER (WHERE c.target_id = t.id)
    FROM (SELECT fold(a), fold(b) FROM unnest(sources, targets) u (a, b)) g (source, target)
    LEFT JOIN term s ON s.side = 'source' AND s.key = g.source
    LEFT JOIN term t ON t.side = 'target' AND t.key = g.target
    LEFT JOIN LATERAL (
        SELECT * FROM lexicon_candidate
        WHERE lexicon_id = (SELECT object_id('lexicon', lexicon)) AND source_id = s.id OFFSET 0) c ON true
    GROUP BY g.source ORDER BY g.source
$$;
COMMENT ON FUNCTION lexicon_ranks IS 'For each gold term, the rank of its first right translation; NULL is a miss';

CREATE OR REPLACE FUNCTION lexicon_score(lexicon text, sources text[], targets text[])
RETURNS TABLE (terms bigint, mrr float8, p_at_1 float8, p_at_5 float8, p_at_10 float8, coverage float8)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT count(*), avg(coalesce(1 / rank::float8, 0)),
           avg((rank <= 1 IS TRUE)::int::float8),
           avg((rank <= 5 IS TRUE)::int::float8),
           avg((rank <= 10 IS TRUE)::int::float8),
           avg(ranked::int::float8)
    FROM lexicon_ranks(lexicon, sources, targets)
$$;
COMMENT ON FUNCTION lexicon_score IS
    'Mean reciprocal rank and precision against gold pairs. A gold term that was not ranked is a miss';
