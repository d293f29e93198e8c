-- How fluent a candidate is between its neighbours' translations.

CREATE OR REPLACE FUNCTION lm_options(r resources, p marked_word, place int) RETURNS TABLE (id bytea, logp float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    lowercase boolean := setting(r.lm, 'lowercase');
BEGIN
    IF place NOT BETWEEN 1 AND cardinality(p.forms) THEN
        RETURN QUERY SELECT CASE WHEN place = 0 THEN int4send(2) WHEN place > 0 THEN int4send(3) ELSE '' END, 0::float8;
        RETURN;
    END IF;
    RETURN QUERY
    SELECT int4send(w.id), log(max(e.back_probability)::float8)
    FROM (SELECT p.forms[place] UNION SELECT p.lemmas[place]) s (term), entries(r, s.term, r.lang) e,
         lm_word_id(r.lm, CASE WHEN lowercase THEN lm_lower(e.target) ELSE e.target END) w
    WHERE w.id > 3 GROUP BY w.id ORDER BY sum(e.probability * sqrt(e.back_probability)) / w.id ^ 0.3 DESC, w.id LIMIT 3;
    IF NOT FOUND THEN  -- a name, a number or a punctuation mark stands for itself
        RETURN QUERY SELECT int4send(w.id), 0::float8 FROM lm_word_id(r.lm, p.forms[place]) w;
    END IF;
END $$;
COMMENT ON FUNCTION lm_options IS
    'The three likeliest translations of a neighbour as model ids, with log P(neighbour | translation)';

CREATE OR REPLACE FUNCTION lm_evidence(r resources, p marked_word, translations text[])
RETURNS TABLE (number bigint, path float8, alone float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    width int := 4 * (setting(r.lm, 'order')::int - 1);
    lowercase boolean := setting(r.lm, 'lowercase');
BEGIN
    RETURN QUERY
    WITH before AS MATERIALIZED (
        SELECT one.id AS latest, substr(one.id || two.id, 1, width) AS history, one.logp + two.logp + coalesce(
            (SELECT logp FROM lm_step(r.lm, substr(two.id, 1, width), ('x' || encode(one.id, 'hex'))::bit(32)::int)
             WHERE p.first > 1), 0) AS logp
        FROM lm_options(r, p, p.first - 1) one, lm_options(r, p, p.first - 2) two
    ), after AS MATERIALIZED (
        SELECT ('x' || encode(id, 'hex'))::bit(32)::int AS id, logp FROM lm_options(r, p, p.last + 1)
    ), candidate AS MATERIALIZED (
        -- Of a phrase, the last word meets the neighbours and the others count as unigrams.
        SELECT t.number, (array_agg(w.id ORDER BY i DESC))[1] AS id, sum(u.logp) AS alone,
               sum(u.logp) - (array_agg(u.logp ORDER BY i DESC))[1] AS rest
        FROM unnest(translations) WITH ORDINALITY t (text, number),
             string_to_table(t.text, ' ') WITH ORDINALITY s (word, i),
             LATERAL (SELECT id FROM lm_word_id(r.lm, CASE WHEN lowercase THEN lm_lower(s.word) ELSE s.word END)
                      OFFSET 0) w,
             LATERAL (SELECT logp FROM lm_step(r.lm, '', w.id) OFFSET 0) u
        GROUP BY t.number
    ), entered AS MATERIALIZED (
        SELECT c.number, c.alone, substr(int4send(c.id) || b.latest, 1, width) AS history,
               max(c.rest + b.logp + step.logp) AS logp
        FROM candidate c, before b, lm_step(r.lm, b.history, c.id) step GROUP BY 1, 2, 3
    )
    SELECT e.number, ln(10) * max(e.logp + a.logp + step.logp), ln(10) * e.alone
    FROM entered e, after a, lm_step(r.lm, e.history, a.id) step GROUP BY e.number, e.alone;
END $$;
COMMENT ON FUNCTION lm_evidence IS
    'Natural log of the best path through two translated words before each candidate and one after it';

CREATE OR REPLACE FUNCTION lm_features(q question, pool candidate[]) RETURNS jsonb[] LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT jsonb_build_object('lm_path', path, 'lm', path - alone - avg(path - alone) OVER ())
        FROM generate_subscripts(pool, 1) number
        LEFT JOIN lm_evidence(q.r, q.p, ARRAY(SELECT translation FROM unnest(pool))) USING (number)
        WHERE (q.r).lm IS NOT NULL ORDER BY number);
END $$;
COMMENT ON FUNCTION lm_features IS 'The best path, and its gain over the candidate alone';
