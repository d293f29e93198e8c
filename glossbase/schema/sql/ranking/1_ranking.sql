-- Ranking. A method is a set of weights over the features; scores are the softmax of the weighted sums.

CREATE OR REPLACE FUNCTION describe(q question, pool candidate[], weights jsonb) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
DECLARE
    described jsonb[] := array_fill('{}'::jsonb, ARRAY[cardinality(pool)]);
    more jsonb[];
    wanted record;
BEGIN
    FOR wanted IN SELECT function, min(name) AS name FROM jsonb_object_keys(weights) name
                  LEFT JOIN feature USING (name) GROUP BY function ORDER BY function NULLS FIRST LOOP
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
RETURNS TABLE (key text, translation text, score float8, origin text, frequency bigint, evidence text[], features jsonb)
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    pool candidate[] := ARRAY(SELECT c FROM candidates(q) c);
BEGIN
    RETURN QUERY
    WITH summed AS MATERIALIZED (
        SELECT *, (SELECT coalesce(sum(w.value::float8 * (features -> w.key)::float8), 0)
                   FROM jsonb_each(weights) w) AS logit
        FROM unnest(pool, describe(q, pool, weights)) c (key, translation, origin, lemma_id, frequency, links, features)
    ), odds AS (
        SELECT *, exp(greatest(logit - max(logit) OVER (), -80)) AS odds FROM summed
    )
    SELECT key, translation, odds / sum(odds) OVER (), origin, frequency,
           ARRAY(SELECT jsonb_array_elements_text(features -> 'evidence')), features - 'evidence'
    FROM odds ORDER BY logit DESC, frequency DESC, key COLLATE "C";
END $$;
COMMENT ON FUNCTION rank_candidates IS 'A word''s candidates, best first, with probabilities, evidence and features';

CREATE OR REPLACE FUNCTION transitions(r resources, earlier text[], later text[])
RETURNS TABLE (earlier_key text, later_key text, gain float8) LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    -- Each later candidate stands as a context word of each earlier one.
    RETURN QUERY
    SELECT e.key, k, e.neighbours
    FROM unnest(later) k, lemma_of(r.corpus, fold(k)) l,
         context_evidence(r, ARRAY[(0, 1, k, ARRAY[l.id], ARRAY[k], '{1}', ARRAY[l.count])::context_word], earlier) e;
END $$;
COMMENT ON FUNCTION transitions IS
    'The edges of a sentence''s lattice: how well candidates of two successive words go together';
