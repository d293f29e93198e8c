-- Ranking. A method is a set of weights over the features; scores are the softmax of the weighted sums.

CREATE OR REPLACE FUNCTION describe(q question, pool candidate[], weights jsonb) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
DECLARE
    described jsonb[] := array_fill('{}'::jsonb, ARRAY[cardinality(pool)]);
    more jsonb[];
    wanted record;
BEGIN
    FOR wanted IN
        SELECT coalesce(function, (SELECT 'offered_features' FROM jsonb_array_elements(q.offers) o
                                   WHERE o -> 'features' ? name LIMIT 1)) AS function, min(name) AS name
        FROM jsonb_object_keys(weights) name LEFT JOIN feature USING (name) GROUP BY 1 ORDER BY 1 NULLS FIRST
    LOOP
        IF wanted.function IS NULL THEN
            RAISE 'unknown feature %; choose from %',
                quote_literal(wanted.name), (SELECT string_agg(name, ', ') FROM feature);
        END IF;
        EXECUTE format('SELECT %I($1, $2)', wanted.function) INTO more USING q, pool;
        described := ARRAY(SELECT a || jsonb_strip_nulls(coalesce(b, '{}')) FROM unnest(described, more) u (a, b));
    END LOOP;
    RETURN described;
END $$;
COMMENT ON FUNCTION describe IS 'Each candidate''s features: at least those that have a weight';

CREATE OR REPLACE FUNCTION rank_candidates(q question, weights jsonb)
RETURNS TABLE (key text, translation text, score float8, origin text, frequency bigint, evidence text[], sense text,
               span text, term text, loose boolean, features jsonb)
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    pool candidate[] := ARRAY(SELECT c FROM candidates(q) c);
    names text[];
    factors float8[];
    -- This share of the probability is spread as by weights a fifth as large, since no evidence is ever certain.
    doubt float8 := strength(weights, 'doubt');
    -- About so often is any guess right, where nothing is known of the word.
    belief float8 := CASE WHEN doubt > 0 AND NOT EXISTS (
        SELECT FROM unnest(pool) WHERE origin IN ('glossary', 'lexicon', 'dictionary', 'phrase', 'parts', 'gold')
           OR strength(links, 'memory') > 0.34  -- a lone unit has a share of a third
    ) THEN 0.15 ELSE 1 END;
BEGIN
    SELECT array_agg(name), array_agg(factor), jsonb_object_agg(name, factor) INTO names, factors, weights FROM (
        SELECT split_part(w.key, '/', 1) AS name, sum(w.value::float8) AS factor FROM jsonb_each(weights - 'doubt') w
        WHERE split_part(w.key, '/', 2) IN ('', (q.p).pos[1]) GROUP BY 1) own;
    RETURN QUERY
    WITH summed AS MATERIALIZED (
        SELECT *, origin IN (SELECT g.origin FROM generator g WHERE stage = 'word') AS loose,
               (SELECT coalesce(sum(factor * (features -> name)::float8), 0)
                FROM unnest(names, factors) w (name, factor)) AS total
        FROM unnest(pool, describe(q, pool, weights)) c (key, translation, origin, lemma_id, frequency, links, features)
    ), capped AS (
        SELECT *, least(total, CASE WHEN loose THEN max(total) FILTER (WHERE origin = 'dictionary') OVER () - 0.01 END)
               AS logit FROM summed
    ), odds AS (
        SELECT *, exp(greatest(logit - max(logit) OVER (), -80)) AS odds FROM capped
    )
    SELECT key, translation,
           belief * ((1 - doubt) * odds / sum(odds) OVER () + doubt * odds ^ 0.2 / sum(odds ^ 0.2) OVER ()),
           origin, frequency,
           ARRAY(SELECT jsonb_array_elements_text(features -> 'evidence')), coalesce(links ->> 'sense', translation),
           links ->> 'span', links ->> 'term', loose, features - 'evidence'
    FROM odds ORDER BY logit DESC, total DESC, frequency DESC, key COLLATE "C";
END $$;
COMMENT ON FUNCTION rank_candidates IS 'A word''s candidates, best first, with probabilities, evidence and features';
