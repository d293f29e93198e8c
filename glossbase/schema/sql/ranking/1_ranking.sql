-- Ranking. A method is a set of weights over the features. Scores are the softmax of the weighted sums, times the
-- belief that any candidate is right. Some weights are for no feature:
--   damping   the factor on a damped_feature where there is a draft
--   scarcity  if it is there, the weights are for a corpus of any size; see the function of that name
--   belief    that belief's logit; without it, the scores sum to 1
--   belief:X  added to that logit, times the first candidate's feature X, or its weighted sum for belief:total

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

CREATE OR REPLACE FUNCTION is_loose(q question, c candidate, features jsonb, pool candidate[]) RETURNS boolean
LANGUAGE sql STABLE
RETURN CASE (c).origin
    -- It is firm if a second generator agrees, or if the phrases that have it are often about this word; but never if
    -- it is just one word of an entry.
    WHEN 'phrases' THEN
        NOT (c).links ?| '{synonym,vector}'
        AND (strength((c).links, 'in_phrases') < 3 OR strength((c).links, 'phrase_back') < 0.2)
        OR EXISTS (SELECT FROM unnest(pool) WHERE origin = 'dictionary' AND (c).key = ANY (string_to_array(key, ' ')))
    WHEN 'memory' THEN strength((q).remembered -> (c).key, 'count') < 2
    WHEN 'ending' THEN true
    -- One word of the draft's phrase for a term or a compound translates only a part of it.
    WHEN 'draft' THEN (q).p.draft ? 'is_fuzzy'
        OR features ?| '{draft_fragment,engine_fragment}' AND ((q).p.first < (q).p.last OR (q).r.source.compounds)
    ELSE (c).origin IN (SELECT origin FROM generator WHERE stage = 'word') END;
COMMENT ON FUNCTION is_loose IS 'Whether a candidate is too weakly founded to rank above all of the word''s entries';

CREATE OR REPLACE FUNCTION weights_here(q question, weights jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    damping float8 := CASE WHEN q.drafted IS NOT NULL THEN (weights -> 'damping')::float8 END;
    scarcity float8 := CASE WHEN weights ? 'scarcity' THEN scarcity((q.r).tokens) END;
BEGIN
    RETURN (
        SELECT jsonb_object_agg(w.name, weight
            * coalesce(CASE WHEN regexp_replace(w.name, '^belief:', '') IN (TABLE damped_feature) THEN damping END, 1)
            * coalesce(CASE WHEN function = 'context_features' THEN scarcity END, 1))
        FROM (SELECT split_part(key, '/', 1) AS name, sum(value::float8) AS weight
              FROM jsonb_each(weights - 'damping' - 'scarcity')
              WHERE split_part(key, '/', 2) IN ('', (q.p).pos[1]) GROUP BY 1) w LEFT JOIN feature USING (name));
END $$;
COMMENT ON FUNCTION weights_here IS 'A method''s weights for this part of speech, this corpus, and a draft or none';

CREATE OR REPLACE FUNCTION belief(weights jsonb, clues jsonb) RETURNS float8 LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(1 / (1 + exp(-min(logit))), 1) FROM (
    SELECT least(greatest(sum(value::float8 * coalesce((clues -> substr(key, 8))::float8, (key = 'belief')::int)), -30), 30)
    FROM jsonb_each(weights) WHERE key ^@ 'belief' HAVING count(*) > 0) summed (logit));
COMMENT ON FUNCTION belief IS 'The chance that any candidate is right, from the first one''s features and total';

CREATE OR REPLACE FUNCTION rank_candidates(q question, weights jsonb)
RETURNS TABLE (key text, translation text, score float8, origin text, frequency bigint, evidence text[], sense text,
               span text, term text, loose boolean, guess boolean, features jsonb)
LANGUAGE plpgsql SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    pool candidate[] := ARRAY(SELECT c FROM candidates(q) c);
    own jsonb := weights_here(q, weights);
    names text[];
    factors float8[];
    described jsonb[];
BEGIN
    SELECT array_agg(key), array_agg(value::float8), describe(q, pool, jsonb_object_agg(key, value))
    INTO names, factors, described FROM jsonb_each(own) WHERE NOT key ^@ 'belief';
    RETURN QUERY
    WITH summed AS MATERIALIZED (
        SELECT *, NOT is_drafted
                  AND is_loose(q, (key, translation, origin, lemma_id, frequency, links), features, pool) AS loose,
               NOT is_drafted AND origin = 'parts' AND strength(links -> 'offered', 'guess') > 0 AS guess,
               (SELECT coalesce(sum(factor * (features -> name)::float8), 0)
                FROM unnest(names, factors) w (name, factor)) AS total
        FROM unnest(pool, described) c (key, translation, origin, lemma_id, frequency, links, features),
             LATERAL (SELECT strength(features, 'is_drafted') > 0) d (is_drafted)
    ), kept AS (
        -- Guesses go below the entries of a compound's head, of which the best will then do.
        SELECT *, origin IN ('dictionary', 'inflected', 'parts', 'draft') AND NOT (guess OR loose) AS is_own,
               origin IN ('glossary', 'lexicon', 'dictionary', 'phrase', 'inflected', 'ending') AS is_entry
        FROM (SELECT *, bool_or(guess) OVER () AS has_guesses,
                     row_number() OVER (PARTITION BY origin ORDER BY total DESC, key) AS rank FROM summed) ranked
        WHERE NOT (has_guesses AND origin = 'ending' AND rank > 1)
    ), capped AS (
        SELECT *, least(firm, CASE WHEN guess THEN min(firm) FILTER (WHERE is_entry OR is_own) OVER () - 0.01 END) AS founded
        FROM (SELECT *, least(total, CASE WHEN loose THEN max(total) FILTER (WHERE is_own) OVER () - 1.5 END) AS firm
              FROM kept) lowered
    ), ruled AS (
        -- The best one with the glossary's words for the term's parts goes first, unless that is loosely founded.
        SELECT *, least(founded, CASE WHEN origin NOT IN ('glossary', 'lexicon') AND parts < max(parts) OVER ()
                                      THEN first_value(founded) OVER (ORDER BY parts DESC, founded DESC) - 0.5 END) AS logit
        FROM capped, LATERAL (SELECT CASE WHEN q.ruled IS NOT NULL AND links ->> 'span' IS NULL AND (
                                              origin IN ('dictionary', 'parts', 'ending')
                                              OR origin IN ('draft', 'memory') AND NOT loose)
                                          THEN glossary_parts(q, with_drafted_parts(q, ARRAY[key])) ELSE 0 END) g (parts)
    ), odds AS MATERIALIZED (
        SELECT *, exp(greatest(logit - max(logit) OVER (), -80)) AS odds,
               row_number() OVER (ORDER BY logit DESC, total DESC, frequency DESC, key COLLATE "C") AS place FROM ruled
    )
    SELECT key, translation,
           odds / sum(odds) OVER ()
           * (SELECT belief(own, features || jsonb_build_object('total', logit)) FROM odds WHERE place = 1),
           origin, frequency,
           ARRAY(SELECT jsonb_array_elements_text(features -> 'evidence')), coalesce(links ->> 'sense', translation),
           links ->> 'span', links ->> 'term', loose, guess,
           features - 'evidence' || jsonb_strip_nulls(jsonb_build_object('headword', links -> 'headword'))
    FROM odds ORDER BY place;
END $$;
COMMENT ON FUNCTION rank_candidates IS 'A word''s candidates, best first, with probabilities, evidence and features';
